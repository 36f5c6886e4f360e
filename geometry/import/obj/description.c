#include "geometry/import/obj/description.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/obj/syntax.h"

#define NOT_GIVEN (-1.0f)
#define SHARPEST_EXPONENT 1000.0f
/* Bounds that only keep a damaged file's numbers within a float. */
#define MAX_EXPONENT 1e30
enum { MAX_INDEX = 1000, MAX_MODEL = 1000 };
/* A surface darker than coal that has a highlight of over half is meant as a metal. */
#define MOST_BLACK_DIFFUSE 0.05f
#define LEAST_METAL_SPECULAR 0.5f

struct mtl_description mtl_description_default(void) {
    return (struct mtl_description){.spec = material_spec_default(),
                                    .diffuse = vec3_all(NOT_GIVEN),
                                    .opacity = NOT_GIVEN,
                                    .transparency = NOT_GIVEN,
                                    .exponent = NOT_GIVEN,
                                    .index = NOT_GIVEN,
                                    .model = NOT_GIVEN,
                                    .roughness = NOT_GIVEN,
                                    .metal = NOT_GIVEN};
}

static float clamp_and_warn(struct reader *library, struct span keyword, double value, double limit,
                            bool *has_warned) {
    if ((value < 0 || value > limit) && !*has_warned) {
        messages_add(library->messages, MESSAGE_WARNING, library->text.place,
                     "%.*s %g is outside 0 to %g, and is clamped", SPAN_ARGUMENTS(keyword), value,
                     limit);
        *has_warned = true;
    }
    return (float)fmin(fmax(value, 0), limit);
}

/* One number stands for all three. */
static bool read_color(struct reader *library, struct span keyword, struct span arguments,
                       double limit, vec3 *color) {
    struct span form = span_trim(arguments);
    if (span_starts_with(form, "spectral") || span_starts_with(form, "xyz") ||
        span_starts_with(form, "-halo")) {
        messages_add(library->messages, MESSAGE_WARNING, library->text.place,
                     "\"%.*s %.*s\" is ignored: only plain numbers are read",
                     SPAN_ARGUMENTS(keyword), SPAN_ARGUMENTS(form));
        return true;
    }
    double numbers[3];
    size_t count = 0;
    if (!obj_read_numbers(library, arguments, numbers, 3, &count))
        return false;
    /* Some exporters add a fourth number, an alpha that `d` repeats. */
    if (count == 0 || count == 2 || count > 4)
        return READER_FAIL(library, "%.*s needs 1 or 3 numbers, but has %zu",
                           SPAN_ARGUMENTS(keyword), count);
    bool has_warned = false;
    for (int channel = 0; channel < 3; channel++) {
        double value = numbers[count == 1 ? 0 : channel];
        if (isnan(value))
            return READER_FAIL(library, "%.*s is not finite", SPAN_ARGUMENTS(keyword));
        color->axis[channel] = clamp_and_warn(library, keyword, value, limit, &has_warned);
    }
    return true;
}

static bool read_number(struct reader *library, struct span keyword, struct span arguments,
                        double limit, float *number) {
    vec3 value = vec3_all(*number);
    if (!read_color(library, keyword, arguments, limit, &value))
        return false;
    *number = value.x == value.y && value.y == value.z ? value.x : vec3_mean(value);
    return true;
}

/* Takes up to three numbers. Before the name, the last word is left, even if it is a number. */
static bool take_option_numbers(struct reader *library, struct span *rest, bool is_before_name,
                                float numbers[3]) {
    for (int index = 0; index < 3; index++) {
        struct span after = *rest, word, digits;
        double number = 0;
        if (!span_next_word(&after, &word) || (!span_skip_blanks(&after) && is_before_name))
            break;
        digits = word;
        if (!span_take_double(&digits, &number) ||
            (span_length(digits) > 0 && !span_starts_with(digits, ",")))
            break;
        if (!reader_number(library, word, &number))
            return false;
        numbers[index] = builder_coordinate(number);
        *rest = after;
    }
    return true;
}

static bool is_among(struct span word, const char *const *choices) {
    while (*choices && !span_is(word, *choices))
        choices++;
    return *choices != NULL;
}

static void apply_word_option(struct span option, struct span value, struct map *map) {
    if (span_is(option, "-clamp"))
        map->wrap[0] = map->wrap[1] = span_is(value, "on") ? WRAP_CLAMP : WRAP_REPEAT;
    if (span_is(option, "-imfchan"))
        map->channel = span_is(value, "g") ? 1 : span_is(value, "b") ? 2 : 0;
}

static const char *const with_numbers[] = {"-s",  "-o",     "-t",      "-bm",
                                           "-mm", "-boost", "-texres", NULL};
static const char *const with_word[] = {"-clamp", "-imfchan", "-blendu",     "-blendv",
                                        "-cc",    "-type",    "-colorspace", NULL};

/* Takes options off the front of `rest`. */
static bool read_options(struct reader *library, struct span *rest, bool is_before_name,
                         struct map *map) {
    struct span after = *rest, option, value;
    for (; span_next_word(&after, &option); *rest = after) {
        float usual = span_is(option, "-o") ? 0 : 1, numbers[3] = {usual, usual, usual};
        if (is_among(option, with_word) && span_next_word(&after, &value))
            apply_word_option(option, value, map);
        else if (!is_among(option, with_numbers))
            break;
        else if (!take_option_numbers(library, &after, is_before_name, numbers))
            return false;
        for (int axis = 0; axis < 2; axis++)
            if (span_is(option, "-s") || span_is(option, "-o"))
                map->transform[axis][span_is(option, "-s") ? axis : 2] = numbers[axis];
        if (span_is(option, "-bm"))
            map->strength = numbers[0];
    }
    return true;
}

/* Takes them off the end of `name`. In "a -s b.png" there are none, since more than options
 * follows. */
static bool read_options_after_name(struct reader *library, struct span *name, struct map *map) {
    struct span rest = *name, word;
    while (span_next_word(&rest, &word)) {
        const char *end = rest.begin;
        struct map changed = *map;
        if (!read_options(library, &rest, false, &changed))
            return false;
        if (!span_skip_blanks(&rest)) {
            name->end = end;
            *map = changed;
        }
    }
    return true;
}

static bool read_map(struct reader *library, struct span arguments, struct map_spec *map) {
    struct span name = obj_name(arguments);
    free(map->name);
    *map = (struct map_spec){.place = library->text.place, .map = map_default()};
    if (!read_options(library, &name, true, &map->map) ||
        !read_options_after_name(library, &name, &map->map))
        return false;
    name = span_trim(name);
    if (span_length(name) >= 2 && *name.begin == '"' && name.end[-1] == '"')
        name = (struct span){name.begin + 1, name.end - 1};
    /* Blender has written a lone dot for an image without a file. */
    if (span_length(name) == 0 || span_is(name, "."))
        return true;
    inputs_note_name(library->inputs, library->text.place.file, name);
    map->name = strndup(name.begin, span_length(name));
    return map->name || error_out_of_memory(library->err);
}

/* A map that we do not use is no cause for an error, but its picture is still an input. */
static void skip_map(const struct reader *library, struct span arguments) {
    struct reader quiet = *library;
    struct map_spec map = {0};
    quiet.err = &(struct error){0};
    (void)read_map(&quiet, arguments, &map);
    free(map.name);
}

/* MAP_KIND_COUNT if the keyword names no map that we use. */
static enum map_kind find_map(const struct mtl_description *description, struct span keyword) {
    static const char *const keywords[MAP_KIND_COUNT][3] = {
        [MAP_COLOR] = {"map_Kd"},         [MAP_ALPHA] = {"map_d"},
        [MAP_MIRROR] = {"map_Ks"},        [MAP_METAL] = {"map_Pm"},
        [MAP_ROUGH] = {"map_Pr"},         [MAP_EMISSION] = {"map_Ke"},
        [MAP_CLEARCOAT] = {"map_Pc"},     [MAP_CLEARCOAT_ROUGH] = {"map_Pcr"},
        [MAP_SHEEN] = {"map_Ps"},         [MAP_BUMP] = {"bump", "map_bump"},
        [MAP_NORMAL] = {"norm", "map_Kn"}};
    if (description->is_from_blender && span_is(keyword, "map_refl"))
        return MAP_METAL;
    if (description->is_from_blender && span_is(keyword, "map_Ns"))
        return MAP_ROUGH;
    enum map_kind kind = 0;
    while (kind < MAP_KIND_COUNT && !is_among(keyword, keywords[kind]))
        kind++;
    return kind;
}

bool mtl_describe(struct mtl_description *description, struct reader *library, struct span keyword,
                  struct span arguments) {
    struct material *material = &description->spec.material;
    static const char *const other_maps[] = {"disp", "decal", "refl", NULL};
    const struct {
        const char *keyword;
        double limit;
        vec3 *color;
        float *number;
    } values[] = {
        {"Kd", 1, &description->diffuse, NULL},
        {"Ke", MAX_EMISSION, &material->emission, NULL},
        {"Ks", MAX_EMISSION, &description->specular, NULL},
        {"Tf", 1, &description->filter, NULL},
        {"d", 1, NULL, &description->opacity},
        {"Tr", 1, NULL, &description->transparency},
        {"Ns", MAX_EXPONENT, NULL, &description->exponent},
        {"Ni", MAX_INDEX, NULL, &description->index},
        {"illum", MAX_MODEL, NULL, &description->model},
        {"Pr", 1, NULL, &description->roughness},
        {"Pm", 1, NULL, &description->metal},
        {"Ps", 1, &material->sheen, NULL},
        {"Pc", 1, NULL, &material->clearcoat},
        {"Pcr", 1, NULL, &material->clearcoat_rough},
    };
    for (size_t index = 0; index < ARRAY_COUNT(values); index++)
        if (span_is(keyword, values[index].keyword))
            return values[index].number ? read_number(library, keyword, arguments,
                                                      values[index].limit, values[index].number)
                                        : read_color(library, keyword, arguments,
                                                     values[index].limit, values[index].color);
    if (description->is_from_blender && span_is(keyword, "Ka"))
        return read_number(library, keyword, arguments, 1, &description->ambient);
    enum map_kind kind = find_map(description, keyword);
    if (kind < MAP_KIND_COUNT)
        return read_map(library, arguments, &description->spec.maps[kind]);
    if (span_starts_with(keyword, "map_") || is_among(keyword, other_maps))
        skip_map(library, arguments);
    return obj_check_keyword(library, keyword);
}

/* Exporters write 0, or nothing, for a value that a map supplies. */
static float under_map(const struct mtl_description *description, enum map_kind kind, float value) {
    return value > 0 ? value : description->spec.maps[kind].name ? 1 : 0;
}

/* Ns by Blender's rule, which most files follow and which reaches a sharp mirror. */
static float roughness_of(const struct mtl_description *description, float usual) {
    if (description->roughness >= 0 || description->spec.maps[MAP_ROUGH].name)
        return under_map(description, MAP_ROUGH, description->roughness);
    return description->exponent < 0
               ? usual
               : 1 - sqrtf(float_min(description->exponent / SHARPEST_EXPONENT, 1));
}

/* Maya gives every material illum 4, with an index of 1. */
static bool is_glass(const struct mtl_description *description) {
    float model = description->model;
    if (model == 4)
        return description->index > 1 && !description->spec.maps[MAP_COLOR].name;
    return (model == 6 || model == 7) && (description->index > 1 || description->index < 0);
}

/* Under illum 2, Ks is only the strength of a highlight, which exporters set to 0.5 or 1 for paint
 * and plaster alike. It is a reflectance there only if the surface has next to no other colour. */
static bool is_mirror(const struct mtl_description *description) {
    float model = description->model;
    bool is_black = description->diffuse.x >= 0 &&
                    vec3_largest(description->diffuse) < MOST_BLACK_DIFFUSE &&
                    !description->spec.maps[MAP_COLOR].name;
    return model == 3 || model == 5 || model == 8 ||
           (model != 0 && model != 1 && is_black &&
            vec3_largest(description->specular) > LEAST_METAL_SPECULAR);
}

static bool is_physical(const struct mtl_description *description) {
    return description->metal >= 0 || description->roughness >= 0 ||
           description->spec.maps[MAP_METAL].name || description->spec.maps[MAP_ROUGH].name;
}

/* Its material is always the physical one. Ks is the specular level. With Pm and Pr, Tf is the
 * share of glass. Without them, metal is illum 3, or 6 if it has alpha, and its share is Ka. */
static void interpret_blender(struct mtl_description *description) {
    float model = description->model, level = float_min(vec3_mean(description->specular), 1);
    if (description->metal >= 0 || description->roughness >= 0)
        description->spec.material.transmission = vec3_mean(description->filter);
    else if (model == 3 || model == 6)
        description->metal = description->ambient;
    if (model == 6)
        description->model = 3;
    if (!description->spec.maps[MAP_MIRROR].name)
        material_spec_set_specular_level(&description->spec, level);
}

/* Many exporters write an index of 1 to say nothing. A map of the highlight is one of the coat. */
static void interpret_paint(struct mtl_description *description) {
    struct material_spec *spec = &description->spec;
    struct material *material = &spec->material;
    material->is_metal_rough = true;
    material->metal = under_map(description, MAP_METAL, description->metal);
    material->rough = roughness_of(description, description->metal > 0 ? 0.0f : 1.0f);
    if (description->index > 1)
        material->ior = float_min(description->index, MAX_IOR);
    spec->maps[MAP_SPECULAR] = spec->maps[MAP_MIRROR];
    spec->maps[MAP_MIRROR].name = NULL;
}

static void interpret_lobe(struct mtl_description *description) {
    struct material *material = &description->spec.material;
    bool has_highlight = description->model != 0 && description->model != 1 &&
                         vec3_largest(description->specular) > 0;
    if (is_glass(description) && description->metal <= 0) {
        material->transmission = 1;
        material->ior = description->index > 1 ? description->index : USUAL_IOR;
        material->color = vec3_largest(description->filter) > 0 ? description->filter : vec3_all(1);
        material->alpha = 1; /* `d` is how other programs stand in for the same transparency */
        material->rough = roughness_of(description, 0);
    } else if (!is_physical(description) && !description->is_from_blender &&
               is_mirror(description)) {
        material->mirror = vec3_min(description->specular, vec3_all(1));
        material->rough = roughness_of(description, 0);
    } else if (is_physical(description) || has_highlight) {
        interpret_paint(description);
    }
}

static void interpret_layers(struct mtl_description *description) {
    struct material *material = &description->spec.material;
    material->clearcoat = under_map(description, MAP_CLEARCOAT, material->clearcoat);
    material->clearcoat_rough =
        under_map(description, MAP_CLEARCOAT_ROUGH, material->clearcoat_rough);
    if (vec3_largest(material->sheen) <= 0)
        material->sheen = vec3_all(under_map(description, MAP_SHEEN, 0));
    if (vec3_largest(material->sheen) > 0)
        material->sheen_rough = USUAL_SHEEN_ROUGH;
}

/* Exporters disagree on the sense of Tr, so d wins wherever it stands. Nobody models what cannot be
 * seen, so only a d of 0 that nothing contradicts makes a surface vanish. */
static float opacity_of(const struct mtl_description *description) {
    float transparency = description->transparency;
    if (description->opacity == 0 && transparency == 0)
        return 1;
    if (description->opacity >= 0)
        return under_map(description, MAP_ALPHA, description->opacity);
    if (transparency <= 0 || transparency == 1)
        return 1;
    return description->is_from_meshlab ? transparency : 1 - transparency;
}

void mtl_interpret(struct mtl_description *description) {
    struct material_spec *spec = &description->spec;
    struct material *material = &spec->material;
    if (description->diffuse.x >= 0)
        material->color = description->diffuse;
    spec->vertices_replace_color = true;
    /* Exporters write black for a value that a map supplies. */
    spec->map_replaces_color = vec3_largest(description->diffuse) <= 0;
    spec->map_replaces_emission = vec3_largest(material->emission) == 0;
    material->alpha = opacity_of(description);
    spec->ignores_color_alpha =
        spec->maps[MAP_ALPHA].name &&
        (!spec->maps[MAP_COLOR].name ||
         strcmp(spec->maps[MAP_ALPHA].name, spec->maps[MAP_COLOR].name) != 0);
    if (description->is_from_blender)
        interpret_blender(description);
    interpret_lobe(description);
    interpret_layers(description);
}

#include "radiosity/lights/kinds.h"

#include "geometry/base/array.h"
#include "geometry/scene/plan.h"
#include "radiosity/base/tolerances.h"

struct size {
    double area, share; /* the latter of the area in view */
};

struct survey {
    const struct scene *scene;
    double scene_area, area_in_view;
    struct size octaves[EMITTER_OCTAVE_COUNT];
};

static int octave_of(const struct bsdf *bsdf) {
    int octave = ilogbf(vec3_mean(bsdf->emission_in_air)) + EMITTER_OCTAVE_COUNT / 2;
    return octave < 1 ? 1 : octave > EMITTER_OCTAVE_COUNT - 2 ? EMITTER_OCTAVE_COUNT - 2 : octave;
}

/* A hemicube sees a patch send one radiance, from all over it and every way. */
static bool is_plain(const struct bsdf *bsdf) {
    return !bsdf->beam && !(bsdf->variations & (VARIES_EMISSION | VARIES_ALPHA));
}

enum emitter_kind emitter_kind_of(const struct emitter_kinds *kinds, const struct bsdf *bsdf) {
    if (bsdf->visibility & HIDDEN_FROM_SHADOW || bsdf->beam) /* no hemicube finds it as it is */
        return EMITTER_SMALL;
    if (!bsdf->is_changing && is_plain(bsdf))
        return kinds->by_octave[octave_of(bsdf)];
    for (size_t index = 0; index < kinds->changing_count; index++)
        if (kinds->changing[index].bsdf == bsdf)
            return kinds->changing[index].kind;
    return EMITTER_SMALL;
}

static enum emitter_kind kind_for(const struct survey *survey, struct size size) {
    return size.area > BROAD_LAMP_SHARE * survey->scene_area ? EMITTER_BROAD
           : size.share < SMALL_LAMP_SHARE                   ? EMITTER_SMALL
                                                             : EMITTER_LARGE;
}

/* The origin is near the camera. A lamp far beyond the part in view looks small from there. */
static double share_of(const struct survey *survey, double area, double distance) {
    return area / fmax(survey->area_in_view, PI * distance * distance);
}

static void add_steady(struct survey *survey, const struct instance *instance) {
    for (uint32_t triangle = 0; triangle < instance->mesh->triangle_count; triangle++) {
        const struct bsdf *bsdf = instance_bsdf(instance, triangle);
        if (!emitter_gives_light(bsdf) || !is_plain(bsdf))
            continue;
        vec3 corners[3];
        instance_triangle_corners(instance, triangle, corners);
        double area = vec3_length(vec3_cross(vec3_subtract(corners[1], corners[0]),
                                             vec3_subtract(corners[2], corners[0]))) /
                      (bsdf->emits_behind ? 1.0 : 2.0);
        vec3 sum = vec3_add(corners[0], vec3_add(corners[1], corners[2]));
        struct size *size = &survey->octaves[octave_of(bsdf)];
        size->area += area;
        size->share += share_of(survey, area, vec3_length(sum) / 3);
    }
}

static double area_at_scale(const struct instance *instance, const struct bsdf *bsdf, vec3 scale) {
    const struct mesh *mesh = instance_rest_mesh(instance);
    vec3 stretch = vec3_make(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y);
    double area = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        if (instance_bsdf(instance, triangle) == bsdf)
            area += vec3_length(vec3_multiply(mesh_triangle_normal(mesh, triangle), stretch)) / 2;
    return area;
}

static enum emitter_kind changing_kind(const struct survey *survey, const struct instance *instance,
                                       const struct bsdf *bsdf) {
    const struct scene *scene = survey->scene;
    /* Its bounds are quicker to ask than the plan. Only a crumpled lamp has more area than this. */
    double most_area = 8 * PI * instance->radius * instance->radius;
    if (shot_object(&scene->shot, instance->object_index).changes & (CHANGE_SHAPE | CHANGE_MESH) ||
        kind_for(survey, (struct size){most_area, share_of(survey, most_area, 0)}) == EMITTER_SMALL)
        return EMITTER_SMALL;
    struct plan_reach reach = plan_reach(scene, instance);
    double area = area_at_scale(instance, bsdf, reach.least_scale);
    return kind_for(survey, (struct size){area, share_of(survey, area, reach.farthest_center)});
}

static bool add_instance(struct emitter_kinds *kinds, struct survey *survey,
                         const struct instance *instance) {
    bool has_steady = false;
    for (const struct bsdf *bsdf = instance->bsdfs;
         bsdf < instance->bsdfs + instance->mesh->material_count; bsdf++) {
        if (!emitter_gives_light(bsdf) || bsdf->beam)
            continue;
        bool is_steady = !instance->is_changing && is_plain(bsdf);
        has_steady |= is_steady;
        enum emitter_kind kind = is_steady ? EMITTER_SMALL : changing_kind(survey, instance, bsdf);
        kind = kind == EMITTER_BROAD && !is_plain(bsdf) ? EMITTER_LARGE : kind;
        if (kind == EMITTER_SMALL)
            continue;
        if (!ARRAY_RESERVE(kinds->changing, kinds->changing_capacity, kinds->changing_count + 1))
            return false;
        kinds->changing[kinds->changing_count++] = (struct changing_emitter){bsdf, kind};
        kinds->has_broad |= kind == EMITTER_BROAD;
    }
    if (has_steady)
        add_steady(survey, instance);
    return true;
}

/* Two small things far apart have little area, yet neither looks broad from the other. */
bool emitter_kinds_find(struct emitter_kinds *kinds, const struct scene *scene, double surface_area,
                        double area_in_view) {
    struct survey survey = {scene, fmax(surface_area, 2.0 * scene->first_span * scene->first_span),
                            .area_in_view = area_in_view};
    kinds->changing_count = 0;
    kinds->has_broad = false;
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (scene->instances[index].is_visible &&
            !add_instance(kinds, &survey, &scene->instances[index]))
            return false;
    for (int octave = 1; octave < EMITTER_OCTAVE_COUNT - 1; octave++) {
        const struct size *sizes = &survey.octaves[octave];
        enum emitter_kind kind =
            kind_for(&survey, (struct size){sizes[-1].area + sizes->area + sizes[1].area,
                                            sizes[-1].share + sizes->share + sizes[1].share});
        kinds->by_octave[octave] = (uint8_t)kind;
        kinds->has_broad |= kind == EMITTER_BROAD;
    }
    return true;
}

/* Assimp sees only the nodes, meshes, skins and materials. It refuses a whole file for any morph,
 * and may for an odd camera or curve. With the names of nodes hidden, it leaves those of joints as
 * the skin gives them. */
#include <stdlib.h>
#include <string.h>

#include "geometry/import/collada/steps.h"

const struct xml_element *collada_tagged(const struct collada *file, const char *name) {
    size_t index = *name == '@' ? strtoull(name + 1, NULL, 10) : SIZE_MAX;
    return index < file->xml.element_count ? file->notes[index].element : NULL;
}

static void note_morphs(struct collada *file) {
    for (size_t index = 0; index < file->xml.element_count; index++) {
        const struct xml_element *morph = file->notes[index].element;
        const struct xml_element *base =
            xml_is(morph, "morph") ? collada_follow(file, morph, "source", "geometry") : NULL;
        if (!base)
            continue;
        if (!file->notes[base->index].morph)
            file->notes[base->index].morph = morph;
        struct span ids = collada_text(collada_array(
                        collada_input(file, xml_child(morph, "targets"), "MORPH_TARGET"))),
                    id;
        while (span_next_word(&ids, &id)) {
            const struct xml_element *target = collada_find(file, id, "geometry");
            if (target)
                file->notes[target->index].is_target = true;
        }
    }
}

static bool is_hidden(const struct xml_element *element) {
    static const char *const names[] = {"library_animations",
                                        "library_animation_clips",
                                        "library_cameras",
                                        "library_lights",
                                        "instance_camera",
                                        "instance_light",
                                        NULL};
    for (const char *const *name = names; *name; name++)
        if (xml_is(element, *name))
            return true;
    return xml_is(element, "controller") && xml_child(element, "morph");
}

/* The span ends where a string does, or before blanks. */
static void write_text(FILE *stream, struct span text) {
    while (text.begin < text.end) {
        size_t plain = strcspn(text.begin, "&<\"");
        text.begin +=
            fwrite(text.begin, 1, plain < span_length(text) ? plain : span_length(text), stream);
        if (ferror(stream))
            return;
        if (text.begin < text.end)
            (void)fprintf(stream, "&#%d;", *text.begin++);
    }
}

static void write_attribute(FILE *stream, const char *name, const char *prefix, const char *value) {
    (void)fprintf(stream, " %s=\"%s", name, prefix);
    write_text(stream, span_of(value));
    (void)fputc('"', stream);
}

/* What names a morph names its geometry instead. */
static const char *skip_morph(const struct collada *file, const char *reference) {
    const struct xml_element *morph =
        xml_child(collada_find(file, span_of(reference), "controller"), "morph");
    const struct xml_element *base = collada_follow(file, morph, "source", "geometry");
    return xml_attribute(base, "id");
}

static void write_attributes(FILE *stream, const struct collada *file,
                             const struct xml_element *element) {
    const struct xml_element *used =
        xml_is(element, "instance_node") ? collada_follow(file, element, "url", "node") : NULL;
    if (used || xml_is(element, "node")) {
        (void)fprintf(stream, used ? " url=\"#@%zu\"" : " id=\"@%zu\"",
                      (used ? used : element)->index);
        return;
    }
    bool may_name_morph = xml_is(element, "skin") || xml_is(element, "instance_controller");
    for (const char *name = strchr(element->strings, '\0') + 1; *name;) {
        const char *value = strchr(name, '\0') + 1,
                   *base = may_name_morph ? skip_morph(file, value) : NULL;
        write_attribute(stream, name, base ? "#" : "", base ? base : value);
        name = strchr(value, '\0') + 1;
    }
}

static void write_targets(FILE *stream, const struct collada *file) {
    for (size_t index = 0; index < file->xml.element_count; index++)
        if (file->notes[index].is_target) {
            (void)fprintf(stream, "<node id=\"@%zu\"><instance_geometry", index);
            write_attribute(stream, "url", "#", xml_attribute(file->notes[index].element, "id"));
            (void)fputs("/></node>", stream);
        }
}

/* The text is trimmed, since Assimp 5.2 cannot read a number that has a blank before it. */
static void write_element(FILE *stream, const struct collada *file,
                          const struct xml_element *element) {
    (void)fprintf(stream, "<%s", element->strings);
    write_attributes(stream, file, element);
    (void)fputc('>', stream);
    write_text(stream, collada_text(element));
    for (const struct xml_element *child = element->first_child; child; child = child->next)
        if (!is_hidden(child))
            write_element(stream, file, child);
    if (xml_is(element, "visual_scene"))
        write_targets(stream, file);
    (void)fprintf(stream, "</%s>", element->strings);
}

bool collada_rewrite(struct reader *reader, struct collada *file) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return error_out_of_memory(reader->err);
    note_morphs(file);
    write_element(stream, file, file->xml.root);
    bool has_failed = ferror(stream);
    if (fclose(stream) != 0 || has_failed)
        return error_out_of_memory(reader->err);
    reader->text.rest = (struct span){bytes, bytes + size};
    return true;
}

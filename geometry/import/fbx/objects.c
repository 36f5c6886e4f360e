#include "geometry/import/fbx/objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/session.h"

enum { FIRST_PROPERTY_VALUE = 4, FIRST_VERSION_READ = 7000 };
#define BEING_COUNTED SIZE_MAX

bool fbx_is(const struct fbx_object *object, const char *class, const char *kind) {
    return span_is(object->element->name, class) && (!kind || span_is(object->kind, kind));
}

const struct fbx_link *fbx_find(const struct fbx_link *link, const char *class, const char *kind) {
    while (link && !fbx_is(link->object, class, kind))
        link = link->next;
    return link;
}

struct fbx_object *fbx_source(const struct fbx_object *object, const char *class,
                              const char *kind) {
    const struct fbx_link *link = object ? fbx_find(object->sources, class, kind) : NULL;
    return link ? link->object : NULL;
}

static const struct fbx_element *find_property(const struct fbx_element *owner, const char *name) {
    const struct fbx_element *property = fbx_first(fbx_child(owner, "Properties70"));
    while (property && !span_is(fbx_value(property, 0).text, name))
        property = property->next;
    return property;
}

double fbx_number(const struct fbx_object *object, const char *property, size_t component,
                  double usual) {
    const struct fbx_element *found = find_property(object->element, property);
    found = found ? found : find_property(object->defaults, property);
    double number = found ? fbx_value(found, FIRST_PROPERTY_VALUE + component).number : usual;
    return isfinite(number) ? number : usual;
}

/* A file has one template for each class. That of attributes suits one kind, such as FbxCamera. */
static const struct fbx_element *find_defaults(const struct fbx_element *definitions,
                                               const struct fbx_object *object) {
    const struct fbx_element *type = fbx_first(definitions);
    while (type && !span_is(fbx_value(type, 0).text,
                            fbx_is(object, "Model", NULL) ? "Model" : "NodeAttribute"))
        type = type->next;
    const struct fbx_element *template = fbx_child(type, "PropertyTemplate");
    struct span name = fbx_value(template, 0).text;
    bool suits = fbx_is(object, "Model", NULL) ||
                 (fbx_is(object, "NodeAttribute", "Camera") && span_is(name, "FbxCamera")) ||
                 (fbx_is(object, "NodeAttribute", "Light") && span_is(name, "FbxLight"));
    return suits ? template : NULL;
}

/* A text file puts the class and two colons before the name, and a binary one puts it after. */
static bool copy_name(struct span full, struct span *name) {
    const char *end = memchr(full.begin, '\0', span_length(full));
    const char *colons = end ? NULL : memmem(full.begin, span_length(full), "::", 2);
    full.begin = colons ? colons + 2 : full.begin;
    char *copy = strndup(full.begin, span_length(full));
    if (copy)
        *name = (struct span){copy, copy + strlen(copy)};
    return copy != NULL;
}

/* The tag fills the name's place exactly, so that nothing in the file moves. */
static void write_tag(struct text *text, struct span name, size_t index) {
    char tag[32];
    size_t length = (size_t)snprintf(tag, sizeof tag, "@%zx", index);
    if (length > span_length(name))
        return;
    char *bytes = memset(text->bytes + (name.begin - text->bytes), '_', span_length(name));
    memcpy(bytes + span_length(name) - length, tag, length);
}

struct fbx_object *fbx_tagged(const struct fbx_file *file, const char *name) {
    const char *tag = strrchr(name, '@');
    size_t index = tag ? strtoull(tag + 1, NULL, 16) : SIZE_MAX;
    return index < file->object_count ? &file->objects[index] : NULL;
}

static int compare_ids(const void *first, const void *second) {
    int64_t a = (*(struct fbx_object *const *)first)->id,
            b = (*(struct fbx_object *const *)second)->id;
    return (a > b) - (a < b);
}

static bool list_objects(struct reader *reader, struct fbx_file *file) {
    const struct fbx_element *first = fbx_first(fbx_child(&file->root, "Objects"));
    size_t count = 0;
    for (const struct fbx_element *element = first; element; element = element->next)
        count++;
    file->objects = array_create(count, sizeof *file->objects);
    file->by_id = array_create(count, sizeof *file->by_id);
    if (!file->objects || !file->by_id)
        return error_out_of_memory(reader->err);
    for (const struct fbx_element *element = first; element; element = element->next) {
        size_t index = file->object_count++;
        struct fbx_object *object = file->by_id[index] = &file->objects[index];
        *object = (struct fbx_object){.id = fbx_value(element, 0).integer,
                                      .element = element,
                                      .kind = fbx_value(element, 2).text};
        object->defaults = find_defaults(fbx_child(&file->root, "Definitions"), object);
        if (!copy_name(fbx_value(element, 1).text, &object->name))
            return error_out_of_memory(reader->err);
        if (fbx_is(object, "Model", NULL) || fbx_is(object, "Geometry", "Shape") ||
            fbx_is(object, "Deformer", "BlendShapeChannel"))
            write_tag(&reader->text, fbx_value(element, 1).text, index);
    }
    qsort(file->by_id, count, sizeof *file->by_id, compare_ids);
    return true;
}

static struct fbx_object *find_object(const struct fbx_file *file, int64_t id) {
    const struct fbx_object *key = &(struct fbx_object){.id = id};
    struct fbx_object **found =
        bsearch(&key, file->by_id, file->object_count, sizeof *file->by_id, compare_ids);
    return found ? *found : NULL;
}

bool fbx_link(struct fbx_link **first, struct fbx_object *object, struct span property) {
    struct fbx_link *link = malloc(sizeof *link);
    if (link) {
        *link = (struct fbx_link){object, property, *first};
        *first = link;
    }
    return link != NULL;
}

static void reverse(struct fbx_link **first) {
    struct fbx_link *rest = *first;
    for (*first = NULL; rest;) {
        struct fbx_link *link = rest;
        rest = link->next;
        link->next = *first;
        *first = link;
    }
}

static bool connect_objects(struct reader *reader, struct fbx_file *file) {
    const struct fbx_element *connection = fbx_first(fbx_child(&file->root, "Connections"));
    for (; connection; connection = connection->next) {
        struct fbx_object *source = find_object(file, fbx_value(connection, 1).integer),
                          *target = find_object(file, fbx_value(connection, 2).integer);
        struct span property = fbx_value(connection, 3).text;
        if (source && target &&
            !(fbx_link(&target->sources, source, property) &&
              fbx_link(&source->targets, target, property)))
            return error_out_of_memory(reader->err);
    }
    for (size_t index = 0; index < file->object_count; index++) {
        reverse(&file->objects[index].sources);
        reverse(&file->objects[index].targets);
    }
    return true;
}

/* Assimp makes a node for each way down to a model, and would follow a circle for ever. */
static bool count_nodes(struct reader *reader, struct fbx_object *model, int depth) {
    if (model->node_count == BEING_COUNTED)
        return fbx_fail(reader, model->element, "the node \"%.*s\" is its own ancestor",
                        SPAN_ARGUMENTS(model->name));
    if (model->node_count > 0)
        return true;
    if (depth == MAX_NODE_DEPTH)
        return fbx_fail(reader, model->element, TOO_DEEP, MAX_NODE_DEPTH);
    model->node_count = BEING_COUNTED;
    size_t count = 1;
    FBX_FOR_EACH (child, model->sources, "Model", NULL) {
        if (span_length(child->property) > 0)
            continue;
        if (!count_nodes(reader, child->object, depth + 1))
            return false;
        count += child->object->node_count;
    }
    model->node_count = count;
    return count <= MAX_NODE_COUNT || fbx_fail(reader, model->element, TOO_MANY, MAX_NODE_COUNT);
}

bool fbx_read_objects(struct reader *reader, struct fbx_file *file) {
    if (!fbx_parse(reader, &file->root))
        return false;
    const struct fbx_element *version =
        fbx_child(fbx_child(&file->root, "FBXHeaderExtension"), "FBXVersion");
    if (version && fbx_value(version, 0).number < FIRST_VERSION_READ)
        return fbx_fail(reader, version,
                        "FBX before version 7 is not read; export it as FBX 2011 or later");
    if (!list_objects(reader, file) || !connect_objects(reader, file))
        return false;
    for (size_t index = 0; index < file->object_count; index++)
        if (fbx_is(&file->objects[index], "Model", NULL) &&
            !count_nodes(reader, &file->objects[index], 0))
            return false;
    return true;
}

/* Assimp trusts all of these, and names no line when it does notice. */
#include <inttypes.h>
#include <string.h>

#include "geometry/import/collada/steps.h"

enum { MOST_INPUTS = 64 };
#define BEING_COUNTED SIZE_MAX

static bool count_nodes(struct reader *reader, struct collada *file, const struct xml_element *node,
                        int depth) {
    size_t *known = &file->notes[node->index].node_count, count = 1;
    if (*known == BEING_COUNTED)
        return XML_FAIL(reader, node, "the node \"%.80s\" is its own ancestor", collada_name(node));
    if (*known > 0)
        return true;
    if (depth > MAX_NODE_DEPTH)
        return XML_FAIL(reader, node, TOO_DEEP, MAX_NODE_DEPTH);
    if (!collada_check_place(reader, node))
        return false;
    *known = BEING_COUNTED;
    for (const struct xml_element *child = node->first_child; child; child = child->next) {
        const struct xml_element *inner =
            xml_is(child, "instance_node") ? collada_follow(file, child, "url", "node") : child;
        if (!xml_is(inner, "node"))
            continue;
        if (!count_nodes(reader, file, inner, depth + 1))
            return false;
        count += file->notes[inner->index].node_count;
    }
    *known = count;
    return count <= MAX_NODE_COUNT || XML_FAIL(reader, node, TOO_MANY, MAX_NODE_COUNT);
}

/* An item takes at least a byte and a blank. */
static bool check_count(struct reader *reader, const struct xml_element *element,
                        size_t file_size) {
    double count = collada_attribute(element, "count", 0);
    size_t room = strstr(element->strings, "_array") ? element->text_size : file_size;
    return (count >= 0 && 2 * count <= (double)room + 1) ||
           XML_FAIL(reader, element,
                    "<%.80s> has a count of %.0f, which is more than the file holds",
                    element->strings, count);
}

static double item_count(const struct collada *file, const struct xml_element *source) {
    const struct xml_element *accessor = collada_inside(source, "accessor"),
                             *array = collada_follow(file, accessor, "source", NULL);
    double room =
        collada_attribute(array, "count", INFINITY) - collada_attribute(accessor, "offset", 0);
    return fmin(collada_attribute(accessor, "count", INFINITY),
                floor(room / fmax(collada_attribute(accessor, "stride", 1), 1)));
}

/* The inputs of one offset share an index. Gives how many indices a corner has, or 0. */
static size_t find_limits(const struct collada *file, const struct xml_element *list,
                          double limits[MOST_INPUTS]) {
    size_t width = 0;
    XML_FOR_EACH (input, list, "input") {
        double offset = collada_attribute(input, "offset", 0);
        if (offset < 0 || offset >= MOST_INPUTS)
            return 0;
        for (; width <= (size_t)offset; width++)
            limits[width] = INFINITY;
        const struct xml_element *vertices = collada_follow(file, input, "source", "vertices");
        const struct xml_element *source = vertices
                                               ? collada_input(file, vertices, "POSITION")
                                               : collada_follow(file, input, "source", "source");
        limits[(size_t)offset] = fmin(limits[(size_t)offset], item_count(file, source));
    }
    return width;
}

/* Of the faces in a <p>, or the weights in a <v>. */
static bool check_indices(struct reader *reader, const struct collada *file,
                          const struct xml_element *list, const char *name) {
    double limits[MOST_INPUTS] = {0};
    size_t width = xml_child(list, name) ? find_limits(file, list, limits) : 0;
    XML_FOR_EACH (indices, width > 0 ? list : NULL, name) {
        struct span rest = collada_text(indices);
        int64_t index = 0;
        for (size_t place = 0; span_skip_blanks(&rest); place = place + 1 < width ? place + 1 : 0) {
            if (!span_take_integer(&rest, &index))
                return XML_FAIL(reader, indices, "<%s> holds \"%.12s\", which is no index", name,
                                rest.begin);
            if ((double)index >= limits[place])
                return XML_FAIL(reader, indices,
                                "<%s> uses the index %" PRId64 ", but its source has %.0f items",
                                name, index, limits[place]);
        }
    }
    return true;
}

/* The corners of each face, or the weights of each vertex. */
static bool check_sizes(struct reader *reader, const struct xml_element *list) {
    const struct xml_element *sizes = xml_child(list, "vcount"), *indices = xml_child(list, "p");
    struct span text = collada_text(sizes);
    double room = (double)span_length(collada_text(indices ? indices : xml_child(list, "v"))),
           sum = 0, size = 0;
    while (collada_take_numbers(&text, 1, &size) == 1)
        sum += fabs(size);
    return sum <= room ||
           XML_FAIL(reader, sizes, "<vcount> adds up to %.0f, which is more than the file holds",
                    sum);
}

bool collada_check(struct reader *reader, struct collada *file) {
    for (size_t index = 0; index < file->xml.element_count; index++) {
        const struct xml_element *element = file->notes[index].element;
        if (!check_count(reader, element, span_length(reader->text.rest)) ||
            !check_sizes(reader, element) || !check_indices(reader, file, element, "p") ||
            !check_indices(reader, file, element, "v") ||
            ((xml_is(element, "node") || xml_is(element, "visual_scene")) &&
             !count_nodes(reader, file, element, 0)))
            return false;
    }
    return true;
}

#include "geometry/import/collada/document.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/session.h"

/* A skin over a morph over a geometry. */
enum { MOST_CONTROLLERS = 2 };

static const struct xml_kind collada_kind = {.title = "a Collada file",
                                             .root = "COLLADA",
                                             .max_elements = 10 * MAX_NODE_COUNT,
                                             .max_depth = 2 * MAX_NODE_DEPTH};

static bool starts_entity(struct span text) {
    const char *byte = text.begin + 1;
    while (byte != text.end && (isalnum((unsigned char)*byte) || *byte == '#'))
        byte++;
    return byte != text.end && *byte == ';';
}

/* Exporters write names as they are: with a bare ampersand, or in the code page of Windows. The
 * declaration goes too, as it may name an encoding that the parser lacks. */
static bool mend(struct reader *reader, struct span text, bool is_latin_1) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        return error_out_of_memory(reader->err);
    const char *declared =
        span_starts_with(text, "<?xml") ? memchr(text.begin, '>', span_length(text)) : NULL;
    for (text.begin = declared ? declared + 1 : text.begin; text.begin != text.end; text.begin++) {
        unsigned char byte = (unsigned char)*text.begin;
        if (byte == '&' && !starts_entity(text))
            (void)fputs("&amp;", stream);
        else if (byte > '~' && is_latin_1)
            (void)fprintf(stream, "&#%d;", byte);
        else
            (void)fputc(byte < ' ' && byte != '\n' ? ' ' : byte, stream);
    }
    if (fclose(stream) != 0)
        return error_out_of_memory(reader->err);
    reader->text.rest = (struct span){bytes, bytes + size};
    return true;
}

static bool parse(struct reader *reader, struct xml_document *xml) {
    struct span text = reader->text.rest;
    for (int attempt = 0; !xml_parse(reader, &collada_kind, xml); attempt++) {
        xml_free(xml);
        if (attempt == 2 || !mend(reader, text, attempt == 1))
            return false;
    }
    reader->text.place.line = 0;
    return true;
}

static int compare_ids(const void *first, const void *second) {
    const struct xml_element *a = *(const struct xml_element *const *)first,
                             *b = *(const struct xml_element *const *)second;
    int order = strcmp(xml_attribute(a, "id"), xml_attribute(b, "id"));
    return order != 0 ? order : (a->index > b->index) - (a->index < b->index);
}

bool collada_read(struct reader *reader, struct collada *file) {
    if (!parse(reader, &file->xml))
        return false;
    file->notes = array_create(file->xml.element_count, sizeof *file->notes);
    file->by_id = array_create(file->xml.element_count, sizeof *file->by_id);
    if (!file->notes || !file->by_id)
        return error_out_of_memory(reader->err);
    const struct xml_element *root = file->xml.root;
    for (const struct xml_element *element = root; element;
         element = xml_following(element, root)) {
        file->notes[element->index].element = element;
        if (xml_attribute(element, "id"))
            file->by_id[file->id_count++] = element;
    }
    qsort(file->by_id, file->id_count, sizeof *file->by_id, compare_ids);
    return true;
}

const struct xml_element *collada_next(const struct xml_element *element) {
    const struct xml_element *next = element->next;
    while (next && !xml_is(next, element->strings))
        next = next->next;
    return next;
}

const struct xml_element *collada_inside(const struct xml_element *element, const char *name) {
    const struct xml_element *inner = element ? xml_following(element, element) : NULL;
    while (inner && !xml_is(inner, name))
        inner = xml_following(inner, element);
    return inner;
}

static int compare_id(const struct xml_element *element, struct span id) {
    const char *own = xml_attribute(element, "id");
    int order = strncmp(own, id.begin, span_length(id));
    return order != 0 ? order : own[span_length(id)] != '\0';
}

/* Ids should be unique, but exporters give one to a node and to its mesh. */
const struct xml_element *collada_find(const struct collada *file, struct span id,
                                       const char *name) {
    id.begin += span_starts_with(id, "#");
    size_t low = 0, high = file->id_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_id(file->by_id[middle], id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < file->id_count && compare_id(file->by_id[low], id) == 0; low++)
        if (!name || xml_is(file->by_id[low], name))
            return file->by_id[low];
    return NULL;
}

const struct xml_element *collada_follow(const struct collada *file,
                                         const struct xml_element *element, const char *attribute,
                                         const char *name) {
    const char *id = xml_attribute(element, attribute);
    return id ? collada_find(file, span_of(id), name) : NULL;
}

const struct xml_element *collada_input(const struct collada *file,
                                        const struct xml_element *element, const char *semantic) {
    XML_FOR_EACH (input, element, "input")
        if (xml_attribute_is(input, "semantic", semantic))
            return collada_follow(file, input, "source", "source");
    return NULL;
}

const struct xml_element *collada_array(const struct xml_element *source) {
    const struct xml_element *child = source ? source->first_child : NULL;
    while (child && !strstr(child->strings, "_array"))
        child = child->next;
    return child;
}

const struct xml_element *collada_geometry(const struct collada *file,
                                           const struct xml_element *instance,
                                           const struct xml_element **morph) {
    const char *attribute = "url";
    *morph = NULL;
    for (int step = 0; step <= MOST_CONTROLLERS; step++, attribute = "source") {
        const struct xml_element *geometry = collada_follow(file, instance, attribute, "geometry"),
                                 *controller =
                                     collada_follow(file, instance, attribute, "controller");
        if (geometry)
            return geometry;
        instance = xml_child(controller, "skin");
        if (!instance)
            instance = *morph = xml_child(controller, "morph");
    }
    return NULL;
}

const char *collada_name(const struct xml_element *element) {
    const char *name = xml_attribute(element, "name"), *id = xml_attribute(element, "id");
    return name && *name ? name : id ? id : "";
}

struct span collada_text(const struct xml_element *element) {
    return element && element->text
               ? span_trim((struct span){element->text, element->text + element->text_size})
               : span_of("");
}

/* Exporters for 3ds Max write the decimal mark of their locale. */
static bool read_number(struct span word, double *number) {
    char copy[64];
    if (!memchr(word.begin, ',', span_length(word)) || span_length(word) >= sizeof copy)
        return span_to_double(word, number);
    for (size_t index = 0; index < span_length(word); index++)
        copy[index] = word.begin[index] == ',' ? '.' : word.begin[index];
    return span_to_double((struct span){copy, copy + span_length(word)}, number);
}

size_t collada_take_numbers(struct span *text, size_t count, double *numbers) {
    size_t taken = 0;
    struct span word;
    while (taken < count && span_next_word(text, &word) && read_number(word, &numbers[taken]))
        taken++;
    return taken;
}

double collada_number(const struct xml_element *element, double usual) {
    double number = 0;
    return read_number(collada_text(element), &number) ? number : usual;
}

double collada_attribute(const struct xml_element *element, const char *name, double usual) {
    const char *text = xml_attribute(element, name);
    double number = 0;
    return text && read_number(span_trim(span_of(text)), &number) ? number : usual;
}

#include "geometry/import/vtk/xml/document.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

/* Expat copies what it is given, so it is given little at a time. */
enum { CHUNK_BYTES = 1 << 18 };
#define LARGEST_COUNT 0x1p53 /* that a double holds exactly */

struct parsing {
    struct reader *reader;
    struct xml_document *document;
    XML_Parser parser;
    struct xml_element *open;
    size_t element_count, depth, skipped_lines;
    size_t appended_start; /* in bytes; 0 until it is met */
    bool has_failed;
};

static size_t current_line(const struct parsing *parsing) {
    return parsing->skipped_lines + XML_GetCurrentLineNumber(parsing->parser);
}

static void go_on_if(struct parsing *parsing, bool is_well) {
    parsing->has_failed |= !is_well;
    if (!is_well)
        (void)XML_StopParser(parsing->parser, XML_FALSE);
}

static bool open_element(struct parsing *parsing, const char *name, const char **attributes) {
    struct reader *reader = parsing->reader;
    reader->text.place.line = current_line(parsing);
    if (++parsing->element_count > XML_MAX_ELEMENTS)
        return READER_FAIL(reader, "the file is over the limit of %d elements", XML_MAX_ELEMENTS);
    if (++parsing->depth > XML_MAX_DEPTH)
        return READER_FAIL(reader, "elements nest deeper than the limit of %d", XML_MAX_DEPTH);
    size_t size = strlen(name) + 2;
    for (const char **string = attributes; *string; string++)
        size += strlen(*string) + 1;
    struct xml_element *element = calloc(1, sizeof *element + size), *parent = parsing->open;
    if (!element)
        return error_out_of_memory(reader->err);
    char *end = stpcpy(element->strings, name);
    for (const char **string = attributes; *string; string++)
        end = stpcpy(end + 1, *string);
    element->line = reader->text.place.line;
    element->parent = parent;
    *(!parent              ? &parsing->document->root
      : parent->last_child ? &parent->last_child->next
                           : &parent->first_child) = element;
    if (parent)
        parent->last_child = element;
    parsing->open = element;
    return parent || xml_is(element, "VTKFile") ||
           READER_FAIL(reader, "not an XML VTK file: it begins with <%.80s>, not <VTKFile>", name);
}

static void on_start(void *context, const char *name, const char **attributes) {
    struct parsing *parsing = context;
    go_on_if(parsing, open_element(parsing, name, attributes));
    if (parsing->has_failed || !xml_is(parsing->open, "AppendedData"))
        return;
    parsing->appended_start = (size_t)(XML_GetCurrentByteIndex(parsing->parser) +
                                       XML_GetCurrentByteCount(parsing->parser));
    (void)XML_StopParser(parsing->parser, XML_FALSE);
}

static void on_end(void *context, const char *name) {
    struct parsing *parsing = context;
    (void)name;
    if (parsing->has_failed)
        return;
    parsing->open = parsing->open->parent;
    parsing->depth--;
}

static void on_text(void *context, const char *bytes, int length) {
    struct parsing *parsing = context;
    struct xml_element *element = parsing->open;
    if (parsing->has_failed || length == 0)
        return;
    if (element->text_size == 0)
        element->text_line = current_line(parsing);
    size_t size = element->text_size + (size_t)length;
    go_on_if(parsing, ARRAY_RESERVE(element->text, element->text_capacity, size + 1) ||
                          error_out_of_memory(parsing->reader->err));
    if (parsing->has_failed)
        return;
    memcpy(element->text + element->text_size, bytes, (size_t)length);
    element->text[size] = '\0';
    element->text_size = size;
}

/* Its entities and default attributes could make a small file into a vast one. */
static void on_document_type(void *context, const char *name, const char *system_id,
                             const char *public_id, int has_declarations) {
    struct parsing *parsing = context;
    (void)name;
    (void)system_id;
    (void)public_id;
    parsing->reader->text.place.line = current_line(parsing);
    go_on_if(parsing, !has_declarations ||
                          READER_FAIL(parsing->reader, "a DOCTYPE with declarations is not read"));
}

/* Arrays that nobody asks for are never looked at, so the last tag shows that they are whole. */
static bool find_appended(struct parsing *parsing, struct span rest) {
    static const char last_tag[] = "</VTKFile>";
    enum { TAIL_BYTES = 4096 };
    struct reader *reader = parsing->reader;
    rest.begin += parsing->appended_start;
    size_t tail = span_length(rest) < TAIL_BYTES ? span_length(rest) : TAIL_BYTES;
    if (!memmem(rest.end - tail, tail, last_tag, strlen(last_tag)))
        return READER_FAIL(reader, "the file ends inside its appended data; is it cut short?");
    (void)span_skip_blanks(&rest);
    rest.begin = *rest.begin == '_' ? rest.begin + 1 : rest.end;
    parsing->document->appended = rest;
    return true;
}

static bool fail_to_parse(struct parsing *parsing, bool is_at_end) {
    struct reader *reader = parsing->reader;
    enum XML_Error code = XML_GetErrorCode(parsing->parser);
    reader->text.place.line = current_line(parsing);
    if (code == XML_ERROR_NO_MEMORY)
        return error_out_of_memory(reader->err);
    if (is_at_end && parsing->open)
        return READER_FAIL(reader, "the file ends inside <%.80s>; is it cut short?",
                           parsing->open->strings);
    return READER_FAIL(reader, "%s: %s", parsing->open ? "the XML is wrong" : "not an XML VTK file",
                       XML_ErrorString(code));
}

static bool feed(struct parsing *parsing, struct span whole) {
    for (const char *next = whole.begin;;) {
        int size = whole.end - next < CHUNK_BYTES ? (int)(whole.end - next) : CHUNK_BYTES;
        enum XML_Status status = XML_Parse(parsing->parser, next, size, size == 0);
        if (parsing->has_failed)
            return false;
        if (parsing->appended_start > 0)
            return find_appended(parsing, whole);
        if (status != XML_STATUS_OK)
            return fail_to_parse(parsing, size == 0);
        if (size == 0)
            return true;
        next += size;
    }
}

bool xml_parse(struct reader *reader, struct xml_document *document) {
    *document = (struct xml_document){0};
    struct parsing parsing = {reader, document, .parser = XML_ParserCreate(NULL)};
    if (!parsing.parser)
        return error_out_of_memory(reader->err);
    /* XML allows no blank before its declaration, but programs that print it leave some. */
    struct span whole = reader->text.rest;
    for (; whole.begin < whole.end && byte_is_blank(*whole.begin); whole.begin++)
        parsing.skipped_lines += *whole.begin == '\n';
    XML_SetUserData(parsing.parser, &parsing);
    XML_SetElementHandler(parsing.parser, on_start, on_end);
    XML_SetCharacterDataHandler(parsing.parser, on_text);
    XML_SetStartDoctypeDeclHandler(parsing.parser, on_document_type);
    bool is_parsed = span_starts_with(whole, "# vtk")
                         ? READER_FAIL(reader, "this is legacy VTK; rename it to end in .vtk")
                         : feed(&parsing, whole);
    XML_ParserFree(parsing.parser);
    return is_parsed;
}

void xml_free(struct xml_document *document) {
    for (struct xml_element *element = document->root; element;) {
        struct xml_element *child = element->first_child, *parent = element->parent;
        if (child) {
            element->first_child = child->next;
        } else {
            free(element->text);
            free(element);
        }
        element = child ? child : parent;
    }
    document->root = NULL;
}

bool xml_is(const struct xml_element *element, const char *name) {
    return element && span_is(span_of(element->strings), name);
}

const struct xml_element *xml_child(const struct xml_element *element, const char *name) {
    const struct xml_element *child = element ? element->first_child : NULL;
    while (child && !xml_is(child, name))
        child = child->next;
    return child;
}

static const char *next_string(const char *string) {
    return string + strlen(string) + 1;
}

const char *xml_attribute(const struct xml_element *element, const char *name) {
    for (const char *key = element ? next_string(element->strings) : ""; *key;
         key = next_string(next_string(key)))
        if (span_is(span_of(key), name))
            return next_string(key);
    return NULL;
}

bool xml_attribute_is(const struct xml_element *element, const char *name, const char *value) {
    const char *own = xml_attribute(element, name);
    return own && span_is(span_trim(span_of(own)), value);
}

const struct xml_element *xml_following(const struct xml_element *element,
                                        const struct xml_element *top) {
    if (element->first_child)
        return element->first_child;
    while (element != top && !element->next)
        element = element->parent;
    return element == top ? NULL : element->next;
}

bool xml_numbers(struct reader *reader, const struct xml_element *element, const char *name,
                 size_t count, double *numbers) {
    const char *value = xml_attribute(element, name);
    if (!value)
        return true;
    struct span rest = span_of(value), word;
    size_t taken = 0;
    while (taken < count && span_next_word(&rest, &word) && span_to_double(word, &numbers[taken]))
        taken++;
    return (taken == count && !span_skip_blanks(&rest)) ||
           XML_FAIL(reader, element, "%s must be %zu number%s, but is \"%.80s\"", name, count,
                    count == 1 ? "" : "s", value);
}

bool xml_count(struct reader *reader, const struct xml_element *element, const char *name,
               size_t *count) {
    const char *value = xml_attribute(element, name);
    double number = 0;
    if (!value)
        return true;
    if (!span_to_double(span_trim(span_of(value)), &number) || number < 0 ||
        number > LARGEST_COUNT || number != floor(number))
        return XML_FAIL(reader, element, "%s must be a count, but is \"%.80s\"", name, value);
    *count = (size_t)number;
    return true;
}

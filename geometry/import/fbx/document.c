#include "geometry/import/fbx/document.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "geometry/base/array.h"

bool fbx_parse(struct reader *reader, struct fbx_element *root) {
    bool is_binary = span_starts_with(reader->text.rest, "Kaydara FBX Binary");
    return (is_binary ? fbx_parse_binary : fbx_parse_text)(reader, root) &&
           (fbx_child(root, "Objects") || READER_FAIL(reader, "not a whole FBX file"));
}

bool fbx_fail(struct reader *reader, const struct fbx_element *element, const char *format, ...) {
    char cause[ERROR_CAUSE_CAPACITY / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    reader->text.place.line = element->line;
    if (element->line > 0)
        return READER_FAIL(reader, "%s", cause);
    return READER_FAIL(reader, "at byte %td: %s", element->name.begin - reader->text.bytes, cause);
}

const struct fbx_element *fbx_first(const struct fbx_element *parent) {
    return parent ? parent->first_child : NULL;
}

const struct fbx_element *fbx_child(const struct fbx_element *parent, const char *name) {
    const struct fbx_element *child = fbx_first(parent);
    while (child && !span_is(child->name, name))
        child = child->next;
    return child;
}

struct fbx_value fbx_value(const struct fbx_element *element, size_t index) {
    if (!element)
        return (struct fbx_value){.text = span_of("")};
    return (element->line > 0 ? fbx_text_value : fbx_binary_value)(element->values, index);
}

double *fbx_array(struct reader *reader, const struct fbx_element *element, size_t *count) {
    *count = 0;
    if (element)
        return (element->line > 0 ? fbx_text_array : fbx_binary_array)(reader, element, count);
    double *none = array_create(0, sizeof *none);
    if (!none)
        error_out_of_memory(reader->err);
    return none;
}

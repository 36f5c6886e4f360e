#include "geometry/import/common/fields.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

struct fields fields_default(void) {
    return (struct fields){.component = FIELD_LENGTH,
                           .table_span = interval_empty(),
                           .range = interval_empty(),
                           .table_range = interval_empty()};
}

bool field_names_add(struct field_names *names, struct span name) {
    size_t length = span_length(name);
    if (length == 0 || names->count == FIELDS_MAX_LISTED)
        return true;
    for (size_t index = 0; index < names->count; index++)
        if (strncmp(names->items[index], name.begin, length) == 0 &&
            strlen(names->items[index]) <= length)
            return true;
    if (!ARRAY_RESERVE(names->items, names->capacity, names->count + 1))
        return false;
    char *copy = names->items[names->count] = strndup(name.begin, length);
    names->count += copy != NULL;
    return copy;
}

void field_names_clear(struct field_names *names) {
    for (size_t index = 0; index < names->count; index++)
        free(names->items[index]);
    free((void *)names->items);
    *names = (struct field_names){0};
}

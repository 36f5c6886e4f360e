#include "geometry/script/names.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct name_entry {
    struct span name; /* its bytes follow the entry */
    uint32_t index;
    bool ignores_case;
};

static int compare_entries(const void *left, const void *right) {
    const struct name_entry *a = left, *b = right;
    size_t length = span_length(a->name);
    if (length != span_length(b->name))
        return length < span_length(b->name) ? -1 : 1;
    if (!a->ignores_case)
        return memcmp(a->name.begin, b->name.begin, length);
    int difference = 0;
    for (size_t index = 0; index < length && difference == 0; index++)
        difference = names_fold(a->name.begin[index]) - names_fold(b->name.begin[index]);
    return difference;
}

bool names_add(struct names *names, struct span name, uint32_t index) {
    struct name_entry *entry = malloc(sizeof *entry + span_length(name));
    if (!entry)
        return false;
    const char *copy = memcpy(entry + 1, name.begin, span_length(name));
    *entry = (struct name_entry){{copy, copy + span_length(name)}, index, names->ignores_case};
    struct name_entry **held = (struct name_entry **)tsearch(entry, &names->tree, compare_entries);
    if (held)
        (*held)->index = index;
    if (!held || *held != entry)
        free(entry);
    return held != NULL;
}

bool names_find(const struct names *names, struct span name, uint32_t *index) {
    struct name_entry wanted = {name, 0, names->ignores_case};
    const struct name_entry *const *found =
        (const struct name_entry *const *)tfind(&wanted, &names->tree, compare_entries);
    if (found)
        *index = (*found)->index;
    return found != NULL;
}

void names_clear(struct names *names) {
    tdestroy(names->tree, free);
    names->tree = NULL;
}

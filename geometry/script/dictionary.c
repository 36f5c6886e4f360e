#include "geometry/script/dictionary.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

bool dictionary_put(struct dictionary *dictionary, struct span name, void *item) {
    uint32_t index = 0;
    if (names_find(&dictionary->names, name, &index)) {
        dictionary->definitions[index].item = item;
        return true;
    }
    if (!ARRAY_RESERVE(dictionary->definitions, dictionary->capacity, dictionary->count + 1))
        return false;
    index = (uint32_t)dictionary->count++;
    dictionary->definitions[index] =
        (struct definition){strndup(name.begin, span_length(name)), item};
    return dictionary->definitions[index].name && names_add(&dictionary->names, name, index);
}

void *dictionary_find(const struct dictionary *dictionary, struct span name) {
    uint32_t index = 0;
    return names_find(&dictionary->names, name, &index) ? dictionary->definitions[index].item
                                                        : NULL;
}

void dictionary_offer(const struct dictionary *dictionary, struct nearest *nearest) {
    for (size_t index = 0; index < dictionary->count; index++)
        nearest_offer(nearest, dictionary->definitions[index].name);
}

void dictionary_clear(struct dictionary *dictionary) {
    for (size_t index = 0; index < dictionary->count; index++)
        free(dictionary->definitions[index].name);
    free(dictionary->definitions);
    names_clear(&dictionary->names);
}

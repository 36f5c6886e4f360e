#include "geometry/script/nearest.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/script/names.h"

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same(char a, char b) {
    return names_fold(a) == names_fold(b);
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static size_t edit_distance(struct span a, struct span b) {
    size_t rows[3][NEAREST_MAX_LENGTH + 1] = {{0}};
    for (size_t i = 0; i <= span_length(a); i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= span_length(b); j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + !same(a.begin[i - 1], b.begin[j - 1]));
            if (i > 1 && j > 1 && same(a.begin[i - 1], b.begin[j - 2]) &&
                same(a.begin[i - 2], b.begin[j - 1]))
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[span_length(a) % 3][span_length(b)];
}

/* Past about one slip in three letters, a guess misleads more often than it helps. */
struct nearest nearest_start(struct span typed) {
    return (struct nearest){.typed = typed, .distance = (span_length(typed) + 1) / 3 + 1};
}

/* Only `word`, the start of the candidate, is compared. */
static void offer_part(struct nearest *nearest, const char *candidate, struct span word) {
    if (span_length(nearest->typed) > NEAREST_MAX_LENGTH || strlen(candidate) > NEAREST_MAX_LENGTH)
        return;
    size_t distance = edit_distance(nearest->typed, word);
    if (distance >= nearest->distance)
        return;
    nearest->distance = distance;
    (void)snprintf(nearest->hint, sizeof nearest->hint, "; did you mean '%s'?", candidate);
}

void nearest_offer(struct nearest *nearest, const char *candidate) {
    offer_part(nearest, candidate, span_of(candidate));
}

static int compare_entries(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

static void offer_file(struct nearest *nearest, const char *name) {
    const char *dot = strrchr(name, '.');
    bool has_extension = memchr(nearest->typed.begin, '.', span_length(nearest->typed));
    if (dot && dot != name)
        offer_part(nearest, name, has_extension ? span_of(name) : (struct span){name, dot});
}

/* An extension is shared by many files, so it earns no further slips. The entries are sorted, since
 * folders list in no fixed order. */
struct nearest nearest_file(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    struct nearest nearest = nearest_start((struct span){name, name + strcspn(name, ".")});
    nearest.typed = span_of(name);
    if (access(path, F_OK) == 0)
        return nearest;
    char *folder = slash ? strndup(path, (size_t)(name - path)) : strdup(".");
    struct dirent **entries = NULL;
    int count = folder ? scandir(folder, &entries, NULL, compare_entries) : 0;
    for (int index = 0; index < count; index++) {
        offer_file(&nearest, entries[index]->d_name);
        free(entries[index]);
    }
    free((void *)entries);
    free(folder);
    return nearest;
}

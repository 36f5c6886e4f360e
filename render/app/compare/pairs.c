#include "render/app/compare/pairs.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "geometry/base/array.h"
#include "geometry/base/text.h"

struct listing {
    const char *folder;
    struct dirent **entries;
    int count, next;
};

static bool cannot_read(const char *path, struct error *err) {
    return error_set(err, ERROR_INPUT, (struct place){path, 0}, "cannot read: %s", strerror(errno));
}

static char *join(const char *folder, const char *name) {
    char *path = NULL;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    return asprintf(&path, "%s%s%s", folder, slash, name) < 0 ? NULL : path;
}

/* Takes the pair's paths, either of which is NULL if memory ran out. */
static bool add_pair(struct pairs *pairs, struct pair pair, struct error *err) {
    if (pair.paths[SIDE_IMAGE] && pair.paths[SIDE_REFERENCE])
        pair.name = strdup(basename(pair.paths[SIDE_IMAGE]));
    if (!pair.name || !ARRAY_RESERVE(pairs->items, pairs->capacity, pairs->count + 1)) {
        free(pair.paths[SIDE_IMAGE]);
        free(pair.paths[SIDE_REFERENCE]);
        free(pair.name);
        return error_out_of_memory(err);
    }
    for (char *byte = pair.name; *byte; byte++)
        if (iscntrl((unsigned char)*byte))
            *byte = '?';
    pairs->items[pairs->count++] = pair;
    return true;
}

bool pairs_format_of(const char *path, enum image_format *format) {
    const char *dot = strrchr(path, '.');
    return dot && image_format_find(dot + 1, format);
}

static int is_picture(const struct dirent *entry) {
    enum image_format format;
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR &&
           pairs_format_of(entry->d_name, &format);
}

static int order_stems(const char *first, const char *second) {
    char stems[2][NAME_MAX + 1];
    (void)snprintf(stems[0], sizeof stems[0], "%.*s", (int)(strrchr(first, '.') - first), first);
    (void)snprintf(stems[1], sizeof stems[1], "%.*s", (int)(strrchr(second, '.') - second), second);
    return strverscmp(stems[0], stems[1]);
}

static int order_entries(const struct dirent **first, const struct dirent **second) {
    int order = order_stems((*first)->d_name, (*second)->d_name);
    return order ? order : strcmp((*first)->d_name, (*second)->d_name);
}

static const char *name_ahead(const struct listing *listing, int step) {
    int index = listing->next + step;
    return index < listing->count ? listing->entries[index]->d_name : NULL;
}

static bool comes_later(const struct listing *listing, const char *name) {
    const char *later = NULL;
    for (int step = 1; (later = name_ahead(listing, step)) && order_stems(later, name) == 0; step++)
        if (strcmp(later, name) == 0)
            return true;
    return false;
}

/* Below zero if the next image has no partner, above if the next reference has none. */
static int order_next(const struct listing listings[SIDE_COUNT]) {
    const char *image = name_ahead(&listings[SIDE_IMAGE], 0),
               *reference = name_ahead(&listings[SIDE_REFERENCE], 0);
    if (!image || !reference)
        return image ? -1 : 1;
    if (comes_later(&listings[SIDE_IMAGE], reference))
        return -1;
    return comes_later(&listings[SIDE_REFERENCE], image) ? 1 : order_stems(image, reference);
}

static bool merge(struct pairs *pairs, struct listing listings[SIDE_COUNT], struct error *err) {
    while (name_ahead(&listings[SIDE_IMAGE], 0) || name_ahead(&listings[SIDE_REFERENCE], 0)) {
        int order = order_next(listings);
        struct pair pair = {.exists = {order <= 0, order >= 0}};
        for (enum side side = 0; side < SIDE_COUNT; side++)
            pair.paths[side] = join(listings[side].folder,
                                    name_ahead(&listings[pair.exists[side] ? side : !side], 0));
        for (enum side side = 0; side < SIDE_COUNT; side++)
            listings[side].next += pair.exists[side];
        if (!add_pair(pairs, pair, err))
            return false;
    }
    return pairs->count > 0 ||
           error_set(err, ERROR_INPUT, (struct place){listings[SIDE_IMAGE].folder, 0},
                     "neither this folder nor '%s' holds a PNG, EXR or PFM file",
                     listings[SIDE_REFERENCE].folder);
}

static bool list_folder(struct listing *listing, struct error *err) {
    listing->count = scandir(listing->folder, &listing->entries, is_picture, order_entries);
    return listing->count >= 0 || cannot_read(listing->folder, err);
}

static bool pair_folders(struct pairs *pairs, const char *const folders[SIDE_COUNT],
                         bool has_references, struct error *err) {
    struct listing listings[] = {{.folder = folders[SIDE_IMAGE]},
                                 {.folder = folders[SIDE_REFERENCE]}};
    bool done = list_folder(&listings[SIDE_IMAGE], err) &&
                (!has_references || list_folder(&listings[SIDE_REFERENCE], err)) &&
                merge(pairs, listings, err);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (int index = 0; index < listings[side].count; index++)
            free(listings[side].entries[index]);
        free(listings[side].entries);
    }
    return done;
}

bool pairs_find(struct pairs *pairs, const char *const paths[SIDE_COUNT], bool may_lack_references,
                struct error *err) {
    const char *image = paths[SIDE_IMAGE], *reference = paths[SIDE_REFERENCE];
    struct stat status;
    *pairs = (struct pairs){0};
    if (stat(image, &status) != 0)
        return cannot_read(image, err);
    pairs->are_from_folders = S_ISDIR(status.st_mode);
    bool has_reference = stat(reference, &status) == 0;
    if (!has_reference && !(may_lack_references && errno == ENOENT))
        return cannot_read(reference, err);
    if (has_reference && S_ISDIR(status.st_mode) != pairs->are_from_folders)
        return error_set(err, ERROR_INPUT, (struct place){0},
                         "only one of '%s' and '%s' is a folder; compare two images or two folders",
                         image, reference);
    if (pairs->are_from_folders)
        return pair_folders(pairs, paths, has_reference, err);
    return add_pair(
        pairs,
        (struct pair){.paths = {strdup(image), strdup(reference)}, .exists = {true, has_reference}},
        err);
}

void pairs_release(struct pairs *pairs) {
    for (size_t index = 0; index < pairs->count; index++) {
        free(pairs->items[index].paths[SIDE_IMAGE]);
        free(pairs->items[index].paths[SIDE_REFERENCE]);
        free(pairs->items[index].name);
    }
    free(pairs->items);
    *pairs = (struct pairs){0};
}

static struct span last_digits(const char *name) {
    struct span digits = span_of(name);
    while (digits.end > name && !isdigit((unsigned char)digits.end[-1]))
        digits.end--;
    digits.begin = digits.end;
    while (digits.begin > name && isdigit((unsigned char)digits.begin[-1]))
        digits.begin--;
    return digits;
}

bool pairs_are_consecutive(const struct pair three[3]) {
    struct span first = last_digits(three[0].name);
    int64_t numbers[3];
    for (int index = 0; index < 3; index++) {
        const char *name = three[index].name;
        struct span digits = last_digits(name);
        if (!span_to_integer(digits, &numbers[index]) || strcmp(digits.end, first.end) != 0 ||
            digits.begin - name != first.begin - three[0].name ||
            memcmp(name, three[0].name, (size_t)(digits.begin - name)) != 0)
            return false;
    }
    return numbers[1] - numbers[0] == numbers[2] - numbers[1];
}

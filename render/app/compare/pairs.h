/* Which picture is compared with which: two files, or those of two folders by name. */
#ifndef RENDER_APP_COMPARE_PAIRS_H
#define RENDER_APP_COMPARE_PAIRS_H
#include "render/app/files/image_file.h"

enum side { SIDE_IMAGE, SIDE_REFERENCE, SIDE_COUNT };

struct pair {
    char *paths[SIDE_COUNT]; /* of a missing file, where it would be */
    bool exists[SIDE_COUNT];
    char *name; /* without its folder, and with control bytes as question marks */
};

/* In the order of their names, in which 9 comes before 10. */
struct pairs {
    struct pair *items;
    size_t count, capacity;
    bool are_from_folders;
};

/* In folders, pictures of one name are a pair; then those that differ only in their extension.
 * Hidden files, subfolders and files of other kinds are passed over. The references may be absent
 * altogether only if `may_lack_references`. Release the pairs even on failure. */
bool pairs_find(struct pairs *pairs, const char *const paths[SIDE_COUNT], bool may_lack_references,
                struct error *err);
void pairs_release(struct pairs *pairs);

/* False unless the name ends in .png, .exr or .pfm, in any letter case. */
bool pairs_format_of(const char *path, enum image_format *format);
/* Whether three names differ only in their last number, which rises by equal steps. */
bool pairs_are_consecutive(const struct pair three[3]);
#endif

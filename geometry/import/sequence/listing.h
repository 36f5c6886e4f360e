/* The files of a sequence, in order: those that a name with #### matches, or that a .pvd or a
 * .series file lists. Any other name is a sequence of one file. */
#ifndef GEOMETRY_IMPORT_SEQUENCE_LISTING_H
#define GEOMETRY_IMPORT_SEQUENCE_LISTING_H
#include "geometry/base/inputs.h"

enum { LISTING_MAX_FILES = 500000 };

struct listed_file {
    char *path;
    double time; /* or its number, if the files have no times */
    size_t order;
};

/* Starts zeroed. Files of one time are the parts of one model. */
struct listing {
    struct listed_file *files;
    size_t count, capacity;
    bool has_times;
};

/* Whether its # stand for a number: a file may really have one in its name. */
bool listing_is_numbered(const char *path);
bool listing_is_sequence(const char *path);
/* Every file that it gives exists, and there is at least one. Clear it even on failure. */
bool listing_read(struct listing *listing, const char *path, struct inputs *inputs,
                  struct error *err);
void listing_clear(struct listing *listing);
#endif

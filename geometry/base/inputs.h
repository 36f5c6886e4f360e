/* The files that a movie was read from, each with a digest of what it held at that moment.
 * Readers lie many calls deep, some inside libraries, so the list is not handed down to them: the
 * process has one recording at a time, to which any thread may add. */
#ifndef GEOMETRY_BASE_INPUTS_H
#define GEOMETRY_BASE_INPUTS_H
#include "geometry/base/digest.h"
#include "geometry/base/error.h"

struct input {
    char *path; /* as it was opened */
    struct digest digest;
};

/* Starts zeroed. In no fixed order; a file that was read twice is there twice. */
struct inputs {
    struct input *items;
    size_t count, capacity;
    bool lacks_some; /* because memory ran out */
};

/* Between these two calls, what is noted goes into `inputs`. Outside them, noting does nothing. */
void inputs_start_recording(struct inputs *inputs);
void inputs_stop_recording(void);

/* For a reader that has the whole file in memory. */
void inputs_note(const char *path, const void *bytes, size_t size);
/* For a file that a library reads by itself. One that cannot be read is left out. */
void inputs_note_file(const char *path);

void inputs_release(struct inputs *inputs);
#endif

/* The files that a movie was read from, each with a digest of what it held at that moment. Any
 * thread may add to the list. Every function that adds accepts NULL, and then keeps no record. */
#ifndef GEOMETRY_BASE_INPUTS_H
#define GEOMETRY_BASE_INPUTS_H
#include <pthread.h>

#include "geometry/base/digest.h"
#include "geometry/base/text.h"

struct input {
    char *path; /* as it was opened */
    struct digest digest;
};

/* Starts zeroed. In no fixed order; a file that was met twice is there twice. */
struct inputs {
    struct input *items;
    size_t count, capacity;
    /* Files that exist and that the scene names, whether or not they are among the items. They are
     * the user's too, but one that was not read cannot change a frame, so they have no digests. */
    struct input *named;
    size_t named_count, named_capacity;
    bool lacks_some;      /* because memory ran out */
    pthread_mutex_t lock; /* on Linux, zeros are PTHREAD_MUTEX_INITIALIZER */
};

/* text_open_binary, for an input. */
bool inputs_open(struct inputs *inputs, struct text *text, const char *path, struct error *err);
/* For a file that a library reads by itself. */
void inputs_note_file(struct inputs *inputs, const char *path);
/* For a picture that may never be read. It is looked for as by path_search. */
void inputs_note_name(struct inputs *inputs, const char *naming_file, struct span name);
/* For many files that one digest stands for, under the name of their sequence. */
void inputs_note_digest(struct inputs *inputs, const char *path, struct digest digest);
/* Adds the files of another list as named ones. */
void inputs_name_all(struct inputs *inputs, const struct inputs *others);

void inputs_release(struct inputs *inputs);
#endif

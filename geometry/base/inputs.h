/* The files that a movie was read from, each with a digest of what it held at that moment. Any
 * thread may add to the list. Every function that adds accepts NULL, and then keeps no record. */
#ifndef GEOMETRY_BASE_INPUTS_H
#define GEOMETRY_BASE_INPUTS_H
#include <pthread.h>

#include "geometry/base/digest.h"
#include "geometry/base/text.h"

/* The first stage of a render on which something bears. It bears on all the later ones too. */
enum bearing_on {
    ON_SHAPES,  /* what rays meet, and so the form factors */
    ON_LIGHT,   /* pass one */
    ON_PICTURE, /* the radiance of pixels */
    ON_SCREEN,  /* what is drawn over them, in PNG and video */
    ON_NOTHING
};

struct input {
    char *path; /* as it was opened */
    struct digest digest;
    enum bearing_on bearing;
};

/* Starts zeroed. In no fixed order; a file that was met twice is there twice. */
struct inputs {
    struct input *items;
    size_t count, capacity;
    /* Files that exist and that the scene names, whether or not they are among the items. They are
     * the user's too, but one that was not read cannot change a frame, so they have no digests. */
    struct input *named;
    size_t named_count, named_capacity;
    /* Of what the script says that bears on each stage. These stand in for its bytes. */
    struct digest meanings[ON_NOTHING];
    /* Unless NULL, hears of every path before it is read, and of those that are looked for in vain.
     */
    void (*listen)(void *listener, const char *path);
    void *listener;
    bool lacks_some;      /* because memory ran out */
    pthread_mutex_t lock; /* on Linux, zeros are PTHREAD_MUTEX_INITIALIZER */
};

/* Only tells the listener, of a file that is about to be looked for. */
void inputs_announce(const struct inputs *inputs, const char *path);
/* For the file that was just opened, while no other thread adds any. By default it is ON_SHAPES. */
void inputs_set_last_bearing(struct inputs *inputs, enum bearing_on bearing);
/* text_open_binary, for an input. */
bool inputs_open(struct inputs *inputs, struct text *text, const char *path, struct error *err);
/* For a file that a library reads by itself. */
void inputs_note_file(struct inputs *inputs, const char *path);
/* For a picture that may never be read. It is looked for as by path_search. */
void inputs_note_name(struct inputs *inputs, const char *naming_file, struct span name);
/* For a file that only another program read, on our behalf. */
void inputs_note_unread(struct inputs *inputs, const char *path);
/* For many files that one digest stands for, under the name of their sequence. */
void inputs_note_digest(struct inputs *inputs, const char *path, struct digest digest);
/* Adds the files of another list as named ones. */
void inputs_name_all(struct inputs *inputs, const struct inputs *others);

void inputs_release(struct inputs *inputs);
#endif

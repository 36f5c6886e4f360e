#include "geometry/base/inputs.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

static struct inputs *_Atomic recording;
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

void inputs_start_recording(struct inputs *inputs) {
    recording = inputs;
}

void inputs_stop_recording(void) {
    recording = NULL;
}

static void add(struct inputs *inputs, const char *path, struct digest digest) {
    (void)pthread_mutex_lock(&adding);
    char *copy =
        ARRAY_RESERVE(inputs->items, inputs->capacity, inputs->count + 1) ? strdup(path) : NULL;
    if (copy)
        inputs->items[inputs->count++] = (struct input){copy, digest};
    else
        inputs->lacks_some = true;
    (void)pthread_mutex_unlock(&adding);
}

void inputs_note(const char *path, const void *bytes, size_t size) {
    struct inputs *inputs = recording;
    if (inputs)
        add(inputs, path, digest_of_bytes(bytes, size));
}

void inputs_note_file(const char *path) {
    struct inputs *inputs = recording;
    struct digest digest;
    if (inputs && digest_of_file(path, &digest))
        add(inputs, path, digest);
}

void inputs_release(struct inputs *inputs) {
    for (size_t index = 0; index < inputs->count; index++)
        free(inputs->items[index].path);
    free(inputs->items);
    *inputs = (struct inputs){0};
}

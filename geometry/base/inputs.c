#include "geometry/base/inputs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "geometry/base/path.h"

/* Without a digest the file is only named. A NULL path means that memory ran out. */
static void add(struct inputs *inputs, const char *path, const struct digest *digest) {
    if (!digest && path && access(path, F_OK) != 0)
        return;
    char *copy = path ? strdup(path) : NULL;
    (void)pthread_mutex_lock(&inputs->lock);
    if (copy && digest && ARRAY_RESERVE(inputs->items, inputs->capacity, inputs->count + 1)) {
        inputs->items[inputs->count++] = (struct input){copy, *digest, ON_SHAPES};
    } else if (copy && !digest &&
               ARRAY_RESERVE(inputs->named, inputs->named_capacity, inputs->named_count + 1)) {
        inputs->named[inputs->named_count++] = (struct input){.path = copy};
    } else {
        inputs->lacks_some = true;
        free(copy);
    }
    (void)pthread_mutex_unlock(&inputs->lock);
}

void inputs_announce(const struct inputs *inputs, const char *path) {
    if (inputs && inputs->listen)
        inputs->listen(inputs->listener, path);
}

void inputs_set_last_bearing(struct inputs *inputs, enum bearing_on bearing) {
    if (inputs && !inputs->lacks_some)
        inputs->items[inputs->count - 1].bearing = bearing;
}

bool inputs_open(struct inputs *inputs, struct text *text, const char *path, struct error *err) {
    inputs_announce(inputs, path);
    bool is_open = text_open_binary(text, path, err);
    if (inputs && is_open) {
        struct digest digest = digest_of_bytes(text->rest.begin, span_length(text->rest));
        add(inputs, path, &digest);
    } else if (inputs) {
        add(inputs, path, NULL);
    }
    return is_open;
}

void inputs_note_file(struct inputs *inputs, const char *path) {
    struct digest digest;
    inputs_announce(inputs, path);
    if (inputs)
        add(inputs, path, digest_of_file(path, &digest) ? &digest : NULL);
}

void inputs_note_name(struct inputs *inputs, const char *naming_file, struct span name) {
    if (!inputs || span_length(name) == 0)
        return;
    char *path = path_search(naming_file, name);
    add(inputs, path, NULL);
    free(path);
}

void inputs_note_unread(struct inputs *inputs, const char *path) {
    if (inputs)
        add(inputs, path, NULL);
}

void inputs_note_digest(struct inputs *inputs, const char *path, struct digest digest) {
    if (inputs)
        add(inputs, path, &digest);
}

void inputs_name_all(struct inputs *inputs, const struct inputs *others) {
    for (size_t index = 0; inputs && index < others->count; index++) {
        inputs_announce(inputs, others->items[index].path);
        add(inputs, others->items[index].path, NULL);
    }
    for (size_t index = 0; inputs && index < others->named_count; index++)
        add(inputs, others->named[index].path, NULL);
}

void inputs_release(struct inputs *inputs) {
    for (size_t index = 0; index < inputs->count; index++)
        free(inputs->items[index].path);
    for (size_t index = 0; index < inputs->named_count; index++)
        free(inputs->named[index].path);
    free(inputs->items);
    free(inputs->named);
    *inputs = (struct inputs){0};
}

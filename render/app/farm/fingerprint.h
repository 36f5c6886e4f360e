/* All that bears on one stage of a render, as JSON:
 *     {"settings": {"--size": "640x480", ...}, "files": {DIGEST: "room.obj", ...}}
 * A file's digest covers its bytes and its name as seen from the scene's folder, so a project may
 * move, or be mounted elsewhere on another machine. A script's covers only what it and its includes
 * say. The settings also name the release, and the source that it was built from. */
#ifndef RENDER_APP_FARM_FINGERPRINT_H
#define RENDER_APP_FARM_FINGERPRINT_H
#include <jansson.h>

#include "geometry/base/inputs.h"

/* The end of a sentence, such as "room.obj differs". Empty if there is nothing to say. */
struct reason {
    char text[256];
};

/* Takes the reference to `settings`, an object or NULL. NULL if memory runs out. */
json_t *fingerprint_create(json_t *settings, const struct inputs *inputs, enum bearing_on stage,
                           const char *scene_path);
/* Of the settings and the files, in whatever order they were read. False if memory runs out. */
bool fingerprint_digest(const json_t *fingerprint, struct digest *digest);
/* One way in which they differ. `other` may be any JSON. Safe from several threads at once. */
struct reason fingerprint_difference(const json_t *fingerprint, const json_t *other);
#endif

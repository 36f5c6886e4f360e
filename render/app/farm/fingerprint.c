#include "render/app/farm/fingerprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "render/app/files/json_text.h"

static bool add_file(json_t *files, const struct input *input, const char *scene_path) {
    const char *slash = strrchr(scene_path, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - scene_path) : 0;
    const char *name = input->path;
    if (strncmp(name, scene_path, folder_length) == 0)
        name += folder_length;
    char *both = NULL;
    int length = asprintf(&both, "%s%s", input->digest.text,
                          strcmp(input->path, scene_path) == 0 ? "" : name);
    if (length < 0)
        return false;
    struct digest digest = digest_of_bytes(both, (size_t)length);
    free(both);
    return json_object_set_new(files, digest.text, json_from_text(name)) == 0;
}

json_t *fingerprint_create(json_t *settings, const struct inputs *inputs, const char *scene_path) {
    json_t *fingerprint = json_pack("{s:o, s:{}}", "settings", settings, "files");
    bool is_whole = fingerprint && !inputs->lacks_some;
    for (size_t index = 0; is_whole && index < inputs->count; index++)
        is_whole =
            add_file(json_object_get(fingerprint, "files"), &inputs->items[index], scene_path);
    if (is_whole)
        return fingerprint;
    json_decref(fingerprint);
    return NULL;
}

bool fingerprint_digest(const json_t *fingerprint, struct digest *digest) {
    char *text = json_dumps(fingerprint, JSON_SORT_KEYS);
    if (!text)
        return false;
    *digest = digest_of_bytes(text, strlen(text));
    free(text);
    return true;
}

static bool find_setting(json_t *settings, const json_t *others, struct reason *reason) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(settings, name, value) {
        if (!json_equal(value, json_object_get(others, name)))
            return snprintf(reason->text, sizeof reason->text, "%s differs", name) > 0;
    }
    return false;
}

static bool find_file(json_t *files, const json_t *others, const char *verdict,
                      struct reason *reason) {
    const char *digest = NULL;
    json_t *name = NULL;
    json_object_foreach(files, digest, name) {
        if (!json_object_get(others, digest))
            return snprintf(reason->text, sizeof reason->text, "%.200s %s",
                            json_is_string(name) ? json_string_value(name) : "a file", verdict) > 0;
    }
    return false;
}

struct reason fingerprint_difference(const json_t *fingerprint, const json_t *other) {
    json_t *files = json_object_get(fingerprint, "files"),
           *others = json_object_get(other, "files");
    struct reason reason = {0};
    /* Files first: the script may be what changed a setting. */
    (void)(find_file(files, others, "differs", &reason) ||
           find_file(others, files, "is not read", &reason) ||
           find_setting(json_object_get(fingerprint, "settings"),
                        json_object_get(other, "settings"), &reason));
    return reason;
}

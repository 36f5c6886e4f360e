#include "render/app/farm/fingerprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "render/app/files/json_text.h"

#define RELEASE_KEY "the release of patchlight"
#define SOURCE_KEY "the source of patchlight"

/* The Makefile writes it. Between two releases the pictures change and the version does not. */
extern const char source_checksum[];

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

json_t *fingerprint_create(json_t *settings, const struct inputs *inputs, enum bearing_on stage,
                           const char *scene_path) {
    json_t *fingerprint = json_pack("{s:o, s:{}}", "settings", settings, "files"),
           *files = json_object_get(fingerprint, "files");
    bool is_whole =
        fingerprint && !inputs->lacks_some &&
        json_object_set_new(settings, RELEASE_KEY, json_string(PATCHLIGHT_VERSION)) == 0 &&
        json_object_set_new(settings, SOURCE_KEY, json_string(source_checksum)) == 0 &&
        add_file(files, &(struct input){(char *)scene_path, .digest = inputs->meanings[stage]},
                 scene_path);
    for (size_t index = 0; is_whole && index < inputs->count; index++)
        is_whole = inputs->items[index].bearing > stage ||
                   add_file(files, &inputs->items[index], scene_path);
    if (is_whole)
        return fingerprint;
    json_decref(fingerprint);
    return NULL;
}

bool fingerprint_digest(const json_t *fingerprint, struct digest *digest) {
    json_t *copy = json_deep_copy(fingerprint), *name = NULL;
    const char *key = NULL;
    /* The digests cover the names, but for the script's own, which does not matter. */
    json_object_foreach(json_object_get(copy, "files"), key, name) {
        (void)json_string_set(name, "");
    }
    char *text = json_dumps(copy, JSON_SORT_KEYS);
    json_decref(copy);
    if (!text)
        return false;
    *digest = digest_of_bytes(text, strlen(text));
    free(text);
    return true;
}

static bool differs(const json_t *settings, const json_t *others, const char *name,
                    struct reason *reason) {
    return !json_equal(json_object_get(settings, name), json_object_get(others, name)) &&
           snprintf(reason->text, sizeof reason->text, "%.200s differs", name) > 0;
}

static bool find_setting(json_t *settings, const json_t *others, struct reason *reason) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(settings, name, value) {
        if (differs(settings, others, name, reason))
            return true;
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
    json_t *settings = json_object_get(fingerprint, "settings"),
           *other_settings = json_object_get(other, "settings");
    struct reason reason = {0};
    /* Another release may take its digests otherwise, and the script may be what changed a setting.
     */
    (void)(differs(settings, other_settings, RELEASE_KEY, &reason) ||
           differs(settings, other_settings, SOURCE_KEY, &reason) ||
           find_file(files, others, "differs", &reason) ||
           find_file(others, files, "is not read", &reason) ||
           find_setting(settings, other_settings, &reason) ||
           find_setting(other_settings, settings, &reason));
    return reason;
}

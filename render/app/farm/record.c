#include "render/app/farm/record.h"

#include <stdlib.h>
#include <string.h>

#include "render/app/files/json_file.h"

enum { RECORD_VERSION = 1 };

char *record_path(const char *frame_path) {
    const char *slash = strrchr(frame_path, '/'), *name = slash ? slash + 1 : frame_path;
    char *path = NULL;
    return asprintf(&path, "%.*s.patchlight/%s.json", (int)(name - frame_path), frame_path, name) <
                   0
               ? NULL
               : path;
}

bool record_write(const char *frame_path, uint32_t frame, struct digest digest,
                  const json_t *fingerprint, struct error *err) {
    char *path = record_path(frame_path);
    json_t *record = json_pack("{s:i, s:I, s:s, s:O}", "version", RECORD_VERSION, "frame",
                               (json_int_t)frame, "digest", digest.text, "recipe", fingerprint);
    bool written = path && record ? json_file_write(record, path, err) : error_out_of_memory(err);
    json_decref(record);
    free(path);
    return written;
}

static struct reason find_fault(json_t *record, uint32_t frame, struct digest digest,
                                const json_t *fingerprint) {
    if (json_integer_value(json_object_get(record, "version")) > RECORD_VERSION)
        return (struct reason){"the record is from a later release"};
    json_int_t recorded_frame = 0;
    const char *recorded_digest = NULL;
    json_t *recorded_fingerprint = NULL;
    if (!record || json_unpack(record, "{s:I, s:s, s:o}", "frame", &recorded_frame, "digest",
                               &recorded_digest, "recipe", &recorded_fingerprint) != 0)
        return (struct reason){"there is no record of how the file was made"};
    if (strcmp(recorded_digest, digest.text) != 0)
        return (struct reason){"the file is cut short or altered"};
    if (recorded_frame != frame)
        return (struct reason){"the file holds another frame"};
    return fingerprint_difference(fingerprint, recorded_fingerprint);
}

bool record_check(const char *frame_path, uint32_t frame, const json_t *fingerprint,
                  struct reason *reason) {
    *reason = (struct reason){0};
    struct digest digest;
    char *path = digest_of_file(frame_path, &digest) ? record_path(frame_path) : NULL;
    if (!path)
        return false;
    output_file_tidy(frame_path);
    output_file_tidy(path);
    json_t *record = json_load_file(path, 0, NULL);
    *reason = find_fault(record, frame, digest, fingerprint);
    json_decref(record);
    free(path);
    return !*reason->text;
}

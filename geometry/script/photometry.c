#include "geometry/script/photometry.h"

#include <stdlib.h>

#include "geometry/base/path.h"
#include "geometry/photometry/ies.h"

static struct profile *load(struct reader *reader, const char *path) {
    struct profile *kept = dictionary_find(&reader->profiles, span_of(path));
    if (kept)
        return kept;
    struct error cause = {0};
    struct profile *profile = ies_read(path, reader->inputs, &cause);
    if (!profile && cause.line > 0)
        *reader->err = cause;
    else if (!profile)
        (void)error_set(reader->err, cause.kind, reader->text.place,
                        "the photometric file '%s': %s%s", path, cause.cause,
                        nearest_file(path).hint);
    else
        kept = reader_keep(reader, profile, profile_size(profile));
    free(profile);
    return kept && (dictionary_put(&reader->profiles, span_of(path), kept) ||
                    error_out_of_memory(reader->err))
               ? kept
               : NULL;
}

bool photometry_read_ies(struct reader *reader) {
    struct span name;
    if (!reader_take_last_name(reader, &name))
        return false;
    char *path = path_resolve(reader->text.place.file, name);
    if (!path)
        return error_out_of_memory(reader->err);
    const struct profile *profile = load(reader, path);
    free(path);
    if (reader->object->kind == OBJECT_POINT)
        reader->object->motion->profile = profile;
    return profile;
}

#include "render/app/compare/update.h"

#include <stdlib.h>

#include "geometry/base/text.h"
#include "render/app/compare/pairs.h"
#include "render/app/files/output_file.h"
#include "render/app/report/document.h"

static void write_bytes(FILE *stream, const void *subject) {
    const struct span *bytes = subject;
    (void)fwrite(bytes->begin, 1, span_length(*bytes), stream);
}

static bool copy_file(const char *from, const char *to, struct error *err) {
    struct text text;
    if (!text_open(&text, from, err))
        return false;
    bool saved = document_save(to, write_bytes, &text.rest, err);
    text_close(&text);
    return saved;
}

bool update_reference(const char *image_path, const char *reference_path, struct error *err) {
    enum image_format from, to;
    if (!pairs_format_of(reference_path, &to))
        return error_set(err, ERROR_INPUT, (struct place){reference_path, 0},
                         "to be updated, a reference's name must end in .png, .exr or .pfm");
    if (!output_file_prepare(reference_path, err))
        return false;
    if (pairs_format_of(image_path, &from) && from == to)
        return copy_file(image_path, reference_path, err);
    struct image *image = image_file_read(image_path, err);
    bool written = image && image_file_write(image, reference_path, to, err);
    image_destroy(image);
    return written;
}

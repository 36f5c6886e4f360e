#include "render/app/compare/update.h"

#include <stdlib.h>
#include <unistd.h>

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
    if (!text_open_binary(&text, from, err))
        return false;
    bool saved = document_save(to, write_bytes, &text.rest, err);
    text_close(&text);
    return saved;
}

/* What a reference has to lose. */
struct content {
    int bit_count;
    bool has_transparency;
};

static int bit_count_of(enum image_format format) {
    return image_format_holds_radiance(format) ? 32 : format == IMAGE_FORMAT_PNG16 ? 16 : 8;
}

/* One that is damaged is taken to be in the format that its name gives. */
static bool read_content(const char *path, enum image_format format, struct content *content,
                         struct error *err) {
    *content = (struct content){0};
    if (access(path, F_OK) != 0)
        return true;
    struct image *image = image_file_read_with_format(path, &format, err);
    bool is_known = image || err->kind == ERROR_INPUT;
    *content = (struct content){bit_count_of(format), image && image_has_transparency(image)};
    image_destroy(image);
    return is_known;
}

static const char *find_obstacle(const struct image *image, enum image_format from,
                                 enum image_format to, struct content old) {
    if (bit_count_of(from) < old.bit_count || bit_count_of(to) < old.bit_count)
        return "the reference would lose depth";
    if (old.has_transparency && !image->alpha)
        return "the reference would lose its alpha";
    if (to == IMAGE_FORMAT_PFM && image_has_transparency(image))
        return "PFM cannot hold the frame's alpha";
    return NULL;
}

static bool replace(const struct image *image, const char *image_path, enum image_format from,
                    const char *path, enum image_format to, struct error *err) {
    return output_file_prepare(path, err) &&
           (from == to ? copy_file(image_path, path, err)
                       : image_file_convert(image, from, path, to, err));
}

bool update_reference(const char *image_path, const char *reference_path, const char **obstacle,
                      struct error *err) {
    enum image_format from, to;
    struct content old;
    *obstacle = NULL;
    if (!pairs_format_of(reference_path, &to))
        return error_set(err, ERROR_INPUT, (struct place){reference_path, 0},
                         "to be updated, a reference's name must end in .png, .exr or .pfm");
    if (!read_content(reference_path, to, &old, err))
        return false;
    struct image *image = image_file_read_with_format(image_path, &from, err);
    if (!image)
        return false;
    if (to == IMAGE_FORMAT_PNG && (from == IMAGE_FORMAT_PNG16 || old.bit_count == 16))
        to = IMAGE_FORMAT_PNG16;
    *obstacle = find_obstacle(image, from, to, old);
    bool done = *obstacle || replace(image, image_path, from, reference_path, to, err);
    image_destroy(image);
    return done;
}

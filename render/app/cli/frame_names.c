#include "render/app/cli/frame_names.h"

#include <assert.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "geometry/base/array.h"

enum {
    DEFAULT_DIGIT_COUNT = 4,
    ADDED_LENGTH_LIMIT = 64 /* more than is ever added to a name: "/frame_", digits and ".png" */
};

static const char *last_component(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Whether the name is that of a picture, which nobody would give to a folder on purpose. */
static bool names_a_picture(const char *name) {
    static const char *const others[] = {"hdr", "jpg", "jpeg", "tif", "tiff"};
    const char *dot = strrchr(name, '.');
    enum image_format format;
    for (size_t index = 0; dot && index < ARRAY_COUNT(others); index++)
        if (strcasecmp(dot + 1, others[index]) == 0)
            return true;
    return dot && image_format_find(dot + 1, &format);
}

bool frame_names_is_one_picture(const char *output) {
    return output && !is_folder(output) && !strchr(last_component(output), '#') &&
           names_a_picture(last_component(output));
}

/* `ending` is what follows the frame number. Its extension, if it has one, sets the format. */
static bool set_suffix(struct frame_names *names, const char *ending, const struct options *options,
                       struct error *err) {
    const char *dot = strrchr(ending, '.');
    if (!dot) {
        (void)snprintf(names->suffix, sizeof names->suffix, "%s.%s", ending,
                       image_format_extension(names->format));
        return true;
    }
    enum image_format named;
    if (!image_format_find(dot + 1, &named) ||
        strcasecmp(dot + 1, image_format_extension(named)) != 0)
        return usage_error(err, "-o: frames are .png, .exr or .pfm files, not '%s'", dot);
    if (!(options->given & OPTION_FORMAT))
        names->format = named;
    else if (strcasecmp(dot + 1, image_format_extension(options->format)) != 0)
        return usage_error(err, "-o ends in %s, but --format is %s", dot,
                           image_format_name(options->format));
    (void)snprintf(names->suffix, sizeof names->suffix, "%s", ending);
    return true;
}

static void set_prefix(struct frame_names *names, const char *begin, const char *end) {
    (void)snprintf(names->prefix, sizeof names->prefix, "%.*s", (int)(end - begin), begin);
}

static void set_default_prefix(struct frame_names *names, const char *scene_path) {
    const char *name = last_component(scene_path);
    const char *dot = strrchr(name + strspn(name, "."), '.');
    int stem_length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    (void)snprintf(names->prefix, sizeof names->prefix, "out/%.*s/frame_", stem_length, name);
}

bool frame_names_choose(struct frame_names *names, const struct options *options,
                        uint32_t frame_count, struct error *err) {
    const char *output = options->output;
    names->format = options->renderer.passes && !(options->given & OPTION_FORMAT) ? IMAGE_FORMAT_EXR
                                                                                  : options->format;
    names->digit_count = DEFAULT_DIGIT_COUNT;
    if (!output) {
        set_default_prefix(names, options->scene_path);
        return set_suffix(names, "", options, err);
    }
    if (strlen(output) > FRAME_PATH_CAPACITY - ADDED_LENGTH_LIMIT)
        return usage_error(err, "-o: the path is over the limit of %d bytes",
                           FRAME_PATH_CAPACITY - ADDED_LENGTH_LIMIT);

    const char *name = last_component(output), *last_mark = strrchr(name, '#');
    if (is_folder(output) || (!last_mark && !names_a_picture(name))) {
        (void)snprintf(names->prefix, sizeof names->prefix, "%s%sframe_", output, *name ? "/" : "");
        return set_suffix(names, "", options, err);
    }
    if (!last_mark && frame_count > 1)
        return usage_error(err,
                           "-o names one picture, but there are %u frames; put #### in '%s' for "
                           "the frame number",
                           frame_count, name);
    const char *number_end = last_mark ? last_mark + 1 : strrchr(name, '.');
    const char *number = number_end;
    while (number > name && number[-1] == '#')
        number--;
    set_prefix(names, output, number);
    names->digit_count = (int)(number_end - number);
    return set_suffix(names, number_end, options, err);
}

void frame_names_path(const struct frame_names *names, uint32_t frame,
                      char path[FRAME_PATH_CAPACITY]) {
    /* With a precision of 0, the number 0 prints as nothing. */
    int length = snprintf(path, FRAME_PATH_CAPACITY, "%s%.*u%s", names->prefix, names->digit_count,
                          names->digit_count ? frame : 0, names->suffix);
    assert(length < FRAME_PATH_CAPACITY);
    (void)length;
}

/* Which channels of an EXR file are the picture, and where they lie in it. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "geometry/texture/decoding.h"
#include "geometry/texture/openexr.h"

enum { PIXEL_SIZE = 4 * sizeof(float), HEADER_PLACE = 8, MOST_CHANNELS = 4096 };

/* How plainly some channels are the file's picture. */
enum rank { RANK_NONE, RANK_LONE, RANK_LAYER, RANK_COMBINED, RANK_LUMINANCE, RANK_BARE };

struct choice {
    enum rank rank;
    size_t part_index;
    const char *names[4]; /* a grey picture has only the first, and perhaps alpha */
    const char *rival;    /* a channel of another layer of the same rank */
};

/* The library takes memory for an attribute before it looks whether the file holds that much. */
static bool attributes_fit(struct span file) {
    enum { FLAGS_PLACE = 5, HAS_PARTS = 0x10 };
    if (span_length(file) <= HEADER_PLACE)
        return false;
    const char *at = file.begin + HEADER_PLACE;
    while (at != file.end && *at) {
        for (int string = 0; string < 2 && at != file.end; string++)
            at += strnlen(at, (size_t)(file.end - at - 1)) + 1;
        uint32_t size = 0;
        for (int byte = 0; byte < 4 && at != file.end; byte++)
            size |= (uint32_t)(uint8_t)*at++ << 8 * byte;
        if (size >= (size_t)(file.end - at))
            return false;
        at += size;
        at += !*at && (file.begin[FLAGS_PLACE] & HAS_PARTS);
    }
    return at != file.end;
}

/* With its dot. */
static size_t layer_length(const char *channel) {
    const char *dot = strrchr(channel, '.');
    return dot ? (size_t)(dot + 1 - channel) : 0;
}

static bool is_component(const char *channel, const char *word) {
    const char *own = channel + layer_length(channel);
    return strcasecmp(own, word) == 0 || (strlen(own) == 1 && strncasecmp(own, word, 1) == 0);
}

/* The channel in the layer of `sibling` that is named by the word or its first letter, or NULL. */
static const char *find_component(const struct exr_part *part, const char *sibling,
                                  const char *word) {
    size_t length = layer_length(sibling);
    for (size_t index = 0; index < part->channel_count; index++) {
        const char *name = part->channels[index];
        if (layer_length(name) == length && strncmp(name, sibling, length) == 0 &&
            is_component(name, word))
            return name;
    }
    return NULL;
}

/* Blender names the finished picture of each view layer so. */
static bool is_combined(const char *channel) {
    size_t length = layer_length(channel), word_length = strlen("Combined.");
    return length >= word_length &&
           strncmp(channel + length - word_length, "Combined.", word_length) == 0;
}

/* The picture whose first channel this would be. */
static struct choice consider(const struct exr_part *part, const char *channel) {
    const char *alpha = part->channel_count > 1 ? find_component(part, channel, "alpha") : NULL;
    struct choice choice = {.names = {channel, NULL, NULL, alpha}};
    if (is_component(channel, "red")) {
        choice.names[1] = find_component(part, channel, "green");
        choice.names[2] = find_component(part, channel, "blue");
    }
    if (choice.names[1] || choice.names[2])
        choice.rank = layer_length(channel) == 0 ? RANK_BARE
                      : is_combined(channel)     ? RANK_COMBINED
                                                 : RANK_LAYER;
    else if (strcmp(channel, "Y") == 0)
        choice.rank = RANK_LUMINANCE;
    else if (channel != alpha && part->channel_count == (alpha ? 2 : 1))
        choice.rank = RANK_LONE;
    return choice;
}

static bool choose(const struct picture_source *source, const struct exr_part *parts,
                   size_t part_count, struct choice *best) {
    for (size_t part = 0, channel_count = 0; part < part_count; part++) {
        channel_count += parts[part].channel_count;
        if (channel_count > MOST_CHANNELS)
            return error_set(source->err, ERROR_INPUT, source->place,
                             "the image has more channels than the limit of %d", MOST_CHANNELS);
        for (size_t index = 0; index < parts[part].channel_count; index++) {
            struct choice choice = consider(&parts[part], parts[part].channels[index]);
            choice.part_index = part;
            if (choice.rank > best->rank)
                *best = choice;
            else if (choice.rank == best->rank && choice.rank == RANK_LAYER)
                best->rival = choice.names[0];
        }
    }
    if (best->rival)
        return error_set(source->err, ERROR_INPUT, source->place,
                         "cannot tell which layer is the picture, such as that of %.80s or of "
                         "%.80s; save the one that you mean alone",
                         best->names[0], best->rival);
    return best->rank != RANK_NONE ||
           picture_fail(source, "it has several channels, but none for colour or luminance");
}

static bool read_data(struct exr_input *input, const struct exr_part *part,
                      const struct choice *choice, float *rgba) {
    if (choice->rank == RANK_LUMINANCE && choice->part_index == 0 && part->channel_count > 2)
        for (size_t index = 0; index < part->channel_count; index++)
            if (strcmp(part->channels[index], "RY") == 0)
                return exr_read_chroma(input, rgba);
    if (!exr_read(input, choice->part_index, choice->names, rgba))
        return false;
    size_t count = (size_t)(part->data.width * part->data.height);
    for (size_t index = 0; !choice->names[1] && !choice->names[2] && index < count; index++)
        rgba[4 * index + 1] = rgba[4 * index + 2] = rgba[4 * index];
    return true;
}

/* The picture is the display window. The data may cover only a part of it, or reach beyond it. */
static float *place_data(const struct exr_part *part, const float *data) {
    struct exr_window from = part->data, to = part->display;
    float *rgba = calloc((size_t)(to.width * to.height), PIXEL_SIZE);
    int64_t left = from.left > to.left ? from.left : to.left;
    int64_t right =
        from.left + from.width < to.left + to.width ? from.left + from.width : to.left + to.width;
    for (int64_t y = to.top; rgba && left < right && y < to.top + to.height; y++)
        if (y >= from.top && y < from.top + from.height)
            memcpy(rgba + 4 * ((y - to.top) * to.width + left - to.left),
                   data + 4 * ((y - from.top) * from.width + left - from.left),
                   (size_t)(right - left) * PIXEL_SIZE);
    return rgba;
}

static bool read_picture(const struct picture_source *source, struct exr_input *input,
                         struct picture *picture) {
    size_t part_count = 0;
    const struct exr_part *parts = exr_parts(input, &part_count);
    struct choice choice = {0};
    if (!choose(source, parts, part_count, &choice))
        return false;
    const struct exr_part *part = &parts[choice.part_index];
    if (!picture_set_size(source, part->tile_width, part->tile_height, picture) ||
        !picture_set_size(source, part->data.width, part->data.height, picture) ||
        !picture_set_size(source, part->display.width, part->display.height, picture))
        return false;
    float *rgba = picture->channels =
        calloc((size_t)(part->data.width * part->data.height), PIXEL_SIZE);
    if (!rgba)
        return error_out_of_memory(source->err);
    if (!read_data(input, part, &choice, rgba))
        return false;
    if (memcmp(&part->data, &part->display, sizeof part->data) != 0) {
        picture->channels = place_data(part, rgba);
        free(rgba);
        rgba = picture->channels;
        if (!rgba)
            return error_out_of_memory(source->err);
    }
    picture->depth = DEPTH_FLOAT;
    picture->has_alpha = picture->is_premultiplied = choice.names[3] != NULL;
    for (size_t index = 0; !choice.names[3] && index < (size_t)picture->width * picture->height;
         index++)
        rgba[4 * index + 3] = 1;
    return true;
}

bool picture_decode_exr(const struct picture_source *source, struct picture *picture) {
    if (!attributes_fit(source->bytes))
        return picture_fail(source, "the file is cut short");
    struct exr_input *input =
        exr_open(source->bytes.begin, span_length(source->bytes), source->place, source->err);
    bool is_read = input && read_picture(source, input, picture);
    exr_close(input);
    return is_read;
}

#include "geometry/texture/texture.h"

#include <stdlib.h>

#include "geometry/base/srgb.h"
#include "geometry/texture/pyramid.h"

/* Sums of such values over any picture stay finite. */
#define LARGEST_VALUE 1e18f

enum { ROOT_STEP_COUNT = 4096, LEAST_TEXELS_FOR_THREADS = 1 << 16 };

/* The byte nearest each linear value, by its square root, which spaces them nearly evenly. */
struct byte_encoder {
    uint8_t bytes[ROOT_STEP_COUNT + 1];
};

static size_t texel_count(const struct texture_level *level) {
    return (size_t)level->width * level->height;
}

static void fill_tables(struct texture *texture, bool is_srgb, struct byte_encoder *encoder) {
    float *values = texture->byte_values;
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        values[byte] = (float)(is_srgb ? srgb_to_linear(byte / 255.0) : byte / 255.0);
    for (int step = 0, byte = 0; step <= ROOT_STEP_COUNT; step++) {
        float root = (float)step / ROOT_STEP_COUNT;
        while (byte < UINT8_MAX && 2 * root * root > values[byte] + values[byte + 1])
            byte++;
        encoder->bytes[step] = (uint8_t)byte;
    }
}

static uint32_t nearest_step(float share, uint32_t step_count) {
    return (uint32_t)(float_min(share, 1) * (float)step_count + 0.5f); // NOLINT: never negative
}

static void store(const struct texture *texture, const struct byte_encoder *encoder,
                  const struct texture_level *level, size_t index, rgba value) {
    for (size_t channel = 0; channel < 4; channel++) {
        size_t at = 4 * index + channel;
        float share = value[channel];
        if (texture->depth == DEPTH_FLOAT)
            ((float *)level->channels)[at] = share;
        else if (texture->depth == DEPTH_WORD)
            ((uint16_t *)level->channels)[at] = (uint16_t)nearest_step(share, UINT16_MAX);
        else if (channel == ALPHA_CHANNEL)
            ((uint8_t *)level->channels)[at] = (uint8_t)nearest_step(share, UINT8_MAX);
        else
            ((uint8_t *)level->channels)[at] =
                encoder->bytes[nearest_step(sqrtf(share), ROOT_STEP_COUNT)];
    }
}

static void clamp_floats(const struct texture_level *level) {
    float *floats = level->channels;
    for (size_t index = 0; index < 4 * texel_count(level); index++)
        floats[index] =
            float_clamp(floats[index], 0, index % 4 == ALPHA_CHANNEL ? 1 : LARGEST_VALUE);
}

static void divide_by_alpha(const struct texture_level *level) {
    float(*texels)[4] = level->channels;
    for (size_t index = 0; index < texel_count(level); index++)
        for (int channel = 0; channel < 3 && texels[index][ALPHA_CHANNEL] > 0; channel++)
            texels[index][channel] /= float_min(texels[index][ALPHA_CHANNEL], 1);
}

static bool linearize_words(const struct texture_level *level) {
    uint16_t *words = level->channels, *linear = malloc((UINT16_MAX + 1) * sizeof *linear);
    if (!linear)
        return false;
    for (int word = 0; word <= UINT16_MAX; word++)
        linear[word] = (uint16_t)lround(UINT16_MAX * srgb_to_linear((double)word / UINT16_MAX));
    for (size_t index = 0; index < 4 * texel_count(level); index++)
        if (index % 4 != ALPHA_CHANNEL)
            words[index] = linear[words[index]];
    free(linear);
    return true;
}

static bool finds_alpha(const struct texture *texture) {
    for (size_t index = 0; index < texel_count(texture->levels); index++)
        if (pyramid_fetch(texture, texture->depth, texture->levels, index)[ALPHA_CHANNEL] < 1)
            return true;
    return false;
}

/* Painting programs save a grey mask with an alpha channel that says nothing. */
static bool is_grey(const struct texture *texture) {
    for (size_t index = 0; index < texel_count(texture->levels); index++) {
        rgba value = pyramid_fetch(texture, texture->depth, texture->levels, index);
        if (value[0] != value[1] || value[0] != value[2])
            return false;
    }
    return true;
}

static void settle_alpha(struct texture *texture, const struct byte_encoder *encoder,
                         enum texture_meaning meaning) {
    bool has_channel = texture->has_alpha;
    texture->has_alpha = finds_alpha(texture);
    bool is_dropped =
        texture->has_alpha && (meaning == TEXTURE_DATA || meaning == TEXTURE_OPAQUE_COLOR);
    bool is_lent =
        !texture->has_alpha && meaning == TEXTURE_OPACITY && (!has_channel || is_grey(texture));
    if (!is_dropped && !is_lent)
        return;
    for (size_t index = 0; index < texel_count(texture->levels); index++) {
        rgba value = pyramid_fetch(texture, texture->depth, texture->levels, index);
        value[ALPHA_CHANNEL] = is_lent ? float_min(value[0], 1) : 1;
        store(texture, encoder, texture->levels, index, value);
    }
    texture->has_alpha = is_lent && finds_alpha(texture);
}

/* The texels that one of the next level covers along an axis. Where the size is odd it covers
 * parts of three, so that every level has the same mean. */
struct cover {
    uint32_t first, count;
    float weights[3];
};

static struct cover cover_of(uint32_t index, uint32_t larger_size) {
    if (larger_size == 1)
        return (struct cover){0, 1, {1}};
    if (larger_size % 2 == 0)
        return (struct cover){2 * index, 2, {0.5f, 0.5f}};
    uint32_t size = larger_size / 2;
    float unit = 1 / (float)larger_size;
    return (struct cover){
        2 * index,
        3,
        {(float)(size - index) * unit, (float)size * unit, (float)(index + 1) * unit}};
}

static rgba covered_mean(const struct texture *texture, const struct texture_level *larger,
                         const struct cover *columns, const struct cover *rows) {
    bool is_cut = texture->cutoff > 0 && larger == texture->levels;
    rgba sum = {0};
    for (uint32_t row = 0; row < rows->count; row++)
        for (uint32_t column = 0; column < columns->count; column++) {
            size_t index = (size_t)(rows->first + row) * larger->width + columns->first + column;
            rgba value = pyramid_fetch(texture, texture->depth, larger, index);
            if (is_cut)
                value[ALPHA_CHANNEL] = value[ALPHA_CHANNEL] >= texture->cutoff ? 1 : 0;
            sum += rgba_weighted(value) * (rows->weights[row] * columns->weights[column]);
        }
    return rgba_unweighted(sum);
}

static bool add_level(struct texture *texture, const struct byte_encoder *encoder) {
    const struct texture_level *larger = &texture->levels[texture->level_count - 1];
    struct texture_level *level = &texture->levels[texture->level_count++];
    level->width = larger->width > 1 ? larger->width / 2 : 1;
    level->height = larger->height > 1 ? larger->height / 2 : 1;
    level->channels = calloc(texel_count(level), 4 * (size_t)texture->depth);
    if (!level->channels)
        return false;
#pragma omp parallel for if (texel_count(level) >= LEAST_TEXELS_FOR_THREADS)
    for (uint32_t row = 0; row < level->height; row++) {
        struct cover rows = cover_of(row, larger->height);
        for (uint32_t column = 0; column < level->width; column++) {
            struct cover columns = cover_of(column, larger->width);
            store(texture, encoder, level, (size_t)row * level->width + column,
                  covered_mean(texture, larger, &columns, &rows));
        }
    }
    return true;
}

static bool build_pyramid(struct texture *texture, struct texture_options options) {
    bool is_srgb = options.meaning == TEXTURE_COLOR || options.meaning == TEXTURE_OPAQUE_COLOR;
    struct byte_encoder encoder;
    fill_tables(texture, is_srgb, &encoder);
    if (texture->depth == DEPTH_FLOAT)
        clamp_floats(texture->levels);
    if (texture->depth == DEPTH_WORD && is_srgb && !linearize_words(texture->levels))
        return false;
    settle_alpha(texture, &encoder, options.meaning);
    texture->is_blocky = options.is_blocky;
    texture->cutoff = texture->has_alpha ? options.cutoff : 0;
    while (texel_count(&texture->levels[texture->level_count - 1]) > 1)
        if (!add_level(texture, &encoder))
            return false;
    return true;
}

/* Takes over the picture's channels. */
static struct texture *texture_of(struct picture picture, struct texture_options options,
                                  struct error *err) {
    struct texture *texture = malloc(sizeof *texture);
    if (texture)
        *texture = (struct texture){.depth = picture.depth,
                                    .has_alpha = picture.has_alpha,
                                    .level_count = 1,
                                    .levels = {{picture.width, picture.height, picture.channels}}};
    else
        free(picture.channels);
    if (texture && picture.is_premultiplied && options.meaning == TEXTURE_COLOR)
        divide_by_alpha(texture->levels);
    if (texture && build_pyramid(texture, options))
        return texture;
    texture_destroy(texture);
    error_out_of_memory(err);
    return NULL;
}

struct texture *texture_decode(struct span bytes, const char *name, struct texture_options options,
                               struct error *err) {
    struct picture picture;
    if (options.is_blank)
        return texture_from_coverage((const uint8_t[]){UINT8_MAX}, 1, 1, err);
    return picture_decode(bytes, name, &picture, err) ? texture_of(picture, options, err) : NULL;
}

struct texture *texture_from_coverage(const uint8_t *coverage, uint32_t width, uint32_t height,
                                      struct error *err) {
    size_t count = 4 * (size_t)width * height;
    uint8_t *bytes = malloc(count);
    if (!bytes) {
        (void)error_out_of_memory(err);
        return NULL;
    }
    for (size_t index = 0; index < count; index++)
        bytes[index] = index % 4 == ALPHA_CHANNEL ? coverage[index / 4] : UINT8_MAX;
    return texture_of((struct picture){width, height, DEPTH_BYTE, true, false, bytes},
                      (struct texture_options){.meaning = TEXTURE_COLOR}, err);
}

struct texture *texture_read(const char *path, enum texture_meaning meaning, struct inputs *inputs,
                             struct error *err) {
    struct text file;
    if (!inputs_open(inputs, &file, path, err))
        return NULL;
    struct texture *texture =
        texture_decode(file.rest, path, (struct texture_options){.meaning = meaning}, err);
    text_close(&file);
    return texture;
}

void texture_destroy(struct texture *texture) {
    for (uint32_t index = 0; texture && index < texture->level_count; index++)
        free(texture->levels[index].channels);
    free(texture);
}

uint32_t texture_width(const struct texture *texture) {
    return texture->levels[0].width;
}

uint32_t texture_height(const struct texture *texture) {
    return texture->levels[0].height;
}

bool texture_has_alpha(const struct texture *texture) {
    return texture->has_alpha;
}

struct texel texture_texel(const struct texture *texture, uint32_t column, uint32_t row) {
    rgba value = pyramid_fetch(texture, texture->depth, texture->levels,
                               (size_t)row * texture_width(texture) + column);
    return (struct texel){vec3_make(value[0], value[1], value[2]), value[ALPHA_CHANNEL]};
}

#include "tests/support/set.h"

#include <stdio.h>
#include <stdlib.h>

#include "geometry/script/script.h"

static void require(bool succeeded, const struct error *err) {
    if (!succeeded)
        print_error("%s:%zu: %s\n", err->file, err->line, err->cause);
    assert_true(succeeded);
}

void set_forget_renderer(struct set *set) {
    renderer_destroy(set->renderer);
    set->renderer = NULL;
}

void set_begin(struct set *set, int frame_count) {
    set_forget_renderer(set);
    movie_destroy(set->movie);
    set->movie = NULL;
    messages_clear(&set->messages);
    set->length = 0;
    set_add(set, "A test\n%d", frame_count);
}

void set_add(struct set *set, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length =
        vsnprintf(set->script + set->length, sizeof set->script - set->length, format, arguments);
    va_end(arguments);
    assert_true(length >= 0 && set->length + (size_t)length + 2 <= sizeof set->script);
    set->length += (size_t)length;
    set->script[set->length++] = '\n';
    set->script[set->length] = '\0';
}

void set_add_quad(struct set *set, enum facing facing, vec3 center, vec3 size, const char *look) {
    static const char *const angles[FACING_COUNT] = {"0 90 0", "0 -90 0", "-90 0 0",
                                                     "90 0 0", "0 0 0",   "180 0 0"};
    double across = facing < FACING_Y ? size.z : size.x, up = facing / 2 == 1 ? size.z : size.y;
    set_add(set, "object quad%d quad\nat %.9g %.9g %.9g\nangle %s\nsize %.9g %.9g 1\n%s",
            set->quad_count++, center.x, center.y, center.z, angles[facing], across, up, look);
}

void set_add_walls(struct set *set, vec3 center, vec3 size, const char *const looks[FACING_COUNT]) {
    for (enum facing facing = 0; facing < FACING_COUNT; facing++) {
        vec3 position = center;
        position.axis[facing / 2] += size.axis[facing / 2] * (facing % 2 ? 0.5f : -0.5f);
        if (looks[facing])
            set_add_quad(set, facing, position, size, looks[facing]);
    }
}

void set_add_room(struct set *set, vec3 center, vec3 size, const char *look) {
    set_add_walls(set, center, size, (const char *const[]){look, look, look, look, look, look});
}

void set_add_camera(struct set *set, vec3 position, vec3 target, double lens_degrees) {
    set_add(set, "object view camera\nat %.9g %.9g %.9g\nlookat %.9g %.9g %.9g\nlens %g",
            position.x, position.y, position.z, target.x, target.y, target.z, lens_degrees);
}

const struct movie *set_movie(struct set *set) {
    struct error err = {0};
    if (!set->movie)
        set->movie = script_load(scratch_write(&set->scratch, "test.movie", set->script),
                                 &set->messages, &err);
    require(set->movie, &err);
    return set->movie;
}

static struct renderer *set_renderer(struct set *set) {
    struct error err = {0};
    if (!set->renderer)
        set->renderer =
            renderer_create(movie_shot(set_movie(set)), set->options, &set->messages, &err);
    require(set->renderer, &err);
    return set->renderer;
}

const struct image *set_draw(struct set *set, uint32_t frame, uint32_t width, uint32_t height) {
    struct error err = {0};
    image_destroy(set->image);
    set->image = image_create(width, height, &err);
    require(set->image, &err);
    double time = movie_frame_time(set_movie(set), frame);
    struct film film = film_over(set->image);
    require(renderer_draw(set_renderer(set), time, &film, &err), &err);
    return set->image;
}

vec3 set_probe(struct set *set, vec3 position, vec3 normal) {
    struct error err = {0};
    struct probe probe = {.position = {position.x, position.y, position.z},
                          .normal = {normal.x, normal.y, normal.z}};
    double time = set_movie(set)->start_time;
    require(renderer_probe(set_renderer(set), time, &probe, 1, &err), &err);
    return probe.irradiance;
}

struct range image_range(const struct image *image, uint32_t left, uint32_t top, uint32_t width,
                         uint32_t height) {
    assert_true(width && height && left + width <= image->width && top + height <= image->height);
    struct range range = {.least = INFINITY, .most = -INFINITY};
    for (uint32_t y = top; y < top + height; y++)
        for (uint32_t x = left; x < left + width; x++) {
            vec3 pixel = image->pixels[(size_t)y * image->width + x];
            assert_true(isfinite(vec3_mean(pixel)));
            range.least = float_min(range.least, -vec3_largest(vec3_negate(pixel)));
            range.most = float_max(range.most, vec3_largest(pixel));
            range.mean = vec3_add_scaled(range.mean, pixel, 1 / (float)(width * height));
        }
    return range;
}

struct range image_whole_range(const struct image *image) {
    return image_range(image, 0, 0, image->width, image->height);
}

int set_setup(void **state) {
    struct set *set = calloc(1, sizeof *set);
    assert_non_null(set);
    scratch_open(&set->scratch);
    set->options = renderer_default_options();
    set_begin(set, 1);
    *state = set;
    return 0;
}

int set_teardown(void **state) {
    struct set *set = *state;
    set_begin(set, 1);
    image_destroy(set->image);
    scratch_close(&set->scratch);
    free(set);
    return 0;
}

/* Meshes whose vertices move or are recoloured, and meshes that are replaced. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/check/contacts.h"
#include "geometry/mesh/prototype.h"
#include "tests/support/puppet.h"

enum { WIDTH = 32, HEIGHT = 24, PIXEL_COUNT = WIDTH * HEIGHT, FRAME_COUNT = 4 };

static struct puppet puppet;

static vec3 turned_about_z(vec3 point, float angle) {
    return vec3_make(point.x * cosf(angle) - point.y * sinf(angle),
                     point.x * sinf(angle) + point.y * cosf(angle), point.z);
}

static vec3 slide(vec3 rest, double time) {
    return vec3_add(rest, vec3_make((float)time, 0, 0));
}

static vec3 turn_and_slide(vec3 rest, double time) {
    return slide(turned_about_z(rest, (float)time * PI_F / 2), time);
}

static vec3 wobble(vec3 rest, double time) {
    return vec3_add(turned_about_z(rest, (float)time * rest.z),
                    vec3_make(0.2f * sinf(5 * rest.z + 4 * (float)time), 0, 0));
}

/* From a speck, so that the rest pose is no guide to the later ones. */
static vec3 swell(vec3 rest, double time) {
    return vec3_scale(rest, 1 + 19 * (float)time);
}

static vec3 redden(vec3 rest, double time) {
    (void)rest;
    return vec3_make(1, 1 - (float)time, 1 - (float)time);
}

static uint32_t change_meshes(double time) {
    return time < 0.2   ? REST_MESH_OWN
           : time < 0.5 ? PROTOTYPE_CONE + 1
           : time < 0.8 ? REST_MESH_NONE
                        : PROTOTYPE_CUBE + 1;
}

static void keep_frame(struct set *set, uint32_t frame, vec3 pixels[PIXEL_COUNT]) {
    memcpy(pixels, set_draw(set, frame, WIDTH, HEIGHT)->pixels, PIXEL_COUNT * sizeof *pixels);
}

/* The mean difference, over the mean. */
static double difference(const vec3 first[PIXEL_COUNT], const vec3 second[PIXEL_COUNT]) {
    double differences = 0, sum = 0;
    for (int index = 0; index < PIXEL_COUNT; index++) {
        differences += vec3_mean(vec3_abs(vec3_subtract(first[index], second[index])));
        sum += vec3_mean(second[index]);
    }
    return differences / sum;
}

static void add_stage(struct set *set, const char *actor, const char *wall) {
    set_begin(set, FRAME_COUNT);
    set->options.quality = QUALITY_DRAFT;
    set_add(set, "time 0 1\n%s", actor);
    set_add_quad(set, FACING_Z, vec3_make(0, 0, -0.7f), vec3_all(6), "color 0.6 0.6 0.6");
    set_add_quad(set, FACING_MINUS_Y, vec3_make(0, 1.9f, 0.3f), vec3_make(6, 0, 2), wall);
    set_add(set, "object lamp point\nat -1 -1 2\nlight 4 4 4");
    set_add_camera(set, vec3_make(0.3f, -1.9f, 1.2f), vec3_make(0.5f, 0, 0), 60);
}

#define CHEQUERED "object actor cube\ncolor 0.9 0.2 0.2\nmap image checker tile 3 3"
#define TURNED "key 0 at 0 0 0 angle 0 0 0\nkey 1 at 1 0 0 angle 0 0 90"

/* The second script places a rigid object where the first one's vertices go in the last frame. */
static const struct twin {
    const char *actor, *rigid, *wall;
    vec3 (*move)(vec3 rest, double time);
    enum level level;
} twins[] = {
    {CHEQUERED, TURNED, "mirror 0.8", turn_and_slide, LEVEL_TWO_PASS},
    {CHEQUERED, TURNED, "mirror 0.8", turn_and_slide, LEVEL_PATH},
    {CHEQUERED, TURNED, "", turn_and_slide, LEVEL_FLAT},
    {"object actor cube\nlight 1 0.5 0.2", TURNED, "", turn_and_slide, LEVEL_TWO_PASS},
    {"object actor cube\nmirror 0.9\nrough 0.2", TURNED, "", turn_and_slide, LEVEL_TWO_PASS},
    {"object actor cube\nsize -1 0.5 1", "key 0 at 0 0 0\nkey 1 at -1 0 0", "", slide,
     LEVEL_TWO_PASS},
    {"object actor cube\nsize 0.05", "key 0 size 0.05\nkey 1 size 1", "", swell, LEVEL_TWO_PASS},
};

/* Shadows, bounces, mirrors, maps and lamps all follow the vertices. The two differ by the noise of
 * draft quality. */
static void test_moved_vertices_look_like_a_moved_object(void **state) {
    struct set *set = *state;
    vec3 deformed[PIXEL_COUNT], placed[PIXEL_COUNT];
    set->options.path_sample_count = 2;
    for (const struct twin *twin = twins; twin < twins + ARRAY_COUNT(twins); twin++) {
        char both[200];
        (void)snprintf(both, sizeof both, "%s\n%s", twin->actor, twin->rigid);
        set->options.level = twin->level;
        add_stage(set, both, twin->wall);
        keep_frame(set, FRAME_COUNT, placed);
        add_stage(set, twin->actor, twin->wall);
        puppet_perform(&puppet, set, (struct puppetry){.move = twin->move});
        keep_frame(set, FRAME_COUNT, deformed);
        assert_near(difference(deformed, placed), 0, 0.03);
    }
}

/* The walls' radiance is E / (1 - rho), and so is that of anything white, whatever its shape. */
static void test_a_furnace_stays_even(void **state) {
    static const struct puppetry cases[] = {{.move = wobble},
                                            {.move = wobble, .replace = change_meshes}};
    struct set *set = *state;
    set_begin(set, FRAME_COUNT);
    set->options.quality = QUALITY_DRAFT;
    set_add(set, "time 0 1\nobject actor cube\ncolor 1 1 1");
    set_add_room(set, vec3_all(0), vec3_all(3), "color 0.5 0.5 0.5\nlight 1 1 1");
    set_add_camera(set, vec3_make(0, -1.4f, 0.4f), vec3_all(0), 60);
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        puppet_perform(&puppet, set, cases[index]);
        for (uint32_t frame = 2; frame <= FRAME_COUNT; frame += 2)
            assert_all_within(image_whole_range(set_draw(set, frame, WIDTH, HEIGHT)), 2, 0.01);
    }
}

/* A dish that shades itself slides under an even sky, and the camera keeps pace. */
static vec3 slide_dish(vec3 rest, double time) {
    return slide(
        vec3_make(rest.x, rest.y, 0.6f * (rest.x * rest.x + rest.y * rest.y) + 0.2f * rest.z),
        time);
}

static void test_light_does_not_swim(void **state) {
    struct set *set = *state;
    vec3 first[PIXEL_COUNT], later[PIXEL_COUNT];
    set_begin(set, FRAME_COUNT);
    set->options.quality = QUALITY_DRAFT;
    set_add(set, "sky 1 1 1\nobject actor sphere\ncolor 0.5 0.5 0.5\nobject view camera\nlens 30\n"
                 "key 0 at 0 -1 2 lookat 0 0 0\nkey 1 at 1 -1 2 lookat 1 0 0");
    puppet_perform(&puppet, set, (struct puppetry){.move = slide_dish});
    keep_frame(set, 1, first);
    keep_frame(set, 2, later);
    /* Rounding alone is left. */
    assert_near(difference(first, later), 0, 0.0005);
}

static vec3 draw_lower_page(vec3 rest, double time) {
    return rest.z < 0 ? slide(rest, 2 * time) : rest;
}

/* The page lies under another at rest. Once drawn out, it has a long black eave over it, from whose
 * edge it sees the share (1 - sin a) / 2 of the sky at the angle a. A patch would be wider than
 * this view, and show no slope. */
static void test_what_is_hidden_at_rest_is_lit_in_detail(void **state) {
    struct set *set = *state;
    scratch_write(&set->scratch, "book.obj",
                  "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"
                  "v 0 0 -1e-6\nv 1 0 -1e-6\nv 1 1 -1e-6\nv 0 1 -1e-6\nf 5 6 7 8\n");
    set_begin(set, 2);
    set_add(set, "time 0 1\nsky 1 1 1\nobject book book.obj\ncolor 1 1 1");
    set_add_quad(set, FACING_MINUS_Z, vec3_make(7.3f, 0.5f, 0.2f), vec3_make(10, 10, 0),
                 "color 0 0 0");
    set_add_camera(set, vec3_make(2.3f, 0.2999f, 0.1f), vec3_make(2.3f, 0.3f, 0), 53.13);
    puppet_perform(&puppet, set, (struct puppetry){.move = draw_lower_page});
    const struct image *image = set_draw(set, 2, 16, 16);
    for (uint32_t x = 1; x < 16; x += 13)
        assert_near(image_range(image, x, 4, 1, 8).mean.x, (1 - sin(atan((x - 7.5) / 32))) / 2,
                    0.02);
}

static void test_frames_do_not_depend_on_their_order(void **state) {
    static const struct {
        const char *actor;
        struct puppetry puppetry;
    } cases[] = {{"shutter 0.5\nobject actor cube", {.move = wobble}},
                 {"object actor cube\nsize 0.05", {.move = swell}},
                 {"object actor cube", {.replace = change_meshes}},
                 {"object actor cube\nlight 1 1 1", {.move = wobble, .replace = change_meshes}}};
    struct set *set = *state;
    static vec3 frames[FRAME_COUNT][PIXEL_COUNT], again[PIXEL_COUNT];
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        add_stage(set, cases[index].actor, "");
        omp_set_num_threads(1);
        puppet_perform(&puppet, set, cases[index].puppetry);
        for (uint32_t frame = 1; frame <= FRAME_COUNT; frame++)
            keep_frame(set, frame, frames[frame - 1]);
        assert_memory_not_equal(frames[0], frames[1], sizeof again);
        omp_set_num_threads(3);
        puppet_perform(&puppet, set, cases[index].puppetry);
        for (uint32_t frame = FRAME_COUNT; frame > 0; frame--) {
            keep_frame(set, frame, again);
            assert_memory_equal(again, frames[frame - 1], sizeof again);
        }
    }
}

static vec3 whirl(vec3 rest, double time) {
    return turned_about_z(vec3_add(vec3_scale(rest, 0.5f), vec3_make(1, 0, 0)),
                          2 * PI_F * (float)time);
}

/* A glowing square of side 1/2 goes half way round a circle of radius 1 while the shutter is open.
 * It covers a point of that circle for 2 asin(1/4) / pi of the time. Had it gone by straight lines,
 * it would have missed the point. */
static void test_vertices_blur_along_their_arcs(void **state) {
    struct set *set = *state;
    for (int pass = 0; pass < 2; pass++) {
        set_begin(set, 3);
        set->options.level = pass ? LEVEL_PATH : set->options.level;
        set->options.path_sample_count = 256;
        set_add(set, "time 0 1\nshutter 1\nobject actor quad\ncolor 0 0 0\nlight 1 1 1");
        set_add_camera(set, vec3_make(-0.7071f, 0.707f, 100), vec3_make(-0.7071f, 0.7071f, 0),
                       0.05);
        puppet_perform(&puppet, set, (struct puppetry){.move = whirl});
        assert_within(image_whole_range(set_draw(set, 2, 4, 4)).mean.x, 2 * asin(0.25) / PI, 0.05);
    }
}

/* A floor that turns red lights the sheet above it red, with no new hemicubes. */
static void test_vertex_colours_bounce(void **state) {
    struct set *set = *state;
    scratch_write(&set->scratch, "floor.obj",
                  "v -50 -50 0 .9 .9 .9\nv 50 -50 0 .9 .9 .9\nv 50 50 0 .9 .9 .9\nv -50 50 0 .9 .9 "
                  ".8\nf 1 2 3 4\n");
    set_begin(set, 2);
    set->options.quality = QUALITY_DRAFT;
    set_add(set, "time 0 1\nsky 1 1 1\nobject floor floor.obj");
    set_add_quad(set, FACING_MINUS_Z, vec3_make(0, 0, 1), vec3_all(0.1f), "color 1 1 1");
    set_add_camera(set, vec3_make(0, -0.01f, 0.5f), vec3_make(0, 0, 1), 2);
    puppet_perform(&puppet, set, (struct puppetry){.paint = redden});
    vec3 white = image_whole_range(set_draw(set, 1, 4, 4)).mean;
    uint64_t ray_count = renderer_statistics(set->renderer).ray_count[STAGE_FORM_FACTORS];
    vec3 red = image_whole_range(set_draw(set, 2, 4, 4)).mean;
    assert_near(white.y, 1, 0.02);
    assert_near(red.x, 1, 0.02);
    assert_near(red.y, 0, 0.02);
    assert_int_equal(renderer_statistics(set->renderer).ray_count[STAGE_FORM_FACTORS], ray_count);
}

static vec3 blow_up(vec3 rest, double time) {
    return vec3_scale(rest, time > 0 ? INFINITY : 1);
}

static uint32_t lose_mesh(double time) {
    return time > 0 ? 99 : REST_MESH_OWN;
}

static void test_a_bad_shape_is_an_error(void **state) {
    static const struct {
        struct puppetry puppetry;
        const char *cause;
    } cases[] = {{{.move = blow_up}, "'actor' has a vertex that is not finite at time 1"},
                 {{.replace = lose_mesh}, "mesh 99 is missing"}};
    struct set *set = *state;
    add_stage(set, "object actor cube", "");
    set->options.level = LEVEL_FLAT;
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct error err = {0};
        puppet_perform(&puppet, set, cases[index].puppetry);
        set_draw(set, 1, 4, 4);
        struct film film = film_over(set->image);
        assert_false(renderer_draw(set->renderer, 1, &film, &err));
        assert_contains(err.cause, cases[index].cause);
    }
}

/* The top of a post leans over to x = 3, while its foot stays. */
static vec3 lean(vec3 rest, double time) {
    return vec3_add(vec3_multiply(rest, vec3_make(0.1f, 0.1f, 2)),
                    vec3_make(3 * (float)time * (rest.z + 0.5f), 0, 0));
}

static void test_contacts_follow_the_shape(void **state) {
    static const struct {
        const char *other;
        struct puppetry puppetry;
        size_t count;
        struct contact first;
    } cases[] = {
        {"quad\nangle 0 90 0\nsize 9\nat 1.5 0 0", {.move = lean}, 1, {0, 1, 3, 4, false}},
        {"sphere\nsize 0.1\nat 1.35 0 0.8", {.move = lean}, 1, {0, 1, 2, 3, true}},
        {"quad\nsize 9\nat 0 0 -1", {.move = lean}, 0, {0}},
        /* Only the corners of the cube, in the last frame, reach so far. */
        {"sphere\nsize 0.1\nat 0.5 0.5 0.5", {.replace = change_meshes}, 1, {0, 1, 4, 4, false}}};
    struct set *set = *state;
    struct error err = {0};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        set_begin(set, FRAME_COUNT);
        set_add(set, "time 0 1\nobject actor %s\nobject other %s",
                cases[index].puppetry.move ? "cube" : "sphere", cases[index].other);
        struct shot shot = puppet_shot(&puppet, set, cases[index].puppetry);
        struct contacts contacts = {0};
        assert_true(contacts_find(&shot, &contacts, &err));
        assert_int_equal(contacts.count, cases[index].count);
        if (contacts.count)
            assert_memory_equal(contacts.items, &cases[index].first,
                                offsetof(struct contact, is_between) + 1);
        free(contacts.items);
    }
    struct shot shot = puppet_shot(&puppet, set, (struct puppetry){.replace = lose_mesh});
    assert_false(contacts_find(&shot, &(struct contacts){0}, &err));
    assert_contains(err.cause, "mesh 99 is missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_moved_vertices_look_like_a_moved_object),
                                       SET_TEST(test_a_furnace_stays_even),
                                       SET_TEST(test_light_does_not_swim),
                                       SET_TEST(test_what_is_hidden_at_rest_is_lit_in_detail),
                                       SET_TEST(test_frames_do_not_depend_on_their_order),
                                       SET_TEST(test_vertices_blur_along_their_arcs),
                                       SET_TEST(test_vertex_colours_bounce),
                                       SET_TEST(test_a_bad_shape_is_an_error),
                                       SET_TEST(test_contacts_follow_the_shape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the textures and normals of a mesh file do to the picture. */
#include <stdio.h>

#include "geometry/script/script.h"
#include "tests/geometry/pictures.h"
#include "tests/support/set.h"

enum { SIZE = 64 };

static const vec3 origin = {{0, 0, 0}}, up = {{0, 0, 1}};

/* A card of 1 by 1 with stripes across x: `count` that are black, or clear, between white ones. */
static void add_stripes(struct set *set, int count, bool are_clear) {
    enum { WIDTH = 64 };
    uint8_t pixels[WIDTH][2];
    for (int x = 0; x < WIDTH; x++) {
        pixels[x][0] = x < WIDTH / 2 && !are_clear ? 0 : 255;
        pixels[x][1] = x < WIDTH / 2 && are_clear ? 0 : 255;
    }
    write_png(&set->scratch, "stripe.png", WIDTH, 1, PNG_FORMAT_GA, pixels);
    const char *card = write_halved_card(&set->scratch, "map_Kd");
    char library[64];
    assert_true(snprintf(library, sizeof library, "newmtl card\nmap_Kd -s %d stripe.png", count) >
                0);
    scratch_write(&set->scratch, "card.mtl", library);
    set_add(set, "object card %s", card);
}

static void test_a_texture_colours_the_bounced_light(void **state) {
    struct set *set = *state;
    set_add(set, "object wall %s\nsize 4 2 1\nangle 90 0 0\nat 0 0 1",
            write_halved_card(&set->scratch, "map_Kd"));
    set_add(set, "object sun point\nat 0 -1 0 0\nlight 1 1 1");
    vec3 left = set_probe(set, vec3_make(-1, -0.01f, 0), up),
         right = set_probe(set, vec3_make(1, -0.01f, 0), up);
    /* From its foot a wall fills half the sky; 5% allows for the hemicube's cells. */
    assert_within(left.x, 0.5, 0.05);
    assert_within(right.z, 0.5, 0.05);
    assert_true(left.z < 0.01f && right.x < 0.01f);
}

/* The card is near the lamp, so its shadow is a hundred times its size, and must stay sharp. */
static void test_a_cut_out_shapes_its_shadow(void **state) {
    struct set *set = *state;
    add_stripes(set, 1, true);
    set_add(set,
            "color 0 0 0\nsize 0.1\nat 0 0 9.9\nobject lamp point\nat 0 0 10\nlight 100 100 100");
    set_add_quad(set, FACING_Z, origin, vec3_all(4), "color 1 1 1");
    set_add_camera(set, vec3_make(0, 0, 4), origin, 30);
    const struct image *image = set_draw(set, 1, SIZE, SIZE);
    /* The edge is five pixels wide, and cells spread it a little. The lamp fades 3% to the corners.
     */
    assert_all_within(image_range(image, 0, 0, SIZE / 2 - 8, SIZE), 1 / PI, 0.04);
    assert_near(image_range(image, SIZE / 2 + 8, 0, SIZE / 2 - 8, SIZE).most, 0, 1e-3);
}

/* Stripes far finer than the pixels would beat against them if they were sampled. */
static void test_fine_stripes_are_their_mean_as_they_move(void **state) {
    struct set *set = *state;
    set_begin(set, 3);
    add_stripes(set, 8209, false);
    set_add(set, "key 0 at 0 0 0\nkey 1 at 0.0013 0 0\nsky 1 1 1");
    set_add_camera(set, vec3_make(0, -0.3f, 0.6f), origin, 25);
    for (uint32_t frame = 1; frame <= 3; frame++)
        assert_all_within(image_whole_range(set_draw(set, frame, SIZE, SIZE)), 0.5, 0.01);
}

static void test_so_are_the_shadows_of_fine_stripes(void **state) {
    struct set *set = *state;
    add_stripes(set, 8209, true);
    set_add(set,
            "color 0 0 0\nsize 4\nat 0 0 3\nobject sun point\nat 0 0 1 0\nsize 0\nlight 1 1 1");
    set_add_quad(set, FACING_Z, origin, vec3_all(4), "color 1 1 1");
    set_add_camera(set, vec3_make(0, 0, 2), origin, 40);
    assert_all_within(image_whole_range(set_draw(set, 1, SIZE, SIZE)), 0.5 / PI, 0.02);
}

/* A ball of 16 by 8 facets, lit from the side. Where facets turn from the light before the normals
 * do, they would shadow themselves in steps. */
static void test_smooth_normals_leave_no_dark_band(void **state) {
    struct set *set = *state;
    enum { STEPS = 8 };
    FILE *file = fopen(scratch_write(&set->scratch, "ball.obj", ""), "w");
    assert_non_null(file);
    for (int ring = 0; ring <= STEPS; ring++)
        for (int step = 0; step < 2 * STEPS; step++) {
            double around = step * PI / STEPS, down = ring * PI / STEPS;
            double x = sin(down) * cos(around), y = sin(down) * sin(around), z = cos(down);
            assert_true(fprintf(file, "v %f %f %f\nvn %f %f %f\n", x, y, z, x, y, z) > 0);
        }
    for (int first = 1; first <= 2 * STEPS * STEPS; first++) {
        int next = first % (2 * STEPS) ? first + 1 : first + 1 - 2 * STEPS;
        assert_true(fprintf(file, "f %d//%d %d//%d %d//%d %d//%d\n", first, first,
                            first + 2 * STEPS, first + 2 * STEPS, next + 2 * STEPS,
                            next + 2 * STEPS, next, next) > 0);
    }
    assert_int_equal(fclose(file), 0);
    set_add(set, "object ball ball.obj\ncolor 1 1 1\nangle 0 0 7\n"
                 "object sun point\nat 1 0 0 0\nlight 3.14159 3.14159 3.14159");
    set_add_camera(set, vec3_make(0, -100, 0), origin, 360 / PI * atan(0.6 / 100));
    /* A true ball's radiance is x. Normals blended over such facets are off by up to 0.03. */
    static const enum level levels[] = {LEVEL_TWO_PASS, LEVEL_PATH};
    set->options.path_sample_count = 4;
    for (size_t pass = 0; pass < ARRAY_COUNT(levels); pass++) {
        set_forget_renderer(set);
        set->options.level = levels[pass];
        const struct image *image = set_draw(set, 1, SIZE, SIZE);
        for (size_t index = 0; index < (size_t)SIZE * SIZE; index++)
            assert_near(image->pixels[index].x,
                        fmax(1.2 * (((double)(index % SIZE) + 0.5) / SIZE - 0.5), 0), 0.04);
    }
}

/* The floor's normals lean outward, so its round surface is above the ceiling. */
static void test_leaning_normals_let_no_light_into_a_room(void **state) {
    struct set *set = *state;
    scratch_write(&set->scratch, "floor.obj",
                  "v -2 -2 0\nv 2 -2 0\nv 2 2 0\nv -2 2 0\nvn -1 -1 2\nvn 1 -1 2\nvn 1 1 2\n"
                  "vn -1 1 2\nf 1//1 2//2 3//3 4//4\n");
    set_add(set, "object floor floor.obj\nobject sun point\nat 1 0 0.02 0\nlight 100 100 100");
    set_add_room(set, origin, vec3_make(5, 5, 1), "");
    set_add_camera(set, vec3_make(-2, 0, 0.4f), origin, 60);
    assert_near(image_whole_range(set_draw(set, 1, SIZE, SIZE)).most, 0, 0);
}

static void test_a_lone_model_is_upright_and_lit(void **state) {
    struct set *set = *state;
    struct error err = {0};
    set->movie = script_load(MODELS "Collada/sphere_triangulate.dae", &set->messages, &err);
    assert_non_null(set->movie);
    struct camera_pose camera = movie_pose_camera(set->movie, 0);
    assert_true(camera.up[1] > 0.9 && camera.direction[2] < -0.8);
    /* The sky alone gives 1.3. */
    assert_true(set_probe(set, vec3_make(0, 9, 0), vec3_make(0, 1, 0)).x > 2.5);

    static const char *const glows[] = {"map_Ke", "Ke 1\nmap_Kd"};
    for (size_t index = 0; index < ARRAY_COUNT(glows); index++) {
        const char *card = write_halved_card(&set->scratch, glows[index]);
        struct movie *movie = script_load(scratch_path(&set->scratch, card), &set->messages, &err);
        assert_non_null(movie);
        assert_int_equal(movie->has_default_light, index == 0);
        movie_destroy(movie);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_a_texture_colours_the_bounced_light),
                                       SET_TEST(test_a_cut_out_shapes_its_shadow),
                                       SET_TEST(test_fine_stripes_are_their_mean_as_they_move),
                                       SET_TEST(test_so_are_the_shadows_of_fine_stripes),
                                       SET_TEST(test_smooth_normals_leave_no_dark_band),
                                       SET_TEST(test_leaning_normals_let_no_light_into_a_room),
                                       SET_TEST(test_a_lone_model_is_upright_and_lit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

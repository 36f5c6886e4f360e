/* Sequences and fields from the command line to the picture. */
#include "geometry/base/array.h"
#include "geometry/base/srgb.h"
#include "render/app/files/image_file.h"
#include "tests/render/farm_checks.h"
#include "tests/support/set.h"

/* A square from -1 to 1, whose field runs from left to right. */
#define SQUARE(left, right)                                                                        \
    "<VTKFile type='ImageData'><ImageData Origin='-1 -1 0' Spacing='2 2 1'><Piece Extent='0 1 0 "  \
    "1 "                                                                                           \
    "0 0'><PointData><DataArray type='Int32' Name='heat'>" #left " " #right " " #left " " #right   \
    "</DataArray></PointData></Piece></ImageData></VTKFile>"
#define FROM_ABOVE "object view camera\nat 0 0 1\nlens 90\n"

static void write_steps(struct scratch *scratch) {
    scratch_write(scratch, "a_1.vti", SQUARE(0, 50));
    scratch_write(scratch, "a_2.vti", SQUARE(0, 100));
    scratch_write(scratch, "a.pvd",
                  "<VTKFile type='Collection'><Collection><DataSet timestep='0' file='a_1.vti'/>"
                  "<DataSet timestep='0.5' file='a_2.vti'/></Collection></VTKFile>");
}

/* Colours blended from the corners would be far lighter in the middle. */
static void the_picture_maps_the_interpolated_value(void **state) {
    struct set *set = *state;
    write_steps(&set->scratch);
    set_begin(set, 3);
    set_add(set, "sky 1 1 1\nobject a a.pvd\nshade heat colormap gray\n" FROM_ABOVE);
    for (uint32_t frame = 1; frame <= 3; frame++) {
        const struct image *image = set_draw(set, frame, 10, 10);
        for (uint32_t column = 2; column < 8; column++)
            assert_near(srgb_from_linear(image_range(image, column, 5, 1, 1).mean.y),
                        (column + 0.5) / 10 * (frame + 1) / 4, 0.01);
    }
}

/* The edge between the cells lies three quarters of the way across the fifth column. */
static void the_edges_of_cells_are_smooth(void **state) {
    struct set *set = *state;
    scratch_write(&set->scratch, "a.vti",
                  "<VTKFile type='ImageData'><ImageData Origin='-4.05 -2 0' Spacing='4 4 1'><Piece "
                  "Extent='0 2 0 1 0 0'><CellData><DataArray type='Int8' Name='id'>0 1</DataArray>"
                  "</CellData></Piece></ImageData></VTKFile>");
    set_add(set, "sky 1 1 1\nobject a a.vti\nshade id colormap gray\n" FROM_ABOVE);
    assert_near(image_range(set_draw(set, 1, 10, 10), 4, 0, 1, 10).mean.x, 0.25, 0.03);
}

/* From just above the middle of a vast square, only the middle of the map is seen. */
static void a_field_colours_the_bounced_light(void **state) {
    struct set *set = *state;
    write_steps(&set->scratch);
    set_add(set, "time 1 1\nobject a a.pvd\nshade heat colormap gray\nsize 50\nobject sun point\n"
                 "at 0 0 1 0\nlight 1 1 1\nobject view camera\nat 0 0 1\n");
    vec3 irradiance = set_probe(set, vec3_make(0, 0, 2), vec3_make(0, 0, -1));
    assert_within(irradiance.y, srgb_to_linear(0.5), 0.1);
}

static struct range range_in(struct scratch *scratch, const char *name, uint32_t left, uint32_t top,
                             uint32_t width, uint32_t height) {
    struct error err;
    struct image *image = image_file_read(scratch_path(scratch, name), &err);
    assert_non_null(image);
    struct range range = image_range(image, left, top, width, height);
    image_destroy(image);
    return range;
}

static void legends_and_captions_are_drawn_past_the_tone_map(void **state) {
    write_steps(*state);
    scratch_write(
        *state, "a.movie",
        "t\n2\nimage 120 80\nsky 0 0 0\nexposure -5\ncaption \"\xC3\xA9 {frame}\" at 0 0\n"
        "object a a.pvd\nat 0 0 9\nshade heat colormap gray\nlegend\n" FROM_ABOVE);
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--threads=1", "-o", "#.png"), 0, "");
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--threads=1", "-o", "#.pfm"), 0, "");
    assert_near(range_in(*state, "1.pfm", 0, 0, 120, 80).most, 0, 0);
    assert_near(range_in(*state, "1.png", 0, 0, 60, 60).most, 0, 0);
    struct range first = range_in(*state, "1.png", 0, 60, 60, 20);
    assert_true(first.most > 0.3f &&
                first.mean.x != range_in(*state, "2.png", 0, 60, 60, 20).mean.x);
    /* The bar is an em of 8 wide and from the edge, and runs from row 23 to row 64. */
    for (uint32_t row = 23; row <= 64; row += 41 / 4)
        assert_near(srgb_from_linear(range_in(*state, "1.png", 105, row, 6, 1).mean.x),
                    (64 - row) / 41.0, 0.003);
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--threads=1", "--alpha", "-o", "a#.png"),
                0, "");
    struct error err;
    struct image *clear = image_file_read(scratch_path(*state, "a1.png"), &err);
    assert_non_null(clear);
    assert_near(clear->alpha[0], 0, 0);
    assert_near(clear->alpha[30 * 120 + 107], 1, 0);
    image_destroy(clear);
}

static void a_sequence_alone_is_a_whole_shot(void **state) {
    write_steps(*state);
    assert_contains(PROGRAM_RUN(*state, "check", "a.pvd").output, "13 frames");
    assert_contains(PROGRAM_RUN(*state, "check", "a_#.vti").output, "2 frames");
    assert_contains(PROGRAM_RUN(*state, "check", "a.pvd", "--rate", "8").output, "4 frames");
    assert_ends(PROGRAM_RUN(*state, "check", "a.pvd", "--fps", "1"), 0, "--rate 1");
    assert_contains(PROGRAM_RUN(*state, "inspect", "a.pvd").output, "\"heat\"");
    assert_ends(PROGRAM_RUN(*state, "check", "a.pvd", "--shade", "cold"), 2, "it has 'heat'");
    assert_ends(PROGRAM_RUN(*state, "check", "b_#.vti"), 2, "no file has this name");
    scratch_write(*state, "dot.obj", "v 0 0 0\n");
    assert_ends(PROGRAM_RUN(*state, "check", "dot.obj"), 2, "--radius");
    assert_ends(PROGRAM_RUN(*state, "check", "dot.obj", "--radius", "2"), 0, "");
}

#define RESUME(...)                                                                                \
    PROGRAM_RUN(*state, RENDER_QUICKLY, "a.pvd", "--fps=2", "--size=8x8", "--resume", "-o", "x",   \
                __VA_ARGS__)

static void resuming_notices_any_step_and_spares_them_all(void **state) {
    write_steps(*state);
    assert_ends(RESUME("--shade", "heat"), 0, "keeping 0 of 2");
    assert_ends(RESUME("--shade", "heat"), 0, "keeping 2 of 2");
    assert_ends(RESUME("--shade", "heat", "--legend"), 0, "keeping 0 of 2");
    scratch_write(*state, "a_2.vti", SQUARE(0, 101));
    assert_ends(RESUME("--shade", "heat", "--legend"), 0, "keeping 0 of 2");
    assert_ends(RESUME("--stats", "a_2.vti"), 2, "a_2.vti");
}

static void resuming_notices_a_new_name_only_in_ids(void **state) {
    scratch_write(*state, "a.vti", SQUARE(0, 1));
    scratch_write(*state, "b.vti", SQUARE(0, 1));
    static const char *const runs[][3] = {{"a.vti", "depth", "keeping 0"},
                                          {"b.vti", "depth", "keeping 1"},
                                          {"b.vti", "id", "keeping 0"},
                                          {"a.vti", "id", "the model's name differs"}};
    for (size_t index = 0; index < ARRAY_COUNT(runs); index++)
        assert_ends(PROGRAM_RUN(*state, RENDER_QUICKLY, runs[index][0], "--size=8x8", "--resume",
                                "--passes", runs[index][1], "-o", "x"),
                    0, runs[index][2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(the_picture_maps_the_interpolated_value),
        SET_TEST(the_edges_of_cells_are_smooth),
        SET_TEST(a_field_colours_the_bounced_light),
        SCRATCH_TEST(legends_and_captions_are_drawn_past_the_tone_map),
        SCRATCH_TEST(a_sequence_alone_is_a_whole_shot),
        SCRATCH_TEST(resuming_notices_any_step_and_spares_them_all),
        SCRATCH_TEST(resuming_notices_a_new_name_only_in_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

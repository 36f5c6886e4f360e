#include "tests/render/farm_checks.h"

#include <math.h>

#include "geometry/base/array.h"
#include "geometry/texture/openexr.h"
#include "render/app/files/image_file.h"
#include "render/film/cryptomatte.h"

enum { SIDE = 8, AREA = SIDE * SIDE, MIDDLE = 4 * SIDE + 4, FILE_CAPACITY = 2048 };

#define ALL_PASSES "--passes=depth,normal,albedo,motion,id,emission,direct,indirect,specular"
/* A pixel is one unit wide, and the middle one spans 0 to 1 in X and -1 to 0 in Y. */
#define FROM_ABOVE "Test\n2\nimage 8 8\nobject view camera\nat 0 0 10\nlookat 0 0 0\northo 8\n"
#define FLOOR "object floor quad\nsize 40\ncolor 0.5 0.5 0.5\n"
/* Of irradiance pi / sqrt(2) on the floor, where the roof's shadow covers the middle. */
#define SUN "sky 0 0 0\nobject sun point\nat 1 0 1 0\nlight 3.14159 3.14159 3.14159\n"
#define ROOF "object roof quad\nat 12 0 12\nsize 12\ncolor 0 0 0\n"
#define SPOT                                                                                       \
    "object spot sphere\nat 0 0 6\nsize 8\ncolor 0 0 0\nlight 1 1 1 spot 30 1\nhide camera\n"
#define CLEAR "background transparent\n"
#define SKY "sky 1 1 1\n"

struct channel {
    float values[AREA];
};

static void render(struct scratch *scratch, const char *statements, const char *option) {
    char movie[FILE_CAPACITY];
    (void)snprintf(movie, sizeof movie, FROM_ABOVE "%s", statements);
    scratch_write(scratch, "a.movie", movie);
    assert_ends(PROGRAM_RUN(scratch, "render", "a.movie", "--frames=1", "--threads=1", "--spp=128",
                            "-o", "a.exr", ALL_PASSES, option),
                0, "");
}

static struct channel read_channel(struct scratch *scratch, const char *name) {
    size_t size = 0;
    const char *bytes = scratch_read(scratch, "a.exr", &size);
    struct error err;
    struct exr_input *input = exr_open(bytes, size, (struct place){0}, &err);
    float rgba[4 * AREA] = {0};
    assert_true(input && exr_read(input, 0, (const char *const[4]){name}, rgba));
    exr_close(input);
    struct channel channel;
    for (size_t index = 0; index < AREA; index++)
        channel.values[index] = rgba[4 * index];
    return channel;
}

static float read_middle(struct scratch *scratch, const char *name) {
    return read_channel(scratch, name).values[MIDDLE];
}

static void assert_light_adds_up(struct scratch *scratch) {
    static const char *const names[] = {"emission.R", "direct.R", "indirect.R", "specular.R"};
    struct channel rest = read_channel(scratch, "R");
    for (size_t part = 0; part < ARRAY_COUNT(names); part++) {
        struct channel light = read_channel(scratch, names[part]);
        for (int index = 0; index < AREA; index++) {
            assert_true(light.values[index] >= 0);
            rest.values[index] -= light.values[index];
        }
    }
    for (int index = 0; index < AREA; index++)
        assert_near(rest.values[index], 0, 1e-5);
}

static void each_kind_of_light_and_of_hole_has_its_known_share(void **state) {
    static const struct {
        const char *statements;
        float alpha, emission, direct, indirect, specular;
    } cases[] = {
        {CLEAR SKY FLOOR, 1, 0, 0.5f, 0, 0},
        {CLEAR SKY FLOOR "alpha 0.4\n", 0.4f, 0, 0.2f, 0, 0},
        {CLEAR SKY FLOOR "mirror 0.6\n", 1, 0, 0.2f, 0, 0.6f},
        /* Two faces reflect 2 r / (1 + r), where r = 0.04. */
        {CLEAR SKY "object slab cube\nsize 20 20 2\nglass 1.5\n", 0.077f, 0, 0, 0, 0.077f},
        {"background transparent straight\n" SKY "object ball sphere\nsize 9\nglass 1.5\n", 1, 0, 0,
         0, 1},
        {CLEAR "object room cube\nsize 30\ncolor 0.5 0.5 0.5\nhide camera shadow\n" SKY, 0, 0, 0, 0,
         0},
        {CLEAR SKY "fog 1 1 1 0.0693\nobject card quad\nsize 40\ncolor 0 0 0\n", 1, 0.5f, 0, 0, 0},
        {SKY FLOOR "object hole cube\nsize 4\nholdout\n", 0, 0, 0, 0, 0},
        {CLEAR SKY FLOOR "catcher\n", 0, 0, 0, 0, 0},
        {CLEAR SUN FLOOR "catcher\n" ROOF, 1, 0, 0, 0, 0},
        {CLEAR SUN FLOOR "catcher\n" ROOF "alpha 0.25\n", 0.25f, 0, 0, 0, 0},
        /* A disc of radius 4 that faces the floor from 6 up gives it pi 16 / (36 + 16). */
        {CLEAR
         "sky 0 0 0\n" FLOOR
         "object bulb sphere\nat 0.5 -0.5 6\nsize 8\nlight 1 1 1\nsoften 4\nhide camera shadow\n",
         1, 0, 0.154f, 0, 0},
        {CLEAR "sky 0 0 0\n" FLOOR "mirror 1\n" SPOT "angle 180 0 0\n", 1, 0, 0, 0, 1},
        {CLEAR "sky 0 0 0\n" FLOOR "mirror 1\n" SPOT "angle 120 0 0\n", 1, 0, 0, 0, 0},
        {CLEAR SUN FLOOR ROOF "hide shadow\n", 1, 0, 0.354f, 0, 0},
        {CLEAR SUN FLOOR "object lid quad\nat 0 0 1\nsize 20\ncolor 0 0 0\nhide camera\n", 1, 0, 0,
         0, 0},
        {CLEAR "sky 0 0 0\n" FLOOR "object lamp quad\nat 0 0 1\nangle 180 0 0\nsize 40\nlight 1 1 "
               "1\nhide camera shadow reflection\n",
         1, 0, 0.5f, 0, 0},
        {CLEAR SKY FLOOR "mirror 1\nobject lid quad\nat 0 0 11\nsize 20\nhide reflection\n", 1, 0,
         0, 0, 1},
        /* Between two planes, the floor has 0.5 / (1 - 0.5 0.5), of which 0.5 is the first bounce.
         */
        {CLEAR "sky 0 0 0\n" FLOOR "object lamp quad\nat 0 0 0.5\nangle 180 0 0\nsize 40\ncolor "
               "0.5 0.5 0.5\nlight 1 1 1\nhide camera\n",
         1, 0, 0.5f, 0.167f, 0}};
    static const char *const levels[] = {"--level=twopass", "--level=path"};
    for (size_t run = 0; run < 2 * ARRAY_COUNT(cases); run++) {
        size_t index = run / 2;
        /* The path tracer takes 128 samples. */
        double tolerance = run % 2 ? 0.03 : 0.015;
        render(*state, cases[index].statements, levels[run % 2]);
        assert_near(read_middle(*state, "A"), cases[index].alpha, tolerance);
        assert_near(read_middle(*state, "emission.R"), cases[index].emission, tolerance);
        assert_near(read_middle(*state, "direct.R"), cases[index].direct, tolerance);
        assert_near(read_middle(*state, "indirect.R"), cases[index].indirect, tolerance);
        assert_near(read_middle(*state, "specular.R"), cases[index].specular, tolerance);
        assert_light_adds_up(*state);
    }
}

/* A white card that glows has as much light as alpha, however it is blurred. */
static void alpha_and_passes_share_the_samples_of_the_picture(void **state) {
#define CARD CLEAR SKY "object card quad\nsize 3\nangle 0 0 20\ncolor 0 0 0\nlight 1 1 1\n"
    static const char *const cases[] = {CARD, CARD "object view\nfocus 5 1\n",
                                        CARD "key 0 at 0 0 0\nkey 1 at 3 0 0\nshutter 1\n"};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        render(*state, cases[index], NULL);
        struct channel alpha = read_channel(*state, "A"),
                       emission = read_channel(*state, "emission.R"),
                       coverage = read_channel(*state, "CryptoObject00.G");
        double area = 0, covered = 0, light = 0;
        for (int pixel = 0; pixel < AREA; pixel++) {
            area += alpha.values[pixel];
            covered += coverage.values[pixel];
            light += emission.values[pixel];
            assert_near(coverage.values[pixel], alpha.values[pixel], 0.3);
        }
        assert_near(area, 9, 0.4);
        assert_near(covered, 9, 0.4);
        assert_near(light, 9, 0.4);
        assert_light_adds_up(*state);
    }
}

static void the_passes_of_surfaces_have_their_known_values(void **state) {
    render(*state,
           "object bunny quad\nsize 4\nangle 0 45 0\ncolor 0.2 0.4 0.6\nkey 0 at 0 0 0\nkey 1 at "
           "1.5 2 0\n",
           "--format=exr16");
    assert_near(read_middle(*state, "Z"), 10.5, 1e-4);
    assert_near(read_channel(*state, "Z").values[0], DEPTH_OF_NOTHING, 0);
    assert_near(read_middle(*state, "normal.X"), M_SQRT1_2, 1e-3);
    assert_near(read_middle(*state, "normal.Z"), M_SQRT1_2, 1e-3);
    assert_near(read_middle(*state, "albedo.G"), 0.4, 1e-3);
    assert_near(read_middle(*state, "motion.X"), 1.5, 1e-3);
    assert_near(read_middle(*state, "motion.Y"), -2, 1e-3);
    assert_near(read_middle(*state, "CryptoObject00.R"), cryptomatte_id("bunny"), 0);
    assert_near(read_middle(*state, "CryptoObject00.G"), 1, 0);
}

/* One corner of the sheet moves by 4 between its files, and the middle pixel has 3/16 of that. */
static void motion_follows_a_mesh_that_deforms(void **state) {
    scratch_write(*state, "sheet_1.obj", "v -1 -3 0\nv 7 -3 0\nv -1 5 0\nf 1 2 3\n");
    scratch_write(*state, "sheet_2.obj", "v -1 -3 0\nv 11 -3 0\nv -1 5 0\nf 1 2 3\n");
    render(*state, "time 0 1\nobject sheet sheet_#.obj\nrate 1\n", NULL);
    assert_near(read_middle(*state, "motion.X"), 0.75, 1e-4);
    assert_near(read_middle(*state, "motion.Y"), 0, 1e-4);
}

/* The id and the key are those that Cryptomatte's specification and other renderers give. */
static void the_manifest_holds_names_as_text(void **state) {
    static const char *const parts[] = {"cryptomatte/3ae39a5/manifest",
                                        "{\"bunny\":\"13851a76\"}",
                                        "{\"a\\\"%s\\u00E9\":\"",
                                        "chromaticities",
                                        "framesPerSecond",
                                        "worldToNDC"};
    scratch_write(*state, "a.mtl", "newmtl a\"%s\xc3\xa9\nKd 1 1 1\n");
    scratch_write(*state, "a.obj",
                  "mtllib a.mtl\nusemtl a\"%s\xc3\xa9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    render(*state, "object bunny a.obj\n", NULL);
    size_t size = 0;
    const char *bytes = scratch_read(*state, "a.exr", &size);
    for (size_t index = 0; index < ARRAY_COUNT(parts); index++)
        assert_non_null(memmem(bytes, size, parts[index], strlen(parts[index])));
}

static void passes_leave_the_picture_alone_and_compare_checks_them(void **state) {
    render(*state, SKY FLOOR "object ball sphere\nsize 4\nmetal 0\nrough 0.3\n", NULL);
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--frames=1", "-o", "plain.exr"), 0, "");
    assert_ends(PROGRAM_RUN(*state, "compare", "a.exr", "plain.exr", "--max-error=0"), 0, "");
    assert_ends(PROGRAM_RUN(*state, "compare", "plain.exr", "a.exr"), 1,
                "lacks the reference's channel");
    assert_ends(PROGRAM_RUN(*state, "compare", "a.exr", "b.exr", "--update"), 0, "");
    assert_ends(PROGRAM_RUN(*state, "compare", "a.exr", "b.exr"), 0, "");
    render(*state, SKY FLOOR "object globe sphere\nsize 4\nmetal 0\nrough 0.3\n", NULL);
    assert_ends(PROGRAM_RUN(*state, "compare", "a.exr", "b.exr"), 1, "channel CryptoMaterial00");
}

static struct image *read_still(struct scratch *scratch, const char *movie, const char *option) {
    scratch_write(scratch, "a.movie", movie);
    assert_ends(PROGRAM_RUN(scratch, "render", "a.movie", "--frames=1", "-o", "a.png", option), 0,
                "");
    struct error err;
    struct image *image = image_file_read(scratch_path(scratch, "a.png"), &err);
    assert_non_null(image);
    return image;
}

static void png_and_video_have_straight_alpha(void **state) {
    static const char *const levels[] = {"--level=flat", "--level=twopass"};
    static const char *const videos[][2] = {{"--video=a.mov", "prores"},
                                            {"--video=a.webm", "libvpx-vp9"}};
    for (size_t index = 0; index < ARRAY_COUNT(levels); index++) {
        struct image *image =
            read_still(*state, FROM_ABOVE CLEAR FLOOR "alpha 0.4\nunlit\n", levels[index]);
        assert_near(image->alpha[MIDDLE], 0.4, 0.003);
        assert_near(image->pixels[MIDDLE].x, 0.5, 0.005);
        image_destroy(image);
        assert_ends(PROGRAM_RUN(*state, "render", "a.movie",
                                index ? "--format=exr16" : "--format=png", "--level=flat",
                                videos[index][0]),
                    0, "");
        struct program_result result =
            PROCESS_RUN(*state, "ffmpeg", "-v", "error", "-c:v", videos[index][1], "-i",
                        strchr(videos[index][0], '=') + 1, "-frames:v", "1", "-pix_fmt", "rgba",
                        "-f", "rawvideo", "-");
        assert_ends(result, 0, "");
        assert_near((uint8_t)result.output[0], 188, 3);
        assert_near((uint8_t)result.output[3], 102, 2);
    }
}

/* The lamp covers a quarter of the middle pixel, which the box filter would clip to white. */
static void the_smooth_filter_keeps_the_edge_of_a_bright_lamp(void **state) {
    struct image *image = read_still(
        *state,
        FROM_ABOVE
        "antialias smooth\nsky 0 0 0\nobject lamp quad\nat -9.75 0 0\nsize 20\nlight 50 50 50\n",
        NULL);
    assert_near(image->pixels[MIDDLE].x, (1 + 10 * 0.25) / 12, 0.01);
    assert_near(image->pixels[MIDDLE + 1].x, 0.25 / 12, 0.003);
    assert_near(image->pixels[MIDDLE - 2].x, 1, 0);
    image_destroy(image);
}

static void wrong_words_get_the_right_ones(void **state) {
    static const char *const cases[][3] = {
        {"", "--passes=depth,z", "depth, normal, albedo, motion, id"},
        {"", "--passes=id", "needs EXR files"},
        {"hide light\n", "--alpha", "'camera', 'shadow' and 'reflection'"},
        {"background opaque 1 -1 0\n", "--alpha", "the background must be from 0"},
        {"holdout\ncatcher\n", "--alpha", "not both"}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        char movie[FILE_CAPACITY];
        (void)snprintf(movie, sizeof movie, FROM_ABOVE FLOOR "%s", cases[index][0]);
        scratch_write(*state, "a.movie", movie);
        assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "-o", "#.png", cases[index][1]), 2,
                    cases[index][2]);
    }
}

static void an_opaque_background_fills_what_would_be_clear(void **state) {
    static const struct {
        const char *statements;
        float red;
    } cases[] = {{SKY "background opaque 0.25 0 0\n", 0.25f},
                 {SKY "background opaque behind.hdr\n", 0.5f},
                 {SKY "background opaque 0 0 0\n" FLOOR, 0.5f},
                 {SKY "background opaque 3 0 0\n" FLOOR "alpha 0.5\n", 1.75f},
                 {SKY "background opaque 0 0 0\n" FLOOR "mirror 1\n", 1},
                 {SKY "background opaque 0 0 0\nobject ball sphere\nsize 9\nglass 1.5\n", 1},
                 {SKY "background opaque\n" FLOOR "catcher\n", 1},
                 {SKY "background opaque\n" FLOOR "holdout\n", 1},
                 {SUN "background opaque 2 0 0\n" FLOOR "catcher\n" ROOF "alpha 0.25\n", 1.5f}};
    scratch_write(*state, "behind.hdr",
                  "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x80");
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        render(*state, cases[index].statements, NULL);
        assert_near(read_middle(*state, "R"), cases[index].red, 0.02); /* as for the holes above */
        assert_light_adds_up(*state);
    }
    render(*state, cases[0].statements, "--alpha");
    assert_near(read_middle(*state, "A") + read_middle(*state, "R"), 0, 0);
}

/* The lamp fills one column. Its neighbours' weight adds 0.6^2 - 1 / 12 to the variance. */
static void a_shifted_view_is_filtered_by_its_deviation(void **state) {
    render(*state,
           "shift 0.25 0\nantialias 0.6\nsky 0 0 0\nobject lamp quad\nat 2.5 0 0\nsize 1 20 1\n"
           "light 1 1 1\n",
           NULL);
    struct channel red = read_channel(*state, "R");
    assert_near(red.values[MIDDLE], 1 - (0.36 - 1.0 / 12), 0.01);
    assert_near(red.values[MIDDLE + 1], (0.36 - 1.0 / 12) / 2, 0.01);
    assert_near(read_middle(*state, "Z"), 10, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(an_opaque_background_fills_what_would_be_clear),
        SCRATCH_TEST(a_shifted_view_is_filtered_by_its_deviation),

        SCRATCH_TEST(each_kind_of_light_and_of_hole_has_its_known_share),
        SCRATCH_TEST(alpha_and_passes_share_the_samples_of_the_picture),
        SCRATCH_TEST(the_passes_of_surfaces_have_their_known_values),
        SCRATCH_TEST(motion_follows_a_mesh_that_deforms),
        SCRATCH_TEST(the_manifest_holds_names_as_text),
        SCRATCH_TEST(passes_leave_the_picture_alone_and_compare_checks_them),
        SCRATCH_TEST(png_and_video_have_straight_alpha),
        SCRATCH_TEST(the_smooth_filter_keeps_the_edge_of_a_bright_lamp),
        SCRATCH_TEST(wrong_words_get_the_right_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Photometric files, and the beams that they give. */
#include "geometry/photometry/ies.h"
#include "geometry/scene/beam.h"
#include "tests/geometry/movie_checks.h"

#define MODERN "IESNA:LM-63-2002\nTILT=NONE\n"
/* Each plane is even from the nadir to the zenith. */
#define PLANES(count, angles, candela)                                                             \
    MODERN "1 -1 1 2 " count " 1 2 0 0 0\n1 1 0\n0 180\n" angles "\n" candela "\n"
#define FLOOD(type) MODERN "1 -1 1 2 2 " type " 2 0 0 0\n1 1 0\n-90 90\n-90 90\n0 180\n1800 1980\n"

static double candela_toward(struct stage *stage, const char *file, const char *lines,
                             vec3 direction) {
    char script[256];
    scratch_write(&stage->scratch, "a lamp.IES", file);
    (void)snprintf(script, sizeof script, "t\n1\nobject lamp point\nies a lamp.IES\n%s\n", lines);
    const struct movie *movie = stage_load(stage, script);
    struct object_pose pose = movie_pose_object(movie, movie->object_count - 1, 0);
    struct posed_beam beam = beam_from_pose(&pose);
    return 683.0 * pose.look.light.y * beam_factor(&beam, vec3_normalize(direction), 1);
}

/* The second factor counts only until 1995. In 2019 it tells how the file was made. */
static void every_version_gives_its_candela(void **state) {
    static const struct {
        const char *head;
        double candela;
    } cases[] = {{"An old lamp\nTILT=NONE\n", 110},
                 {"IESNA91\r\n[TEST] TILT=x\r\nTILT=lamp.tlt\r\n", 110},
                 {"\xEF\xBB\xBFIESNA:LM-63-1995\nTILT=INCLUDE\n1\n2\n0 90\n1 0.5\n", 100},
                 {MODERN, 100},
                 {"IES:LM-63-2019\n[LAMP] 3000\xB0K\nTILT = NONE\n", 100}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        char file[256];
        (void)snprintf(file, sizeof file,
                       "%s2,1000,4,2,1,1,2,0,0,0\n0.5 1.1 60\n0\n90 0 100 0\nEND\x1A",
                       cases[index].head);
        assert_near(candela_toward(*state, file, "", vec3_make(1, 0, 1)), cases[index].candela,
                    1e-3);
        assert_near(
            candela_toward(*state, file, "light 0 3 0\nobject copy lamp", vec3_make(0, 0, 1)),
            6 * cases[index].candela, 1e-3);
        assert_near(candela_toward(*state, file, "", vec3_make(1, 0, -0.1f)), 0, 0);
    }
}

/* Hung from a ceiling, its planes turn anticlockwise on the plan from +X. */
static void planes_are_mirrored_and_wrapped(void **state) {
    static const struct {
        const char *file;
        double candela[4]; /* at 45, 135, 225 and 315 degrees */
    } cases[] = {{PLANES("3", "0 45 90", "1 1 5 5 3 3"), {5, 5, 5, 5}},
                 {PLANES("2", "0 180", "0 0 4 4"), {1, 3, 3, 1}},
                 {PLANES("2", "90 270", "0 0 4 4"), {1, 1, 3, 3}},
                 {PLANES("3", "270 0 90", "0 0 2 2 4 4"), {3, 3, 1, 1}},
                 {PLANES("2", "0 360", "0 0 8 8"), {1, 3, 5, 7}},
                 {PLANES("4", "0 90 180 270", "0 0 2 2 4 4 8 8"), {1, 3, 6, 4}}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++)
        for (int turn = 0; turn < 4; turn++)
            assert_near(candela_toward(*state, cases[index].file, "angle 180 0 0",
                                       vec3_make(turn % 3 ? -1 : 1, turn < 2 ? 1 : -1, -1)),
                        cases[index].candela[turn], 1e-4);
}

/* The table is (V + 90) + 10 (H + 90). The direction is 30 degrees to the right in B, and up in A.
 */
static void floodlights_have_their_own_poles(void **state) {
    float side = sqrtf(1.5f);
    assert_near(candela_toward(*state, FLOOD("2"), "", vec3_make(-1, side, side)), 135 + 1200,
                0.01);
    assert_near(candela_toward(*state, FLOOD("3"), "", vec3_make(-side, 1, side)), 120 + 1350,
                0.01);
    assert_near(candela_toward(*state, FLOOD("2"), "", vec3_make(0, 0, -1)), 0, 0);
}

static void damaged_files_are_refused_at_their_line(void **state) {
    static const struct {
        const char *file, *cause;
        size_t line;
    } cases[] = {{"v 0 0 0\n", "no line begins with TILT=", 0},
                 {PLANES("1", "0", "1"), "ends before its candela values", 7},
                 {PLANES("1", "0", "1 2 3"), "more numbers than 2 by 1", 7},
                 {PLANES("1", "0", "1 x"), "found \"x\"", 7},
                 {PLANES("2", "90 0", "1 1 1 1"), "must rise", 6},
                 {PLANES("2", "0 45", "1 1 1 1"), "span 45 degrees", 6},
                 {PLANES("9000", "0", "1"), "too short", 4},
                 {PLANES("1.5", "0", "1"), "a whole number", 4},
                 {PLANES("1", "0", "0 0"), "no candela value is above 0", 7},
                 {PLANES("1", "0", "1 1e40"), "over the limit", 7},
                 {FLOOD("4"), "must be 1, 2 or 3", 4}};
    struct stage *stage = *state;
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        assert_null(ies_read(scratch_write(&stage->scratch, "bad.ies", cases[index].file), NULL,
                             &stage->err));
        assert_contains(stage->err.cause, cases[index].cause);
        assert_int_equal(stage->err.line, cases[index].line);
    }
    assert_faults(stage, "point", &(struct fault){"ies bed.ies", "did you mean"}, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(every_version_gives_its_candela),
        STAGE_TEST(planes_are_mirrored_and_wrapped),
        STAGE_TEST(floodlights_have_their_own_poles),
        STAGE_TEST(damaged_files_are_refused_at_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/geometry/movie_checks.h"

#define ONE_CUBE "t\n5\n1\nbox\n\ncube\n"
#define STILL " .3 -1 .7 1  .1 .2 .3  10 20 30"

static void the_span_follows_cameras_then_all_keys(void **state) {
    static const struct {
        const char *script;
        double start, end;
    } cases[] = {
        {"t\n5\n", 0, 1},
        {"t\n5\nobject a cube\nkey -1 at 0\nkey 9 at 1\nobject b camera\nkey 2 at 1\nkey 3 lens 9\n"
         "object c camera\nkey 4 at 1\n",
         2, 4},
        {"t\n5\nobject a cube\nkey -1 at 0\nobject b camera\nkey 2 at 1 lens 9\n", -1, 2},
        {"t\n5\ntime 7 8\nobject b camera\nkey 2 at 1\nkey 3 at 2\n", 7, 8},
        {ONE_CUBE "1\n3" STILL "\n", 3, 3},
        {ONE_CUBE "1\n3" STILL " 1 0 0 0 0 0\n", 3, 4},
        {"t\n5\ntime 0.1 0.7\n", 0.1, 0.7},
    };
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        const struct movie *movie = stage_load(*state, cases[index].script);
        assert_near(movie_frame_time(movie, 1), cases[index].start, 0);
        assert_near(movie_frame_time(movie, 3), (cases[index].start + cases[index].end) / 2,
                    DOUBLE_ERROR);
        assert_near(movie_frame_time(movie, 5), cases[index].end, 0);
    }
    assert_near(movie_frame_time(stage_load(*state, "t\n1\ntime 2 3\n"), 1), 2, 0);
}

/* Many of these frame times differ from the typed number in the last bit, to either side. */
static void a_frame_on_a_key_up_to_rounding_is_on_it(void **state) {
    int inexact_count = 0;
    for (uint32_t frame = 1; frame <= 29; frame++) {
        char script[256];
        (void)snprintf(script, sizeof script,
                       "t\n29\n1\nbox\n\ncube\n2\n%ue-1" STILL "\n%ue-1 1 1 1 1 9 9 9 0 0 0\n"
                       "time 0.1 2.9\n",
                       frame, frame);
        const struct movie *movie = stage_load(*state, script);
        double time = movie_frame_time(movie, frame);
        inexact_count += time != frame / 10.0;
        assert_true(movie_pose_object(movie, 0, time).visible);
        assert_position(movie_pose_object(movie, 0, time), 9, 9, 9);
        assert_false(movie_pose_object(movie, 0, time + 1e-9).visible);
    }
    assert_true(inexact_count > 0);
}

static void change_flags_are_tight(void **state) {
    static const struct {
        const char *script;
        unsigned changes;
    } cases[] = {
        {ONE_CUBE "3\n0" STILL "\n.3" STILL " 0 0 0 0 0 0\n1" STILL "\n", 0},
        {ONE_CUBE "2\n0" STILL "\n1" STILL "\ntime 0 2\n", CHANGE_PLACEMENT},
        {ONE_CUBE "2\n0" STILL "\n1" STILL "\ntime 2 3\n", 0},
        {ONE_CUBE "2\n0" STILL " 1 0 0 0 0 0\n1" STILL "\n", CHANGE_PLACEMENT},
        {"t\n5\nobject a cube\nkey 0 at 0\nkey 1 at -0\nkey 2 at 1\ntime 0 1\n", 0},
        {"t\n5\nobject a cube\nkey 0 at 0\nkey 1 at 0\nkey 1 at 1\n", CHANGE_PLACEMENT},
        {"t\n5\nobject a cube\nkey 0 color 0 0 0\nkey 1 color 1 0 0\n", CHANGE_COLOR},
        {"t\n5\nobject a cube\nkey 0 color 0 0 0 1\nkey 1 color 0 0 0 0\n", CHANGE_OPTICS},
        {"t\n5\nobject a cube\nglass 2\nkey 0 color 0 0 0\nkey 1 color 1 0 0\n",
         CHANGE_COLOR | CHANGE_OPTICS},
        {"t\n5\nobject a cube\nat (2*pi)\nmove by 1 time 1 start -1\nturn by 0 0 9 time 1 start "
         "2\n",
         0},
        {"t\n5\nclock c scale 0\nobject a cube\nclock c\nat (t)\n", 0},
        {"t\n5\nobject a cube\nlookat viewer\nobject b camera\nat 5\nlens (30+t)\n", 0},
        {"t\n5\nobject a cube\nlookat viewer\nobject b camera\nat (5+t)\n", CHANGE_PLACEMENT},
        {"t\n5\nobject a cube\nparent b\nobject b cube\ncolor (t) 0 0\n", 0},
        {"t\n5\nobject a point\nkey 0 light 0 0 0\nkey 1 light 1 0 0\n", CHANGE_LIGHT},
        {"t\n5\nobject a point\nat 1 1 1 0\nkey 0 size 1\nkey 1 size 2\n",
         CHANGE_PLACEMENT | CHANGE_LIGHT},
    };
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++)
        assert_int_equal(stage_load(*state, cases[index].script)->objects[0].changes,
                         cases[index].changes);
}

/* Values are drawn from so few that many tracks are constant over part of the time. */
static void write_random_object(FILE *file, uint64_t *seed, uint32_t index) {
    static const char *const colors[] = {"-1", "-1", "-1", "0.3", "0.7"};
    (void)fprintf(file, "n%u\n\n", index);
    (void)fprintf(file, index ? "n%u\n3\n" : "cube\n3\n", random_below(seed, index ? index : 1));
    for (uint32_t row = 0, time = 0; row < 3; row++) {
        time += random_below(seed, row ? 7 : 3);
        const char *red = colors[random_below(seed, 5)], *alpha = colors[random_below(seed, 5)];
        (void)fprintf(file, "%ue-1 %s 0 0 %s 0.1%u 0 0 10 20 30", time, red, alpha,
                      random_below(seed, 6) / 5);
        uint32_t spin = random_below(seed, 8);
        (void)fprintf(file, spin < 2 ? " 0 0 0 0 0 %u\n" : "\n", spin);
    }
}

static void assert_flags_hold(const struct movie *movie, uint32_t index) {
    unsigned changes = movie->objects[index].changes;
    struct object_pose first = movie_pose_object(movie, index, movie->start_time);
    for (uint32_t frame = 2; frame <= movie->frame_count; frame++) {
        struct object_pose pose = movie_pose_object(movie, index, movie_frame_time(movie, frame));
        if (!(changes & CHANGE_PLACEMENT)) {
            assert_int_equal(pose.visible, first.visible);
            assert_memory_equal(&pose.to_world, &first.to_world, sizeof pose.to_world);
        }
        if (!(changes & CHANGE_COLOR))
            assert_memory_equal(pose.look.color, first.look.color, 3 * sizeof(float));
        if (!(changes & CHANGE_OPTICS)) {
            assert_memory_equal(&pose.look.color[3], &first.look.color[3], sizeof(float));
            assert_memory_equal(&pose.look.rough, &first.look.rough, sizeof(float));
        }
        if (!(changes & CHANGE_LIGHT)) {
            assert_memory_equal(&pose.look.light, &first.look.light, sizeof pose.look.light);
            assert_memory_equal(&pose.beam, &first.beam, sizeof pose.beam);
        }
        for (uint32_t layer = 0; layer < pose.layers.count; layer++)
            assert_true(changes & (pose.layers.items[layer].kind == LAYER_IMAGE ? CHANGE_COLOR
                                                                                : CHANGE_OPTICS) ||
                        (pose.layers.items[layer].at[0] == first.layers.items[layer].at[0] &&
                         pose.layers.items[layer].mix == first.layers.items[layer].mix));
    }
}

static void a_flag_that_is_not_set_is_a_guarantee(void **state) {
    enum { OBJECT_COUNT = 500 };
    struct stage *stage = *state;
    const char *path = scratch_path(&stage->scratch, "random.movie");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    uint64_t seed = 1;
    (void)fprintf(file, "t\n31\n%d\n", OBJECT_COUNT);
    for (uint32_t index = 0; index < OBJECT_COUNT; index++)
        write_random_object(file, &seed, index);
    (void)fputs("time 0.2 0.5\n", file);
    assert_int_equal(fclose(file), 0);
    const struct movie *movie = stage_load_file(stage, path);
    int unchanging_count = 0;
    for (uint32_t index = 0; index < OBJECT_COUNT; index++) {
        assert_flags_hold(movie, index);
        unchanging_count += movie->objects[index].changes == 0;
    }
    assert_true(unchanging_count > 0);
}

static void write_random_statements(FILE *file, uint64_t *seed, uint32_t index) {
    static const char *const lines[] = {"clock fast",
                                        "clock stopped",
                                        "clock late",
                                        "clock wavy",
                                        "curve smooth",
                                        "curve step",
                                        "visible 0 .7",
                                        "visible -9 9",
                                        "lookat viewer",
                                        "lookat 1 2 3",
                                        "at (floor(t/4)) 0 0",
                                        "at (sin(90*t)) 1 0",
                                        "size (max(1, t))",
                                        "center (t%3) 0 0",
                                        "angle (t*0) axis 1 1 0",
                                        "key -1 at 1\nkey .2 at 1\nkey 4 at 1",
                                        "key .5 color red\nkey 3 color blue .5",
                                        "key 1 rough 0\nkey 2 rough 1",
                                        "move by 1 0 0 time .1 start -1",
                                        "move by 1 0 0 time .1 start 1",
                                        "turn by 9 axis 0 0 1 time .3 loop 2",
                                        "resize to 1 time 1",
                                        "coloring to lime time .2 start .9",
                                        "light 1 1 1 intensity (abs(t)) spot 20 2",
                                        "light 1 1 1 limit (min(9, 9+t))",
                                        "map image checker at (t) 0",
                                        "map bump checker mix (floor(t/9))"};
    static const char *const fields[] = {
        "size key 0 .5 1 value 1 1 2", "color key 0 1 value 1 0 0 1 0 0",
        "angle cycle .3 key 0 1 value 0 0 1 0 0 1 0 9", "alpha start 2 key 0 1 value 0 1"};
    uint32_t other = random_below(seed, index ? index : 1),
             link = index ? random_below(seed, 8) : 9;
    (void)fprintf(file, link == 0 ? "object n%u n%u\n" : "object n%u cube\n", index, other);
    if (link >= 1 && link <= 3)
        (void)fprintf(file, "%s n%u\n", link == 1 ? "lookat" : "parent", other);
    if (link == 4)
        (void)fprintf(file, "interpolate n%u.%s\n", index,
                      fields[random_below(seed, ARRAY_COUNT(fields))]);
    for (uint32_t count = random_below(seed, 4); count > 0; count--)
        (void)fprintf(file, "%s\n", lines[random_below(seed, ARRAY_COUNT(lines))]);
}

static void the_guarantee_holds_for_every_statement(void **state) {
    enum { OBJECT_COUNT = 1000 };
    static const char *const cameras[] = {
        "object eye camera\nat 9\n", "object eye camera\nat (9+t)\n",
        "object eye camera\nat 9\nvisible 0 .5\nobject next camera\nat 8 0 0\n"};
    struct stage *stage = *state;
    for (uint64_t round = 0, seed = 3; round < ARRAY_COUNT(cameras); round++) {
        const char *path = scratch_path(&stage->scratch, "random.movie");
        FILE *file = fopen(path, "w");
        assert_non_null(file);
        (void)fputs("t\n21\ntime 0 1\nclock fast modulus .3 scale 9\nclock stopped scale 0\nclock "
                    "late offset 5\nclock wavy from fast offset (cos(99*t))\n",
                    file);
        for (uint32_t index = 0; index < OBJECT_COUNT; index++)
            write_random_statements(file, &seed, index);
        (void)fputs(cameras[round], file);
        assert_int_equal(fclose(file), 0);
        const struct movie *movie = stage_load_file(stage, path);
        int unchanging_count = 0;
        for (uint32_t index = 0; index < OBJECT_COUNT; index++) {
            assert_flags_hold(movie, index);
            unchanging_count += movie->objects[index].changes == 0;
        }
        assert_true(unchanging_count > OBJECT_COUNT / 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_span_follows_cameras_then_all_keys),
        STAGE_TEST(a_frame_on_a_key_up_to_rounding_is_on_it),
        STAGE_TEST(change_flags_are_tight),
        STAGE_TEST(a_flag_that_is_not_set_is_a_guarantee),
        STAGE_TEST(the_guarantee_holds_for_every_statement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

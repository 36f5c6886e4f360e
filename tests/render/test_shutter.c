/* Motion blur of shapes and of light against exact answers, by the two passes and again by the path
 * tracer. Frame 1 is at time 0, and the shutter is open from -0.5 to 0.5. */
#include "geometry/base/array.h"
#include "tests/support/set.h"

#define FLOOR "object floor quad\nsize 10\ncolor 1 1 1\n"
#define SUN "object sun point\nat 0 0 1 0\nlight 1 1 1 intensity "

enum { SIZE = 16 };

/* The camera looks down on a square 1 wide, whose middle half is measured. */
static const struct {
    const char *name, *script;
    double radiance, tolerance;
} cases[] = {
    {"a spot 1 wide sweeps 3",
     FLOOR "object torch point\nat (3*t) 0 10\nangle 180 0 0\n"
           "light 1 1 1 intensity (100*pi) spot 2.8624 0",
     0.32, 0.015},
    {"a lamp fades by t squared", FLOOR SUN "(12*pi*t*t)", 1, 0.005},
    {"a lamp flashes beside the frame's time", FLOOR SUN "(50*pi)\nvisible 0.3 0.32", 1, 0.03},
    {"the sky fades", FLOOR "sky (12*t*t) (12*t*t) (12*t*t)", 1, 0.005},
    {"a colour fades", "sky 0 0 0\nobject card quad\nsize 9\nunlit\ncolor (4*t*t) (4*t*t) (4*t*t)",
     1.0 / 3, 0.005},
    {"a white box uncovers a white floor",
     "sky 1 1 1\n" FLOOR "object box cube\nsize 0.5 2 0.5\ncolor 1 1 1\nat (4*t) 0 0.25", 1, 0.02},
    {"a shadow 1 wide sweeps 4",
     FLOOR "object sun point\nat 0 1 1 0\nlight 1 1 1 intensity (pi*sqrt(2))\n"
           "object card quad\nsize 1 2 1\ncolor 0 0 0\nat (4*t) 3 3",
     0.75, 0.015},
    {"a card is lit only out of view",
     "object card quad\nsize 0.5 2 1\ncolor 1 1 1\nat (3*t+1) 0 0\n"
     "object roof quad\nsize 10\ncolor 0 0 0\nat -4.25 0 21\n" SUN "(pi)",
     0, 0.002},
    {"half of a disc spins 32 times",
     "sky 1 1 1\nobject hub point\nangle 0 0 (32*360*t)\n"
     "object blade quad\nparent hub\nat 1 0 0\nsize 2 4 1\ncolor 0 0 0",
     0.5, 0.02},
    {"what is there from the start is no ghost",
     "sky 0 0 0\nobject card quad\nsize 9\nunlit\ncolor 1 1 1\nvisible 0 1\nat (t) 0 0", 1, 0.001},
};

static void begin(struct set *set, const char *script) {
    set_begin(set, 2);
    set->options.path_sample_count = 128;
    set_add(set, "time 0 1\nshutter 1\n%s", script);
    set_add(set, "object view camera\nat 0 0 20\nlens 2.8642");
}

static void test_exact_answers(void **state) {
    struct set *set = *state;
    for (size_t index = 0; index < 2 * ARRAY_COUNT(cases); index++) {
        begin(set, cases[index / 2].script);
        set->options.level = index % 2 ? LEVEL_PATH : LEVEL_TWO_PASS;
        struct range seen =
            image_range(set_draw(set, 1, SIZE, SIZE), SIZE / 4, SIZE / 4, SIZE / 2, SIZE / 2);
        print_message("%s: %.4f, from %.4f to %.4f\n", cases[index / 2].name, (double)seen.mean.x,
                      (double)seen.least, (double)seen.most);
        assert_near(seen.mean.x, cases[index / 2].radiance, cases[index / 2].tolerance);
        assert_near(seen.least, seen.most, 8 * cases[index / 2].tolerance);
    }
}

static uint64_t solves_for(struct set *set, const char *script) {
    begin(set, script);
    set_draw(set, 1, SIZE, SIZE);
    return renderer_statistics(set->renderer).solve_count;
}

/* One solve is for the survey. */
static void test_only_what_changes_is_paid_for(void **state) {
    assert_int_equal(solves_for(*state, FLOOR SUN "1"), 1);
    assert_in_range(solves_for(*state, FLOOR SUN "(1+sin(900*t))"), 1, 2);
    assert_in_range(solves_for(*state, FLOOR SUN "1\nobject gnat cube\nsize 0.01\nat (9*t) 4 1"), 1,
                    2);
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_exact_answers),
                                       SET_TEST(test_only_what_changes_is_paid_for)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

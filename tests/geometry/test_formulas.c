#include "tests/geometry/movie_checks.h"

static void formulae_follow_the_rules_of_arithmetic(void **state) {
    static const struct position cases[] = {
        {"at (1+2*3) ((1+2)*3) (8/4/2)", 0, {7, 9, 1}},
        {"at (-2^2) (2^3^2) (2^-1)", 0, {-4, 512, 0.5}},
        {"at (7%3) (-1%3) (1-2-3)", 0, {1, 2, -4}},
        {"at (3*sin(360*t)), ( COS(60) ), (tan(45))", 0.25, {3, 0.5, 1}},
        {"at (sqrt(abs(-16))) (min(1,5) + max(t, 2)) (floor(-t))", 0.5, {4, 3, -1}},
        {"at (exp(0)*pi) -(t) (1e1*t)", 0.5, {PI, -0.5, 5}},
        {"at z=(t * 4) x=(1)", 0.5, {1, 0, 2}},
        {"at 2 4 6 (1+t)", 1, {1, 2, 3}},
        {"let r 2\nlet d (2*r)\nlet r 3\nat (r) (d) (D)", 0, {3, 4, 4}},
        {"let R 5\nlet r 1\nlet h\xC3\xB6he (t*R)\nat (R) (r) (h\xC3\xB6he)", 0.2, {5, 1, 1}},
        {"key (1/2) at (4*t) 0 0\nkey 1 at (4*t) 0 0", 0, {2, 0, 0}},
    };
    assert_columns(*state, 3, cases, ARRAY_COUNT(cases));
}

static void a_bad_formula_is_refused_with_its_cause(void **state) {
    static const struct fault faults[] = {
        {"size (1/0)", "no finite number"},
        {"size (sqrt(-1))", "no finite number"},
        {"size (tan(90))", "no finite number"},
        {"size (10^400)", "no finite number"},
        {"size (1/t)", "no finite number at frame 1"},
        {"key 0 size (1/t)", "no finite number"},
        {"exposure (1/t)", "no finite number"},
        {"map bump checker mix (1/t)", "no finite number"},
        {"clock c offset (1/t)", "no finite number"},
        {"move by 1 time 1 vary (1/t)", "no finite number"},
        {"at (1e12*(2+t))", "past the limit"},
        {"size (1+", "at the end of the formula"},
        {"size (2 t)", "before 't)'"},
        {"size (1))", "before ')'"},
        {"size (0,5*t)", "decimal comma"},
        {"size (max(0,5,1))", "decimal comma"},
        {"size (min(1))", "second argument"},
        {"size 2*3", "goes in parentheses"},
        {"size t", "goes in parentheses"},
        {"image (t) 5", "cannot change"},
        {"let t 1", "already has a meaning"},
        {"let a-b 1", "cannot be a name"},
    };
    assert_faults(*state, "cube", faults, ARRAY_COUNT(faults));
    assert_refused(*state, "t\n101\nlet x (1/(t-.37))\nobject a cube\n\nat (x)\n", 6, "frame 38");
    assert_refused(*state, "t\n1\nlet radius 1\nobject a cube\nat (raduis)\n", 5, "'radius'?");
}

static void formulae_cannot_grow_without_bound(void **state) {
    char script[1024] = "t\n1\nlet a (t)\n", *end = script + strlen(script);
    for (int index = 0; index < 9; index++)
        end = stpcpy(end, "let a (a+a)\n");
    assert_refused(*state, script, 12, "1000 steps");
    end = stpcpy(script, "t\n1\nlet a ");
    memset(end, '(', 500);
    end[500] = '\0';
    assert_refused(*state, script, 3, "nests deeper");
}

static void includes_are_relative_to_the_file_that_names_them(void **state) {
    struct stage *stage = *state;
    scratch_write(&stage->scratch, "the parts/set.txt", "let h 2\ninclude more.txt\nlens 9\n");
    scratch_write(&stage->scratch, "the parts/more.txt",
                  "\xEF\xBB\xBFobject a one.obj\r\nat z=(h)");
    scratch_write(&stage->scratch, "the parts/one.obj", TRIANGLE_OBJ);
    const struct movie *movie = stage_load(stage, "t\n1\ninclude the parts/set.txt\nat x=(h+1)\n");
    assert_position(movie_pose_object(movie, 0, 0), 3, 0, 2);
    assert_message(stage, 0, MESSAGE_WARNING, 3, "lens");
    assert_contains(stage->messages.items[0].file, "set.txt");
    assert_refused(stage, "t\n1\n\ninclude absent.txt\n", 4, "absent.txt");
    assert_refused(stage, "t\n1\ninclude ./test.movie\n", 3, "cycle");
    scratch_write(&stage->scratch, "the parts/more.txt", "\ninclude set.txt\n");
    assert_null(stage_try_file(
        stage, scratch_write(&stage->scratch, "test.movie",
                             "t\n1\nobject a camera\ninclude \"the parts/set.txt\"\n")));
    assert_contains(stage->err.cause, "cycle");
    assert_contains(stage->err.file, "more.txt");
    assert_int_equal(stage->err.line, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(formulae_follow_the_rules_of_arithmetic),
        STAGE_TEST(a_bad_formula_is_refused_with_its_cause),
        STAGE_TEST(formulae_cannot_grow_without_bound),
        STAGE_TEST(includes_are_relative_to_the_file_that_names_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

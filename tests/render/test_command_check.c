#include <stdio.h>
#include <string.h>

#include "geometry/base/array.h"
#include "tests/support/check.h"
#include "tests/support/program.h"

#define ROOM "object room cube\nsize 8 8 3\nat 0 0 1.5\n"
#define FLOOR "object floor quad\nsize 20\n"
#define CAMERA "object eye camera\nat 0 -3.5 1.5\n"
/* One unit a frame, and at the origin in frame 6. */
#define RUN "key 0 at -5 0 0\nkey 1 at 5 0 0\n"

struct example {
    const char *script, *expected;
};

static struct program_result check(struct scratch *scratch, const char *statements,
                                   const char *option) {
    char script[1024];
    (void)snprintf(script, sizeof script, "t\n11\n%s", statements);
    scratch_write(scratch, "a.movie", script);
    return PROGRAM_RUN(scratch, "check", "a.movie", "--quiet", option);
}

static void assert_contacts(struct scratch *scratch, const struct example *examples, size_t count) {
    for (size_t index = 0; index < count; index++) {
        struct program_result result = check(scratch, examples[index].script, "--contacts");
        assert_ends(result, 0, "");
        if (strcmp(result.output, examples[index].expected) != 0)
            fail_msg("%s\ngave:\n%s", examples[index].script, result.output);
    }
}

static void contacts_name_both_objects_and_the_frames(void **state) {
    static const struct example examples[] = {
        {"object wall cube\nsize 2.5 4 4\nobject ball sphere\n" RUN,
         "contact: 'ball' passes through 'wall' in frames 5-7\n"},
        {"object wall cube\nsize 6.5 4 4\nobject ball sphere\n" RUN,
         "contact: 'ball' passes through 'wall' in frames 3-9\n"},
        {"object a cube\nobject b cube\nkey 0 at -2.5 0 0\nkey 1 at 2.5 0 0\n",
         "contact: 'b' passes through 'a' in frames 5-7\n"},
        {"object a cube\nobject b cube\n" RUN, "contact: 'b' passes through 'a' in frame 6\n"},
        {"object pane quad\nsize 4\nangle 0 90 0\nobject ball sphere\n" RUN,
         "contact: 'ball' passes through 'pane' in frame 6\n"},
        {"object pane quad\nsize 4\nangle 0 90 0\nat .4 0 0\nobject shot sphere\nsize .01\n" RUN,
         "contact: 'shot' passes through 'pane' between frames 6 and 7\n"},
        {"object a sphere\n" RUN "object b cone\nkey 0 at 0 -5 0\nkey 1 at 0 5 0\n",
         "contact: 'a' passes through 'b' in frame 6\n"},
        {"object post cylinder\nat 5e6 0 0\nobject ball sphere\nat 4999998 0 0\nmove by 5 0 0 time "
         ".5 pingpong 1\n",
         "contact: 'ball' passes through 'post' in frame 3\ncontact: 'ball' passes through 'post' "
         "in frame 9\n"},
        {ROOM "object ball sphere\nat 0 0 1.5\nmove by 4 0 0 time .5 pingpong 1\n",
         "contact: 'ball' passes through 'room' in frame 6\n"},
    };
    assert_contacts(*state, examples, ARRAY_COUNT(examples));
}

static void touching_riding_and_jumping_are_no_contacts(void **state) {
    static const struct example examples[] = {
        {FLOOR "object box cube\nat 0 0 .5\nmove by 3 1 0 time 1\nturn by 0 0 77 time 1\n", ""},
        {FLOOR "object ball sphere\nat 0 0 .5\nmove by 3 1 0 time 1\nturn by 0 300 0 time 1\n", ""},
        {FLOOR "object box cube\nat 0 0 .5\nobject card quad\nsize .5\n" RUN, ""},
        {ROOM "object box cube\nat 0 0 .5\nmove by 3.5 0 0 time 1\n", ""},
        {"object a cube\n" RUN "object arm cube\nparent a\nat .5 0 0\nangle 9 9 9\n", ""},
        {"object a cube\nobject b sphere\nat .5 0 0\nvisible 0 .5\n", ""},
        {"object a cube\nvisible 0 .2\nobject b sphere\n" RUN, ""},
        {"object a cube\nobject b sphere\ncurve step\n" RUN, ""},
        {"object sun sphere\nobject moon sphere\nat (3*cos(1800*t)) (3*sin(1800*t)) 0\n", ""},
        {"object a sphere\nobject b sphere\nkey 0 at -5 .8 .8\nkey 1 at 5 .8 .8\n", ""},
    };
    assert_contacts(*state, examples, ARRAY_COUNT(examples));
    assert_contains(PROGRAM_RUN(*state, "check", "a.movie", "--contacts").output, "no contacts");
}

static void what_will_look_wrong_gets_a_warning(void **state) {
    static const struct example examples[] = {
        {"object lamp quad\nat 0 0 2.99\nlight 9 9 9\n" ROOM CAMERA,
         "a.movie:3: error: the lamp 'lamp' faces into 'room'"},
        {"object lamp quad\nat 0 0 3\nlight 9 9 9\n" ROOM CAMERA, "'lamp' faces away"},
        {"object lamp quad\nat 0 0 5\nlight 9 9 9\n" FLOOR CAMERA, "'lamp' faces away"},
        {"object lamp point\nat 0 0 5\nlight 9 9 9 spot 30 5\n" FLOOR CAMERA, "'lamp' faces away"},
        {"object lamp point\nat 0 0 2.99\nlight 9 9 9 spot 30 5\n" ROOM CAMERA,
         "faces into 'room'"},
        {"object lamp point\nlight 9 9 9\nobject bulb sphere\n" CAMERA, "is shut inside 'bulb'"},
        {"object sun point\nat 1 1 -2 0\nlight 3 3 3\n" FLOOR "object a cube\n" CAMERA,
         "the sun 'sun' shines from under 'floor'"},
        {CAMERA "lookat 0 -9 9\nobject a cube\n",
         "a.movie:3: error: the camera 'eye' sees nothing"},
        {CAMERA "lookat 0 0 9\n" FLOOR, "no object is in its view"},
        {"object eye camera\nobject a cube\n", "it is inside 'a'"},
        {"object a cube\nmap image wood.png\n",
         "a.movie:4: error: the texture 'wood.png' is missing"},
        {CAMERA "lookat 0 -9 9\nobject a cube\nlens 9\n", "stopped by 2 warnings"},
    };
    for (size_t index = 0; index < ARRAY_COUNT(examples); index++) {
        assert_ends(check(*state, examples[index].script, "--strict"), 2, examples[index].expected);
        assert_ends(check(*state, examples[index].script, NULL), 0, "warning: ");
    }
}

static void sound_sets_get_no_warning(void **state) {
    static const char *const scripts[] = {
        "object lamp quad\nat 0 0 2.99\nangle 180 0 0\nlight 9 9 9\n" ROOM CAMERA,
        "object lamp quad\nat 0 0 2.99\nsize -1 1 -1\nlight 9 9 9\n" ROOM CAMERA,
        "object uplight quad\nat 0 0 2.5\nlight 9 9 9\n" ROOM CAMERA,
        "object lamp quad\nat 0 0 2.99\nlight 9 9 9\nturn by 180 0 0 time 1\n" ROOM CAMERA,
        "object lamp point\nat 0 0 2\nlight 9 9 9\n" ROOM CAMERA,
        "object lamp point\nlight 9 9 9\nobject bulb sphere\nglass 1.5\n" CAMERA,
        "object lamp point\nat 0 0 5\nlookat 0 0 0\nlight 9 9 9 spot 30 5\n" FLOOR CAMERA,
        "object screen quad\nangle 90 0 0\nlight 1 1 1\nobject stand cube\nat 0 1 0\n" CAMERA,
        "object sun point\nat 1 1 (t-.5) 0\nlight 3 3 3\n" FLOOR CAMERA,
        "object sun point\nat 1 1 -2 0\nlight 3 3 3\nobject a cube\n" CAMERA,
        "object sun point\nat 1 1 -2 0\nlight 3 3 3\n" FLOOR "translucent .5\n" CAMERA,
        "object speck cube\nsize 1e-2\n" CAMERA,
        "object ball sphere\n" RUN CAMERA,
    };
    for (size_t index = 0; index < ARRAY_COUNT(scripts); index++)
        assert_ends(check(*state, scripts[index], "--strict"), 0, "");
}

static void all_the_problems_are_listed_at_once(void **state) {
    struct program_result result = check(*state,
                                         "let r 1/2\nobject a cueb\nsize (r)\nmirror 2\nobjekt b "
                                         "cube\nparent c\nat (1/(t-.5)) 0 0\nclock fast\nlens 3\n",
                                         NULL);
    assert_int_equal(result.status, 2);
    const char *next = result.errors;
    static const int lines[] = {3, 4, 6, 7, 0, 10, 8, 9};
    for (size_t index = 0; index < ARRAY_COUNT(lines); index++, next = strchr(next, '\n') + 1) {
        char start[32];
        int length =
            snprintf(start, sizeof start,
                     lines[index] ? "a.movie:%d: error: " : "a.movie:11: warning: ", lines[index]);
        if (strncmp(next, start, (size_t)length) != 0)
            fail_msg("expected %s in:\n%s", start, result.errors);
    }
    assert_string_equal(next, "");
}

static void a_view_replaces_the_cameras(void **state) {
    check(*state,
          "bookmark top at 0 0 9 lookat 0 0 0 lens 50\nobject a cube\nat (1/(t-2)) 0 0\n" CAMERA,
          NULL);
    struct program_result result = PROGRAM_RUN(*state, "inspect", "a.movie", "--view", "TOP");
    assert_ends(result, 0, "");
    assert_contains(result.output, "\"top\"");
    assert_ends(PROGRAM_RUN(*state, "render", "a.movie", "--view", "tip"), 2,
                "did you mean 'top'?");
    assert_ends(PROGRAM_RUN(*state, "inspect", "a.movie", "--time", "2"), 2,
                "a.movie:5: error: the formula gives no finite number at time 2");
}

static void a_statement_that_changes_nothing_gets_a_note(void **state) {
    static const struct example examples[] = {
        {"object a cube\nrough .3\n", "a.movie:3: note: 'rough' has no effect on 'a'"},
        {"object a cube\nmap reflect checker\n", "no 'mirror' to scale"},
        {"object a point\nkey 1 intensity 3\n", "'intensity' has no effect on 'a'"},
        {"object a cube\nspot 20 2\n", "which has no 'light'"},
        {"object a point\nat 0 0 1 0\nlight 1 1 1 fade 1\n", "'fade' has no effect on 'a'"},
        {"object a point\nat 0 0 1 0\nlight 1 1 1\nturn by 9 0 0 time 1\n", "turn a parent"},
        {"object a cube\nvisible 2 3\n", "'a' is never present"},
    };
    for (size_t index = 0; index < ARRAY_COUNT(examples); index++)
        assert_ends(check(*state, examples[index].script, "--strict"), 0, examples[index].expected);
    struct program_result result =
        check(*state,
              "sky 1 1 1\nobject a cube\nvisible 2 3\nrough .3\nmap reflect checker\nobject b a\n"
              "mirror 1\nobject c a\nobject d sphere\nglass 1.5\nrough .1\n" CAMERA,
              NULL);
    assert_string_equal(result.errors, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(contacts_name_both_objects_and_the_frames),
        SCRATCH_TEST(touching_riding_and_jumping_are_no_contacts),
        SCRATCH_TEST(what_will_look_wrong_gets_a_warning),
        SCRATCH_TEST(sound_sets_get_no_warning),
        SCRATCH_TEST(all_the_problems_are_listed_at_once),
        SCRATCH_TEST(a_view_replaces_the_cameras),
        SCRATCH_TEST(a_statement_that_changes_nothing_gets_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

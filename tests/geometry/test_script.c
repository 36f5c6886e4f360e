#include <ctype.h>
#include <glob.h>
#include <omp.h>
#include <unistd.h>

#include "geometry/base/text.h"
#include "tests/geometry/movie_checks.h"

static void a_mesh_file_is_one_still(void **state) {
    struct stage *stage = *state;
    const struct movie *movie =
        stage_load_file(stage, scratch_write(&stage->scratch, "My part.OBJ", TRIANGLE_OBJ));
    assert_int_equal(movie->frame_count, 1);
    assert_int_equal(movie->object_count, 1);
    assert_string_equal(movie->objects[0].name, "My part");
    assert_true(movie->has_default_light);
    assert_string_equal(movie_pose_camera(movie, 0).name, "default");
    assert_null(stage_try_file(stage, scratch_path(&stage->scratch, "absent.obj")));
    assert_contains(stage->err.file, "absent.obj");
}

static void each_mesh_is_loaded_once(void **state) {
    struct stage *stage = *state;
    scratch_write(&stage->scratch, "parts/a#1.obj", TRIANGLE_OBJ);
    const struct movie *movie = stage_load(stage, "t\n1\nobject a \"parts/a#1.obj\" # c\n"
                                                  "object b cube\nobject c CUBE\nobject d a\n"
                                                  "object e './parts/../parts/a#1.obj'\n");
    assert_int_equal(movie->mesh_count, 2);
    assert_int_equal(movie->objects[2].mesh_index, movie->objects[1].mesh_index);
    assert_int_equal(movie->objects[3].mesh_index, movie->objects[0].mesh_index);
    assert_int_equal(movie->objects[4].mesh_index, movie->objects[0].mesh_index);
}

static void messages_and_errors_are_in_script_order(void **state) {
    struct stage *stage = *state;
    scratch_write(&stage->scratch, "warns.obj", "mtllib absent.mtl\n" TRIANGLE_OBJ);
    scratch_write(&stage->scratch, "bad1.obj", TRIANGLE_OBJ "f 1 2 9\n");
    scratch_write(&stage->scratch, "bad2.obj", "f 1 2 9\n");
    const char *path = scratch_write(&stage->scratch, "test.movie",
                                     "t\n1\nobject a cube\nlens 9\nobject b warns.obj\nlens 9\n"
                                     "object c bad1.obj\nlens 9\nobject d bad2.obj\nnonsense\n");
    for (int thread_count = 1; thread_count <= 3; thread_count++) {
        omp_set_num_threads(thread_count);
        assert_null(stage_try_file(stage, path));
        assert_int_equal(stage->messages.count, 6);
        assert_message(stage, 0, MESSAGE_WARNING, 4, "lens");
        assert_message(stage, 1, MESSAGE_WARNING, 1, "absent.mtl");
        assert_message(stage, 2, MESSAGE_WARNING, 6, "lens");
        assert_message(stage, 3, MESSAGE_ERROR, 5, "9");
        assert_contains(stage->messages.items[3].file, "bad1.obj");
        assert_message(stage, 4, MESSAGE_WARNING, 8, "lens");
        assert_message(stage, 5, MESSAGE_ERROR, 1, "vertex 1 of 0");
        assert_contains(stage->err.cause, "nonsense");
    }
    omp_set_num_threads(1);
    assert_refused(stage, "t\n1\n\nobject a absent.obj\nsize 2\nobject b a\nmirror 1\n", 4,
                   "absent.obj");
}

static void the_default_light_is_for_scenes_with_no_other(void **state) {
    static const struct {
        const char *script;
        bool has_default_light;
    } cases[] = {
        {"t\n1\nobject a cube\nobject b point\n", true},
        {"t\n1\nsky 0 0 0\n", false},
        {"t\n1\nobject a point\nkey 0 light 0 0 0\nkey 9 light 0 0 1\ntime -1 0\n", false},
        {"t\n1\nobject a lamp.obj\n", false},
        {"t\n1\nobject a lamp.obj\nlight 0 0 0\n", true},
    };
    struct stage *stage = *state;
    scratch_write(&stage->scratch, "lamp.mtl", "newmtl lit\nKe 1 1 1\n");
    scratch_write(&stage->scratch, "lamp.obj", "mtllib lamp.mtl\nusemtl lit\n" TRIANGLE_OBJ);
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++)
        assert_int_equal(stage_load(stage, cases[index].script)->has_default_light,
                         cases[index].has_default_light);
}

static void an_oversized_script_is_refused_unread(void **state) {
    struct stage *stage = *state;
    const char *path = scratch_write(&stage->scratch, "huge.movie", "t\n1\n");
    assert_int_equal(truncate(path, (256 << 20) + 1), 0);
    assert_null(stage_try_file(stage, path));
    assert_contains(stage->err.cause, "limit of 256 MiB");
}

static void many_objects_and_keys_keep_their_values(void **state) {
    enum { OBJECT_COUNT = 10000, KEY_COUNT = 100000 };
    struct stage *stage = *state;
    const char *path = scratch_path(&stage->scratch, "many.movie");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fputs("t\n1\nobject n0 cube\nmirror .5\n", file);
    for (int index = KEY_COUNT; index > 0; index--)
        (void)fprintf(file, "key %d at x=%d\n", index, 2 * index);
    for (int index = 1; index < OBJECT_COUNT; index++)
        (void)fprintf(file, "object n%d n%d\nat %d\n", index, index - 1, index);
    assert_int_equal(fclose(file), 0);
    const struct movie *movie = stage_load_file(stage, path);
    for (uint32_t index = 1; index < OBJECT_COUNT; index++) {
        struct object_pose pose = movie_pose_object(movie, index, 0);
        assert_position(pose, index, index, index);
        assert_near(pose.look.mirror.x, 0.5, 0);
        assert_position(movie_pose_object(movie, 0, 9 * index + 0.5), 18 * index + 1, 0, 0);
    }
}

/* A block marked "continued" adds to the script before it. Returns how many there are. */
static int load_examples(struct stage *stage, const char *path) {
    static const char opening[] = "```movie";
    struct text page;
    assert_true(text_open(&page, path, &stage->err));
    char *script = calloc(span_length(page.rest) + 1, 1), *end = script;
    assert_non_null(script);
    int count = 0;
    for (char *next = page.bytes; (next = strstr(next, opening)) != NULL; count++) {
        next += strlen(opening);
        end = span_starts_with(span_of(next), " continued") ? end : script;
        const char *lines = next + strcspn(next, "\n") + 1;
        next = strstr(lines, "```");
        assert_non_null(next);
        *next++ = '\0';
        end = stpcpy(end, lines);
        stage_load(stage, script);
        assert_int_equal(stage->messages.warning_count, 0);
    }
    free(script);
    text_close(&page);
    return count;
}

static void every_script_that_the_docs_show_loads(void **state) {
    glob_t pages;
    assert_int_equal(glob("{README,docs/*}.md", GLOB_BRACE, NULL, &pages), 0);
    int count = 0;
    for (size_t index = 0; index < pages.gl_pathc; index++)
        count += load_examples(*state, pages.gl_pathv[index]);
    globfree(&pages);
    assert_true(count >= 9);
}

static void every_scene_loads(void **state) {
    glob_t scenes;
    assert_int_equal(glob("scenes/*/*.movie", 0, NULL, &scenes), 0);
    for (size_t index = 0; index < scenes.gl_pathc; index++)
        stage_load_file(*state, scenes.gl_pathv[index]);
    globfree(&scenes);
}

static const char sound_script[] =
    "t\n9\n2\nbox\nabout\ncube\n2\n0 -1 0 0 1 0 0 0 0 0 0\n1 1 1 1 .5 1 2 3 4 5 6 1 0 0 0 0 9\n"
    "eye\n\ncamera\n1\n0 0 0 0 0 5 5 5 0 0 0\nimage 64,48\ntime 0 2\nsky 1 1 1\n"
    "object \"a b\" box # copy\nglass 1.5\nkey 0 at z=1 size 2 color 1 0 0\nkey 1e0 lookat 1 2 3\n"
    "object sun point\nat 1 1 1 0\nlight 1 1 1 intensity 3\nobject eye\nlens 40\nenabled true\n";

static void assert_sound_or_refused(struct stage *stage, const char *bytes, size_t size) {
    const char *path = scratch_write_bytes(&stage->scratch, "test.movie", bytes, size);
    const struct movie *movie = stage_try_file(stage, path);
    assert_int_equal(unlink(path), 0); /* overwriting a file makes ext4 wait for the disk */
    if (!movie) {
        assert_int_equal(stage->err.kind, ERROR_INPUT);
        assert_true(stage->err.cause[0] != '\0' && stage->err.file[0] != '\0');
        return;
    }
    double time = movie_frame_time(movie, (movie->frame_count + 1) / 2);
    struct camera_pose camera = movie_pose_camera(movie, time);
    assert_near(hypot(camera.up[0], hypot(camera.up[1], camera.up[2])), 1, DOUBLE_ERROR);
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct object_pose pose = movie_pose_object(movie, index, time);
        struct material material = look_apply(&pose.look, material_default());
        assert_triple(material.color.axis, 0.5, 0.5, 0.5, 0.5);
        for (int cell = 0; cell < 12; cell++)
            assert_true(isfinite(pose.to_world.row[cell / 4][cell % 4]));
    }
}

#define LANGUAGE_MOVIE "tests/fuzz/seeds/script/language.movie"

/* Calls the check on a classic script, and on one with every statement. */
static void with_both_scripts(struct stage *stage,
                              void (*check)(struct stage *, const char *, size_t)) {
    struct text language;
    assert_true(text_open(&language, LANGUAGE_MOVIE, &stage->err));
    check(stage, sound_script, strlen(sound_script));
    check(stage, language.bytes, strlen(language.bytes));
    text_close(&language);
}

static void truncate_everywhere(struct stage *stage, const char *script, size_t length) {
    stage_load(stage, script);
    for (size_t size = 0; size < length; size++)
        assert_sound_or_refused(stage, script, size);
}

static void mutate(struct stage *stage, const char *original, size_t length) {
    static const char bytes[] = "0019-.e \n\r,#\"'()=ztpq/\xFF";
    uint64_t seed = 2;
    for (int round = 0; round < 1500; round++) {
        char script[2048];
        assert_true(length < sizeof script);
        memcpy(script, original, length);
        for (int change = 0; change <= round % 3; change++) {
            uint32_t position = random_below(&seed, length);
            script[position] = bytes[random_below(&seed, sizeof bytes)];
        }
        assert_sound_or_refused(stage, script, length);
    }
}

/* All that places, colours and lights the objects and the camera at one time, summed. */
static double fingerprint(const struct movie *movie) {
    struct camera_pose camera = movie_pose_camera(movie, 0.3);
    double sum = camera.position[0] + camera.direction[1] + camera.lens_degrees +
                 movie_atmosphere(movie, 0.3).sky.x;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct object_pose pose = movie_pose_object(movie, index, 0.3);
        for (int cell = 0; cell < 12; cell++)
            sum += (cell + 1) * pose.to_world.row[cell / 4][cell % 4];
        sum += pose.look.color[1] + pose.look.light.x + pose.beam.spot_degrees +
               (float)pose.layers.count;
    }
    return sum;
}

static void retype(struct stage *stage, const char *script, size_t length) {
    static const struct {
        const char *start, *space, *line_end;
        bool is_upper;
    } styles[] = {{"\xEF\xBB\xBF", " ", "\r\n", false},
                  {"", "\t", "\r", true},
                  {"", " ", " \n", true},
                  {"", "  ", "\n\xC2\xA0", false}};
    double expected = fingerprint(stage_load(stage, script));
    for (size_t style = 0; style < ARRAY_COUNT(styles); style++) {
        char typed[8192], *end = stpcpy(typed, styles[style].start);
        for (size_t index = 0; index + 1 < length; index++) {
            char letter[2] = {styles[style].is_upper ? (char)toupper(script[index]) : script[index],
                              0};
            end = stpcpy(end, *letter == ' '    ? styles[style].space
                              : *letter == '\n' ? styles[style].line_end
                                                : letter);
        }
        assert_near(fingerprint(stage_load(stage, typed)), expected, 0);
    }
}

static void every_truncation_is_sound_or_refused(void **state) {
    with_both_scripts(*state, truncate_everywhere);
}

static void seeded_mutations_are_sound_or_refused(void **state) {
    with_both_scripts(*state, mutate);
}

static void the_way_statements_are_typed_does_not_matter(void **state) {
    struct stage *stage = *state;
    with_both_scripts(stage, retype);
    assert_refused(stage, "\xFF\xFEt", 0, "UTF-16");
    assert_null(stage_try_file(stage, scratch_write_bytes(&stage->scratch, "test.movie",
                                                          "t\0\n\0"
                                                          "1\0\n\0",
                                                          8)));
    assert_contains(stage->err.cause, "UTF-16");
}

static void the_list_of_errors_ends_at_its_limit(void **state) {
    struct stage *stage = *state;
    char script[1024] = "t\n1\n", *end = script + strlen(script);
    for (int index = 0; index < 2 * MESSAGES_MAX_ERRORS; index++)
        end = stpcpy(end, "x\n");
    assert_refused(stage, script, 2 + MESSAGES_MAX_ERRORS, "unknown statement");
    assert_message(stage, MESSAGES_MAX_ERRORS - 1, MESSAGE_NOTE, 0, "only the first 100");
}

static void a_model_of_another_format_is_not_taken_for_a_script(void **state) {
    struct stage *stage = *state;
    assert_null(stage_try_file(stage, scratch_write(&stage->scratch, "a.OFF", "OFF\n8 6 0\n")));
    assert_contains(stage->err.cause, ".OFF models are not read; export it");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_mesh_file_is_one_still),
        STAGE_TEST(each_mesh_is_loaded_once),
        STAGE_TEST(messages_and_errors_are_in_script_order),
        STAGE_TEST(the_default_light_is_for_scenes_with_no_other),
        STAGE_TEST(an_oversized_script_is_refused_unread),
        STAGE_TEST(many_objects_and_keys_keep_their_values),
        STAGE_TEST(every_script_that_the_docs_show_loads),
        STAGE_TEST(every_scene_loads),
        STAGE_TEST(every_truncation_is_sound_or_refused),
        STAGE_TEST(seeded_mutations_are_sound_or_refused),
        STAGE_TEST(the_way_statements_are_typed_does_not_matter),
        STAGE_TEST(the_list_of_errors_ends_at_its_limit),
        STAGE_TEST(a_model_of_another_format_is_not_taken_for_a_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

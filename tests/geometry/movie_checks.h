/* What the tests of scripts and of motion share: a script loaded from a string. */
#ifndef TESTS_GEOMETRY_MOVIE_CHECKS_H
#define TESTS_GEOMETRY_MOVIE_CHECKS_H
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/script/script.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#define CLASSIC_MOVIE "tests/geometry/cases/classic/three-objects.movie"
#define TRIANGLE_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
/* Some roundings of doubles near 1, and of floats. */
#define DOUBLE_ERROR 1e-12
#define FLOAT_ERROR 1e-6
#define HALF_ROOT_2 0.70710678118654752
#define HALF_ROOT_3 0.86602540378443865

struct stage {
    struct scratch scratch;
    struct messages messages;
    struct error err;
    struct movie *movie;
};

static inline int stage_open(void **state) {
    struct stage *stage = calloc(1, sizeof *stage);
    assert_non_null(stage);
    scratch_open(&stage->scratch);
    *state = stage;
    return 0;
}

static inline int stage_close(void **state) {
    struct stage *stage = *state;
    movie_destroy(stage->movie);
    messages_clear(&stage->messages);
    scratch_close(&stage->scratch);
    free(stage);
    return 0;
}

#define STAGE_TEST(test) cmocka_unit_test_setup_teardown(test, stage_open, stage_close)

/* Replaces the stage's movie. NULL if the file is refused. */
static inline const struct movie *stage_try_file(struct stage *stage, const char *path) {
    movie_destroy(stage->movie);
    messages_clear(&stage->messages);
    stage->err.kind = ERROR_NONE;
    stage->movie = script_load(path, &stage->messages, &stage->err);
    return stage->movie;
}

static inline const struct movie *stage_load_file(struct stage *stage, const char *path) {
    if (!stage_try_file(stage, path))
        print_error("%s:%zu: %s\n", stage->err.file, stage->err.line, stage->err.cause);
    assert_non_null(stage->movie);
    return stage->movie;
}

static inline const struct movie *stage_load(struct stage *stage, const char *script) {
    return stage_load_file(stage, scratch_write(&stage->scratch, "test.movie", script));
}

static inline void assert_refused(struct stage *stage, const char *script, size_t line,
                                  const char *cause) {
    if (stage_try_file(stage, scratch_write(&stage->scratch, "test.movie", script)))
        fail_msg("accepted:\n%s", script);
    assert_contains(stage->err.cause, cause);
    assert_int_equal(stage->err.kind, ERROR_INPUT);
    assert_contains(stage->err.file, "test.movie");
    assert_int_equal(stage->err.line, line);
}

static inline void assert_message(const struct stage *stage, size_t index, enum message_kind kind,
                                  size_t line, const char *text) {
    assert_true(index < stage->messages.count);
    assert_contains(stage->messages.items[index].text, text);
    assert_int_equal(stage->messages.items[index].kind, kind);
    assert_int_equal(stage->messages.items[index].line, line);
}

#define assert_triple(values, x, y, z, tolerance)                                                  \
    (assert_near((values)[0], x, tolerance), assert_near((values)[1], y, tolerance),               \
     assert_near((values)[2], z, tolerance))
/* Columns 0 to 2 are where the object's axes point, and column 3 is its position. */
#define assert_column(pose, column, x, y, z)                                                       \
    (assert_near((pose).to_world.row[0][column], x, DOUBLE_ERROR),                                 \
     assert_near((pose).to_world.row[1][column], y, DOUBLE_ERROR),                                 \
     assert_near((pose).to_world.row[2][column], z, DOUBLE_ERROR))
#define assert_position(pose, x, y, z) assert_column(pose, 3, x, y, z)

/* A line that is refused, under an object named "thing" on line 3. */
struct fault {
    const char *line, *cause;
};

static inline void assert_faults(struct stage *stage, const char *prototype,
                                 const struct fault *faults, size_t count) {
    for (size_t index = 0; index < count; index++) {
        char script[256];
        (void)snprintf(script, sizeof script, "t\n1\nobject thing %s\n%s\n", prototype,
                       faults[index].line);
        assert_refused(stage, script, 4, faults[index].cause);
        assert_int_equal(stage->messages.error_count, 0); /* no other follows from it */
    }
}

/* The first object's pose, in a movie of 11 frames that begins with a cube named "a". */
static inline struct object_pose pose_of_cube(struct stage *stage, const char *lines, double time) {
    char script[1024];
    (void)snprintf(script, sizeof script, "t\n11\nobject a cube\n%s\n", lines);
    return movie_pose_object(stage_load(stage, script), 0, time);
}

/* Where that cube stands at one time. */
struct position {
    const char *lines;
    double time, expected[3];
};

/* Column 3 is the position, and 0 is where the cube's X axis points. */
static inline void assert_columns(struct stage *stage, int column, const struct position *cases,
                                  size_t count) {
    for (const struct position *next = cases; next < cases + count; next++) {
        struct transform map = pose_of_cube(stage, next->lines, next->time).to_world;
        for (int axis = 0; axis < 3; axis++)
            if (!(fabs(map.row[axis][column] - next->expected[axis]) <= DOUBLE_ERROR))
                fail_msg("%s\ngives %g %g %g at %g", next->lines, map.row[0][column],
                         map.row[1][column], map.row[2][column], next->time);
    }
}

/* Knuth's MMIX generator; its high bits are the good ones. */
static inline uint32_t random_below(uint64_t *seed, size_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 33) % limit);
}
#endif

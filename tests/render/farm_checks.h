/* A quick movie in which every frame differs, and a comparison of two folders of its frames. */
#ifndef TESTS_RENDER_FARM_CHECKS_H
#define TESTS_RENDER_FARM_CHECKS_H
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/check.h"
#include "tests/support/process.h"

enum { FARM_FRAME_COUNT = 12, KILL_COUNT = 20, ROOM_FRAME_COUNT = 3 };

#define FARM_MOVIE                                                                                 \
    "A sail crosses the sky\n12\nimage 12 8\nsky 0.25 0.5 1\n"                                     \
    "object sail sail.obj\nkey 0 at -1 0 0\nkey 1 at 1 0 0\nobject view camera\nat 0 -6 0\n"
#define FARM_MESH "mtllib sail.mtl\nusemtl cloth\nv -1 0 -1\nv 1 0 -1\nv 0 0 1\nf 1 2 3\n"
#define FARM_MATERIAL "newmtl cloth\nKd 0.8 0.2 0.1\n"

/* The quickest level, for the tests that are about files and processes. */
#define RENDER_QUICKLY "render", "--level=flat", "--threads=1"

/* As FOLDER/a.movie. */
static inline void write_farm_movie(struct scratch *scratch, const char *folder) {
    static const char *const files[][2] = {
        {"a.movie", FARM_MOVIE}, {"sail.obj", FARM_MESH}, {"sail.mtl", FARM_MATERIAL}};
    for (size_t index = 0; index < 3; index++) {
        char name[256];
        (void)snprintf(name, sizeof name, "%s/%s", folder, files[index][0]);
        scratch_write(scratch, name, files[index][1]);
    }
}

/* As room.movie: a walk in a room with bounced light, a glow and a rough mirror. */
static inline void write_room_movie(struct scratch *scratch, const char *more) {
    char text[1024];
    assert_true(
        snprintf(
            text, sizeof text,
            "A room\n%d\nimage 72 20\nobject room cube\nsize 4 4 2\n"
            "object bulb point\nat 0 1 0.9\nlight 2 2 2\n"
            "object block cube\nsize 0.5\nat 0 1 -0.4\nmirror 0.3\nrough 0.3\n"
            "object view camera\nlookat 0 1 -0.5\nkey 0 at 0 -1.9 0\nkey 1 at 0.2 -1.8 0\n%s\n",
            ROOM_FRAME_COUNT, more) > 0);
    scratch_write(scratch, "room.movie", text);
}

/* Lines for that movie: a sail that leans in its second frame, and is another mesh in its third. */
static inline const char *write_sail_sequence(struct scratch *scratch) {
    scratch_write(scratch, "sail_1.obj", "v -1 1.5 -1\nv 1 1.5 -1\nv 0 1.5 0\nf 1 2 3\n");
    scratch_write(scratch, "sail_2.obj", "v -1 1.5 -1\nv 1 1.5 -1\nv 0.4 1.2 0.3\nf 1 2 3\n");
    scratch_write(scratch, "sail_3.obj",
                  "v -1 1.5 -1\nv 1 1.5 -1\nv 1 1.5 0\nv -1 1.5 0\nf 1 2 3 4\n");
    return "time 0 1\nobject sail sail_#.obj\nrate 2";
}

/* Writes a.movie, and renders it in one unbroken run into the folder `whole`. */
static inline void render_whole(struct scratch *scratch) {
    write_farm_movie(scratch, ".");
    assert_ends(PROGRAM_RUN(scratch, RENDER_QUICKLY, "a.movie", "-o", "whole"), 0, "");
}

/* The frames and the records have the same bytes, and there is no other file. */
static inline void assert_same_as_whole(struct scratch *scratch, const char *folder) {
    struct program_result result = PROCESS_RUN(scratch, "diff", "-r", "whole", folder);
    assert_string_equal(result.output, "");
    assert_ends(result, 0, "");
}

/* Waits for one of the first frames to be written, and then a little longer. */
static inline void await_seeded_moment(struct process process, const char *folder,
                                       unsigned short seed[3]) {
    process_await_names(process, folder, (int)(nrand48(seed) % (FARM_FRAME_COUNT / 2)));
    (void)usleep((useconds_t)(nrand48(seed) % 2000));
}
#endif

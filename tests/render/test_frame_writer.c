#include "render/image/frame_writer.h"

#include <stdio.h>

#include "geometry/base/array.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

enum { FRAME_COUNT = 40, SIDE = 16 };

static const uint32_t thread_counts[] = {1, 2, 20, 4096};

static const char *frame_path(struct scratch *scratch, int frame) {
    char name[32];
    (void)snprintf(name, sizeof name, "%d.pfm", frame);
    return scratch_path(scratch, name);
}

/* Each frame is filled with `first_value` plus its index. One may go to a missing folder. */
static bool write_frames(struct scratch *scratch, uint32_t thread_count, float first_value,
                         int failing_frame, struct error *err) {
    struct frame_writer *writer = frame_writer_create(
        (struct frame_writer_options){SIDE, SIDE, IMAGE_FORMAT_PFM, thread_count}, err);
    assert_non_null(writer);
    bool written = true;
    for (int frame = 0; written && frame < FRAME_COUNT; frame++) {
        struct image *image = frame_writer_acquire(writer, err);
        for (int index = 0; image && index < SIDE * SIDE; index++)
            image->pixels[index] = vec3_all(first_value + (float)frame);
        const char *path = frame == failing_frame ? scratch_path(scratch, "missing/a")
                                                  : frame_path(scratch, frame);
        written = image && frame_writer_submit(writer, path, err);
    }
    written = written && frame_writer_finish(writer, err);
    frame_writer_destroy(writer);
    return written;
}

static void every_frame_reaches_its_own_file(void **state) {
    for (size_t index = 0; index < ARRAY_COUNT(thread_counts); index++) {
        struct error err;
        float first_value = 100 * (float)index;
        assert_true(write_frames(*state, thread_counts[index], first_value, -1, &err));
        for (int frame = 0; frame < FRAME_COUNT; frame++) {
            struct image *image = image_file_read(frame_path(*state, frame), &err);
            assert_non_null(image);
            for (int pixel = 0; pixel < SIDE * SIDE; pixel++)
                assert_near(image->pixels[pixel].z, first_value + (float)frame, 0);
            image_destroy(image);
        }
    }
}

static void failure_of_the_first_or_last_frame_is_reported(void **state) {
    for (size_t index = 0; index < ARRAY_COUNT(thread_counts); index++) {
        for (int frame = 0; frame < FRAME_COUNT; frame += FRAME_COUNT - 1) {
            struct error err = {0};
            assert_false(write_frames(*state, thread_counts[index], 0, frame, &err));
            assert_int_equal(err.kind, ERROR_SYSTEM);
            assert_contains(err.file, "missing/a");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_frame_reaches_its_own_file),
        SCRATCH_TEST(failure_of_the_first_or_last_frame_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "render/app/files/frame_writer.h"

#include "geometry/base/array.h"
#include "tests/support/check.h"

enum { FRAME_COUNT = 40, SIDE = 16 };

static const uint32_t thread_counts[] = {1, 2, 20, 4096};

struct disk {
    uint32_t failing_frame;
    float sums[FRAME_COUNT]; /* of all that was written as each frame */
};

static bool write_to_disk(void *context, uint32_t frame, struct image *image, struct error *err) {
    struct disk *disk = context;
    for (int index = 0; index < SIDE * SIDE; index++)
        disk->sums[frame] += image->pixels[index].z;
    return frame != disk->failing_frame ||
           error_set(err, ERROR_SYSTEM, (struct place){0}, "the disk is full");
}

/* Each frame is filled with its number plus one. */
static bool write_frames(struct disk *disk, uint32_t thread_count, struct error *err) {
    struct frame_writer *writer = frame_writer_create(
        (struct frame_writer_options){SIDE, SIDE, thread_count, write_to_disk, disk}, err);
    assert_non_null(writer);
    bool written = true;
    for (uint32_t frame = 0; written && frame < FRAME_COUNT; frame++) {
        struct image *image = frame_writer_acquire(writer, err);
        for (int index = 0; image && index < SIDE * SIDE; index++)
            image->pixels[index] = vec3_all((float)frame + 1);
        written = image && frame_writer_submit(writer, frame, err);
    }
    written = written && frame_writer_finish(writer, err);
    frame_writer_destroy(writer);
    return written;
}

static void every_frame_is_written_once_from_its_own_image(void **state) {
    (void)state;
    for (size_t index = 0; index < ARRAY_COUNT(thread_counts); index++) {
        struct error err;
        struct disk disk = {.failing_frame = FRAME_COUNT};
        assert_true(write_frames(&disk, thread_counts[index], &err));
        for (int frame = 0; frame < FRAME_COUNT; frame++)
            assert_near(disk.sums[frame], (frame + 1) * SIDE * SIDE, 0);
    }
}

static void failure_of_the_first_or_last_frame_is_reported(void **state) {
    (void)state;
    for (size_t index = 0; index < ARRAY_COUNT(thread_counts); index++) {
        for (uint32_t frame = 0; frame < FRAME_COUNT; frame += FRAME_COUNT - 1) {
            struct error err = {0};
            assert_false(
                write_frames(&(struct disk){.failing_frame = frame}, thread_counts[index], &err));
            assert_string_equal(err.cause, "the disk is full");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_is_written_once_from_its_own_image),
        cmocka_unit_test(failure_of_the_first_or_last_frame_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Real elements, worked out by several threads at once. `make sanitize-threads` runs this too. */
#include <stdlib.h>

#include "radiosity/elements/receive.h"
#include "tests/support/crowd.h"
#include "tests/support/lit.h"

enum { ELEMENT_COUNT = 25, LIGHT_COUNT = PART_COUNT - PART_DIRECT };

struct work {
    struct lit *lit;
    struct element *elements[ELEMENT_COUNT];
    struct lighting_reader readers[CROWD_SIZE];
};

/* The block moves, so the elements of the floor keep memos. The mirror throws photons. */
static void add_room(struct set *set) {
    set_begin(set, 2);
    set_add_room(set, vec3_make(0, 0, 1), vec3_all(2), "color 0.5 0.5 0.5");
    set_add(set, "object bulb point\nat 0 0 1.5\nlight 1 1 1\n"
                 "object block cube\nsize 0.3\nkey 0 at 0.4 0 0.4\nkey 1 at 0 0 0.4\n"
                 "object ball sphere\nsize 0.3\nat -0.4 0 0.4\nmirror 1");
}

/* With a square of the floor's elements placed, and none of them lit. */
static struct work *work_create(struct set *set) {
    struct work *work = calloc(1, sizeof *work);
    assert_non_null(work);
    struct lit *lit = work->lit = lit_create(set);
    const int16_t level = -3;
    vec3 middle = vec3_scale(lit_floor(lit, 0, 0).position, element_cell_size(-level));
    for (int index = 0; index < ELEMENT_COUNT; index++) {
        struct element_name name = {
            .level = level,
            .facing = FACING_Z,
            .corner = {(int32_t)middle.x + index % 5 - 2, (int32_t)middle.y + index / 5 - 2},
            .slab = (int32_t)floorf(middle.z - LATTICE_SHIFT)};
        struct element *element = work->elements[index] = reader_get_element(&lit->reader, &name);
        assert_non_null(element);
        element_need(&lit->reader, element, PART_SITE);
        assert_true(element->exists);
    }
    for (int thread = 0; thread < CROWD_SIZE; thread++)
        work->readers[thread].lighting = lit->lighting;
    return work;
}

static void work_destroy(struct work *work) {
    lit_destroy(work->lit);
    free(work);
}

/* Each thread starts with another part. */
static void need_all(void *context, int thread) {
    struct work *work = context;
    for (int step = 0; step < LIGHT_COUNT; step++)
        for (int index = 0; index < ELEMENT_COUNT; index++)
            element_need(&work->readers[thread], work->elements[index],
                         (enum element_part)(PART_DIRECT + (thread + step) % LIGHT_COUNT));
}

static void test_threads_find_what_one_does(void **state) {
    add_room(*state);
    struct work *alone = work_create(*state), *together = work_create(*state);
    need_all(alone, 0);
    crowd_run(need_all, together);
    for (int index = 0; index < ELEMENT_COUNT; index++) {
        const struct element *expected = alone->elements[index], *found = together->elements[index];
        assert_memory_equal(found->lights, expected->lights, sizeof found->lights);
        assert_true(expected->memo.count > 0);
        assert_int_equal(found->memo.count, expected->memo.count);
    }
    work_destroy(alone);
    work_destroy(together);
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_threads_find_what_one_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

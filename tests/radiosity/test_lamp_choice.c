/* Picking a face of a lamp, and then a point on it. */
#include "tests/support/lit.h"

/* Were the points all at one place along their faces, a shadow over half of a tube would hide all
 * or none. */
static void test_points_on_a_row_of_equal_faces_are_spread(void **state) {
    enum { COUNT = 16 };
    set_add(*state, "object floor quad");
    for (int index = 0; index < COUNT; index++)
        set_add(*state, "object lamp%d point\nat %d 0 2\nlight 1 1 1", index, index);
    struct lit *lit = lit_create(*state);
    const struct lamps *lamps = &lit->lighting->sources.lamps;
    for (uint32_t seed = 0; seed < 20; seed++) {
        int low_count = 0;
        for (uint32_t index = 0; index < COUNT; index++) {
            float choice = sample_lattice(index, COUNT, seed).u;
            lamps_pick_spaced(lamps, lamps->nodes, index, COUNT, seed, &choice);
            low_count += choice < 0.5f;
        }
        assert_in_range(low_count, 6, 10);
    }
    lit_destroy(lit);
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_points_on_a_row_of_equal_faces_are_spread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

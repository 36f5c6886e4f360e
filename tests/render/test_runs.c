#include "render/app/farm/runs.h"

#include <stdlib.h>

#include "tests/support/check.h"

static void a_fast_worker_takes_over_from_a_slow_one_in_halves(void **state) {
    (void)state;
    static const uint32_t expected[] = {0, 1, 2, 3, 4, 8, 9, 7, 6};
    struct run runs[2];
    runs_divide(runs, 2, 10);
    uint32_t item = 0;
    assert_true(runs_take(runs, 2, 1, &item));
    assert_int_equal(item, 5);
    for (size_t step = 0; step < 9; step++) {
        assert_true(runs_take(runs, 2, 0, &item));
        assert_int_equal(item, expected[step]);
    }
    assert_false(runs_take(runs, 2, 0, &item));
    assert_false(runs_take(runs, 2, 1, &item));
}

static void nobody_is_turned_away_until_every_item_is_taken_once(void **state) {
    (void)state;
    enum { WORKER_LIMIT = 20, ITEM_LIMIT = 100 };
    unsigned short seed[3] = {7};
    for (int trial = 0; trial < 500; trial++) {
        uint32_t worker_count = 1 + (uint32_t)nrand48(seed) % WORKER_LIMIT;
        uint32_t item_count = (uint32_t)nrand48(seed) % ITEM_LIMIT, item = 0;
        struct run runs[WORKER_LIMIT];
        bool is_taken[ITEM_LIMIT] = {0};
        runs_divide(runs, worker_count, item_count);
        for (uint32_t step = 0; step < item_count; step++) {
            assert_true(
                runs_take(runs, worker_count, (uint32_t)nrand48(seed) % worker_count, &item));
            assert_true(item < item_count && !is_taken[item]);
            is_taken[item] = true;
        }
        assert_false(runs_take(runs, worker_count, 0, &item));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_worker_takes_over_from_a_slow_one_in_halves),
        cmocka_unit_test(nobody_is_turned_away_until_every_item_is_taken_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

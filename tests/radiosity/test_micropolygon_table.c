/* The table may forget, but never gives a wrong light. `make sanitize-threads` runs this too. */
#include "radiosity/elements/micropolygon_table.h"
#include "tests/support/check.h"
#include "tests/support/crowd.h"

enum { KEY_COUNT = 8, ROUND_COUNT = 50000 };

struct contest {
    struct micropolygon_table table;
    int found_counts[CROWD_SIZE], wrong_counts[CROWD_SIZE];
};

static uint64_t key_of(int index) {
    return (uint64_t)(index + 1) * 0xd6e8feb86659fd93u | 1;
}

static struct packed_light light_of(int index) {
    return (struct packed_light){(uint64_t)(index + 1) * 0x100000003u, 7 * (uint32_t)index};
}

static void keep_and_find(void *context, int thread) {
    struct contest *contest = context;
    for (int round = 0; round < ROUND_COUNT; round++) {
        int kept = (round + thread) % KEY_COUNT, sought = round / KEY_COUNT % KEY_COUNT;
        micropolygon_table_keep(&contest->table, key_of(kept), light_of(kept));
        struct packed_light light;
        if (micropolygon_table_find(&contest->table, key_of(sought), &light)) {
            contest->found_counts[thread]++;
            contest->wrong_counts[thread] +=
                light.color != light_of(sought).color || light.beam != light_of(sought).beam;
        }
    }
}

/* With fewer places than keys, so that threads write over each other all the time. */
static void test_a_torn_entry_is_never_found(void **state) {
    (void)state;
    struct contest contest = {0};
    assert_true(micropolygon_table_reserve(&contest.table, KEY_COUNT / 2, SIZE_MAX));
    crowd_run(keep_and_find, &contest);
    for (int thread = 0; thread < CROWD_SIZE; thread++) {
        assert_in_range(contest.found_counts[thread], 1, ROUND_COUNT - 1);
        assert_int_equal(contest.wrong_counts[thread], 0);
    }
    micropolygon_table_clear(&contest.table);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_torn_entry_is_never_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The element store, alone and under several threads. `make sanitize-threads` runs this too. */
#include <sched.h>
#include <stdlib.h>

#include "radiosity/elements/store.h"
#include "tests/support/check.h"
#include "tests/support/crowd.h"

enum { NAME_COUNT = 3000, GROUP_COUNT = 100 };

struct fixture {
    struct memo_budget budget;
    struct element_store store;
    struct element *found[CROWD_SIZE][NAME_COUNT];
    size_t counts[CROWD_SIZE]; /* of what each thread added or claimed */
    size_t stale_counts[CROWD_SIZE];
    uint32_t version;
};

static int setup(void **state) {
    struct fixture *fixture = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    *state = fixture;
    fixture->store.budget = &fixture->budget;
    return !element_store_begin_frame(&fixture->store, SIZE_MAX, 0);
}

static int teardown(void **state) {
    element_store_clear(&((struct fixture *)*state)->store);
    free(*state);
    return 0;
}

static struct element_name name_of(int index) {
    return (struct element_name){.corner = {index % 50 - 25, index / 50}};
}

static struct element *get(struct element_store *store, struct element_name name) {
    struct element *element = element_store_get(store, &name, &store->element_count);
    assert_non_null(element);
    return element;
}

static void use_group(struct element_store *store, int group) {
    for (int index = 0; index < GROUP_COUNT; index++)
        get(store, name_of(group * GROUP_COUNT + index));
}

/* Neither adds an element nor counts as a use. */
static int count_kept(const struct element_store *store, int group) {
    int count = 0;
    for (int index = 0; index < GROUP_COUNT; index++) {
        struct element_name name = name_of(group * GROUP_COUNT + index);
        count += element_find_in_chain(*element_store_bucket(store, &name), &name) != NULL;
    }
    return count;
}

static size_t total(const size_t counts[CROWD_SIZE]) {
    size_t sum = 0;
    for (int thread = 0; thread < CROWD_SIZE; thread++)
        sum += counts[thread];
    return sum;
}

/* All are put in one bucket, where only the names can tell them apart. */
static void test_each_field_of_a_name_counts(void **state) {
    static const struct element_name names[] = {{0},
                                                {.space = 1},
                                                {.level = -1},
                                                {.facing = 1},
                                                {.is_at_rest = true},
                                                {.corner = {1, 0}},
                                                {.corner = {0, 1}},
                                                {.slab = 1}};
    struct element_store *store = &((struct fixture *)*state)->store;
    store->bucket_count = 1;
    for (int round = 0; round < 2; round++)
        for (size_t index = 0; index < sizeof names / sizeof *names; index++)
            assert_memory_equal(&get(store, names[index])->name, &names[index], sizeof *names);
    assert_int_equal(store->element_count, sizeof names / sizeof *names);
}

static void test_growth_keeps_every_element(void **state) {
    struct fixture *fixture = *state;
    struct element_store *store = &fixture->store;
    for (int index = 0; index < NAME_COUNT; index++)
        fixture->found[0][index] = get(store, name_of(index));
    assert_true(store->bucket_count < NAME_COUNT);
    assert_true(element_store_begin_frame(store, SIZE_MAX, 0));
    assert_true(store->bucket_count >= NAME_COUNT);
    for (int index = 0; index < NAME_COUNT; index++)
        assert_ptr_equal(get(store, name_of(index)), fixture->found[0][index]);
    assert_int_equal(store->element_count, NAME_COUNT);
}

static void test_the_longest_unused_go_first(void **state) {
    struct element_store *store = &((struct fixture *)*state)->store;
    for (int group = 0; group < 8; group++) {
        assert_true(element_store_begin_frame(store, SIZE_MAX, 0));
        use_group(store, group);
    }
    use_group(store, 0);
    size_t limit_bytes = 7 * GROUP_COUNT * sizeof(struct element);
    assert_true(element_store_begin_frame(store, limit_bytes, 0));
    assert_int_equal(count_kept(store, 0), GROUP_COUNT);
    assert_int_equal(count_kept(store, 7), GROUP_COUNT);
    assert_int_equal(count_kept(store, 1), 0);
    int kept = count_kept(store, 0) + count_kept(store, 1);
    for (int group = 2; group < 8; group++) {
        assert_true(count_kept(store, group) >= count_kept(store, group - 1));
        kept += count_kept(store, group);
    }
    assert_int_equal(store->element_count, kept);
    assert_true(store->element_count * sizeof(struct element) <= limit_bytes);
}

static void test_the_last_frame_is_kept_while_it_fits(void **state) {
    struct element_store *store = &((struct fixture *)*state)->store;
    use_group(store, 0);
    assert_true(element_store_begin_frame(store, GROUP_COUNT * sizeof(struct element), 0));
    assert_int_equal(count_kept(store, 0), GROUP_COUNT);
    use_group(store, 0);
    assert_true(element_store_begin_frame(store, GROUP_COUNT * sizeof(struct element) - 1, 0));
    assert_int_equal(count_kept(store, 0), 0);
}

static void test_a_memo_counts_toward_the_limit(void **state) {
    struct fixture *fixture = *state;
    fixture->budget.used_bytes = get(&fixture->store, name_of(0))->memo.byte_count = 1 << 20;
    assert_true(element_store_begin_frame(&fixture->store, 1 << 19, 0));
    assert_int_equal(fixture->store.element_count, 0);
    assert_int_equal(fixture->budget.used_bytes, 0);
}

static void test_a_part_is_claimed_once_for_each_version(void **state) {
    struct element *element = get(&((struct fixture *)*state)->store, name_of(0));
    assert_true(element_lacks(element, PART_DIRECT, 1));
    assert_true(element_lacks(element, PART_QUICK, 1));
    element_finish(element, PART_DIRECT, 1);
    assert_false(element_lacks(element, PART_DIRECT, 1));
    assert_true(element_lacks(element, PART_DIRECT, 2));
}

/* element_store_add is what a thread calls when it has just failed to find the name. */
static void add_all(void *context, int thread) {
    struct fixture *fixture = context;
    for (int index = 0; index < NAME_COUNT; index++) {
        struct element_name name = name_of(index);
        fixture->found[thread][index] = (thread % 2 ? element_store_add : element_store_get)(
            &fixture->store, &name, &fixture->counts[thread]);
    }
}

static void test_threads_that_add_one_name_get_one_element(void **state) {
    struct fixture *fixture = *state;
    crowd_run(add_all, fixture);
    assert_int_equal(total(fixture->counts), NAME_COUNT);
    for (int thread = 0; thread < CROWD_SIZE; thread++)
        for (int index = 0; index < NAME_COUNT; index++)
            assert_ptr_equal(fixture->found[thread][index], get(&fixture->store, name_of(index)));
}

/* A thread yields while it holds the claim, so that the others meet it even on one core. */
static void claim_all(void *context, int thread) {
    struct fixture *fixture = context;
    size_t added_count = 0;
    for (int index = 0; index < GROUP_COUNT; index++) {
        struct element_name name = name_of(index);
        struct element *element = element_store_get(&fixture->store, &name, &added_count);
        if (element && element_lacks(element, PART_SITE, fixture->version)) {
            sched_yield();
            element->patch = fixture->version;
            fixture->counts[thread]++;
            element_finish(element, PART_SITE, fixture->version);
        }
        fixture->stale_counts[thread] += !element || element->patch != fixture->version;
    }
}

static void test_one_thread_works_out_a_part_and_all_see_it(void **state) {
    struct fixture *fixture = *state;
    for (fixture->version = 1; fixture->version <= 2; fixture->version++) {
        crowd_run(claim_all, fixture);
        assert_int_equal(total(fixture->counts), fixture->version * GROUP_COUNT);
        assert_int_equal(total(fixture->stale_counts), 0);
        assert_true(element_store_begin_frame(&fixture->store, SIZE_MAX, 0));
    }
}

#define STORE_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {STORE_TEST(test_each_field_of_a_name_counts),
                                       STORE_TEST(test_growth_keeps_every_element),
                                       STORE_TEST(test_the_longest_unused_go_first),
                                       STORE_TEST(test_the_last_frame_is_kept_while_it_fits),
                                       STORE_TEST(test_a_memo_counts_toward_the_limit),
                                       STORE_TEST(test_a_part_is_claimed_once_for_each_version),
                                       STORE_TEST(test_threads_that_add_one_name_get_one_element),
                                       STORE_TEST(test_one_thread_works_out_a_part_and_all_see_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

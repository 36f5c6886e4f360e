/* A movie in which only the camera moves lights its edges by micropolygons. A still does not. */
#include <string.h>

#include "radiosity/elements/micropolygon_table.h"
#include "tests/support/set.h"

enum { SIZE = 48, PIXEL_COUNT = SIZE * SIZE };

static uint64_t key_of(uint32_t number) {
    return (number + 1) * 0x9e3779b97f4a7c15u;
}

static void test_a_table_gives_back_what_it_kept_or_nothing(void **state) {
    (void)state;
    struct micropolygon_table table = {0};
    struct packed_light light, kept = {1, 2};
    micropolygon_table_keep(&table, key_of(1), kept);
    assert_false(micropolygon_table_find(&table, key_of(1), &light));
    assert_true(micropolygon_table_reserve(&table, 1000, 256));
    assert_in_range(micropolygon_table_bytes(&table), 1, 256);
    micropolygon_table_keep(&table, key_of(1), kept);
    assert_true(micropolygon_table_find(&table, key_of(1), &light));
    assert_true(light.color == kept.color && light.beam == kept.beam);
    assert_false(micropolygon_table_find(&table, key_of(2), &light));

    micropolygon_table_clear(&table);
}

static void test_no_light_comes_under_a_thin_wall(void **state) {
    set_begin(*state, 2);
    set_add_room(*state, vec3_all(0), vec3_make(6, 4, 3), "color 0.7 0.7 0.7");
    set_add(*state, "object wall quad\nsize 9\nangle 90 0 70\nobject lamp point\nat 2 0 0\n"
                    "light 900 900 900\n");
    set_add_camera(*state, vec3_make(-2, 0.3f, 0), vec3_make(0, 0, -1.5f), 70);
    assert_near(image_whole_range(set_draw(*state, 1, SIZE, SIZE)).most, 0, 1e-5);
}

/* The block hangs a fraction of a pixel above the floor, and hides a black strip of it. */
static const struct image *draw_hovering_block(struct set *set, int frame_count) {
    set_begin(set, frame_count);
    set_add(set, "object floor quad\nsize 9\ncolor 0.5 0.5 0.5\nobject block cube\nangle 0 0 25\n"
                 "at 0 0 0.503\ncolor 0.5 0.5 0.5\nobject sun point\nat 0 -1 0.7 0\nlight 3 3 3\n");
    set_add_camera(set, vec3_make(0, -2.2f, 2.6f), vec3_make(0, -0.5f, 0), 25);
    return set_draw(set, 1, SIZE, SIZE);
}

static void test_edges_look_as_in_a_still(void **state) {
    static vec3 still[PIXEL_COUNT];
    memcpy(still, draw_hovering_block(*state, 1)->pixels, sizeof still);
    const struct image *image = draw_hovering_block(*state, 2);
    assert_memory_not_equal(image->pixels, still, sizeof still);
    for (size_t index = 0; index < PIXEL_COUNT; index++)
        assert_near(image->pixels[index].x, still[index].x, 0.03);
}

/* Every pixel holds several slats, each with a shadow too sharp for elements. */
static void test_a_later_frame_needs_few_shadow_rays(void **state) {
    struct set *set = *state;
    set_begin(set, 2);
    set_add(set, "object sun point\nat 1 -1 1 0\nlight 3 3 3\n");
    for (int slat = -60; slat < 60; slat++)
        set_add(set, "object slat%d quad\nsize 0.02 3 1\nangle 90 0 %d\nat %g 0 0\n", slat + 60,
                slat % 2 * 40, slat * 0.03);
    set_add(set, "object view camera\nlens 30\nkey 0 at 0 -4 0\nkey 1 at 0.01 -4 0\n");
    set_draw(set, 1, SIZE, SIZE);
    uint64_t first = renderer_statistics(set->renderer).ray_count[STAGE_SHADOWS];
    set_draw(set, 2, SIZE, SIZE);
    uint64_t second = renderer_statistics(set->renderer).ray_count[STAGE_SHADOWS] - first;
    assert_true(second < first / 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_table_gives_back_what_it_kept_or_nothing),
        SET_TEST(test_no_light_comes_under_a_thin_wall), SET_TEST(test_edges_look_as_in_a_still),
        SET_TEST(test_a_later_frame_needs_few_shadow_rays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

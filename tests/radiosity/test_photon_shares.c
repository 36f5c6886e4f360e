/* Photons of unlike weights: where the light ones go, and what elements make of a mix. */
#include <stdlib.h>

#include "radiosity/solve/landings.h"
#include "tests/support/lit.h"

#define FLOOR_SIDE 4

/* A polished ground runs on into a hut that is open to the sun at one side, through a slot. */
static void test_sunlit_ground_leaves_photons_for_a_room(void **state) {
    const char *grey = "color 0.5 0.5 0.5";
    set_add(*state, "object ground quad\nsize 60\nmetal 0\nrough 0.2\nobject sun point\nat 1 0 1 "
                    "0\nlight 3 3 3\nsky 1 1 1");
    set_add_walls(*state, vec3_make(0, 0, 1), vec3_all(4),
                  (const char *[]){grey, NULL, grey, grey, NULL, grey});
    for (int end = -1; end < 2; end += 2)
        set_add_quad(*state, FACING_MINUS_X, vec3_make(2, 0, 1.5f + 1.1f * (float)end),
                     vec3_make(0, 4, 2), grey);
    set_add_camera(*state, vec3_make(0, 0, 1), vec3_make(-1, 0, 1), 60);
    struct lit *lit = lit_create(*state);
    const struct photon_list *photons = &lit->lighting->sources.caustics.tree.photons;
    vec3 middle = scene_from_world(lit->scene, (double[3]){0, 0, 1});
    int inside_count = 0;
    for (size_t index = 0; index < photons->count; index++) {
        vec3 offset = vec3_subtract(photons->items[index].position, middle);
        inside_count += vec3_largest(vec3_abs(offset)) < 2.01f &&
                        vec3_dot(offset, short_to_unit(photons->items[index].normal)) < 0;
    }
    assert_in_range(inside_count, 250, 5000);
    lit_destroy(lit);
}

/* At random over the floor, with an irradiance of 1. One in 400 is heavy, and those have nine
 * tenths of it. */
static void strew_photons(struct lit *lit) {
    enum { COUNT = 10000 };
    struct sources *sources = &lit->lighting->sources;
    struct photon *items = calloc(COUNT, sizeof *items);
    assert_non_null(items);
    vec3 middle = scene_from_world(lit->scene, (double[3]){0});
    for (uint32_t index = 0; index < COUNT; index++)
        items[index] = (struct photon){
            scene_from_world(lit->scene,
                             (double[3]){FLOOR_SIDE * (bits_to_unit(hash_combine(index, 1)) - 0.5),
                                         FLOOR_SIDE * (bits_to_unit(hash_combine(index, 2)) - 0.5),
                                         0}),
            vec3_all((index % 400 ? 0.1f : 360.1f) * FLOOR_SIDE * FLOOR_SIDE / COUNT),
            FLOOR_SIDE,
            short_from_unit(vec3_make(0, 0, -1)),
            short_from_unit(vec3_make(0, 0, 1)),
            .point = 0};
    for (struct photon *item = items; item < items + COUNT; item++) {
        struct surface surface =
            lit_floor(lit, item->position.x - middle.x, item->position.y - middle.y);
        item->point = PATCH_POINT_COUNT *
                      patch_set_find_surface(lit->lighting->patches, lit->scene, &surface);
    }
    photon_tree_clear(&sources->caustics.tree);
    sources->caustics.tree.photons = (struct photon_list){items, COUNT, COUNT};
    assert_true(caustics_finish(&sources->caustics));
    for (uint32_t index = 0; index < lit->lighting->patches->count; index++)
        sources->terms[index].caustic_radiance = (color4){0};
    assert_true(landings_add(sources, 0, false));
}

static void test_a_gap_between_heavy_photons_is_no_shadow(void **state) {
    set_add(*state, "object floor quad\nsize %d\nobject sun point\nat 0 0 1 0\nlight 1 1 1",
            FLOOR_SIDE);
    set_add_camera(*state, vec3_make(0, -1, 3), vec3_all(0), 60);
    struct lit *lit = lit_create(*state);
    strew_photons(lit);
    for (uint32_t index = 0; index < 400; index++) {
        struct square_point point = sample_sobol(index, 0);
        struct surface here = lit_floor(lit, 3 * point.u - 1.5, 3 * point.v - 1.5),
                       beside = lit_floor(lit, 3 * point.u - 1.4, 3 * point.v - 1.5);
        float irradiance = lit_interpolate(&lit->reader, &here, 0.01f).light.x;
        assert_near(irradiance, 2, 0.75);
        assert_near(lit_interpolate(&lit->reader, &beside, 0.01f).light.x, irradiance, 0.25);
    }
    lit_destroy(lit);
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_sunlit_ground_leaves_photons_for_a_room),
                                       SET_TEST(test_a_gap_between_heavy_photons_is_no_shadow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

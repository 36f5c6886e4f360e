/* How the photons on a patch are shared among its points. */
#include "radiosity/solve/landings.h"
#include "tests/support/check.h"

/* Returns the share that stays with the point on which they all landed. */
static float share_kept_by(float count) {
    color4 fluxes[PATCH_POINT_COUNT] = {[5] = {count, count, count, count}};
    landings_spread(fluxes);
    float total = 0;
    for (int point = 0; point < PATCH_POINT_COUNT; point++)
        total += fluxes[point][0];
    assert_near(total, count, 1e-5 * count);
    return fluxes[5][0] / count;
}

static void test_a_lone_photon_makes_no_speck_and_a_focus_stays(void **state) {
    (void)state;
    assert_true(share_kept_by(1) < 0.3f);
    assert_true(share_kept_by(200) > 0.97f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_lone_photon_makes_no_speck_and_a_focus_stays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

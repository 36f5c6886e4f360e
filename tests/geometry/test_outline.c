#include "geometry/mesh/outline.h"

#include <stdlib.h>
#include <string.h>

#include "tests/geometry/mesh_checks.h"

/* The triangles of any cutting sum to the signed area. Their unsigned areas do so only if none is
 * turned over, and so only if they fill the outline exactly. */
static void assert_fills(double (*corners)[3], uint32_t count) {
    uint32_t(*triangles)[3] = array_create(count - 2, sizeof *triangles);
    assert_non_null(triangles);
    assert_int_equal(outline_triangulate(corners, count, triangles), OUTLINE_CUT);
    double total[3] = {0}, covered = 0;
    for (uint32_t index = 0; index < count - 2; index++) {
        const uint32_t *triangle = triangles[index];
        double area[3];
        outline_area_vector(corners[triangle[0]], corners[triangle[1]], corners[triangle[2]], area);
        covered += hypot(area[0], hypot(area[1], area[2]));
        outline_area_vector(corners[0], corners[index + 1], corners[index + 2], area);
        for (int axis = 0; axis < 3; axis++)
            total[axis] += area[axis];
    }
    free(triangles);
    assert_near(covered, hypot(total[0], hypot(total[1], total[2])), 1e-9 * covered);
}

enum { SMALL_CAPACITY = 512 };

/* From every starting corner, either way round, in each of the three planes. */
static void assert_fills_in_every_pose(double (*flat)[2], uint32_t count) {
    for (uint32_t start = 0; start < count; start++)
        for (uint32_t pose = 0; pose < 6; pose++) {
            double corners[SMALL_CAPACITY][3] = {{0}};
            for (uint32_t index = 0; index < count; index++) {
                const double *at = flat[(start + (pose < 3 ? index : count - index)) % count];
                corners[index][pose % 3] = at[0];
                corners[index][(pose + 1) % 3] = at[1];
            }
            assert_fills(corners, count);
        }
}

static void awkward_outlines_are_filled(void **state) {
    (void)state;
    double dart[][2] = {{0, 0}, {2, 1}, {4, 0}, {2, 4}};
    double repeats[][2] = {{0, 0}, {0, 0}, {1, 0}, {2, 0}, {2, 2}, {1, 1}, {1, 1}, {0, 2}, {0, 0}};
    double whisker[][2] = {{0, 0}, {2, 0}, {3, 1}, {4, 0}, {3, 1}, {2, 0}, {0, 2}};
    double keyhole[][2] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0},
                           {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    double bent_bridge[][2] = {{0, 0}, {2, 0}, {4, 0}, {4, 2}, {5, 3},
                               {3, 3}, {4, 2}, {4, 0}, {2, 0}, {0, 1}};
    assert_fills_in_every_pose(dart, ARRAY_COUNT(dart));
    assert_fills_in_every_pose(repeats, ARRAY_COUNT(repeats));
    assert_fills_in_every_pose(whisker, ARRAY_COUNT(whisker));
    assert_fills_in_every_pose(keyhole, ARRAY_COUNT(keyhole));
    assert_fills_in_every_pose(bent_bridge, ARRAY_COUNT(bent_bridge));
}

enum { BOARD_SIZE = 10 };

/* Grows a region square by square, each time pushing one edge of the outline outward. Where it
 * meets itself it leaves doubled edges, holes and touching corners, with many points in line. */
static uint32_t grow_region(uint64_t *seed, double (*corners)[3]) {
    static const double first[4][3] = {{5, 5, 0}, {6, 5, 0}, {6, 6, 0}, {5, 6, 0}};
    bool is_taken[BOARD_SIZE][BOARD_SIZE] = {[5][5] = true};
    memcpy(corners, first, sizeof first);
    uint32_t count = 4;
    for (uint32_t tries = 5 + random_below(seed, 200); tries > 0; tries--) {
        uint32_t edge = random_below(seed, count - 1);
        double x = corners[edge][0], y = corners[edge][1];
        double along_x = corners[edge + 1][0] - x, along_y = corners[edge + 1][1] - y;
        int column = (int)floor(x + (along_x + along_y) / 2),
            row = (int)floor(y + (along_y - along_x) / 2);
        if (column < 0 || column >= BOARD_SIZE || row < 0 || row >= BOARD_SIZE ||
            is_taken[column][row])
            continue;
        is_taken[column][row] = true;
        memmove(corners + edge + 2, corners + edge, (count - edge) * sizeof *corners);
        for (uint32_t end = 0; end < 2; end++) {
            corners[edge + 1 + end][0] = x + along_y + end * along_x;
            corners[edge + 1 + end][1] = y - along_x + end * along_y;
            corners[edge + 1 + end][2] = 0;
        }
        count += 2;
    }
    return count;
}

static void random_regions_that_touch_themselves_are_filled(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 2000; trial++) {
        double corners[SMALL_CAPACITY][3];
        assert_fills(corners, grow_region(&seed, corners));
    }
}

/* Rounded to six decimals, as in a file, which leaves a fine circle with many concave corners. */
static void assert_fills_star(uint32_t count, double roughness, uint64_t seed) {
    double(*corners)[3] = array_create(count, sizeof *corners);
    assert_non_null(corners);
    for (uint32_t index = 0; index < count; index++) {
        double radius = 1e6 * (1 - roughness * random_below(&seed, 1000) / 1000);
        corners[index][0] = round(radius * cos(2 * PI * index / count)) / 1e6;
        corners[index][1] = round(radius * sin(2 * PI * index / count)) / 1e6;
    }
    assert_fills(corners, count);
    free(corners);
}

static void stars_and_huge_discs_are_filled(void **state) {
    (void)state;
    for (uint32_t count = 3; count < 200; count++)
        assert_fills_star(count, 0.9, count);
    assert_fills_star(100000, 0, 0);
}

/* Nearly all its triangles are slivers that span the whole outline. */
static void a_huge_comb_is_filled(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    double(*corners)[3] = array_create(COUNT, sizeof *corners);
    assert_non_null(corners);
    for (uint32_t index = 0; index < COUNT - 2; index++) {
        corners[index][0] = index;
        corners[index][1] = index % 2 ? 10 : 1;
    }
    corners[COUNT - 2][0] = COUNT;
    assert_fills(corners, COUNT);
    free(corners);
}

static void a_crossed_outline_is_reported(void **state) {
    (void)state;
    double corners[][3] = {{0, 0, 0}, {4, 0, 0}, {0, 3, 0}, {2, 4, 0}, {4, 3, 0}};
    uint32_t triangles[3][3];
    assert_int_equal(outline_triangulate(corners, 5, triangles), OUTLINE_TANGLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_outlines_are_filled),
        cmocka_unit_test(random_regions_that_touch_themselves_are_filled),
        cmocka_unit_test(stars_and_huge_discs_are_filled),
        cmocka_unit_test(a_huge_comb_is_filled),
        cmocka_unit_test(a_crossed_outline_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

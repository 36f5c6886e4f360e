/* Lamps in a rough mirror, against a plain sum of the GGX reflectance over the lamp. */
#include "tests/support/set.h"

static double slant(double alpha, double cosine) {
    return sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

/* One bounce, times the cosine, at the plane z = 0. */
static double reflectance(double alpha, vec3 view, vec3 light) {
    double height = vec3_normalize(vec3_add(light, view)).z,
           denominator = height * height * (alpha * alpha - 1) + 1;
    return alpha * alpha / (PI * denominator * denominator) * light.z /
           (2 * (light.z * slant(alpha, view.z) + view.z * slant(alpha, light.z)));
}

/* A mirror's lobe is divided by this, so that it loses no light. */
static double albedo(double alpha, vec3 view) {
    enum { STEP_COUNT = 600 };
    double sum = 0;
    for (int row = 0; row < STEP_COUNT; row++)
        for (int column = 0; column < STEP_COUNT; column++) {
            float height = ((float)row + 0.5f) / STEP_COUNT, radius = sqrtf(1 - height * height),
                  angle = 2 * PI_F * (float)column / STEP_COUNT;
            sum += reflectance(alpha, view,
                               vec3_make(radius * cosf(angle), radius * sinf(angle), height));
        }
    return sum * 2 * PI / (STEP_COUNT * STEP_COUNT);
}

/* The radiance at the origin of the plane z = 0, from a unit lamp that faces down. */
static double reflected_radiance(double alpha, vec3 view, vec3 center, float width) {
    enum { STEP_COUNT = 200 };
    double sum = 0;
    for (int row = 0; row < STEP_COUNT; row++)
        for (int column = 0; column < STEP_COUNT; column++) {
            vec3 offset = vec3_make(((float)column + 0.5f) / STEP_COUNT - 0.5f,
                                    ((float)row + 0.5f) / STEP_COUNT - 0.5f, 0);
            vec3 point = vec3_add_scaled(center, offset, width), light = vec3_normalize(point);
            sum += reflectance(alpha, view, light) * light.z / vec3_dot(point, point);
        }
    return sum * width * width / (STEP_COUNT * STEP_COUNT) / albedo(alpha, view);
}

static void test_highlights_of_a_square_lamp(void **state) {
    /* Roughness, the lamp's width, and how far it stands from the mirror direction. */
    static const float cases[][3] = {{0.2f, 1, 0},    {0.2f, 1, 0.6f},    {0.5f, 0.2f, 0},
                                     {0.5f, 0.2f, 1}, {0.8f, 1.5f, 0.5f}, {0.3f, 0.05f, 0.2f}};
    vec3 eye = vec3_make(0, -2, 2);
    for (int index = 0; index < 6; index++) {
        const float *row = cases[index];
        vec3 center = vec3_make(row[2], 2, 2);
        set_begin(*state, 1);
        set_add(*state, "object floor quad\nsize 20\nmirror 1\nrough %g", row[0]);
        set_add_quad(*state, FACING_MINUS_Z, center, vec3_all(row[1]), "color 0 0 0\nlight 1 1 1");
        set_add_camera(*state, eye, vec3_all(0), 0.1);
        double expected = reflected_radiance(row[0] * row[0], vec3_normalize(eye), center, row[1]);
        assert_within(image_whole_range(set_draw(*state, 1, 48, 48)).mean.x, expected, 0.02);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SET_TEST(test_highlights_of_a_square_lamp)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

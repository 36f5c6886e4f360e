#include "geometry/base/array.h"
#include "geometry/material/maps.h"
#include "geometry/mesh/prototype.h"
#include "geometry/mesh/smooth.h"
#include "geometry/scene/uv.h"
#include "tests/geometry/pictures.h"

/* The quad, with one picture. */
struct easel {
    struct mesh *mesh;
    struct texture *texture;
    struct material material;
    struct material_maps maps;
    struct layers layers;
    struct texturing texturing;
};

static void easel_open(struct easel *easel, struct scratch *scratch, uint32_t width,
                       const char *pixels) {
    struct error err = {0};
    *easel =
        (struct easel){.mesh = prototype_create(PROTOTYPE_QUAD, &err),
                       .texture = make_texture(scratch, width, 1, PNG_FORMAT_RGBA, pixels,
                                               (struct texture_options){.meaning = TEXTURE_COLOR}),
                       .material = material_default()};
    easel->texturing = (struct texturing){easel->mesh, &easel->material, &easel->layers};
}

static void easel_close(struct easel *easel) {
    mesh_destroy(easel->mesh);
    texture_destroy(easel->texture);
}

static struct layer *add_layer(struct easel *easel, enum layer_kind kind) {
    struct layer *layer = &easel->layers.items[easel->layers.count++];
    *layer = (struct layer){.kind = kind, .texture = easel->texture, .tile = {1, 1}, .mix = 1};
    return layer;
}

static struct map *add_map(struct easel *easel, enum map_kind kind) {
    easel->material.maps = &easel->maps;
    easel->material.map_kinds |= 1u << kind;
    easel->maps.maps[kind] = map_default();
    easel->maps.maps[kind].texture = easel->texture;
    return &easel->maps.maps[kind];
}

/* In the plane of the first triangle, measured from the quad's lower left corner. */
static struct mesh_point spot_at(const struct easel *easel, float right, float up) {
    const struct mesh *mesh = easel->mesh;
    vec3 corner = mesh->positions[mesh->triangles[0][0]];
    vec3 first = vec3_subtract(mesh->positions[mesh->triangles[0][1]], corner);
    vec3 second = vec3_subtract(mesh->positions[mesh->triangles[0][2]], corner);
    vec3 point = vec3_subtract(vec3_make(right - 0.5f, up - 0.5f, 0), corner);
    return (struct mesh_point){.u = vec3_cross(point, second).z, .v = vec3_cross(first, point).z};
}

static struct material textured(const struct easel *easel, float right, float up) {
    struct mesh_point spot = spot_at(easel, right, up);
    struct material material = texturing_material(&easel->texturing, &spot);
    assert_near(texturing_alpha(&easel->texturing, &spot), material.alpha, 1e-6);
    return material;
}

#define RED_THEN_BLUE "\xff\0\0\xff\0\0\xff\xff"
#define RED_THEN_CLEAR "\xff\0\0\xff\0\0\0\0"

static void a_layer_is_tiled_moved_turned_and_mixed(void **state) {
    struct easel easel;
    easel_open(&easel, *state, 2, RED_THEN_BLUE);
    assert_int_equal(texturing_variations(&easel.texturing), 0);
    struct layer *layer = add_layer(&easel, LAYER_IMAGE);
    assert_int_equal(texturing_variations(&easel.texturing), VARIES_COLOR);
    assert_vec3(textured(&easel, 0.25f, 0.5f).color, 1, 0, 0);
    layer->angle_degrees = 90;
    assert_vec3(textured(&easel, 0.5f, 0.75f).color, 0, 0, 1);
    *layer = (struct layer){LAYER_IMAGE, easel.texture, {2, 1}, {0.125f, 0}, .mix = 0.5f};
    assert_vec3(textured(&easel, 0.75f, 0.5f).color, 0.9, 0.4, 0.4);
    struct mesh_point wide = {.axes = {vec3_make(9, 0, 0), vec3_make(0, 9, 0)}};
    assert_near(texturing_material(&easel.texturing, &wide).color.z, 0.65, 0.003);
    easel_close(&easel);
}

static void the_lowest_picture_cuts_and_higher_ones_are_transfers(void **state) {
    struct easel easel;
    easel_open(&easel, *state, 2, RED_THEN_CLEAR);
    struct layer *lowest = add_layer(&easel, LAYER_IMAGE);
    assert_int_equal(texturing_variations(&easel.texturing), VARIES_COLOR | VARIES_ALPHA);
    assert_near(textured(&easel, 0.75f, 0.25f).alpha, 0, 0);
    assert_vec3(textured(&easel, 0.5f, 0.25f).color, 1, 0, 0);
    lowest->texture = NULL;
    add_layer(&easel, LAYER_IMAGE);
    assert_int_equal(texturing_variations(&easel.texturing), VARIES_COLOR);
    assert_vec3(textured(&easel, 0.75f, 0.25f).color, 0.8, 0.8, 0.8);
    assert_vec3(textured(&easel, 0.75f, 0.75f).color, 0.08, 0.08, 0.08);
    assert_vec3(textured(&easel, 0.25f, 0.25f).color, 1, 0, 0);
    easel_close(&easel);
}

static void own_maps_multiply_until_a_script_overrides_them(void **state) {
    struct easel easel;
    easel_open(&easel, *state, 2, RED_THEN_BLUE);
    add_map(&easel, MAP_COLOR);
    add_map(&easel, MAP_EMISSION)->transform[0][2] = 0.5f;
    add_layer(&easel, LAYER_REFLECT);
    assert_int_equal(texturing_variations(&easel.texturing), 0);
    assert_vec3(textured(&easel, 0.25f, 0).color, 0.8, 0.8, 0.8);
    easel.material.vertex_color_share = easel.material.emission = vec3_all(1);
    easel.material.mirror = vec3_all(0.5f);
    assert_int_equal(texturing_variations(&easel.texturing),
                     VARIES_COLOR | VARIES_EMISSION | VARIES_MIRROR);
    assert_vec3(textured(&easel, 0.25f, 0).color, 0.8, 0, 0);
    assert_vec3(textured(&easel, 0.25f, 0).emission, 0, 0, 1);
    assert_vec3(textured(&easel, 0.25f, 0).mirror, 0.5, 0, 0);
    easel_close(&easel);
}

static struct material with_every_lobe(void) {
    struct material material = material_default();
    material.is_metal_rough = true;
    material.metal = material.rough = material.specular = material.transmission = 0.5f;
    material.clearcoat = material.clearcoat_rough = material.sheen_rough = 0.5f;
    material.sheen = material.specular_color = vec3_all(0.5f);
    return material;
}

static float number_for(struct material material, enum map_kind kind) {
    const float numbers[MAP_KIND_COUNT] = {[MAP_METAL] = material.metal,
                                           [MAP_ROUGH] = material.rough,
                                           [MAP_SPECULAR] = material.specular,
                                           [MAP_CLEARCOAT] = material.clearcoat,
                                           [MAP_CLEARCOAT_ROUGH] = material.clearcoat_rough,
                                           [MAP_SHEEN_ROUGH] = material.sheen_rough,
                                           [MAP_TRANSMISSION] = material.transmission};
    return numbers[kind];
}

/* A mean is stored in an sRGB byte: half a step about 0.5 is 0.003, and its table adds 0.0002. */
#define MEAN_TOLERANCE 0.0032

static void each_number_has_its_map_and_channel(void **state) {
    static const enum map_kind kinds[] = {MAP_METAL,       MAP_ROUGH,           MAP_SPECULAR,
                                          MAP_CLEARCOAT,   MAP_CLEARCOAT_ROUGH, MAP_SHEEN_ROUGH,
                                          MAP_TRANSMISSION};
    struct easel easel;
    easel_open(&easel, *state, 2, "\xff\0\0\x33\0\0\xff\x33");
    for (size_t index = 0; index < ARRAY_COUNT(kinds); index++) {
        easel.material = with_every_lobe();
        struct map *map = add_map(&easel, kinds[index]);
        map->channel = MAP_CHANNEL_BLUE;
        assert_int_equal(texturing_variations(&easel.texturing), VARIES_MIRROR);
        for (size_t other = 0; other < ARRAY_COUNT(kinds); other++)
            assert_near(number_for(textured(&easel, 0.25f, 0), kinds[other]),
                        other == index ? 0 : 0.5, 1e-6);
        assert_near(number_for(textured(&easel, 0.75f, 0), kinds[index]), 0.5, 1e-6);
        assert_near(number_for(texturing_mean(&easel.texturing), kinds[index]), 0.25,
                    MEAN_TOLERANCE);
        map->channel = MAP_CHANNEL_ALPHA;
        assert_near(number_for(textured(&easel, 0.25f, 0), kinds[index]), 0.1, 1e-6);
    }
    easel_close(&easel);
}

static void colors_of_layers_have_their_maps(void **state) {
    struct easel easel;
    easel_open(&easel, *state, 2, RED_THEN_BLUE);
    easel.material = with_every_lobe();
    add_map(&easel, MAP_SHEEN);
    add_map(&easel, MAP_SPECULAR_COLOR)->transform[0][2] = 0.5f;
    assert_vec3(textured(&easel, 0.25f, 0).sheen, 0.5, 0, 0);
    assert_vec3(textured(&easel, 0.25f, 0).specular_color, 0, 0, 0.5);
    assert_near(texturing_mean(&easel.texturing).sheen.z, 0.25, MEAN_TOLERANCE);
    assert_near(texturing_mean(&easel.texturing).specular_color.y, 0, 0);
    easel_close(&easel);
}

static void a_map_with_nothing_to_act_on_varies_nothing(void **state) {
    struct easel easel;
    easel_open(&easel, *state, 2, RED_THEN_BLUE);
    for (enum map_kind kind = MAP_MIRROR; kind <= MAP_EMISSION; kind++)
        add_map(&easel, kind);
    add_map(&easel, MAP_CLEARCOAT_NORMAL);
    add_layer(&easel, LAYER_ROUGH);
    add_layer(&easel, LAYER_LIGHT);
    assert_int_equal(texturing_variations(&easel.texturing), 0);
    easel_close(&easel);
}

static void pictures_of_metal_and_roughness_lie_over_their_values(void **state) {
    struct easel easel;
    easel_open(&easel, *state, 2, "\0\xff\0\xff\0\0\xff\xff");
    easel.material.is_metal_rough = true;
    easel.material.rough = 0.2f;
    add_layer(&easel, LAYER_METAL);
    add_layer(&easel, LAYER_ROUGH)->mix = 0.5f;
    assert_int_equal(texturing_variations(&easel.texturing), VARIES_MIRROR);
    assert_near(textured(&easel, 0.25f, 0).metal, 0, 1e-6);
    assert_near(textured(&easel, 0.75f, 0).metal, 1, 1e-6);
    assert_near(textured(&easel, 0.25f, 0).rough, 0.6, 1e-6);
    assert_near(textured(&easel, 0.75f, 0).rough, 0.1, 1e-6);
    assert_near(texturing_mean(&easel.texturing).metal, 0.5, MEAN_TOLERANCE);
    assert_near(texturing_mean(&easel.texturing).rough, 0.35, MEAN_TOLERANCE);
    easel_close(&easel);
}

static void a_picture_of_light_takes_the_place_of_other_tints(void **state) {
    struct easel easel;
    easel_open(&easel, *state, 2, RED_THEN_CLEAR);
    easel.material.emission = vec3_all(4);
    add_layer(&easel, LAYER_LIGHT);
    assert_int_equal(texturing_variations(&easel.texturing), VARIES_EMISSION);
    add_layer(&easel, LAYER_IMAGE)->texture = NULL;
    assert_vec3(textured(&easel, 0.25f, 0.25f).emission, 4, 0, 0);
    assert_vec3(textured(&easel, 0.75f, 0.25f).emission, 0, 0, 0);
    struct layer *upper = add_layer(&easel, LAYER_LIGHT);
    upper->at[0] = upper->mix = 0.5f;
    assert_vec3(textured(&easel, 0.25f, 0.25f).emission, 4, 0, 0);
    assert_vec3(textured(&easel, 0.75f, 0.25f).emission, 2, 0, 0);
    easel_close(&easel);
}

static void pictures_of_alpha_multiply(void **state) {
    struct easel easel;
    easel_open(&easel, *state, 2, RED_THEN_CLEAR);
    easel.material.alpha = 0.8f;
    add_layer(&easel, LAYER_ALPHA)->mix = 0.75f;
    assert_int_equal(texturing_variations(&easel.texturing), VARIES_ALPHA);
    assert_near(textured(&easel, 0.25f, 0.25f).alpha, 0.8, 1e-6);
    add_layer(&easel, LAYER_ALPHA)->texture = NULL;
    assert_near(textured(&easel, 0.25f, 0.25f).alpha, 0, 1e-6);
    assert_near(textured(&easel, 0.75f, 0.25f).alpha, 0.2, 1e-6);
    easel_close(&easel);
}

static void a_clear_coat_has_its_own_relief(void **state) {
    struct easel easel;
    easel_open(&easel, *state, 1, "\0\xff\xff\xff");
    struct mesh_point spot = spot_at(&easel, 0.5f, 0.5f);
    vec3 up = vec3_make(0, 0, 1);
    easel.material.clearcoat = 1;
    add_map(&easel, MAP_CLEARCOAT_NORMAL);
    assert_int_equal(texturing_variations(&easel.texturing), VARIES_NORMAL);
    assert_vec3(texturing_normal(&easel.texturing, &spot, up), 0, 0, 1);
    add_layer(&easel, LAYER_NORMAL)->mix = -2;
    assert_vec3(texturing_normal(&easel.texturing, &spot, up), 2 / 3.0, -2 / 3.0, 1 / 3.0);
    assert_vec3(texturing_clearcoat_normal(&easel.texturing, &spot, up), -1 / sqrt(3), 1 / sqrt(3),
                1 / sqrt(3));
    easel_close(&easel);
}

static void relief_leans_the_normal(void **state) {
    struct easel easel;
    easel_open(&easel, *state, 4, "\0\0\0\xff\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff\xff");
    add_layer(&easel, LAYER_BUMP)->mix = 25; /* a rise of 0.25 over a run of 0.25 */
    assert_int_equal(texturing_variations(&easel.texturing), VARIES_NORMAL);
    struct mesh_point spot = spot_at(&easel, 0.5f, 0.5f);
    assert_vec3(texturing_normal(&easel.texturing, &spot, vec3_make(0, 0, 1)), -sqrt(0.5), 0,
                sqrt(0.5));
    easel_close(&easel);

    easel_open(&easel, *state, 1, "\0\xff\xff\xff");
    add_map(&easel, MAP_NORMAL);
    assert_vec3(texturing_normal(&easel.texturing, &spot, vec3_make(0, 0, 1)), -1 / sqrt(3),
                1 / sqrt(3), 1 / sqrt(3));
    easel_close(&easel);
}

static void no_prototype_mirrors_or_overruns_its_picture(void **state) {
    (void)state;
    for (enum prototype prototype = 0; prototype < PROTOTYPE_COUNT; prototype++) {
        struct error err = {0};
        struct mesh *mesh = prototype_create(prototype, &err);
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            struct mesh_point spot = {.triangle = triangle, .u = 0.3f, .v = 0.3f};
            struct uv uv = uv_at(mesh, 0, &spot, true);
            assert_near(uv.place[0], 0.5, 0.5);
            assert_near(uv.place[1], 0.5, 0.5);
            vec3 facing = vec3_cross(uv.gradients[0], uv.gradients[1]);
            assert_true(vec3_dot(facing, area_vector(mesh, triangle)) > 0);
        }
        mesh_destroy(mesh);
    }
}

static void smoothing_stops_at_the_crease_angle(void **state) {
    (void)state;
    struct error err = {0};
    struct mesh *cube = prototype_create(PROTOTYPE_CUBE, &err);
    struct mesh *sharp = mesh_smoothed(cube, 89, &err), *round = mesh_smoothed(cube, 90, &err);
    assert_sound(sharp);
    assert_sound(round);
    assert_null(sharp->normals);
    assert_int_equal(round->triangle_count, 12);
    for (uint32_t vertex = 0; vertex < round->vertex_count; vertex++) {
        vec3 outward = vec3_normalize(round->positions[vertex]);
        assert_vec3(round->normals[vertex], outward.x, outward.y, outward.z);
    }
    mesh_destroy(cube);
    mesh_destroy(sharp);
    mesh_destroy(round);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_layer_is_tiled_moved_turned_and_mixed),
        SCRATCH_TEST(the_lowest_picture_cuts_and_higher_ones_are_transfers),
        SCRATCH_TEST(own_maps_multiply_until_a_script_overrides_them),
        SCRATCH_TEST(each_number_has_its_map_and_channel),
        SCRATCH_TEST(colors_of_layers_have_their_maps),
        SCRATCH_TEST(a_map_with_nothing_to_act_on_varies_nothing),
        SCRATCH_TEST(pictures_of_metal_and_roughness_lie_over_their_values),
        SCRATCH_TEST(a_picture_of_light_takes_the_place_of_other_tints),
        SCRATCH_TEST(pictures_of_alpha_multiply),
        SCRATCH_TEST(a_clear_coat_has_its_own_relief),
        SCRATCH_TEST(relief_leans_the_normal),
        cmocka_unit_test(no_prototype_mirrors_or_overruns_its_picture),
        cmocka_unit_test(smoothing_stops_at_the_crease_angle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

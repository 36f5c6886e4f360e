#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/detail/wedges.h"
#include "geometry/import/mesh_file.h"
#include "render/app/bake/bake.h"
#include "render/app/bake/baked_file.h"
#include "tests/geometry/pictures.h"
#include "tests/support/program.h"
#include "tests/support/set.h"

static struct baked bake(struct set *set, uint32_t frame, enum quality quality) {
    struct baked baked = {0};
    struct error err = {0};
    set->options.quality = quality;
    const struct movie *movie = set_movie(set);
    assert_true(bake_movie(movie, movie_frame_time(movie, frame), set->options, &baked,
                           &set->messages, &err));
    return baked;
}

static vec3 position_of(const struct baked *baked, uint32_t vertex) {
    const double *position = baked->vertices[vertex].position;
    return vec3_make((float)position[0], (float)position[1], (float)position[2]);
}

static vec3 area_of(const struct baked *baked, size_t triangle) {
    const uint32_t *vertices = baked->triangles[triangle];
    return vec3_scale(triangle_area_vector(position_of(baked, vertices[0]),
                                           position_of(baked, vertices[1]),
                                           position_of(baked, vertices[2])),
                      0.5f);
}

/* As a viewer blends it, on the upper side of the plane z = 0. */
static double floor_irradiance(const struct baked *baked, float x, float y) {
    for (size_t triangle = 0; triangle < baked->triangle_count; triangle++) {
        const uint32_t *vertices = baked->triangles[triangle];
        float area = area_of(baked, triangle).z, least = 1, sum = 0;
        if (area <= 0 || position_of(baked, vertices[0]).z != 0)
            continue;
        for (int corner = 0; corner < 3; corner++) {
            float weight = triangle_area_vector(vec3_make(x, y, 0),
                                                position_of(baked, vertices[(corner + 1) % 3]),
                                                position_of(baked, vertices[(corner + 2) % 3]))
                               .z /
                           (2 * area);
            least = float_min(least, weight);
            sum += weight * baked->vertices[vertices[corner]].irradiance.x;
        }
        if (least >= 0)
            return sum;
    }
    return NAN;
}

static void add_shadow_play(struct set *set) {
    set_add(set, "object floor quad\nsize 4\ncolor 0.5 0 0");
    set_add(set, "object card quad\nkey 0 at 9 9 1\nkey 1 at 0.03 0 1\ncolor 0 0 0");
    set_add(set, "object sun point\nat 0 0 1 0\nsize 0\nlight 2 2 2");
}

static void test_a_furnace_keeps_only_its_lit_side(void **state) {
    set_add_room(*state, vec3_all(0), vec3_all(1), "light 1 1 1\ncolor 0.5 0.5 0.5");
    struct baked baked = bake(*state, 1, QUALITY_DRAFT);
    double area = 0;
    for (size_t index = 0; index < baked.triangle_count; index++)
        area += vec3_dot(area_of(&baked, index), baked.vertices[baked.triangles[index][0]].normal);
    assert_within(area, 6, 1e-4);
    for (uint32_t index = 0; index < baked.vertex_count; index++) {
        assert_within(baked.vertices[index].irradiance.x, 2 * PI, 0.01);
        assert_within(baked.vertices[index].radiance.x, 2, 0.01);
        assert_near(vec3_dot(baked.vertices[index].normal, position_of(&baked, index)), -0.5, 1e-5);
    }
    baked_clear(&baked);
}

static void test_a_sharp_shadow_shows_at_its_frame(void **state) {
    set_begin(*state, 2);
    add_shadow_play(*state);
    struct baked baked = bake(*state, 2, QUALITY_GOOD);
    for (int step = -4; step <= 4; step++) {
        assert_near(floor_irradiance(&baked, 0.5f, 0.101f * (float)step), 0, 0.05);
        assert_near(floor_irradiance(&baked, 0.56f, 0.101f * (float)step), 2, 0.05);
    }
    /* An even grid fine enough for that would have over 100,000 on the floor alone. */
    assert_in_range(baked.triangle_count, 100, 50000);
    baked_clear(&baked);
}

static int compare_edges(const void *first, const void *second) {
    return memcmp(first, second, 2 * sizeof(uint32_t));
}

/* An edge without a twin must lie on an outline. Here those are 16 and 4 long, and the card has two
 * lit sides. */
static void test_no_crack_opens(void **state) {
    set_begin(*state, 2);
    add_shadow_play(*state);
    struct baked baked = bake(*state, 2, QUALITY_DRAFT);
    size_t count = 3 * baked.triangle_count;
    uint32_t(*edges)[2] = calloc(count, sizeof *edges);
    assert_non_null(edges);
    for (size_t index = 0; index < count; index++)
        for (size_t end = 0; end < 2; end++)
            edges[index][end] = baked.triangles[index / 3][(index + end) % 3];
    qsort(edges, count, sizeof *edges, compare_edges);
    double length = 0;
    for (size_t index = 0; index < count; index++) {
        uint32_t twin[2] = {edges[index][1], edges[index][0]};
        if (!bsearch(twin, edges, count, sizeof *edges, compare_edges))
            length += vec3_distance(position_of(&baked, twin[0]), position_of(&baked, twin[1]));
    }
    assert_near(length, 24, 1e-3);
    free(edges);
    baked_clear(&baked);
}

static void test_faces_turn_to_their_light(void **state) {
    set_add(*state, "object card quad\nsize -1 1 1\nobject sun point\nat 0 0 -1 0\nlight 1 1 1");
    struct baked baked = bake(*state, 1, QUALITY_DRAFT);
    double area = 0;
    for (size_t index = 0; index < baked.triangle_count; index++)
        area += area_of(&baked, index).z;
    assert_near(area, -1, 1e-4);
    assert_near(baked.vertices->normal.z, -1, 1e-6);
    assert_within(baked.vertices->radiance.x, 0.8 / PI, 0.01);
    baked_clear(&baked);
}

static const char *write_file(struct set *set, const struct baked *baked, const char *name) {
    struct error err = {0};
    enum baked_format format = BAKED_PLY;
    const char *path = scratch_path(&set->scratch, name);
    assert_true(baked_format_find(path, &format));
    assert_true(baked_file_write(baked, (struct tone){.exposure_stops = -1}, path, format, &err));
    return path;
}

static void test_files_read_back_even_at_map_coordinates(void **state) {
    struct set *set = *state;
    static const char *const names[] = {"near.vtk", "far.VTK", "near.ply", "far.ply"};
    for (int index = 0; index < 4; index++) {
        double x = index % 2 ? 5000000.125 : 0;
        set_begin(set, 1);
        set_add(set, "object card quad\nat %.3f 0 0\ncolor 0 0 0\nlight 1 0.5 0", x);
        struct baked baked = bake(set, 1, QUALITY_DRAFT);
        struct error err = {0};
        struct asset *asset =
            mesh_file_read(write_file(set, &baked, names[index]), NULL, &set->messages, &err);
        assert_non_null(asset);
        struct mesh *mesh = asset_take_rest_mesh(asset, NULL, &set->messages, &err);
        asset_destroy(asset);
        assert_non_null(mesh);
        assert_int_equal(mesh->triangle_count, baked.triangle_count);
        assert_near(mesh->origin[0] + mesh->upper.x, x + 0.5, 1e-6);
        assert_near(vec3_distance(mesh->colors[0], vec3_make(0.5f, 0.25f, 0)), 0, 0.005);
        mesh_destroy(mesh);
        baked_clear(&baked);
    }
}

static void test_bytes_do_not_depend_on_threads(void **state) {
    struct set *set = *state;
    set_add(set, "object floor quad\nsize 4\nobject block cube\nat 0 0 0.5");
    int thread_count = omp_get_max_threads();
    const char *files[2];
    size_t sizes[2];
    for (int run = 0; run < 2; run++) {
        omp_set_num_threads(run ? 3 : 1);
        struct baked baked = bake(set, 1, QUALITY_DRAFT);
        write_file(set, &baked, "mesh.ply");
        files[run] = scratch_read(&set->scratch, "mesh.ply", &sizes[run]);
        baked_clear(&baked);
    }
    omp_set_num_threads(thread_count);
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(files[0], files[1], sizes[0]);
}

static void test_a_frame_without_surfaces_is_refused(void **state) {
    struct set *set = *state;
    struct baked baked = {0};
    struct error err = {0};
    set_add(set, "object bulb point\nlight 1 1 1");
    assert_false(bake_movie(set_movie(set), 0, set->options, &baked, &set->messages, &err));
    assert_contains(err.cause, "no surface to bake");
}

static void test_a_texture_colours_the_vertices(void **state) {
    struct set *set = *state;
    set_add(set, "sky 1 1 1\nobject card %s", write_halved_card(&set->scratch, "Kd 1 1 1\nmap_Kd"));
    struct baked baked = bake(set, 1, QUALITY_DRAFT);
    int checked_count = 0;
    for (uint32_t index = 0; index < baked.vertex_count; index++) {
        float x = position_of(&baked, index).x;
        if (fabsf(fabsf(x) - 0.25f) > 0.15f)
            continue;
        assert_near(baked.vertices[index].radiance.x, x < 0, 0.02);
        assert_near(baked.vertices[index].radiance.z, x > 0, 0.02);
        checked_count++;
    }
    assert_true(checked_count > 8);
    baked_clear(&baked);
}

static void test_the_command_writes_a_mesh_and_spares_its_scene(void **state) {
    struct scratch *scratch = *state;
    scratch_write(scratch, "box.movie", "A box\n1\nobject box cube\n");
    assert_ends(PROGRAM_RUN(scratch, "bake", "box.movie", "--quality=draft", "-o", "new/box.ply"),
                0, "triangles in");
    assert_contains(scratch_read(scratch, "new/box.ply", NULL), "property float irradiance_red");
    assert_ends(PROGRAM_RUN(scratch, "bake", "new/box.ply", "-o", "new/../new/box.ply"), 2,
                "would write over the input 'new/box.ply'");
    assert_ends(PROGRAM_RUN(scratch, "bake", "box.movie", "-o", "box.obj"), 2, "FILE.ply");
    assert_ends(PROGRAM_RUN(scratch, "bake", "box.movie", "--frame=2", "-o", "box.vtk"), 2,
                "frame");
}

/* The card slides in between the first two files, and the third puts a triangle in its place. */
static void test_a_sequence_is_baked_in_its_shape(void **state) {
    struct set *set = *state;
    scratch_write(&set->scratch, "card_1.obj", "v 8 8 1\nv 9 8 1\nv 9 9 1\nv 8 9 1\nf 1 2 3 4\n");
    scratch_write(&set->scratch, "card_2.obj", "v 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\nf 1 2 3 4\n");
    scratch_write(&set->scratch, "card_3.obj", "v 0 0 1\nv -2 0 1\nv 0 -2 1\nf 1 2 3\n");
    set_begin(set, 3);
    set_add(set,
            "time 0 1\nobject floor quad\nsize 4\nobject card card_#.obj\nrate 2\ncolor 0 0 0\n"
            "object sun point\nat 0 0 1 0\nsize 0\nlight 2 2 2");
    for (uint32_t frame = 2; frame <= 3; frame++) {
        struct baked baked = bake(set, frame, QUALITY_DRAFT);
        float middle = frame == 2 ? 0.5f : -0.5f;
        assert_near(floor_irradiance(&baked, middle, middle), 0, 0.01);
        assert_near(floor_irradiance(&baked, -middle, -middle), 2, 0.01);
        for (uint32_t vertex = 0; vertex < baked.vertex_count; vertex++)
            assert_true(position_of(&baked, vertex).x < 2.01);
        baked_clear(&baked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SET_TEST(test_a_furnace_keeps_only_its_lit_side),
        SET_TEST(test_a_sharp_shadow_shows_at_its_frame),
        SET_TEST(test_a_sequence_is_baked_in_its_shape),
        SET_TEST(test_no_crack_opens),
        SET_TEST(test_faces_turn_to_their_light),
        SET_TEST(test_files_read_back_even_at_map_coordinates),
        SET_TEST(test_bytes_do_not_depend_on_threads),
        SET_TEST(test_a_frame_without_surfaces_is_refused),
        SET_TEST(test_a_texture_colours_the_vertices),
        SCRATCH_TEST(test_the_command_writes_a_mesh_and_spares_its_scene)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

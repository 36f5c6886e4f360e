#include "geometry/import/mesh_file.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "geometry/base/text.h"
#include "tests/geometry/mesh_checks.h"

static void extensions_are_known_in_any_case(void **state) {
    (void)state;
    static const char *const names[] = {"a.obj", "a.b.VTK", "a.Ply", "a.stl", "a.gltf",
                                        "a.glb", "a.fbx",   "a.dae", "a.3DS"};
    for (size_t index = 0; index < ARRAY_COUNT(names); index++)
        assert_true(mesh_file_has_extension(names[index]));
    assert_false(mesh_file_has_extension("obj") || mesh_file_has_extension("a.obj/b.movie"));
}

static void what_cannot_be_read_is_explained(void **state) {
    struct reading *reading = *state;
    assert_refused(reading, "a.vtkhdf", 0, "export it as");
    assert_refused(reading, "a.txt", 0, "use .obj, .ply");
    assert_refused(reading, scratch_path(&reading->scratch, "gone.obj"), 0, "No such file");
    const char *pointer =
        scratch_write(&reading->scratch, "a.vtk", "version https://git-lfs.github.com/spec/v1\n");
    assert_refused(reading, pointer, 0, "git lfs pull");
}

enum { SAMPLE_CAPACITY = 1 << 15, TRIAL_COUNT = 150, IMPORT_TRIAL_COUNT = 25 };

/* Cuts the file short, or changes a few bytes, mostly to ones that mean something. */
static size_t damage(char *bytes, size_t size, uint64_t *seed) {
    static const char telling[] = "0123456789 \n\r-./\\#e\"";
    if (random_below(seed, 3) == 0)
        return random_below(seed, size);
    for (uint32_t count = 1 + random_below(seed, 3); count > 0; count--) {
        char *byte = &bytes[random_below(seed, size)];
        *byte = telling[random_below(seed, sizeof telling)];
        if (random_below(seed, 4) == 0)
            *byte = (char)random_below(seed, 256);
    }
    return size;
}

/* Writes damaged copies of each sample as `name`, and reads the mesh file `entry`. */
static void read_damaged(struct reading *reading, const char *pattern, const char *name,
                         const char *entry, int trial_count) {
    glob_t samples;
    assert_int_equal(glob(pattern, 0, NULL, &samples), 0);
    const char *entry_path = scratch_path(&reading->scratch, entry);
    uint64_t seed = 3;
    for (size_t index = 0; index < samples.gl_pathc; index++) {
        struct text sample;
        assert_true(text_open_binary(&sample, samples.gl_pathv[index], &reading->err));
        size_t size = span_length(sample.rest);
        assert_true(size <= SAMPLE_CAPACITY);
        for (int trial = 0; trial < trial_count; trial++) {
            char bytes[SAMPLE_CAPACITY];
            memcpy(bytes, sample.rest.begin, size);
            const char *path =
                scratch_write_bytes(&reading->scratch, name, bytes, damage(bytes, size, &seed));
            if (try_file(reading, entry_path))
                assert_sound(reading->mesh);
            else
                assert_true(reading->err.kind == ERROR_INPUT && reading->err.file[0] &&
                            reading->err.cause[0]);
            /* Some file systems flush a file that is rewritten in place, which is slow. */
            assert_int_equal(remove(path), 0);
        }
        text_close(&sample);
    }
    globfree(&samples);
}

static void damaged_files_give_a_sound_mesh_or_a_cause(void **state) {
    struct reading *reading = *state;
    read_damaged(reading, CASES "vtk/*.vtk", "a.vtk", "a.vtk", TRIAL_COUNT);
    read_damaged(reading, CASES "ply/*.ply", "a.ply", "a.ply", TRIAL_COUNT);
    read_damaged(reading, CASES "stl/*.stl", "a.stl", "a.stl", TRIAL_COUNT);
    read_damaged(reading, CASES "obj/*.obj", "a.obj", "a.obj", TRIAL_COUNT);
    scratch_write(&reading->scratch, "b.obj",
                  "mtllib b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                  "usemtl full\nf 1 2 3\nusemtl red\nf 1 2 3\n");
    read_damaged(reading, CASES "obj/*.mtl", "b.mtl", "b.obj", TRIAL_COUNT);
}

static void so_do_those_that_assimp_reads(void **state) {
    static const char *const samples[][2] = {
        {CASES "gltf/s.gltf", "a.gltf"},
        {MODELS "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", "a.glb"},
        {MODELS "FBX/phong_cube.fbx", "a.fbx"},
        {MODELS "Collada/cube_triangulate.dae", "a.dae"},
        {MODELS "3DS/RotatingCube.3DS", "a.3ds"}};
    for (size_t index = 0; index < ARRAY_COUNT(samples); index++)
        read_damaged(*state, samples[index][0], samples[index][1], samples[index][1],
                     IMPORT_TRIAL_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extensions_are_known_in_any_case),
        READING_TEST(what_cannot_be_read_is_explained),
        READING_TEST(damaged_files_give_a_sound_mesh_or_a_cause),
        READING_TEST(so_do_those_that_assimp_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The formats that have nodes: files made here, and those of Debian's assimp-testmodels. */
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "geometry/check/idle.h"
#include "geometry/import/assimp/isolation.h"
#include "geometry/script/script.h"
#include "tests/geometry/gltf_checks.h"

static void nodes_nest_and_mirror_and_y_becomes_z(void **state) {
    const struct mesh *mesh = read_file(*state, CASES "gltf/s.gltf");
    assert_near(total_area(mesh), 2.5, 0);
    assert_vec3(mesh->lower, -1, 0, 0);
    assert_vec3(mesh->upper, 2, 0, 12);
    assert_vec3(area_vector(mesh, 1), 0, -0.5, 0);
    assert_vec3(material_of(mesh, 1)->color, 0.8, 0.8, 0.8);
    assert_vec3(area_vector(mesh, 0), 0, -2, 0);
    const struct material *own = material_of(mesh, 0);
    assert_vec3(own->emission, 40, 20, 10);
    assert_near(own->ior, 1.33, 1e-6);
    assert_vec3(texture_texel(own->maps->maps[MAP_COLOR].texture, 0, 0).color, 1, 0, 0);
}

static void pictures_start_at_the_top_and_alpha_follows_its_mode(void **state) {
    assert_vec3(gltf_at(*state, "", COLOR_MAP "}}", 0.75f, 0.25f).color, 1, 0, 0);
    assert_vec3(gltf_at(*state, "", COLOR_MAP "}}", 0.25f, 0.75f).color, 0, 0, 1);
    assert_near(gltf_at(*state, "", COLOR_MAP "}}", 0.25f, 0.25f).alpha, 1, 0);
    assert_near(gltf_at(*state, "", "'alphaMode':'BLEND'," COLOR_MAP "}}", 0.25f, 0.25f).alpha,
                64 / 255.0, 1e-6);
    assert_near(gltf_at(*state, "", "'alphaMode':'MASK'," COLOR_MAP "}}", 0.25f, 0.25f).alpha, 0,
                0);
    const char *low = "'alphaMode':'MASK','alphaCutoff':0.2," COLOR_MAP "}}";
    assert_near(gltf_at(*state, "", low, 0.25f, 0.25f).alpha, 1, 0);
}

/* By the extension's matrix, (0.125, 0.5) is scaled to (0.25, 0.25), turned to (0.25, -0.25), and
 * moved to (0.75, 0.25), which is red. */
static void a_texture_is_scaled_turned_and_moved(void **state) {
    const char *material = COLOR_MAP ",'extensions':{'KHR_texture_transform':{'scale':[2,0.5],"
                                     "'rotation':1.5707963,'offset':[0.5,0.5]}}}}";
    vec3 color = gltf_at(*state, USING("KHR_texture_transform"), material, 0.125f, 0.5f).color;
    assert_near(color.x, 1, 1e-5);
}

static bool lists(const struct input *inputs, size_t count, const char *name) {
    for (size_t index = 0; index < count; index++)
        if (strcmp(strrchr(inputs[index].path, '/') + 1, name) == 0)
            return true;
    return false;
}

static void assert_input(const struct inputs *inputs, const char *name, bool is_read) {
    assert_int_equal(lists(inputs->items, inputs->count, name), is_read);
    assert_true(is_read || lists(inputs->named, inputs->named_count, name));
}

static void buffers_and_pictures_count_as_inputs(void **state) {
    struct reading *reading = *state;
    read_file(reading, write_gltf(reading, "", COLOR_MAP "}}"));
    assert_input(&reading->inputs, "a b.bin", true);
    assert_input(&reading->inputs, "é.png", true);
    read_file(reading, write_gltf(reading, "", "'occlusionTexture':{'index':0}"));
    assert_input(&reading->inputs, "é.png", false);
}

static void a_script_lists_all_that_it_reads_or_names(void **state) {
    struct reading *reading = *state;
    static const struct {
        const char *name, *text;
        bool is_read;
    } files[] = {{"a.movie", "all\n1\ninclude b.movie\nsky sky.pgm\n", true},
                 {"b.movie", "object a a.obj\n", true},
                 {"sky.pgm", "P5 2 1 255\nab", true},
                 {"a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", true},
                 {"a.mtl",
                  "newmtl a\nmap_Kd broken.png\nmap_Ks matt.png\nmap_Ka -s 2 2 ambient.png\nnewmtl "
                  "b\nmap_Kd unused.png\nmap_d gone.png\n",
                  true},
                 {"broken.png", "x", true},
                 {"matt.png", "x", false},
                 {"ambient.png", "x", false},
                 {"unused.png", "x", false}};
    for (size_t index = 0; index < ARRAY_COUNT(files); index++)
        scratch_write(&reading->scratch, files[index].name, files[index].text);
    struct inputs *inputs = &reading->inputs;
    struct movie *movie =
        script_load_with(scratch_path(&reading->scratch, "a.movie"), (struct script_choices){0},
                         inputs, &reading->messages, &reading->err);
    assert_non_null(movie);
    movie_destroy(movie);
    for (size_t index = 0; index < ARRAY_COUNT(files); index++)
        assert_input(inputs, files[index].name, files[index].is_read);
    assert_false(lists(inputs->named, inputs->named_count, "gone.png"));
}

static void nodes_share_a_mesh(void **state) {
    struct reading *reading = *state;
    struct asset *asset =
        mesh_file_read(MODELS "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb", NULL,
                       &reading->messages, &reading->err);
    assert_non_null(asset);
    size_t use_count = 0;
    for (size_t index = 0; index < asset->node_count; index++)
        use_count += asset->nodes[index].mesh_count;
    assert_true(use_count > asset->mesh_count);
    asset_destroy(asset);
}

static void clips_get_a_note(void **state) {
    struct reading *reading = *state;
    static const char *const notes[][2] = {
        {MODELS "Collada/duck.dae", NULL},
        {MODELS "FBX/huesitos.fbx", "its clips are 'Armature|Action' (1.56 s)"},
        {MODELS "FBX/box.fbx", NULL}};
    for (size_t index = 0; index < ARRAY_COUNT(notes); index++) {
        struct movie *movie = script_load(notes[index][0], &reading->messages, &reading->err);
        assert_non_null(movie);
        messages_clear(&reading->messages);
        idle_find(movie, &reading->messages);
        movie_destroy(movie);
        assert_int_equal(reading->messages.warning_count, 0);
        assert_int_equal(reading->messages.count > 0, notes[index][1] != NULL);
        if (notes[index][1])
            assert_contains(reading->messages.items[reading->messages.count - 1].text,
                            notes[index][1]);
    }
}

static void bad_files_get_their_cause(void **state) {
    struct reading *reading = *state;
    static const struct refusal refusals[] = {
        {"", 0, "empty"},
        {"{\n\"asset\": }", 2, "not valid JSON"},
        {"glTF\2", 0, "ends inside its header"},
        {"{\"extensionsRequired\":[\"KHR_texture_basisu\"]}", 0, "export the model without"}};
    assert_all_refused(reading, "a.gltf", refusals, ARRAY_COUNT(refusals));
    const char *path = write_gltf(reading, "", COLOR_MAP "}}");
    assert_int_equal(remove(scratch_path(&reading->scratch, "é.png")), 0);
    read_file(reading, path);
    assert_one_warning(reading, 0, "cannot find the texture");
    assert_int_equal(remove(scratch_path(&reading->scratch, "a b.bin")), 0);
    assert_refused(reading, path, 0, "b.bin");
    assert_refused(reading, MODELS "Collada/cube_UTF16LE.dae", 0, "UTF-16");
    assert_refused(reading, scratch_write(&reading->scratch, "a.fbx", "hello"), 0, "FBX");
}

/* Each pair is one model, through readers that share nothing but the builder. */
static void other_peoples_files_agree_across_formats(void **state) {
    static const struct {
        const char *first, *second;
        double scale;
    } pairs[] = {
        {MODELS "OBJ/WusonOBJ.obj", MODELS "PLY/Wuson.ply", 1},
        {MODELS "OBJ/WusonOBJ.obj", MODELS "STL/Wuson.stl", 1},
        {MODELS "OBJ/spider.obj", MODELS "FBX/spider.fbx", 100},
        {MODELS "OBJ/concave_polygon.obj", MODELS "Collada/ConcavePolygon.dae", 1},
        {MODELS "PLY/cube_binary.ply", MODELS "3DS/cube_with_diffuse_texture.3DS", 50},
        {MODELS "STL/Spider_ascii.stl", MODELS "STL/Spider_binary.stl", 1},
    };
    for (size_t index = 0; index < ARRAY_COUNT(pairs); index++) {
        double area = total_area(read_file(*state, pairs[index].first));
        area *= pairs[index].scale * pairs[index].scale;
        assert_near(total_area(read_file(*state, pairs[index].second)) / area, 1, 1e-5);
    }
}

static void other_peoples_files_bring_their_textures(void **state) {
    struct reading *reading = *state;
    static const struct {
        const char *path;
        bool says_y_is_up;
    } models[] = {
        {MODELS "3DS/cube_with_diffuse_texture.3DS", false},
        {MODELS "Collada/duck.dae", true},
        {MODELS "Collada/earthCylindrical.DAE", false},
        {MODELS "FBX/box_orphant_embedded_texture.fbx", true},
        {MODELS "glTF/BoxTextured-glTF-Embedded/BoxTextured.gltf", false},
        {MODELS "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", false},
        {MODELS "OBJ/spider.obj", false},
    };
    for (size_t index = 0; index < ARRAY_COUNT(models); index++) {
        const struct mesh *mesh = read_file(reading, models[index].path);
        const struct material_maps *maps = material_of(mesh, 0)->maps;
        assert_true(mesh->coordinates && maps && maps->maps[MAP_COLOR].texture);
        assert_int_equal(mesh->says_y_is_up, models[index].says_y_is_up);
        assert_int_equal(reading->messages.count, 0);
    }
}

static _Atomic bool is_other_at_work, was_forked_beside_work;

static void note_fork(void) {
    was_forked_beside_work |= is_other_at_work;
}

static void *work_a_while(void *barrier) {
    isolation_begin_work();
    is_other_at_work = true;
    pthread_barrier_wait(barrier);
    usleep(200000);
    is_other_at_work = false;
    isolation_end_work();
    pthread_barrier_wait(barrier);
    return NULL;
}

static void no_child_is_made_while_another_thread_works(void **state) {
    pthread_barrier_t barrier;
    pthread_t other;
    assert_int_equal(pthread_atfork(note_fork, NULL, NULL), 0);
    assert_int_equal(pthread_barrier_init(&barrier, NULL, 2), 0);
    assert_int_equal(pthread_create(&other, NULL, work_a_while, &barrier), 0);
    pthread_barrier_wait(&barrier);
    const struct mesh *mesh = read_file(*state, MODELS "FBX/phong_cube.fbx");
    pthread_barrier_wait(&barrier);
    assert_int_equal(pthread_join(other, NULL), 0);
    assert_int_equal(mesh->triangle_count, 12);
    assert_false(was_forked_beside_work);
}

static void the_models_of_a_script_load_side_by_side(void **state) {
    struct reading *reading = *state;
    static const char script[] =
        "many\n1\nobject a " MODELS "Collada/duck.dae\nobject b " MODELS
        "OBJ/spider.obj\nobject c " MODELS "FBX/phong_cube.fbx\nobject d " MODELS
        "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb\n";
    static const uint32_t triangle_counts[] = {4212, 1312, 12, 12};
    omp_set_num_threads(4);
    struct movie *movie = script_load(scratch_write(&reading->scratch, "a.movie", script),
                                      &reading->messages, &reading->err);
    assert_non_null(movie);
    for (size_t index = 0; index < ARRAY_COUNT(triangle_counts); index++) {
        const struct mesh *mesh = movie->meshes[movie->objects[index].mesh_index];
        assert_sound(mesh);
        assert_int_equal(mesh->triangle_count, triangle_counts[index]);
        assert_int_equal(material_of(mesh, 0)->maps != NULL, index != 2);
    }
    movie_destroy(movie);
}

/* A thread that is ending may hold a lock when the next child is made. Here no stack can be had for
 * a new one, so OpenMP would end the test if the big picture needed more than its lasting team. */
static void loading_one_model_starts_no_passing_threads(void **state) {
    struct reading *reading = *state;
    int thread_count = 0;
    omp_set_num_threads(4);
#pragma omp parallel reduction(+ : thread_count)
    thread_count++;
    assert_true(thread_count > 0);
    pthread_attr_t usual, vast;
    assert_int_equal(pthread_getattr_default_np(&usual), 0);
    assert_int_equal(pthread_attr_init(&vast), 0);
    assert_int_equal(pthread_attr_setstacksize(&vast, SIZE_MAX / 4), 0);
    assert_int_equal(pthread_setattr_default_np(&vast), 0);
    struct movie *movie = script_load(MODELS "Collada/duck.dae", &reading->messages, &reading->err);
    assert_int_equal(pthread_setattr_default_np(&usual), 0);
    assert_non_null(movie);
    movie_destroy(movie);
}

static void collada_numbers_may_follow_blanks(void **state) {
    assert_true(total_area(read_file(*state, MODELS "Collada/library_animation_clips.dae")) > 0);
}

static void a_lambert_material_is_no_mirror(void **state) {
    const struct material *material =
        material_of(read_file(*state, MODELS "Collada/sphere.dae"), 0);
    assert_vec3(material->color, 0.5, 0.5, 0.5);
    assert_vec3(material->mirror, 0, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(nodes_nest_and_mirror_and_y_becomes_z),
        READING_TEST(pictures_start_at_the_top_and_alpha_follows_its_mode),
        READING_TEST(a_texture_is_scaled_turned_and_moved),
        READING_TEST(buffers_and_pictures_count_as_inputs),
        READING_TEST(a_script_lists_all_that_it_reads_or_names),
        READING_TEST(nodes_share_a_mesh),
        READING_TEST(clips_get_a_note),
        READING_TEST(bad_files_get_their_cause),
        READING_TEST(other_peoples_files_agree_across_formats),
        READING_TEST(other_peoples_files_bring_their_textures),
        READING_TEST(no_child_is_made_while_another_thread_works),
        READING_TEST(the_models_of_a_script_load_side_by_side),
        READING_TEST(loading_one_model_starts_no_passing_threads),
        READING_TEST(collada_numbers_may_follow_blanks),
        READING_TEST(a_lambert_material_is_no_mirror),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

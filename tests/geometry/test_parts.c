/* `part` and `tint`. */
#include "geometry/scene/shape.h"
#include "tests/geometry/movie_checks.h"
#include "tests/support/gltf_text.h"

/* Four triangles, at z = 0, 1, 2 and 3. */
static const char car[] = "mtllib car.mtl\n"
                          "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nv 0 0 2\nv 1 0 "
                          "2\nv 0 1 2\nv 0 0 3\nv 1 0 3\nv 0 1 3\n"
                          "g unused\no Body\nusemtl paint\nf 1 2 3\no Front wheel\ng rim metal\nf "
                          "4 5 6\ng tyre\nusemtl rubber\nf 7 8 9\no Mat\nf 10 11 12\n";

static const struct movie *load_car(struct stage *stage, const char *lines) {
    char script[1024];
    scratch_write(&stage->scratch, "car.obj", car);
    scratch_write(&stage->scratch, "car.mtl",
                  "newmtl paint\nKd 0.5 0.5 0.5\nnewmtl rubber\nKd 0.1 0.1 0.1\n");
    (void)snprintf(script, sizeof script, "t\n3\nobject car car.obj\n%s\n", lines);
    return stage_load(stage, script);
}

struct face {
    struct material material;
    struct layers layers;
    unsigned changes;
};

/* The last that has a first corner at that place on an axis of the world. */
static struct face face_at(const struct movie *movie, int axis, double place, double time) {
    struct face face = {.material.alpha = -1};
    struct shot shot = movie_shot(movie);
    for (uint32_t index = 0; index < movie->object_count; index++) {
        struct object_pose pose = movie_pose_object(movie, index, time);
        struct shape shape = {0};
        assert_true(shape_set_time(&shape, &shot, index, time, &(struct error){0}));
        const struct mesh *mesh = shape.mesh;
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            vec3 own = mesh->positions[mesh->triangles[triangle][0]];
            double world[3];
            transform_point(&pose.to_world,
                            (double[]){own.x + mesh->origin[0], own.y + mesh->origin[1],
                                       own.z + mesh->origin[2]},
                            world);
            if (fabs(world[axis] - place) < FLOAT_ERROR)
                face = (struct face){
                    look_apply(&pose.look, mesh->materials[mesh->triangle_materials[triangle]]),
                    pose.layers, movie->objects[index].changes};
        }
        shape_clear(&shape);
    }
    assert_true(face.material.alpha >= 0);
    return face;
}

static void looks_reach_only_their_part(void **state) {
    static const struct {
        const char *lines;
        double reds[4];
    } cases[] = {
        {"part BODY\ncolor 1 0 0", {1, 0.5, 0.1, 0.1}},
        {"part Front wheel\ncolor 1 0 0", {0.5, 1, 1, 0.1}},
        {"part metal\ncolor 1 0 0", {0.5, 1, 0.1, 0.1}},
        {"color 0 0 0\npart rubber\ncolor 1 0 0", {0, 0, 1, 1}},
        {"tint 0.5 1 1", {0.25, 0.25, 0.05, 0.05}},
        {"part rubber\ncolor 1 0 0\npart 'front wheel'\ntint 0.5 1 1", {0.5, 0.25, 0.5, 1}},
        {"part tyre\nkey 0 color 0 0 0\npart mat\npart tyre\nkey 2 color 1 0 0",
         {0.5, 0.5, 0.5, 0.1}},
        {"part tyre\ncolor 1 0 0\nobject car\ncolor 0 0 0", {0, 0, 1, 0}},
        {"part tyre\ncolor 1 0 0\nat 0 0 9\nobject copy car\npart body\ncolor 0 0 0",
         {0, 0.5, 1, 0.1}},
        {"smooth\npart paint\ninterpolate car.color key 0 1 value 1 1 1 1 1 1\ntint 0.5 1 1",
         {0.5, 0.5, 1, 1}}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        const struct movie *movie = load_car(*state, cases[index].lines);
        for (int z = 0; z < 4; z++)
            if (fabs(face_at(movie, 2, z, 1).material.color.x - cases[index].reds[z]) > FLOAT_ERROR)
                fail_msg("%s\nis wrong at z = %d", cases[index].lines, z);
    }
}

static void a_part_has_its_own_maps_light_visibility_and_changes(void **state) {
    const struct movie *movie = load_car(
        *state,
        "map bump noise\npart mat\nmap light checker\nhide camera\nkey 0 rough 0\nkey 2 rough 1");
    struct face mat = face_at(movie, 2, 3, 0), body = face_at(movie, 2, 0, 0);
    assert_true(mat.layers.count == 2 && body.layers.count == 1);
    assert_true(mat.material.emission.x == 1 && body.material.emission.x == 0 &&
                !movie->has_default_light);
    assert_true(mat.material.visibility == HIDDEN_FROM_CAMERA && !body.material.visibility);
    assert_true(mat.changes == CHANGE_OPTICS && body.changes == 0);
    assert_near(movie->end_time, 2, 0);
}

static void copies_share_their_pieces(void **state) {
    assert_int_equal(
        load_car(*state, "part tyre\nobject second car\nobject third car.obj\npart tyre")
            ->mesh_count,
        2);
}

/* Three cards, whose first corners are at x = -1, 9 and 19. The morph shifts one by 5. */
static void nodes_hold_their_children_and_keep_deforming(void **state) {
    struct stage *stage = *state;
    gltf_text_write(
        &stage->scratch, "cards.gltf",
        "'nodes':[{'name':'arm','children':[1],'mesh':0},{'name':'hand','mesh':0,'translation':[10,"
        "0,0]},{'mesh':1,'translation':[20,0,0]}],'materials':[{'name':'skin'}],"
        "'meshes':[{'primitives':[{'mode':5,'attributes':{" GLTF_CARD
        "}}]},{'extras':{'targetNames':['shift']},'primitives':["
        "{'material':0,'attributes':{'POSITION':<f3 -1 0 0 1 0 0 0 1 "
        "0>},'targets':[{'POSITION':<f3 5 0 0 5 0 0 5 0 0>}]},"
        "{'attributes':{'POSITION':<f3 0 0 0 1 0 0 0 1 0>},'targets':[{'POSITION':<f3 0 0 0 0 0 0 "
        "0 0 0>}]}]}]");
    const struct movie *movie =
        stage_load(stage, "t\n1\nobject a cards.gltf\nmorph shift 1\ncolor 0 0 0\npart arm\ncolor "
                          "1 0 0\npart hand\ntint 0.5 1 1\npart skin\ncolor 0.25 0 0\n");
    static const double reds[][2] = {{-1, 1}, {9, 0.5}, {24, 0.25}, {20, 0}};
    for (size_t index = 0; index < ARRAY_COUNT(reds); index++)
        assert_near(face_at(movie, 0, reds[index][0], 0).material.color.x, reds[index][1],
                    FLOAT_ERROR);
}

static void the_solids_of_stl_and_the_blocks_of_vtk_are_parts(void **state) {
    struct stage *stage = *state;
    scratch_write(&stage->scratch, "pipe.stl",
                  "solid inlet\nfacet vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endfacet\nendsolid\n"
                  "solid wall\nfacet vertex 0 0 1 vertex 1 0 1 vertex 0 1 1 endfacet\nendsolid\n");
    for (int z = 0; z < 2; z++) {
        char text[512];
        (void)snprintf(text, sizeof text,
                       "<VTKFile type='PolyData'><PolyData><Piece NumberOfPoints='3' "
                       "NumberOfPolys='1'><Points><DataArray type='Float32' NumberOfComponents='3' "
                       "format='ascii'>0 0 %d 1 0 %d 0 1 %d</DataArray></Points>"
                       "<Polys><DataArray type='Int32' Name='connectivity' format='ascii'>0 1 "
                       "2</DataArray><DataArray type='Int32' Name='offsets' "
                       "format='ascii'>3</DataArray></Polys></Piece></PolyData></VTKFile>",
                       z, z, z);
        scratch_write(&stage->scratch, z ? "1.vtp" : "0.vtp", text);
    }
    scratch_write(&stage->scratch, "pipe.vtm",
                  "<VTKFile type='vtkMultiBlockDataSet'><vtkMultiBlockDataSet><Block "
                  "name='inlet'><DataSet file='0.vtp'/></Block><DataSet name='wall' "
                  "file='1.vtp'/></vtkMultiBlockDataSet></VTKFile>");
    for (int is_stl = 0; is_stl < 2; is_stl++) {
        char script[128];
        (void)snprintf(script, sizeof script,
                       "t\n1\nobject a pipe.%s\npart inlet\ncolor 0 0 0\npart wall\ncolor 1 0 0\n",
                       is_stl ? "stl" : "vtm");
        const struct movie *movie = stage_load(stage, script);
        for (int z = 0; z < 2; z++)
            assert_near(face_at(movie, 2, z, 0).material.color.x, z, 0);
    }
}

static void a_wrong_name_is_refused_with_the_right_ones(void **state) {
    static const struct fault faults[] = {
        {"part tire", "'Body', 'Front wheel', 'rim metal', 'rim', 'metal', 'tyre', 'Mat', 'paint', "
                      "'rubber'; did you mean 'tyre'?"},
        {"part unused", "has no part 'unused'"},
        {"part", "a name is missing"},
        {"tint red 0.5", "no alpha"}};
    (void)load_car(*state, "");
    assert_faults(*state, "car.obj", faults, ARRAY_COUNT(faults));
    assert_faults(*state, "cube",
                  &(struct fault){"part top", "no named nodes, groups or materials"}, 1);
    assert_refused(*state, "t\n1\nobject a car.obj\npart mat\ncoloring to red time 1\n", 5,
                   "for a whole object");
    assert_refused(*state, "t\n3\nobject a car.obj\npart mat\nrough (1/t)\n", 5,
                   "no finite number at frame 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(looks_reach_only_their_part),
        STAGE_TEST(a_part_has_its_own_maps_light_visibility_and_changes),
        STAGE_TEST(copies_share_their_pieces),
        STAGE_TEST(nodes_hold_their_children_and_keep_deforming),
        STAGE_TEST(the_solids_of_stl_and_the_blocks_of_vtk_are_parts),
        STAGE_TEST(a_wrong_name_is_refused_with_the_right_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

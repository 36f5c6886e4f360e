/* The glTF reader: what files hold at rest, and what is wrong with bad ones. */
#include <meshoptimizer.h>
#include <webp/encode.h>

#include "tests/geometry/gltf_checks.h"
#include "tests/support/gltf_text.h"

#define ONE_NODE "'nodes':[{'mesh':0}],"
#define CARD_MESH "'meshes':[" GLTF_STRIP(GLTF_CARD, "") "]"
#define RAW_MESH ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
#define TRIPLES "'componentType':5126,'type':'VEC3'"
/* Sixteen bytes: 9, 0, 0, 0 and then zeros. */
#define RAW_BUFFER "'buffers':[{'byteLength':16,'uri':'data:;base64,CQAAAAAAAAAAAAAAAAAAAA=='}],"
#define RAW_VIEW RAW_BUFFER "'bufferViews':[{'buffer':0,'byteLength':16}],"
#define PICTURE(name) "'images':[{'uri':'" name "'}],"
#define CLIP(keys, target)                                                                         \
    "'animations':[{'samplers':[{" keys "}],'channels':[{'sampler':0,'target':{" target "}}]}]"

static const struct mesh *read_members(struct reading *reading, const char *members) {
    return read_file(reading, gltf_text_write(&reading->scratch, "a.gltf", members));
}

static void shapes_have_their_area_and_bounds(void **state) {
    static const struct {
        const char *members;
        double area;
        float left, right, top;
    } shapes[] = {
        {ONE_NODE CARD_MESH ",'extras':18446744073709551615", 4, -1, 1, 1},
        {ONE_NODE "'meshes':[{'primitives':[{'mode':6,'attributes':{" GLTF_CARD
                  "},'indices':<B1 0 1 3 2>}]}]",
         4, -1, 1, 1},
        /* -128 is -1 too. */
        {ONE_NODE "'meshes':[" GLTF_STRIP("'POSITION':<nb3 -128 0 0 127 0 0 -127 127 0>", "") "]",
         1, -1, 1, 1},
        {"'nodes':[{'mesh':0,'scale':[0.001,0.001,1]}],'meshes':[" GLTF_STRIP(
             "'POSITION':<H3 0 0 0 4000 0 0 0 1000 0>", "") "]",
         2, 0, 4, 1},
        {"'nodes':[{'mesh':0,'matrix':[0,2,0,0,-1,0,0,0,0,0,1,0,5,0,0,1]}]," CARD_MESH, 8, 4, 6, 2},
        {"'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1]}],'nodes':[{'mesh':0},{'mesh':0,'"
         "translation':[3,0,0]}]," CARD_MESH,
         4, 2, 4, 1},
        {"'nodes':[{'mesh':0},{'children':[2],'extensions':{'KHR_node_visibility':{'visible':false}"
         "}},{'mesh':0,'scale':[9,9,9]}]," CARD_MESH,
         4, -1, 1, 1},
        {"'nodes':[{'mesh':0,'translation':[0,1,0],'extensions':{'EXT_mesh_gpu_instancing':{'"
         "attributes':{'TRANSLATION':<f3 4 0 0 9 0 0>,'SCALE':<f3 1 1 1 2 2 2>}}}}]," CARD_MESH,
         20, 3, 11, 3},
        /* The node's weight wins over the mesh's. */
        {"'nodes':[{'mesh':0,'weights':[0.25]}],'meshes':[{'weights':[1],'primitives':[{'mode':5,'"
         "attributes':{" GLTF_CARD "},'targets':[{'POSITION':<f3 0 0 0 4 0 0 0 0 0 4 0 0>}]}]}]",
         6, -1, 2, 1},
        /* A skin ignores its own node. The weights, in two sets, are 0.2 and 0.8. */
        {"'nodes':[{'mesh':0,'skin':0,'translation':[50,0,0]},{'translation':[-5,0,0]},{'"
         "translation':[5,0,0]}],'skins':[{'joints':[1,2]}],'meshes':[" GLTF_STRIP(
             "'POSITION':<f3 0 0 0 2 0 0 0 1 0>,'JOINTS_0':<B4 0 9 9 9 0 9 9 9 0 9 9 "
             "9>,'WEIGHTS_0':<nB4 51 0 0 0 51 0 0 0 51 0 0 0>,"
             "'JOINTS_1':<H4 0 1 0 0 0 1 0 0 0 1 0 0>,'WEIGHTS_1':<f4 0 .8 0 0 0 .8 0 0 0 .8 0 0>",
             "") "]",
         1, 3, 5, 1},
    };
    for (size_t index = 0; index < ARRAY_COUNT(shapes); index++) {
        const struct mesh *mesh = read_members(*state, shapes[index].members);
        assert_near(total_area(mesh), shapes[index].area, 1e-5);
        assert_near(mesh->origin[0] + mesh->lower.x, shapes[index].left, 1e-5);
        assert_near(mesh->origin[0] + mesh->upper.x, shapes[index].right, 1e-5);
        assert_near(mesh->origin[2] + mesh->upper.z, shapes[index].top, 1e-5);
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
            assert_true(area_vector(mesh, triangle).y < 0);
    }
}

static void sparse_values_are_packed_whatever_the_stride(void **state) {
    struct reading *reading = *state;
    static const struct {
        float base[3][4], value[3];
        uint32_t index;
    } data = {{{0, 0, 0, 7}, {1, 0, 0, 7}, {0, 1, 0, 7}}, {0, 6, 0}, 2};
    scratch_write_bytes(&reading->scratch, "data.bin", &data, sizeof data);
    const struct mesh *mesh =
        read_members(reading, RAW_MESH "'buffers':[{'uri':'data.bin','byteLength':64}],'"
                                       "bufferViews':[{'buffer':0,'byteLength':48,'byteStride':16},"
                                       "{'buffer':0,'byteOffset':48,'byteLength':16}],'accessors':["
                                       "{'bufferView':0,'count':3," TRIPLES ",'sparse':{'count':1,"
                                       "'values':{'bufferView':1},'indices':{'bufferView':1,'"
                                       "byteOffset':12,'componentType':5125}}}]");
    assert_near(total_area(mesh), 3, 0);
}

/* With the exponential filter, the top byte is a power of two and the rest a whole number. */
static void compressed_meshes_are_unpacked(void **state) {
    struct reading *reading = *state;
    static const uint32_t corners[3][3] = {{0, 0, 0}, {0x02000003, 0, 0}, {0, 0xFF000005, 0}};
    unsigned char packed[256];
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, corners, 3, sizeof *corners);
    scratch_write_bytes(&reading->scratch, "data.bin", packed, size);
    char members[1024];
    (void)snprintf(members, sizeof members,
                   RAW_MESH "'extensionsRequired':['EXT_meshopt_compression'],'buffers':[{'uri':'"
                            "data.bin','byteLength':%zu},{'byteLength':36}],"
                            "'bufferViews':[{'buffer':1,'byteLength':36,'extensions':{'EXT_meshopt_"
                            "compression':{'buffer':0,'byteLength':%zu,'byteStride':12,"
                            "'count':3,'mode':'ATTRIBUTES','filter':'EXPONENTIAL'}}}],'accessors':["
                            "{'bufferView':0,'count':3," TRIPLES "}]",
                   size, size);
    assert_near(total_area(read_members(reading, members)), 12 * 2.5 / 2, 0);
    /* Draco has rounded the places. */
    double area = total_area(
        read_file(reading, MODELS "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"));
    assert_near(total_area(read_file(reading, MODELS "glTF2/draco/2CylinderEngine.gltf")) / area, 1,
                0.002);
}

static void maps_take_their_own_coordinates_pictures_and_samplers(void **state) {
    struct reading *reading = *state;
    static const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255};
    uint8_t *webp = NULL;
    size_t size = WebPEncodeLosslessRGBA(pixels, 2, 1, sizeof pixels, &webp);
    scratch_write_bytes(&reading->scratch, "a.webp", webp, size);
    WebPFree(webp);
    const struct mesh *mesh = read_members(
        reading,
        ONE_NODE PICTURE("a.webp") "'samplers':[{'magFilter':9728}],'textures':[{'sampler':0,'"
                                   "extensions':{'EXT_texture_webp':{'source':0}}}],"
                                   "'materials':[{'emissiveFactor':[1,1,1],'emissiveTexture':{'"
                                   "index':0,'texCoord':0,'extensions':{'KHR_texture_transform':{'"
                                   "texCoord':5}}}," COLOR_MAP
                                   ",'texCoord':1}}}],'meshes':[" GLTF_STRIP(
                                       "'POSITION':<f3 0 0 0 1 0 0 0 1 0>,'TEXCOORD_1':<nB2 0 0 "
                                       "255 0 0 255>,'TEXCOORD_5':<nH2 65535 0 0 0 65535 0>",
                                       ",'material':0") "]");
    assert_vec3(textured_at(mesh, 0.49f, 0.1f).color, 1, 0, 0);
    assert_vec3(textured_at(mesh, 0.51f, 0.1f).color, 0, 1, 0);
    assert_vec3(textured_at(mesh, 0.49f, 0.1f).emission, 0, 1, 0);
}

static void vertex_alpha_follows_the_mode(void **state) {
    static const struct {
        const char *mode;
        float thin, thick;
    } modes[] = {{"OPAQUE", 1, 1}, {"BLEND", 0.2f, 0.6f}, {"MASK", 0, 1}};
    for (size_t index = 0; index < ARRAY_COUNT(modes); index++) {
        char members[512];
        (void)snprintf(
            members, sizeof members,
            ONE_NODE "'materials':[{'alphaMode':'%s','pbrMetallicRoughness':{'baseColorFactor':[1,"
                     "1,1,0.8]}}],'meshes':[" GLTF_STRIP(
                         "'POSITION':<f3 0 0 0 1 0 0 0 1 0>,'COLOR_0':<f4 1 1 1 0 1 1 1 1 1 1 1 0>",
                         ",'material':0") "]",
            modes[index].mode);
        const struct mesh *mesh = read_members(*state, members);
        assert_near(textured_at(mesh, 0.25f, 0).alpha, modes[index].thin, 1e-6);
        assert_near(texturing_alpha(&(struct texturing){mesh, mesh->materials, NULL},
                                    &(struct mesh_point){.u = 0.75f}),
                    modes[index].thick, 1e-6);
    }
}

/* The map leans toward its top, and the tangent is the file's Y. So the top lies along -X, unless
 * w or a mirroring node turns it about. */
static void a_normal_map_follows_the_tangents(void **state) {
    struct reading *reading = *state;
    write_png(&reading->scratch, "a.png", 1, 1, PNG_FORMAT_RGB, (const uint8_t[]){128, 255, 255});
    for (int variant = 0; variant < 4; variant++) {
        int w = variant & 1 ? -1 : 1, scale = variant & 2 ? -1 : 1;
        char members[640];
        (void)snprintf(
            members, sizeof members,
            "'nodes':[{'mesh':0,'scale':[%d,1,1]}]," PICTURE(
                "a.png") "'textures':[{'source':0}],'materials':[{'normalTexture':{'index':0}}],'"
                         "meshes':[" GLTF_STRIP("'POSITION':<f3 0 0 0 1 0 0 0 1 0>,'NORMAL':<f3 0 "
                                                "0 1 0 0 1 0 0 1>,'TEXCOORD_0':<f2 0 0 1 0 0 "
                                                "1>,'TANGENT':<f4 0 1 0 %d 0 1 0 %d 0 1 0 %d>",
                                                ",'material':0") "]",
            scale, w, w, w);
        const struct mesh *mesh = read_members(reading, members);
        vec3 normal =
            texturing_normal(&(struct texturing){mesh, mesh->materials, NULL},
                             &(struct mesh_point){.u = 0.3f, .v = 0.3f}, vec3_make(0, -1, 0));
        assert_near(normal.x, -w * scale * sqrt(0.5), 1e-3);
    }
}

static void what_would_show_and_is_left_out_gets_a_warning(void **state) {
    static const char *const cases[][2] = {
        {ONE_NODE CARD_MESH ",'extensionsUsed':['KHR_xmp','EXT_fur']",
         "extensionsUsed[1]: EXT_fur is not read"},
        {ONE_NODE CARD_MESH
         ",'materials':[{},{'extensions':{'KHR_materials_iridescence':{'iridescenceFactor':1}}}]",
         "materials[1]: KHR_materials_iridescence"},
        {ONE_NODE CARD_MESH ",'materials':[{'normalTexture':{'index':0}}],'textures':[{'extensions'"
                            ":{'KHR_texture_basisu':{'source':0}}}]",
         "KHR_texture_basisu"},
        {ONE_NODE "'meshes':[{'primitives':[{'mode':5,'attributes':{" GLTF_CARD
                  "}},{'mode':1,'attributes':{}},{'mode':0,'attributes':{}}]}]",
         "primitives[1]: points and lines"},
        {ONE_NODE CARD_MESH ",'materials':[{}]," CLIP(
             "'input':<f1 0>,'output':0", "'path':'pointer','extensions':{'KHR_animation_pointer':{"
                                          "'pointer':'/materials/0/alphaCutoff'}}"),
         "animation of \"alphaCutoff\""}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        read_members(*state, cases[index][0]);
        assert_one_warning(*state, 0, cases[index][1]);
    }
}

static void faults_are_named_by_their_path(void **state) {
    struct reading *reading = *state;
    static const char *const cases[][2] = {
        {"'extensionsRequired':['KHR_texture_basisu']",
         "extensionsRequired[0]: the file needs KHR_texture_basisu"},
        {"'nodes':[{},{'children':[2]},{'children':[1]}]", "].children: the nodes form a cycle"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]",
         "nodes[1].children[0]: nodes[2] is already a child"},
        {"'nodes':[{'children':[7]}]", "nodes[0].children[0]: the index 7 is out of range"},
        {"'nodes':[{'mesh':0}]", "nodes[0].mesh: the index 0 is out of range"},
        {"'nodes':[{'mesh':-1}]", "nodes[0].mesh: expected an index"},
        {"'nodes':[{'scale':[1,1]}]", "nodes[0].scale: expected an array of 3"},
        {"'nodes':{}", "nodes: expected an array"},
        {"'cameras':[{'type':'perspective','perspective':{}}]", "cameras[0].perspective.yfov"},
        {ONE_NODE "'meshes':[" GLTF_STRIP(GLTF_CARD, ",'indices':<H1 0 1 4>") "]",
         "primitives[0].indices: the index 4 is out of range"},
        {ONE_NODE "'meshes':[" GLTF_STRIP(GLTF_CARD, ",'indices':<f1 0 1 2>") "]",
         "accessors[1].componentType"},
        {ONE_NODE "'meshes':[" GLTF_STRIP(GLTF_CARD ",'NORMAL':<f3 0 0 1>", "") "]",
         "attributes.NORMAL: it has 1 elements"},
        {ONE_NODE "'meshes':[" GLTF_STRIP("'POSITION':<f2 0 0 1 0 0 1>", "") "]",
         "POSITION: expected a VEC3"},
        {ONE_NODE "'meshes':[" GLTF_STRIP("'POSITION':<f3 0 0 0 nan 0 0 0 1 0>", "") "]",
         "accessors[0]: element 1 is not finite"},
        {RAW_MESH RAW_VIEW "'accessors':[{'bufferView':0,'count':999999999," TRIPLES "}]",
         "accessors[0]: its 999999999 elements end at byte"},
        {RAW_MESH RAW_BUFFER "'bufferViews':[{'buffer':0,'byteLength':17}],'accessors':[{'"
                             "bufferView':0,'count':1," TRIPLES "}]",
         "bufferViews[0]: it ends at byte 17"},
        {RAW_MESH "'accessors':[{'count':999999999," TRIPLES "}]",
         "primitives[0]: the file unpacks to more than the limit"},
        {RAW_MESH RAW_VIEW "'accessors':[{'count':3," TRIPLES
                           ",'sparse':{'count':1,'values':{'bufferView':0},'indices':{'bufferView':"
                           "0,'componentType':5121}}}]",
         "sparse.indices: the index 9"},
        {RAW_MESH RAW_BUFFER
         "'bufferViews':[{'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteLength':16,'"
         "byteStride':256,'count':1e9}}}],'accessors':[{'bufferView':0,'count':3," TRIPLES "}]",
         "EXT_meshopt_compression: the file unpacks"},
        {"'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}}],"
         "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'accessors':[{'count':"
         "3," TRIPLES "},{'count':1e9," TRIPLES "}]",
         "attributes: the file unpacks"},
        /* A Draco header that claims 2^28 - 1 triangles. */
        {ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'extensions':{'KHR_draco_"
                  "mesh_compression':{'bufferView':0}}}]}],'accessors':[{'count':3," TRIPLES "}],"
                  "'bufferViews':[{'buffer':0,'byteLength':16}],'buffers':[{'byteLength':16,'uri':'"
                  "data:;base64,RFJBQ08CAgEAAAD///9/Aw=='}]",
         "KHR_draco_mesh_compression: the file unpacks"},
        {"'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}],'meshes':[" GLTF_STRIP(
             "'POSITION':<f3 0 0 0 1 0 0 0 1 0>,'JOINTS_0':<B4 0 0 0 0 3 0 0 0 0 0 0 "
             "0>,'WEIGHTS_0':<f4 1 0 0 0 1 0 0 0 1 0 0 0>",
             "") "]",
         "the joint 3 is out of range"},
        {ONE_NODE CARD_MESH
         "," CLIP("'input':<f1 1 0>,'output':<f3 0 0 0 0 0 0>", "'node':0,'path':'scale'"),
         "accessors[1]: the time of key 1"},
        {ONE_NODE CARD_MESH
         "," CLIP("'input':<f1 0 1>,'output':<f3 0 0 0 0 0 0>,'interpolation':'CUBICSPLINE'",
                  "'node':0,'path':'scale'"),
         "samplers[0].output: it has 2 elements, but 2 keys need 6"},
    };
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++)
        assert_refused(reading, gltf_text_write(&reading->scratch, "a.gltf", cases[index][0]), 0,
                       cases[index][1]);
}

static void a_glb_cut_anywhere_is_refused(void **state) {
    struct reading *reading = *state;
    struct text file;
    assert_true(text_open_binary(&file, MODELS "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb",
                                 &reading->err));
    for (size_t size = 4; size < span_length(file.rest); size += size / 2)
        assert_refused(reading,
                       scratch_write_bytes(&reading->scratch, "a.glb", file.rest.begin, size), 0,
                       "the file ends");
    text_close(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(shapes_have_their_area_and_bounds),
        READING_TEST(sparse_values_are_packed_whatever_the_stride),
        READING_TEST(compressed_meshes_are_unpacked),
        READING_TEST(maps_take_their_own_coordinates_pictures_and_samplers),
        READING_TEST(vertex_alpha_follows_the_mode),
        READING_TEST(a_normal_map_follows_the_tangents),
        READING_TEST(what_would_show_and_is_left_out_gets_a_warning),
        READING_TEST(faults_are_named_by_their_path),
        READING_TEST(a_glb_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* FBX and Collada: files that Blender wrote, and some that are written by hand. */
#include <stdio.h>
#include <string.h>

#include "geometry/import/common/material_spec.h"
#include "geometry/import/model/clips.h"
#include "tests/geometry/mesh_checks.h"

#define SHOTS CASES "shots/"

/* The caller destroys its asset and frees its entries. */
static struct clips open_clips(struct reading *reading, const char *path) {
    struct clips clips = {.asset = mesh_file_read(path, NULL, &reading->messages, &reading->err)};
    assert_string_equal(reading->err.cause, "");
    assert_int_equal(reading->messages.count, 0);
    assert_true(clips_sort(&clips));
    return clips;
}

static void close_clips(struct clips *clips) {
    asset_destroy((struct asset *)clips->asset);
    free(clips->entries);
}

static uint32_t node_named(const struct asset *asset, const char *name) {
    uint32_t index = 0;
    while (index + 1 < asset->node_count && strcmp(asset->nodes[index].name, name) != 0)
        index++;
    assert_string_equal(asset->nodes[index].name, name);
    return index;
}

/* Of a direction if `place` is 0, and of a point if it is 1. */
static vec3 carry(const struct transform *transform, vec3 vector, double place) {
    vec3 result;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = transform->row[axis];
        result.axis[axis] =
            (float)(row[0] * vector.x + row[1] * vector.y + row[2] * vector.z + row[3] * place);
    }
    return result;
}

static vec3 pose_vertex(const struct clips *clips, struct clip_time at, uint32_t node,
                        const struct asset_mesh *mesh, uint32_t vertex) {
    const struct asset *asset = clips->asset;
    double weights[2] = {0};
    assert_true(mesh->morph_count <= ARRAY_COUNT(weights));
    for (size_t index = 0; index < mesh->morph_count; index++)
        weights[index] = asset->morphs[mesh->first_morph + index].weight;
    clips_sample(clips, at, TARGET_MORPH_WEIGHTS, node, weights, ARRAY_COUNT(weights));
    vec3 own = mesh->vertices[vertex].position, sum = vec3_all(0);
    for (size_t index = 0; index < mesh->morph_count; index++)
        own = vec3_add_scaled(own, asset->morphs[mesh->first_morph + index].position_shifts[vertex],
                              (float)weights[index]);
    for (size_t index = 0; index < mesh->joint_count; index++) {
        const struct asset_joint *joint = &asset->joints[mesh->first_joint + index];
        struct transform to_whole = clips_node_to_whole(clips, at, joint->node_index);
        for (size_t share = 0; share < joint->weight_count; share++)
            if (joint->weights[share].vertex_index == vertex)
                sum = vec3_add_scaled(sum, carry(&to_whole, carry(&joint->inverse_bind, own, 1), 1),
                                      joint->weights[share].weight);
    }
    struct transform to_whole = clips_node_to_whole(clips, at, node);
    return mesh->joint_count > 0 ? sum : carry(&to_whole, own, 1);
}

struct posed {
    const char *path, *node; /* NULL for all */
    double seconds, unit;
    float bounds[6];
};

static void assert_bounds(const struct clips *clips, const struct posed *posed) {
    const struct asset *asset = clips->asset;
    vec3 lower = vec3_all(INFINITY), upper = vec3_all(-INFINITY);
    for (uint32_t index = 0; index < asset->node_count; index++) {
        const struct asset_node *node = &asset->nodes[index];
        for (size_t use = 0;
             use < node->mesh_count && (!posed->node || strcmp(node->name, posed->node) == 0);
             use++) {
            const struct asset_mesh *mesh = &asset->meshes[node->mesh_indices[use]];
            for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
                vec3 point = pose_vertex(clips, (struct clip_time){CLIP_ALL, posed->seconds}, index,
                                         mesh, vertex);
                lower = vec3_min(lower, point);
                upper = vec3_max(upper, point);
            }
        }
    }
    for (int index = 0; index < 6; index++)
        assert_near((index < 3 ? lower : upper).axis[index % 3] / posed->unit, posed->bounds[index],
                    1e-4);
}

/* Blender's bounds are those that make_shots.py prints, to four places. Its FBX starts at frame 1
 * and its Collada at frame 0, and the latter has no keys for morphs. */
static void poses_are_those_that_the_modeller_shows(void **state) {
    static const struct posed cases[] = {
        {SHOTS "blender.fbx", NULL, 0, 100, {-2.0404f, -0.0387f, -0.5f, 2.4225f, 2.025f, 2}},
        {SHOTS "blender.fbx",
         NULL,
         6 / 24.0,
         100,
         {-2.541f, -0.5739f, -0.5f, 2.8868f, 3.025f, 2.0895f}},
        {SHOTS "blender.dae",
         NULL,
         7 / 24.0,
         1,
         {-2.541f, -0.5739f, -0.5f, 2.8868f, 2.025f, 2.0895f}},
        {SHOTS "blender.dae", NULL, 13 / 24.0, 1, {-3.0427f, -0.9138f, -0.5f, 3.0388f, 2.025f, 2}},
        /* A quarter of a whole turn about a pivot at x = 1, of a mesh that is shifted to y = 2. */
        {SHOTS "keyed.fbx", "Door", 0.25, 1, {-2, -1, 5, -1, 0, 5}},
        /* The same turn, under a pre-rotation that stands the triangle up. */
        {SHOTS "keyed.fbx", "Joint", 0.25, 1, {-2, 0, 5, 0, 0, 7}},
        /* At (1/16, 1, 7) in that joint, of which it does not take the scale of 2. */
        {SHOTS "keyed.fbx", "Slider", 0.25, 1, {-3, -14, 5.125f, -2, -14, 6.125f}},
        {SHOTS "keyed.fbx", "Slider", 0.5, 1, {-1.5f, -14, 4, -0.5f, -14, 5}},
        /* It moves, and its corner rises by 4, as the square of the time. */
        {SHOTS "keyed.dae", "Door", 0.25, 1, {-0.9375f, 0, 5, 0.0625f, 1, 5.25f}},
        {SHOTS "keyed.dae", "Door", 1, 1, {1, 1, 5, 2, 2, 9}}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct clips clips = open_clips(*state, cases[index].path);
        assert_bounds(&clips, &cases[index]);
        close_clips(&clips);
    }
}

static vec3 aim_of(const struct clips *clips, uint32_t node, const struct transform *to_node) {
    struct transform to_whole = clips_node_to_whole(clips, (struct clip_time){CLIP_NONE, 0}, node);
    return vec3_normalize(carry(&to_whole, carry(to_node, vec3_make(0, 0, -1), 0), 0));
}

static const struct asset_camera *camera_named(const struct asset *asset, const char *name) {
    return &asset->cameras[asset->nodes[node_named(asset, name)].camera_index];
}

static const struct asset_lamp *lamp_named(const struct asset *asset, const char *name) {
    return &asset->lamps[asset->nodes[node_named(asset, name)].lamp_index];
}

static void assert_strength(const struct asset *asset, const char *name, enum asset_lamp_kind kind,
                            double red) {
    const struct asset_lamp *lamp = lamp_named(asset, name);
    assert_int_equal(lamp->kind, kind);
    assert_near(lamp->intensity * lamp->color.x / red, 1, 1e-5);
}

/* A lens of 36 mm on a film as wide, at 16:9; and lamps of 10 watts. */
static void blenders_cameras_and_lamps_keep_their_measures(void **state) {
    for (int is_fbx = 0; is_fbx < 2; is_fbx++) {
        struct clips clips = open_clips(*state, is_fbx ? SHOTS "blender.fbx" : SHOTS "blender.dae");
        const struct asset *asset = clips.asset;
        double unit = is_fbx ? 100 : 1;
        const struct asset_camera *camera = camera_named(asset, "Main.Cam");
        assert_near(camera->lens_radians, 2 * atan(0.5 * 9 / 16), 1e-6);
        assert_vec3(aim_of(&clips, node_named(asset, "Main.Cam"), &camera->to_node), 0, sin(1.4),
                    -cos(1.4));
        assert_near(camera_named(asset, "Plan")->height / unit, 8.0 * 9 / 16, 1e-5);
        assert_strength(asset, "Sun", ASSET_LAMP_SUN, 10);
        assert_strength(asset, "Point", ASSET_LAMP_POINT, 10 / (4 * PI) * unit * unit);
        assert_strength(asset, "Area", ASSET_LAMP_AREA, 10 / PI);
        const struct asset_lamp *spot = lamp_named(asset, "Spot");
        assert_vec3(vec3_make((float)spot->inner_radians, (float)spot->outer_radians,
                              spot->color.y / spot->color.x),
                    0.3, 0.5, 0.5);
        assert_vec3(aim_of(&clips, node_named(asset, "Spot"), &spot->to_node), 0, sin(0.5),
                    -cos(0.5));
        assert_string_equal(asset->morphs[1].name, "Smile");
        assert_int_equal(asset->clip_count, is_fbx ? 3 : 1);
        close_clips(&clips);
    }
}

static void other_cameras_and_lamps_follow_the_formats(void **state) {
    for (int is_fbx = 0; is_fbx < 2; is_fbx++) {
        struct clips clips = open_clips(*state, is_fbx ? SHOTS "keyed.fbx" : SHOTS "keyed.dae");
        const struct asset *asset = clips.asset;
        assert_string_equal(asset->clips->name, "Open");
        assert_near(asset->clips->seconds, 1, 0);
        assert_near(asset->cameras->lens_radians, PI / 2, 1e-9);
        assert_vec3(aim_of(&clips, node_named(asset, "Eye"), &asset->cameras->to_node), 1, 0, 0);
        assert_strength(asset, "Bulb", ASSET_LAMP_POINT, 2 * PI);
        close_clips(&clips);
    }
}

static void lenses_visibility_and_cuts_are_keyed(void **state) {
    struct clips clips = open_clips(*state, SHOTS "keyed.fbx");
    struct clip_time before = {0, 0.25}, after = {0, 0.5};
    uint32_t door = node_named(clips.asset, "Door"), slider = node_named(clips.asset, "Slider");
    assert_near(clips_camera(&clips, before, 0).lens_radians, 2 * atan(0.5), 1e-6);
    assert_true(clips_show_node(&clips, before, door) && !clips_show_node(&clips, after, door));
    assert_true(clips_jump(&clips, before, 0.5, NODE_TARGETS(slider)));
    assert_false(clips_jump(&clips, before, 0.49, NODE_TARGETS(slider)));
    close_clips(&clips);
}

static void blenders_materials_mean_what_they_do_there(void **state) {
    struct reading *reading = *state;
    static const char *const painted[] = {SHOTS "painted.fbx", SHOTS "painted.dae"};
    for (size_t index = 0; index < ARRAY_COUNT(painted); index++) {
        const struct mesh *mesh = read_file(reading, painted[index]);
        assert_near(vec3_distance(corner_color(mesh, 0, 0), vec3_make(0.5f, 0.2f, 0.05f)), 0,
                    0.005); /* half a byte */
    }
    struct clips clips = open_clips(reading, SHOTS "blender.dae");
    assert_near(clips.asset->materials->material.metal, 1, 0);
    close_clips(&clips);
    clips = open_clips(reading, SHOTS "tiled.fbx");
    assert_near(clips.asset->materials->maps[MAP_EMISSION].map.transform[0][0], 2, 0);
    close_clips(&clips);
}

/* Of the file, with the first `old` replaced. */
static const char *write_changed(struct reading *reading, const char *name, const char *old,
                                 const char *new) {
    char path[64], text[8192];
    struct text file;
    (void)snprintf(path, sizeof path, SHOTS "%s", name);
    assert_true(text_open(&file, path, &reading->err));
    const char *found = strstr(file.bytes, old);
    assert_non_null(found);
    assert_true(snprintf(text, sizeof text, "%.*s%s%s", (int)(found - file.bytes), file.bytes, new,
                         found + strlen(old)) < (int)sizeof text);
    text_close(&file);
    return scratch_write(&reading->scratch, name, text);
}

static void bad_files_get_their_line_and_cause(void **state) {
    static const struct {
        const char *name, *old, *new;
        size_t line;
        const char *cause;
    } cases[] = {
        {"keyed.fbx", "\"OO\",4,0", "\"OO\",2,3", 16, "\"Joint\" is its own ancestor"},
        {"keyed.fbx", "0,1,-3", "0,1,-9", 4, "index out of range"},
        {"keyed.fbx", "*9", "*4000000000", 5, "more than the file holds"},
        {"keyed.fbx", "a: 0,360", "a: 0", 62, "2 times and 1 values"},
        {"keyed.fbx", "a: 0,360", "a: 0,nan", 64, "no number"},
        {"keyed.fbx", "a: 46186158000,92372316000", "a: 2,1", 62, "out of order"},
        {"keyed.fbx", "7400", "6100", 2, "before version 7"},
        {"keyed.fbx", "Objects: {", "Objects: {{", 3, "not the text of an FBX file"},
        {"keyed.dae", "<instance_light url=\"#bulb\"/>",
         "<node id=\"a\"><instance_node url=\"#a\"/></node>", 47, "\"a\" is its own ancestor"},
        {"keyed.dae", "<p>0 1 2", "<p>0 1 3", 10, "index 3, but its source has 3"},
        {"keyed.dae", "count=\"9\"", "count=\"900000000\"", 7, "more than the file holds"},
        {"keyed.dae", "<p>", "<vcount>900000000</vcount><p>", 10, "more than the file holds"},
        {"keyed.dae", "0 0 5,0", "0 0", 45, "needs 3 finite numbers"},
        {"keyed.dae", "1 2</float", "2 1</float", 38, "out of order"},
        {"keyed.dae", "0 360", "0 360 1", 34, "2 times and 3 values"},
        {"keyed.dae", "</mesh>", "", 11, "the XML is wrong"}};
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++)
        assert_refused(*state,
                       write_changed(*state, cases[index].name, cases[index].old, cases[index].new),
                       cases[index].line, cases[index].cause);
}

static void a_bomb_is_refused_before_it_grows(void **state) {
    struct reading *reading = *state;
    /* One element, whose array says that it inflates to 2^31 doubles. */
    static const char packed[] = "Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0"
                                 "\x36\0\0\0\1\0\0\0\x0d\0\0\0\1A"
                                 "d\0\0\0\x80\1\0\0\0\0\0\0\0";
    assert_refused(reading, scratch_write_bytes(&reading->scratch, "a.fbx", packed, sizeof packed),
                   0, "at byte 40: the arrays would inflate");
    assert_refused(reading,
                   scratch_write_bytes(&reading->scratch, "a.fbx", packed, sizeof packed - 5), 0,
                   "at byte 40: the FBX file is cut short");
    char text[4096] = "<COLLADA><library_nodes>";
    for (int level = 0; level < 30; level++)
        (void)snprintf(
            text + strlen(text), sizeof text - strlen(text),
            "<node id='n%d'><instance_node url='#n%d'/><instance_node url='#n%d'/></node>%s", level,
            level + 1, level + 1, level == 29 ? "</library_nodes></COLLADA>" : "");
    assert_refused(reading, scratch_write(&reading->scratch, "a.dae", text), 1,
                   "with all their copies");
}

static void animation_that_is_left_out_gets_a_warning(void **state) {
    read_file(*state, write_changed(*state, "keyed.dae", "door/hinge.ANGLE", "paint/color.R"));
    assert_one_warning(*state, 0, "\"paint/color.R\" on line 38");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(poses_are_those_that_the_modeller_shows),
        READING_TEST(blenders_cameras_and_lamps_keep_their_measures),
        READING_TEST(other_cameras_and_lamps_follow_the_formats),
        READING_TEST(lenses_visibility_and_cuts_are_keyed),
        READING_TEST(blenders_materials_mean_what_they_do_there),
        READING_TEST(bad_files_get_their_line_and_cause),
        READING_TEST(a_bomb_is_refused_before_it_grows),
        READING_TEST(animation_that_is_left_out_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/geometry/movie_checks.h"

static void movie_statements_set_the_movie(void **state) {
    const struct movie *movie = stage_load(*state, "t\n3\nIMAGE 320,200\nsky .5 1 7\ntime -1 3\n");
    assert_int_equal(movie->width, 320);
    assert_int_equal(movie->height, 200);
    assert_triple(movie_atmosphere(movie, 0).sky.axis, 0.5, 1, 7, 0);
    assert_near(movie_frame_time(movie, 2), 1, 0);
}

static void at_has_four_forms(void **state) {
    const struct movie *movie = stage_load(*state, "t\n1\nobject a cube\nat 2 4 6 -2\n"
                                                   "object b cube\nat 5\n"
                                                   "object c cube\nat 1,2 3\nat Z=7 x=-1\n");
    assert_position(movie_pose_object(movie, 0, 0), -1, -2, -3);
    assert_position(movie_pose_object(movie, 1, 0), 5, 5, 5);
    assert_position(movie_pose_object(movie, 2, 0), -1, 2, 7);
}

static void a_point_at_infinity_is_a_sun(void **state) {
    const struct movie *movie =
        stage_load(*state, "t\n1\nobject sun point\nat 0 3 4 0\nlight 1 .5 .25 intensity 4\n"
                           "object wide sun\nsize 10\nkey 0 at 1 0 0 0\nkey 1 at -1 0 0 0\n"
                           "object bulb sun\nat 0 3 4\n");
    struct object_pose sun = movie_pose_object(movie, 0, 0);
    assert_true(sun.at_infinity);
    assert_position(sun, 0, 0.6, 0.8);
    assert_near(sun.sun_width_degrees, 0.53, 0);
    assert_triple(sun.look.light.axis, 4, 2, 1, 0);
    assert_near(movie_pose_object(movie, 1, 0).sun_width_degrees, 10, 0);
    assert_position(movie_pose_object(movie, 1, 0.5), 0, 0, 1);
    assert_false(movie_pose_object(movie, 2, 0).at_infinity);
    assert_near(movie_pose_object(movie, 2, 0).look.light.x, 4, 0);
}

static void keys_come_in_any_order_and_hold_their_ends(void **state) {
    const struct movie *movie = stage_load(*state, "t\n1\nobject a cube\nat 9 9 9\n"
                                                   "key 3 at 4 0 0  size 3\nkey 1 at 0 0 0\n"
                                                   "object b cube\nat 1 2 3\nkey 1 at z=5\n"
                                                   "object A\nkey 2 size 1 1 2\nkey 3 at 6 0 0\n");
    assert_position(movie_pose_object(movie, 0, 0), 0, 0, 0);
    assert_position(movie_pose_object(movie, 0, 2), 2, 0, 0);
    assert_position(movie_pose_object(movie, 0, 7), 6, 0, 0);
    assert_column(movie_pose_object(movie, 0, 1), 2, 0, 0, 2);
    assert_column(movie_pose_object(movie, 0, 2.5), 2, 0, 0, 2.5);
    assert_true(movie_pose_object(movie, 0, 7).visible);
    assert_position(movie_pose_object(movie, 1, 0), 1, 2, 5);
}

static void every_look_can_be_keyed(void **state) {
    const struct movie *movie = stage_load(
        *state, "t\n1\nobject a cube\n"
                "key 0 color 0 0 0 mirror 0 rough 0 glass 1 translucent 0 light 0 0 0\n"
                "key 1 light 1 2 3 intensity 2 color 1 .5 0 0 mirror 1 .5 0 rough .5 glass 2 "
                "translucent 1\n");
    struct look look = movie_pose_object(movie, 0, 0.5).look;
    struct material material = look_apply(&look, material_default());
    assert_triple(material.color.axis, 0.5, 0.25, 0, 0);
    assert_near(material.alpha, 0.5, 0);
    assert_triple(material.mirror.axis, 0.5, 0.25, 0, 0);
    assert_triple(material.emission.axis, 1, 2, 3, 0);
    assert_near(material.rough, 0.25, 0);
    assert_near(material.ior, 1.5, 0);
    assert_near(material.translucent, 0.5, 0);
}

static void the_air_may_follow_the_time(void **state) {
    const struct movie *movie =
        stage_load(*state, "t\n3\nfps 30\nshutter .5\ntonemap filmic\nexposure (2*t)\nfog .1 .2 .3 "
                           "(t/4)\nsky (t) 0 1\n");
    struct atmosphere air = movie_atmosphere(movie, 0.5);
    assert_near(movie->frames_per_second, 30, 0);
    assert_int_equal(movie->tonemap, TONEMAP_FILMIC);
    assert_near(air.exposure_stops, 1, 0);
    assert_triple(air.fog_color.axis, 0.1, 0.2, 0.3, FLOAT_ERROR);
    assert_near(air.fog_density, 0.125, 0);
    assert_triple(air.sky.axis, 0.5, 0, 1, 0);
    assert_true(movie->has_changing_sky);
    assert_near(movie_shutter_interval(movie, 0.5).low, 0.375, 0);
    assert_near(movie_shutter_interval(movie, 0.5).high, 0.625, 0);
}

static void a_colour_has_four_forms(void **state) {
    static const struct {
        const char *line;
        double red, green, blue, alpha;
    } cases[] = {
        {"color hsv 30 1 1", 1, 0.5, 0, -1},
        {"color hsv -120 .5 .8 .25", 0.4, 0.4, 0.8, 0.25},
        {"color hsv (360*t) 1 1", 0, 1, 1, -1},
        {"color hex FF8000", 1, 0.2158605, 0, -1},
        {"color hex 0a00bc .5", 0.0030353, 0, 0.5028865, 0.5},
        {"color RebeccaPurple", 0.1328683, 0.0331048, 0.3185468, -1},
        {"color gray", 0.2158605, 0.2158605, 0.2158605, -1},
        {"key 0 color red size 1\nkey 1 color hex 0000ff", 0.5, 0, 0.5, -1},
        {"color (4*t) 0 (-t)", 1, 0, 0, -1},
    };
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        struct look look = pose_of_cube(*state, cases[index].line, 0.5).look;
        assert_triple(look.color, cases[index].red, cases[index].green, cases[index].blue,
                      FLOAT_ERROR);
        assert_near(look.color[3], cases[index].alpha, 0);
    }
}

static void assert_beam(struct beam actual, struct beam expected) {
    assert_memory_equal(&actual, &expected, offsetof(struct beam, edge_degrees) + sizeof(float));
    assert_ptr_equal(actual.profile, expected.profile);
}

static void a_light_has_a_beam_that_can_be_keyed(void **state) {
    struct object_pose pose = pose_of_cube(
        *state,
        "light 1 2 3 spot 30 5 intensity (4*t) fade 1 limit 7\nsoften 3\nfilter 1 .5 0\nunlit",
        0.5);
    assert_triple(pose.look.light.axis, 2, 4, 6, 0);
    assert_beam(pose.beam, (struct beam){7, 1, 3, 30, 5, NULL});
    assert_triple(pose.look.filter.axis, 1, 0.5, 0, 0);
    assert_true(pose.look.is_unlit);
    pose = pose_of_cube(
        *state, "light 1 1 1 intensity 2\nkey 0 spot 10 0 intensity 0\nkey 1 spot 30 8 intensity 6",
        0.5);
    assert_triple(pose.look.light.axis, 3, 3, 3, 0);
    assert_beam(pose.beam, (struct beam){INFINITY, 2, 0, 20, 4, NULL});
    pose = pose_of_cube(
        *state, "key 0 light 1 0 0 intensity 4\nkey 1 light 0 0 1\nlight 1 1 1 intensity 9", 0.5);
    assert_triple(pose.look.light.axis, 2, 0, 0.5, 0);
}

static void bookmarks_key_a_camera_that_can_focus(void **state) {
    const struct movie *movie =
        stage_load(*state, "t\n3\nbookmark near at 0 -2 0 lookat 0 0 0 lens 20\nobject eye camera\n"
                           "key 2 bookmark near focus 2 .1\nkey 4 bookmark far focus 6 "
                           ".3\nbookmark far lens 60 at 4 -6 0 lookat 4 0 0\n");
    struct camera_pose camera = movie_pose_camera(movie, movie_frame_time(movie, 2));
    assert_triple(camera.position, 2, -4, 0, 0);
    assert_triple(camera.direction, 0, 1, 0, 0);
    assert_near(camera.lens_degrees, 40, 0);
    assert_near(camera.focus_distance, 4, 0);
    assert_near(camera.aperture_radius, 0.2, DOUBLE_ERROR);
}

static void the_shutter_never_spans_a_cut(void **state) {
    const struct movie *movie = stage_load(
        *state, "t\n3\nshutter 1\nobject first camera\nvisible 0 .6\nobject second camera\n");
    assert_string_equal(movie_pose_camera(movie, 0.6).name, "first");
    assert_string_equal(movie_pose_camera(movie, 0.7).name, "second");
    assert_near(movie_shutter_interval(movie, 0.5).low, 0.25, 0);
    assert_near(movie_shutter_interval(movie, 0.5).high, 0.6, FLOAT_ERROR);
}

static void a_polygon_is_written_out(void **state) {
    struct stage *stage = *state;
    const struct movie *movie = stage_load(
        stage, "t\n1\nobject a polygon\npoints 0,0,0 2,0,0 2,1,0 1,1,0 1,2,0 0,2,0\n"
               "object b a\ncolors 1 0 0\nnormals 0 3 4\nobject c a\ndetail 25 %\nobject d c\n");
    const struct mesh *plain = movie->meshes[movie->objects[0].mesh_index],
                      *painted = movie->meshes[movie->objects[1].mesh_index];
    assert_int_equal(movie->mesh_count, 2);
    assert_int_equal(plain->triangle_count, 4);
    assert_null(plain->colors);
    assert_triple(painted->colors[5].axis, 1, 0, 0, 0);
    assert_triple(painted->normals[5].axis, 0, 0.6, 0.8, FLOAT_ERROR);
    assert_near(movie->objects[3].detail.share, 0.25, 0);
    assert_refused(stage, "t\n1\nobject a polygon\n", 3, "at least 3 points");
    assert_refused(stage, "t\n1\nobject a polygon\npoints 0 0 0 1 0 0 0 1 0\ncolors 1 0 0 0 1 0\n",
                   5, "2 colors for 3 points");
    static const struct fault faults[] = {{"points 0 0 0 1 0", "found 5 numbers"},
                                          {"points 0 0 0 1,5 0 0 0 1", "decimal comma"},
                                          {"points 0 0 0 1 0 0 2 0 0", ""},
                                          {"points 0 0 0 1 0 0 0 (t) 0", "cannot change"}};
    assert_faults(stage, "polygon", faults, ARRAY_COUNT(faults));
}

static void smooth_objects_share_a_mesh_of_their_own(void **state) {
    const struct movie *movie = stage_load(
        *state,
        "t\n1\nobject a cube\nsmooth 100\nobject b cube\nobject c a\nobject d cube\nsmooth\n");
    assert_int_equal(movie->mesh_count, 3);
    assert_int_equal(movie->objects[2].mesh_index, movie->objects[0].mesh_index);
    assert_null(movie->meshes[movie->objects[1].mesh_index]->normals);
    assert_near(fabsf(movie->meshes[movie->objects[0].mesh_index]->normals[0].x), 1 / sqrt(3),
                FLOAT_ERROR);
}

static void pictures_are_layered_and_read_once(void **state) {
    static const char picture[] =
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x40\x20\x81\x80\x40\x20\x81";
    struct stage *stage = *state;
    scratch_write(&stage->scratch, "old wall.hdr", picture);
    const struct movie *movie = stage_load(
        stage,
        "t\n2\nobject a cube\nmap image old wall.hdr order 2 tile 3 4 at (t) .5 angle 30 mix .25\n"
        "map bump checker\nmap reflect \"old wall.hdr\" order 1\nobject b a\nsky old wall.hdr "
        "angle (90*t) intensity 2\n");
    struct layers layers = movie_pose_object(movie, 1, 0.5).layers;
    assert_int_equal(layers.count, 3);
    assert_true(layers.items[0].kind == LAYER_BUMP && !layers.items[0].texture &&
                layers.items[0].mix == 1);
    assert_true(layers.items[1].kind == LAYER_REFLECT &&
                layers.items[1].texture == layers.items[2].texture);
    const struct layer *top = &layers.items[2];
    assert_true(top->tile[0] == 3 && top->tile[1] == 4 && top->at[0] == 0.5f &&
                top->angle_degrees == 30 && top->mix == 0.25f);
    assert_int_equal(movie->objects[1].changes, CHANGE_COLOR);
    assert_triple(texture_texel(movie->sky_map, 0, 0).color.axis, 1, 0.5, 0.25, 0.01);
    assert_triple(movie_atmosphere(movie, 0.5).sky.axis, 2, 2, 2, 0);
    assert_near(movie_atmosphere(movie, 0.5).sky_angle_degrees, 45, 0);
}

static void an_attribute_without_effect_gets_a_warning(void **state) {
    struct stage *stage = *state;
    stage_load(stage,
               "t\n1\nobject a cube\nlens 40\nenabled false\nobject b camera\nlight 1 1 1\n");
    assert_message(stage, 0, MESSAGE_WARNING, 4, "'lens' has no effect on the surface 'a'");
    assert_message(stage, 1, MESSAGE_WARNING, 5, "not a camera");
    assert_message(stage, 2, MESSAGE_WARNING, 7, "'light' has no effect on the camera 'b'");
    assert_true(stage->movie->has_default_light);
}

static void bad_values_are_refused(void **state) {
    static const struct fault faults[] = {
        {"color 255 0 0", "8-bit"},
        {"color -1 0 0", "color must be from 0 to 1, not -1"},
        {"color 1 1 1 2", "alpha must be"},
        {"color 1 1", "expected 'color R G B [A]', but found 2 numbers"},
        {"color 0,5 0,2 0,1", "decimal comma"},
        {"at 1,5 2 3", "decimal comma"},
        {"at z=1,5", "decimal comma"},
        {"key 0,5 at 1", "decimal comma"},
        {"at 1e39", "must be from -1e+12 to 1e+12"},
        {"at 1e999", "not a finite number"},
        {"at nan", "not a finite number"},
        {"at 1 1 1 1e-320", "at must be"},
        {"at 1 2 3 0", "only a point"},
        {"at z=", "found 0 numbers"},
        {"at 1 size 2", "unexpected 'size'"},
        {"mirror 1.5", "mirror must be"},
        {"rough -1", "rough must be"},
        {"glass 0", "glass must be"},
        {"translucent 2", "translucent must be"},
        {"lens 0", "lens must be"},
        {"lens 180", "lens must be"},
        {"light -1 0 0 intensity 0", "light must be"},
        {"light 1 1 1 intensity -1", "intensity must be"},
        {"light 1e9 0 0 intensity 1e9", "light must be"},
        {"image 0 10", "image width"},
        {"image 10 20000", "image height"},
        {"image 640x480", "'640x480' is not"},
        {"sky -1 0 0", "sky must be"},
        {"time 2 1", "before its start"},
        {"enabled yes", "'enabled true' or"},
        {"key 1", "sets nothing"},
        {"key at 1", "one time after 'key'"},
        {"key 1 enabled true", "not an attribute that a key can set"},
        {"object", "name is missing"},
        {"object \"a cube", "closing quote"},
        {"object THING cube", "line 3 already defines"},
        {"object caf\xE9 cube", "UTF-8"},
        {"object \xED\xA0\x80 cube", "UTF-8"},
        {"object \xF4\x90\x80\x80 cube", "UTF-8"},
        {"object self self", "not a prototype"},
        {"size \x01", "control byte"},
        {"at \xE2\x88\x92"
         "1 0 0",
         "typeset minus"},
        {"color hex #ff0000", "no '#'"},
        {"color hsv 0 2 1", "saturation"},
        {"angle 9 axis 0 0 0", "no axis"},
        {"visible 1 0", "before its start"},
        {"smooth 200", "crease angle"},
        {"detail 0%", "above 0%"},
        {"detail 2,5%", "decimal comma"},
        {"points 0 0 0", "only for an object whose prototype is 'polygon'"},
        {"sky absent.hdr", "absent.hdr"},
        {"map image test.movie", "the picture"},
        {"map image checker mix 2", "mix must be"},
        {"key 0 lookat thing", "with no key"},
        {"bookmark b at 1 2 3", "lookat X Y Z"},
    };
    assert_faults(*state, "cube", faults, ARRAY_COUNT(faults));
    assert_refused(*state, "t\n1\nobject a cube\nsize 1e10\n", 3, "wider than the limit");
    assert_refused(*state, "t\n1\nobject a point\nat 0 0 0 0\n", 4, "no direction");
    assert_refused(*state, "t\n1\nobject a point\nat 0 0 1 0\nsize 200\n", 3, "0 to 180 degrees");
    assert_refused(*state, "t\n1\nobject a point\nkey 0 at 0 0 1 0\nkey 1 at 1\n", 5,
                   "all be at infinity");
}

static void a_slip_suggests_the_nearest_word(void **state) {
    static const struct fault faults[] = {
        {"colour 1 1 1", "unknown statement 'colour'; did you mean 'color'?"},
        {"objetc a cube", "did you mean 'object'?"},
        {"key 0 at 1 angel 0 0 0", "did you mean 'angle'?"},
        {"object thign", "did you mean 'thing'?"},
        {"object a Spere", "did you mean 'sphere'?"},
        {"object a things", "did you mean 'thing'?"},
        {"parent thong", "did you mean 'thing'?"},
        {"lookat veiwer", "did you mean 'viewer'?"},
        {"color tomatoe", "did you mean 'tomato'?"},
        {"coloring to gren time 1", "did you mean 'green'?"},
        {"light 1 1 1 intensty 4", "did you mean 'intensity'?"},
        {"curve smoth", "did you mean 'smooth'?"},
        {"tonemap flimic", "did you mean 'filmic'?"},
        {"map bmup checker", "did you mean 'bump'?"},
        {"map image wood.png tiles 2 2", "did you mean 'tile'?"},
        {"move by 1 0 0 time 1 pingpnog 2", "did you mean 'pingpong'?"},
        {"move by 1 0 0 time 1 vary easein", "did you mean 'ease-in'?"},
        {"angle 30 axes 0 0 1", "did you mean 'axis'?"},
        {"clock c modulo 2", "did you mean 'modulus'?"},
        {"interpolate thing.colour key 0 value 1 1 1", "did you mean 'color'?"},
        {"interpolate thin.rough key 0 value 1", "did you mean 'thing'?"},
        {"at (sine(t)) 0 0", "did you mean 'sin'?"},
    };
    struct stage *stage = *state;
    assert_faults(stage, "cube", faults, ARRAY_COUNT(faults));
    assert_refused(stage, "t\n1\nxylophone\n", 3, "unknown statement");
    assert_null(strstr(stage->err.cause, "did you mean"));
}

static void habits_from_other_programs_get_a_hint(void **state) {
    static const struct fault faults[] = {
        {"position 1 2 3", "did you mean 'at'?"},
        {"Texture a.png", "did you mean 'map'?"},
        {"interpolate thing.rotation key 0 value 0 0 0", "did you mean 'angle'?"},
        {"key 0 scale 2", "did you mean 'size'?"},
        {"color #ff8000", "'color hex RRGGBB', with no '#'"},
        {"mirror 1 rough .2", "'rough': a statement needs a line of its own"},
    };
    assert_faults(*state, "cube", faults, ARRAY_COUNT(faults));
}

static void a_mistyped_file_name_suggests_its_neighbour(void **state) {
    struct stage *stage = *state;
    scratch_write(&stage->scratch, "teapot.obj", TRIANGLE_OBJ);
    scratch_write(&stage->scratch, "props.inc", "");
    scratch_write(&stage->scratch, "noon.hdr", "");
    static const struct fault faults[] = {
        {"object b teapott.obj", "did you mean 'teapot.obj'?"},
        {"object b teapot", "did you mean 'teapot.obj'?"},
        {"include prop.inc", "did you mean 'props.inc'?"},
        {"sky non.hdr", "did you mean 'noon.hdr'?"},
    };
    assert_faults(stage, "cube", faults, ARRAY_COUNT(faults));
    pose_of_cube(stage, "map image nono.hdr", 0);
    assert_message(stage, 0, MESSAGE_WARNING, 4, "did you mean 'noon.hdr'?");
    assert_refused(stage, "t\n1\nobject b table.obj\n", 3, "No such file");
    assert_null(strstr(stage->err.cause, "did you mean"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(movie_statements_set_the_movie),
        STAGE_TEST(at_has_four_forms),
        STAGE_TEST(a_point_at_infinity_is_a_sun),
        STAGE_TEST(keys_come_in_any_order_and_hold_their_ends),
        STAGE_TEST(every_look_can_be_keyed),
        STAGE_TEST(the_air_may_follow_the_time),
        STAGE_TEST(a_colour_has_four_forms),
        STAGE_TEST(a_light_has_a_beam_that_can_be_keyed),
        STAGE_TEST(bookmarks_key_a_camera_that_can_focus),
        STAGE_TEST(the_shutter_never_spans_a_cut),
        STAGE_TEST(a_polygon_is_written_out),
        STAGE_TEST(smooth_objects_share_a_mesh_of_their_own),
        STAGE_TEST(pictures_are_layered_and_read_once),
        STAGE_TEST(an_attribute_without_effect_gets_a_warning),
        STAGE_TEST(bad_values_are_refused),
        STAGE_TEST(a_slip_suggests_the_nearest_word),
        STAGE_TEST(habits_from_other_programs_get_a_hint),
        STAGE_TEST(a_mistyped_file_name_suggests_its_neighbour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

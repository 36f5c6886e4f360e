/* No command writes over one of its inputs, or twice to one file. */
#include "tests/render/farm_checks.h"

#include "geometry/base/array.h"
#include "render/app/files/output_file.h"

struct clash {
    const char *cause, *arguments[9];
};

static void make_link(struct scratch *scratch, const char *target, const char *name) {
    struct error err;
    assert_true(output_file_make_folders(scratch_path(scratch, name), &err));
    assert_int_equal(symlink(target, scratch_path(scratch, name)), 0);
}

/* Every name, with the inode, size and time of each file. Running a program changes the .txt, and
 * this listing may see the two files that catch its own output. */
static const char *list_all(struct scratch *scratch) {
    return PROCESS_RUN(scratch, "sh", "-c",
                       "find . -type d -print -o ! -name '*.txt' ! -path ./output ! -path ./errors "
                       "-printf '%p %i %s %T@\\n' | sort")
        .output;
}

static void assert_refused(struct scratch *scratch, const struct clash *clashes, size_t count) {
    const char *before = list_all(scratch);
    assert_contains(before, "./a.movie ");
    for (size_t index = 0; index < count; index++)
        assert_ends(
            program_run_list(scratch, (struct program_setting){0}, clashes[index].arguments), 2,
            clashes[index].cause);
    assert_string_equal(list_all(scratch), before);
}

/* wood.png is whole, t/7.png is damaged, and spare.png belongs to a material that nothing uses. */
static void write_scene(struct scratch *scratch) {
    write_farm_movie(scratch, ".");
    assert_ends(PROGRAM_RUN(scratch, RENDER_QUICKLY, "a.movie", "--frames=1", "-o", "wood.png"), 0,
                "");
    scratch_write(scratch, "a.movie", FARM_MOVIE "include more.inc\n");
    scratch_write(scratch, "more.inc", "sky wood.png\n");
    scratch_write(scratch, "sail.mtl",
                  FARM_MATERIAL "map_Kd t/7.png\nnewmtl spare\nmap_Kd spare.png\n");
    scratch_write(scratch, "t/7.png", "damaged");
    scratch_write(scratch, "spare.png", "unused");
}

#define STILL "render", "a.movie", "--frames=1"

static void render_and_bake_spare_every_input_by_any_name(void **state) {
    static const struct clash clashes[] = {
        {"the frame 'wood.png' would write over the input 'wood.png'", {STILL, "-o=wood.png"}},
        {"input 'wood.png'", {STILL, "-o=new/../wood.png"}},
        {"input 'wood.png'", {STILL, "-o=hard.png"}},
        {"input 'wood.png'", {STILL, "-o=soft.png"}},
        {"input 'wood.png'", {STILL, "-o=deep/t/../wood.png"}},
        {"input 'spare.png'", {STILL, "-o=spare.png"}},
        {"'deep/t/7.png' would write over the input 't/7.png'",
         {"render", "a.movie", "-o=deep/t/#.png"}},
        {"--stats './a.movie' would", {STILL, "--stats=./a.movie"}},
        {"input 'more.inc'", {STILL, "--stats=more.inc"}},
        {"input 'sail.mtl'", {STILL, "--stats=sail.mtl"}},
        {"--video 'v.gif' would", {STILL, "--video=v.gif"}},
        {"the record", {STILL, "-o=r"}},
        {"--cache 'sail.obj' would", {STILL, "--cache=sail.obj"}},
        {"--cache 'sail.obj' would", {"probe", "a.movie", "--cache=sail.obj"}},
        {"input 'sail.obj'", {"bake", "a.movie", "-o=b.ply"}}};
    write_scene(*state);
    assert_int_equal(link(scratch_path(*state, "wood.png"), scratch_path(*state, "hard.png")), 0);
    make_link(*state, "wood.png", "soft.png");
    make_link(*state, "../t", "deep/t");
    make_link(*state, "sail.obj", "v.gif");
    make_link(*state, "sail.obj", "b.ply");
    make_link(*state, "../../a.movie", "r/.patchlight/frame_0001.png.json");
    assert_refused(*state, clashes, ARRAY_COUNT(clashes));
    assert_ends(PROGRAM_RUN(*state, RENDER_QUICKLY, "a.movie", "--frames=1-6", "-o=t/#.png"), 0,
                "");
}

static void two_outputs_never_share_a_file(void **state) {
    static const struct clash clashes[] = {
        {"--stats 'n/./x.png' would write over the frame 'n/x.png'",
         {STILL, "-o=n/x.png", "--stats=n/./x.png"}},
        {"over --video", {STILL, "--video=v.gif", "--stats=dangling"}},
        {"over the record", {STILL, "-o=n", "--stats=n/.patchlight/frame_0001.png.json"}},
        {"over --json", {"compare", "wood.png", "wood.png", "--json=j", "--junit=./j"}},
        {"over --json", {"compare", "wood.png", "wood.png", "--json=r/index.html", "--report=r"}}};
    write_scene(*state);
    make_link(*state, "v.gif", "dangling");
    assert_refused(*state, clashes, ARRAY_COUNT(clashes));
    assert_ends(PROGRAM_RUN(*state, "compare", "wood.png", "wood.png", "--json=/dev/null",
                            "--junit=/dev/null"),
                0, "");
}

static void inputs_named_like_a_temporary_or_a_cache_file_are_spared(void **state) {
    write_farm_movie(*state, ".");
    char *name = output_file_temporary_path("x.png");
    scratch_write(*state, name, FARM_MOVIE);
    scratch_write(*state, "c/key/solution", "Only sky\n1\nsky 1 1 1\n");
    const struct clash clashes[] = {
        {"the temporary file", {"render", name, "--frames=1", "-o=x.png"}},
        {"the cache's file", {"render", "c/key/solution", "--cache=c"}}};
    assert_refused(*state, clashes, ARRAY_COUNT(clashes));
    free(name);
}

static void the_cache_writes_through_no_link(void **state) {
    write_room_movie(*state, "");
    const char *script = scratch_read(*state, "room.movie", NULL);
    for (int run = 0; run < 2; run++) {
        assert_ends(PROGRAM_RUN(*state, "render", "room.movie", "--frames=1", "--size=8x8",
                                "--quality=draft", "--cache=c"),
                    0, "");
        assert_ends(PROCESS_RUN(*state, "sh", "-c",
                                "cd c/* && test ! -L solution && ln -sf ../../room.movie solution"),
                    0, "");
    }
    assert_string_equal(scratch_read(*state, "room.movie", NULL), script);
}

static void standard_output_is_no_input(void **state) {
    static const char *const lines[] = {
        "\"$0\" inspect a.movie >>sail.obj", "\"$0\" check a.movie >>a.movie",
        "\"$0\" probe a.movie <points >>points", "\"$0\" compare wood.png wood.png >>wood.png"};
    write_scene(*state);
    scratch_write(*state, "points", "0 0 5 0 0 1\n");
    const char *before = list_all(*state);
    for (size_t index = 0; index < ARRAY_COUNT(lines); index++)
        assert_ends(PROCESS_RUN(*state, "sh", "-c", lines[index], process_patchlight()), 2,
                    "standard output");
    assert_string_equal(list_all(*state), before);
}

static void compare_and_lod_spare_their_pictures(void **state) {
    static const struct clash clashes[] = {
        {"input 'f/1.png'", {"compare", "f", "r/pictures", "--json=f/1.png"}},
        {"input 'f'", {"compare", "f", "r/pictures", "--diff=same"}},
        {"input 'r/pictures/0001-heat.png'", {"compare", "f", "r/pictures", "--report=r"}},
        {"the updated reference 'same/1.png' would", {"compare", "f", "same", "--update"}},
        {"the updated reference", {"compare", "f", "new/../f", "--update"}},
        {"over the updated reference", {"compare", "f", "new", "--update", "--diff=new"}},
        {"the heat map", {"lod", "a.movie", "-o=l"}},
        {"the picture 'm/flat.png' would", {"lod", "a.movie", "-o=m", "--reference=m/flat.png"}}};
    write_scene(*state);
    size_t size = 0;
    const char *bytes = scratch_read(*state, "wood.png", &size);
    scratch_write_bytes(*state, "f/1.png", bytes, size);
    scratch_write_bytes(*state, "r/pictures/0001-heat.png", bytes, size);
    scratch_write_bytes(*state, "m/flat.png", bytes, size);
    make_link(*state, "f", "same");
    make_link(*state, "../../wood.png", "l/heat/direct.png");
    assert_refused(*state, clashes, ARRAY_COUNT(clashes));
}

static void lod_leaves_an_earlier_truth_where_it_lies(void **state) {
    scratch_write(*state, "a.movie", "Only sky\n1\nimage 2 2\nsky 0.3 0.3 0.3\n");
    assert_ends(
        PROGRAM_RUN(*state, RENDER_QUICKLY, "a.movie", "--format=png16", "-o=l/ground-truth.png"),
        0, "");
    size_t size = 0;
    const char *before = scratch_read(*state, "l/ground-truth.png", &size);
    assert_ends(PROGRAM_RUN(*state, "lod", "a.movie", "--spp=1", "-o=l",
                            "--reference=./l/ground-truth.png"),
                0, "");
    assert_memory_equal(scratch_read(*state, "l/ground-truth.png", NULL), before, size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(render_and_bake_spare_every_input_by_any_name),
        SCRATCH_TEST(two_outputs_never_share_a_file),
        SCRATCH_TEST(inputs_named_like_a_temporary_or_a_cache_file_are_spared),
        SCRATCH_TEST(the_cache_writes_through_no_link),
        SCRATCH_TEST(standard_output_is_no_input),
        SCRATCH_TEST(compare_and_lod_spare_their_pictures),
        SCRATCH_TEST(lod_leaves_an_earlier_truth_where_it_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

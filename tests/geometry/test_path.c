#include "geometry/base/path.h"

#include <stdlib.h>

#include "tests/geometry/mesh_checks.h"

static void assert_resolves(const char *naming_file, const char *name, const char *expected) {
    char *path = path_resolve(naming_file, span_of(name));
    assert_string_equal(path, expected);
    free(path);
}

static void names_are_relative_to_the_file_that_gives_them(void **state) {
    (void)state;
    assert_resolves("film/shot.movie", "parts/no such.obj", "film/parts/no such.obj");
    assert_resolves("shot.movie", "Gone\\a.obj", "Gone\\a.obj");
    assert_resolves("film/shot.movie", "/no/such.obj", "/no/such.obj");
}

static void windows_spellings_are_found(void **state) {
    struct scratch *scratch = &((struct reading *)*state)->scratch;
    const char *wood = scratch_write(scratch, "Tex/sub/café Wood.png", "");
    assert_resolves(scratch_path(scratch, "a.mtl"), "tex\\SUB\\café wood.PNG", wood);
    assert_resolves("a.obj", "TESTS\\Geometry", "tests/geometry");
}

static void the_exact_name_wins_and_then_byte_order(void **state) {
    struct scratch *scratch = &((struct reading *)*state)->scratch;
    const char *lower = scratch_write(scratch, "ab", ""), *upper = scratch_write(scratch, "AB", "");
    assert_resolves(lower, "ab", lower);
    assert_resolves(lower, "aB", upper);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_relative_to_the_file_that_gives_them),
        READING_TEST(windows_spellings_are_found),
        READING_TEST(the_exact_name_wins_and_then_byte_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

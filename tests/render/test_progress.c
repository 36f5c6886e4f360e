#include "render/app/cli/progress.h"

#include <stdlib.h>

#include "tests/support/check.h"

/* Three frames, of which the first takes an hour and the others 65 s. The caller frees the text. */
static char *record_progress(enum progress_style style) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    assert_int_equal(progress_style_for(stream), PROGRESS_LINES);
    struct progress progress = progress_start(stream, style, 3, 100);
    progress_advance(&progress, 5, "a.png", 3700);
    progress_advance(&progress, 7, "b.png", 3765);
    progress_advance(&progress, 9, "c.png", 3830);
    progress_finish(&progress, "c.png", 3831);
    assert_int_equal(fclose(stream), 0);
    return text;
}

static void time_left_forgets_the_slow_first_frame(void **state) {
    (void)state;
    char *text = record_progress(PROGRESS_LINES);
    assert_string_equal(text, "frame 5 (1 of 3) in 3600.00 s, 2:00:00 left: a.png\n"
                              "frame 7 (2 of 3) in 65.00 s, 1:05 left: b.png\n"
                              "frame 9 (3 of 3) in 65.00 s: c.png\n");
    free(text);
}

static void bar_redraws_one_line_and_leaves_a_summary(void **state) {
    (void)state;
    char *text = record_progress(PROGRESS_BAR);
    assert_string_equal(text, "\r\033[K[........................] 0 of 3"
                              "\r\033[K[########................] 1 of 3, 2:00:00 left"
                              "\r\033[K[################........] 2 of 3, 1:05 left"
                              "\r\033[K[########################] 3 of 3"
                              "\r\033[K3 frames in 3731.0 s, up to c.png\n");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_left_forgets_the_slow_first_frame),
        cmocka_unit_test(bar_redraws_one_line_and_leaves_a_summary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Small pictures of each feature and level, against those in tests/references/pictures/.
 *
 * Nearly every reference is the path tracer's converged answer, not an earlier render of the same
 * kind. So another CPU, Embree or sample pattern is only one more render with the same error on
 * average, and a better renderer needs no new references.
 *
 * An argument chooses cases by name, with * and ? as wildcards. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "tests/support/check.h"
#include "tests/support/program.h"

#define SCENES "tests/references"
#define REPORTS "out/references"
#define BY_PATH "--level=path --spp=2048"
#define BY_LONG_PATH "--level=path --spp=8192"

enum { TEXT_CAPACITY = 4096, MOST_WORDS = 16 };

/* A floor is 3 dB under the PSNR that was measured, rounded down: twice the squared error. It is
 * at most 50, and 45 where the reference is the same kind of render, whose ties may break
 * otherwise. The limit on bias, in per cent, is half a point over what was measured, rounded up to
 * a half; noise hardly moves a mean. */
static const struct reference_case {
    const char *name, *scene, *options;
    double least_psnr, most_bias;
    const char *reference;
    const char *made_from, *made_with; /* NULL if another case makes that reference */
} cases[] = {
    {"room", "room", "", 39, 1, "room", "room", BY_LONG_PATH},
    {"draft", "room", "--quality=draft", 35, 1, "room", NULL, NULL},
    {"final", "blocks", "--quality=final", 50, 0.5, "blocks", "blocks", BY_PATH},
    {"radiosity", "room", "--level=radiosity", 39, 1, "room", NULL, NULL},
    {"direct", "room", "--level=direct", 44, 1, "direct", "room-unbounced", BY_PATH},
    {"path", "mirror", "--level=path --spp=48", 29, 1, "mirror", NULL, NULL},
    {"wire", "blocks", "--level=wire", 45, 0.5, "wire", "blocks", "--level=wire"},
    {"flat", "blocks", "--level=flat", 45, 0.5, "flat", "blocks", "--level=flat"},
    {"indirect", "room", "--show=indirect", 42, 1, "indirect", "room",
     "--show=indirect --quality=final"},
    {"irradiance", "room", "--show=irradiance", 38, 1, "irradiance", "room",
     "--show=irradiance --quality=final"},
    {"detail", "daylight", "--detail=0.25", 37, 1, "daylight", NULL, NULL},
    {"atmosphere", "atmosphere", "", 50, 1, "atmosphere", "atmosphere", BY_PATH},
    {"beams", "beams", "", 37, 1, "beams", "beams", BY_LONG_PATH},
    {"classic", "classic", "", 44, 1, "classic", "classic", BY_PATH},
    {"clocks", "clocks", "", 43, 1, "clocks", "clocks", BY_PATH},
    {"coats", "coats", "", 33, 1, "coats", "coats", BY_LONG_PATH},
    {"daylight", "daylight", "", 40, 1, "daylight", "daylight", BY_PATH},
    {"glass", "glass", "", 37, 1, "glass", "glass", BY_LONG_PATH},
    {"gloss", "gloss", "", 35, 1, "gloss", "gloss", BY_PATH},
    {"lens", "lens", "", 43, 1, "lens", "lens", BY_PATH},
    {"mirror", "mirror", "", 37, 1, "mirror", "mirror", BY_LONG_PATH},
    {"screen", "screen", "", 37, 1, "screen", "screen", BY_PATH},
    {"shutter", "shutter", "", 43, 1, "shutter", "shutter", BY_PATH},
    {"sky-map", "sky-map", "", 39, 1, "sky-map", "sky-map", BY_LONG_PATH},
    {"textures", "textures", "", 39, 1, "textures", "textures", BY_PATH},
    {"veils", "veils", "", 43, 1, "veils", "veils", BY_PATH},
};

struct trial {
    const struct reference_case *item;
    struct scratch scratch;
};

/* The program runs in the scratch folder, so it needs whole paths. */
static void whole_path(char path[TEXT_CAPACITY], const char *folder, const char *name,
                       const char *ending) {
    assert_non_null(getcwd(path, TEXT_CAPACITY));
    size_t length = strlen(path);
    assert_in_range(
        snprintf(path + length, TEXT_CAPACITY - length, "/%s/%s%s", folder, name, ending), 1,
        TEXT_CAPACITY - length - 1);
}

static void render(struct scratch *scratch, const char *scene, const char *options) {
    char path[TEXT_CAPACITY], text[TEXT_CAPACITY], *rest = NULL;
    whole_path(path, SCENES, scene, ".movie");
    assert_true(snprintf(text, sizeof text, "%s", options) >= 0);
    const char *words[MOST_WORDS] = {"render", path, "--strict", "-o", "frames"};
    size_t count = 5;
    for (char *word = strtok_r(text, " ", &rest); word && count + 1 < MOST_WORDS;
         word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    assert_ends(program_run_list(scratch, (struct program_setting){0}, words), 0, "");
}

static void matches_its_reference(void **state) {
    struct trial *trial = *state;
    const struct reference_case *item = trial->item;
    char reference[TEXT_CAPACITY], report[TEXT_CAPACITY], psnr[32], bias[32];
    whole_path(reference, SCENES "/pictures", item->reference, "");
    whole_path(report, REPORTS, item->name, "");
    assert_true(snprintf(psnr, sizeof psnr, "--min-psnr=%g", item->least_psnr) > 0);
    assert_true(snprintf(bias, sizeof bias, "--max-bias=%g", item->most_bias) > 0);
    render(&trial->scratch, item->scene, item->options);
    struct program_result result =
        PROGRAM_RUN(&trial->scratch, "compare", "frames", reference, psnr, bias);
    print_message("%s", result.output);
    if (result.status == 0)
        return;
    PROGRAM_RUN(&trial->scratch, "compare", "frames", reference, psnr, bias, "--report", report);
    fail_msg("%ssee %s/index.html", result.errors, report);
}

static void makes_its_reference(void **state) {
    struct trial *trial = *state;
    if (!trial->item->made_from)
        return;
    char reference[TEXT_CAPACITY];
    whole_path(reference, SCENES "/pictures", trial->item->reference, "");
    render(&trial->scratch, trial->item->made_from, trial->item->made_with);
    assert_ends(PROGRAM_RUN(&trial->scratch, "compare", "frames", reference, "--update"), 0, "");
}

static int open_trial(void **state) {
    scratch_open(&((struct trial *)*state)->scratch);
    return 0;
}

static int close_trial(void **state) {
    scratch_close(&((struct trial *)*state)->scratch);
    return 0;
}

int main(int argument_count, char **arguments) {
    static struct trial trials[ARRAY_COUNT(cases)];
    struct CMUnitTest tests[ARRAY_COUNT(cases)];
    bool updates = getenv("PATCHLIGHT_UPDATE_REFERENCES");
    for (size_t index = 0; index < ARRAY_COUNT(cases); index++) {
        trials[index].item = &cases[index];
        tests[index] = (struct CMUnitTest){cases[index].name,
                                           updates ? makes_its_reference : matches_its_reference,
                                           open_trial, close_trial, &trials[index]};
    }
    if (argument_count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The command line, read into plain values. Strings are borrowed from the arguments. */
#ifndef RENDER_APP_CLI_OPTIONS_H
#define RENDER_APP_CLI_OPTIONS_H
#include <stdio.h>

#include "geometry/script/script.h"
#include "render/app/compare/measure.h"
#include "render/app/files/image_file.h"
#include "render/renderer.h"

/* One bit each, so that a command can name the set that it takes. */
enum option {
    OPTION_OUTPUT = 1 << 0,
    OPTION_FRAMES = 1 << 1,
    OPTION_FRAME = 1 << 2,
    OPTION_TIME = 1 << 3,
    OPTION_SIZE = 1 << 4,
    OPTION_FORMAT = 1 << 5,
    OPTION_QUALITY = 1 << 6,
    OPTION_THREADS = 1 << 7,
    OPTION_MEMORY = 1 << 8,
    OPTION_RESULTS = 1 << 9, /* --stats and --video */
    OPTION_STRICT = 1 << 10,
    OPTION_QUIET = 1 << 11,
    OPTION_HELP = 1 << 12,
    OPTION_VERSION = 1 << 13,
    OPTION_VIEW = 1 << 14,
    OPTION_CONTACTS = 1 << 15,
    OPTION_LEVEL = 1 << 16,
    OPTION_SPP = 1 << 17,
    OPTION_SHOW = 1 << 18,
    OPTION_DETAIL = 1 << 19,
    OPTION_RESUME = 1 << 20,
    OPTION_CACHE = 1 << 21,
    OPTION_BLENDER = 1 << 22,
    OPTION_MPI = 1 << 23,
    OPTION_MIN_PSNR = 1 << 24,
    OPTION_COMPARISON = 1 << 25, /* a second operand, the other limits, and the reports */
    OPTION_UPDATE = 1 << 26,
    OPTION_REFERENCE = 1 << 27, /* and --try */
    OPTION_CHOICES = 1 << 28,   /* the others of struct script_choices */
    OPTION_PASSES = 1 << 29,
    OPTION_TUNING = 1 << 30, /* --region and --watch */
    OPTIONS_COMMON = OPTION_THREADS | OPTION_STRICT | OPTION_QUIET | OPTION_HELP | OPTION_VERSION,
    OPTIONS_SCENE = OPTION_CHOICES | OPTION_BLENDER
};

enum { MOST_CHOICES = 16, MOST_TRIES = 63 };

struct options {
    unsigned given; /* of enum option */
    const char *scene_path, *output, *frames, *stats_path;
    const char *cache_path, *video_path, *blender_path; /* NULL unless given */
    struct script_choices choices;
    /* The last value given for each of OPTION_CHOICES, but --set, in the order of the help; NULLs
     * for the rest. */
    struct typed_choice {
        const char *name, *value;
    } typed_choices[MOST_CHOICES];
    const char *reference_path, *diff_path, *report_folder, *json_path, *junit_path;
    uint32_t frame, width, height, thread_count;
    struct region region; /* empty unless given */
    bool is_watching;
    struct tried_setting {
        struct renderer_options renderer;
        double detail_pixels;
    } tries[MOST_TRIES];
    size_t try_count;
    double time;
    double detail_pixels; /* 0 is full detail */
    struct measures limits;
    double threshold;
    enum image_format format;
    struct renderer_options renderer;
};

/* Reads the arguments that follow the name of a command, up to a NULL. `accepted` is the set of
 * options that the command takes. Of an option given twice, the last value counts. */
bool options_parse(struct options *options, char *const *arguments, const char *command_name,
                   unsigned accepted, struct error *err);
/* As the command line spells them. */
const char *options_level_name(enum level level);
const char *options_quality_name(enum quality quality);
/* One line of help for each option in the set. */
void options_describe(unsigned set, FILE *stream);

/* For a mistake on the command line. Fills err and is false. */
#define usage_error(err, ...) error_set(err, ERROR_INPUT, (struct place){0}, __VA_ARGS__)
#endif

#include "render/app/cli/options.h"

#include <assert.h>
#include <ctype.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

#include "geometry/base/array.h"
#include "geometry/base/text.h"
#include "geometry/motion/moment.h"
#include "render/app/compare/difference.h"

enum { THREAD_LIMIT = 4096, PATH_SAMPLE_LIMIT = 1 << 24 };

static bool read_count(struct span text, uint32_t limit, uint32_t *count) {
    int64_t value = 0;
    if (!span_to_integer(text, &value) || value < 1 || value > limit)
        return false;
    *count = (uint32_t)value;
    return true;
}

static bool read_frame(struct options *options, const char *value) {
    return read_count(span_of(value), UINT32_MAX, &options->frame);
}

static bool read_time(struct options *options, const char *value) {
    return span_to_double(span_of(value), &options->time);
}

static bool read_fps(struct options *options, const char *value) {
    double *rate = &options->choices.frames_per_second;
    return span_to_double(span_of(value), rate) && *rate >= MOVIE_MIN_FPS && *rate <= MOVIE_MAX_FPS;
}

static bool read_legend(struct options *options, const char *value) {
    (void)value;
    options->choices.has_legend = true;
    return true;
}

static bool read_alpha(struct options *options, const char *value) {
    (void)value;
    options->choices.has_alpha = true;
    return true;
}

static bool read_passes(struct options *options, const char *value) {
    return passes_parse(value, &options->renderer.passes);
}

static bool read_positive(const char *value, double *number) {
    return span_to_double(span_of(value), number) && *number > 0 && *number <= MOTION_MAX_VALUE;
}

static bool read_rate(struct options *options, const char *value) {
    return read_positive(value, &options->choices.rate);
}

static bool read_radius(struct options *options, const char *value) {
    return read_positive(value, &options->choices.radius);
}

static bool read_size(struct options *options, const char *value) {
    const char *cross = strpbrk(value, "xX");
    return cross && read_count((struct span){value, cross}, IMAGE_SIDE_LIMIT, &options->width) &&
           read_count(span_of(cross + 1), IMAGE_SIDE_LIMIT, &options->height);
}

static bool read_region(struct options *options, const char *value) {
    uint32_t sides[4];
    for (size_t index = 0; index < ARRAY_COUNT(sides); index++) {
        const char *end = strchrnul(value, ',');
        int64_t side = 0;
        if ((*end == ',') != (index + 1 < ARRAY_COUNT(sides)) ||
            !span_to_integer(span_trim((struct span){value, end}), &side) || side < 0 ||
            side > IMAGE_SIDE_LIMIT)
            return false;
        sides[index] = (uint32_t)side;
        value = end + 1;
    }
    options->region = (struct region){sides[0], sides[1], sides[2], sides[3]};
    return !region_is_empty(options->region);
}

static bool read_watch(struct options *options, const char *value) {
    (void)value;
    options->is_watching = true;
    return true;
}

static bool read_turntable(struct options *options, const char *value) {
    return read_count(span_of(value), MOVIE_MAX_FRAME_COUNT,
                      &options->choices.turntable_frame_count);
}

static bool read_set(struct options *options, const char *value) {
    struct script_choices *choices = &options->choices;
    const char *equals = strchr(value, '=');
    if (!equals || choices->override_count == MOST_OVERRIDES)
        return false;
    struct override override = {.name = span_trim((struct span){value, equals}),
                                .value = span_trim(span_of(equals + 1))};
    choices->overrides[choices->override_count++] = override;
    return span_length(override.name) > 0 && span_length(override.value) > 0;
}

static bool read_format(struct options *options, const char *value) {
    return image_format_find(value, &options->format);
}

static const char *const quality_names[] = {
    [QUALITY_DRAFT] = "draft", [QUALITY_GOOD] = "good", [QUALITY_FINAL] = "final"};
static const char *const level_names[] = {
    [LEVEL_WIRE] = "wire",           [LEVEL_FLAT] = "flat",        [LEVEL_DIRECT] = "direct",
    [LEVEL_RADIOSITY] = "radiosity", [LEVEL_TWO_PASS] = "twopass", [LEVEL_PATH] = "path"};
static const char *const show_names[] = {
    [SHOW_PICTURE] = "picture", [SHOW_PATCHES] = "patches",   [SHOW_ELEMENTS] = "elements",
    [SHOW_DIRECT] = "direct",   [SHOW_INDIRECT] = "indirect", [SHOW_IRRADIANCE] = "irradiance"};

const char *options_quality_name(enum quality quality) {
    return quality_names[quality];
}

const char *options_level_name(enum level level) {
    return level_names[level];
}

/* The index of the name, or else the count. */
static size_t find_name(struct span name, const char *const *names, size_t count) {
    size_t index = 0;
    while (index < count && !span_is(name, names[index]))
        index++;
    return index;
}

static bool read_quality(struct options *options, const char *value) {
    size_t index = find_name(span_of(value), quality_names, ARRAY_COUNT(quality_names));
    options->renderer.quality = (enum quality)index;
    return index < ARRAY_COUNT(quality_names);
}

static bool read_level(struct options *options, const char *value) {
    size_t index = find_name(span_of(value), level_names, ARRAY_COUNT(level_names));
    options->renderer.level = (enum level)index;
    return index < ARRAY_COUNT(level_names);
}

static bool read_show(struct options *options, const char *value) {
    size_t index = find_name(span_of(value), show_names, ARRAY_COUNT(show_names));
    options->renderer.show = (enum show)index;
    return index < ARRAY_COUNT(show_names);
}

static bool read_spp(struct options *options, const char *value) {
    return read_count(span_of(value), PATH_SAMPLE_LIMIT, &options->renderer.path_sample_count);
}

static struct span take_term(const char **text) {
    static const char separators[] = " ,=";
    const char *begin = *text + strspn(*text, separators);
    *text = begin + strcspn(begin, separators);
    return (struct span){begin, *text};
}

/* A count of samples may stand before its `spp`, as in the names that lod prints. */
static bool read_term(struct tried_setting *setting, struct span term, const char **rest) {
    size_t level = find_name(term, level_names, ARRAY_COUNT(level_names)),
           quality = find_name(term, quality_names, ARRAY_COUNT(quality_names));
    uint32_t *sample_count = &setting->renderer.path_sample_count;
    if (level < ARRAY_COUNT(level_names))
        setting->renderer.level = (enum level)level;
    else if (quality < ARRAY_COUNT(quality_names))
        setting->renderer.quality = (enum quality)quality;
    else if (span_is(term, "detail"))
        return span_to_double(take_term(rest), &setting->detail_pixels) &&
               setting->detail_pixels >= 0 && setting->detail_pixels <= IMAGE_SIDE_LIMIT;
    else if (span_is(term, "spp"))
        return read_count(take_term(rest), PATH_SAMPLE_LIMIT, sample_count);
    else
        return read_count(term, PATH_SAMPLE_LIMIT, sample_count) && span_is(take_term(rest), "spp");
    return true;
}

static bool read_try(struct options *options, const char *value) {
    struct tried_setting setting = {.renderer = renderer_default_options()};
    for (struct span term; span_length(term = take_term(&value)) > 0;)
        if (!read_term(&setting, term, &value))
            return false;
    if (options->try_count == MOST_TRIES ||
        (setting.renderer.path_sample_count && setting.renderer.level != LEVEL_PATH))
        return false;
    options->tries[options->try_count++] = setting;
    return true;
}

static bool read_threads(struct options *options, const char *value) {
    return read_count(span_of(value), THREAD_LIMIT, &options->thread_count);
}

/* The unit is required, since a bare 512 could be bytes or megabytes. */
static bool read_memory(struct options *options, const char *value) {
    static const char units[] = "KMGT";
    const char *letter = value + strspn(value, "0123456789.");
    const char *unit = *letter ? strchr(units, toupper((unsigned char)*letter)) : NULL;
    double amount = 0;
    if (!unit || !span_to_double((struct span){value, letter}, &amount))
        return false;
    if (letter[1] && strcasecmp(letter + 1, "B") != 0 && strcasecmp(letter + 1, "iB") != 0)
        return false;
    double bytes = ldexp(amount, 10 * (int)(unit - units + 1));
    if (bytes < 1 || bytes >= (double)SIZE_MAX)
        return false;
    options->renderer.memory_bytes = (size_t)bytes;
    return true;
}

/* The three ways in which an option's value reaches its field. */
#define READ_BY(function) .read = (function)
#define TEXT_IN(field) .text_offset = offsetof(struct options, field)
#define NUMBER_IN(field, highest)                                                                  \
    .number_offset = offsetof(struct options, field), .most = (highest)
#define LIMIT_ON(measure, highest) NUMBER_IN(limits.values[measure], highest)

// clang-format off
static const struct option_entry {
    enum option option;
    const char *name, *value_name; /* the second is NULL if it takes no value */
    const char *help, *expected;
    bool (*read)(struct options *options, const char *value);
    size_t text_offset, number_offset;
    double most; /* for a number, which is at least 0 */
} entries[] = {
    {OPTION_OUTPUT, "-o", "PATH", "where the result goes; # in a pattern pads the frame number",
     "a folder, a file or a pattern", TEXT_IN(output)},
    {OPTION_FRAMES, "--frames", "LIST", "frames such as 1,10-40x2, both ends included (all)",
     "a list such as 1,10-40x2", TEXT_IN(frames)},
    {OPTION_FRAME, "--frame", "N", "the frame to look at (1)",
     "a frame number from 1", READ_BY(read_frame)},
    {OPTION_TIME, "--time", "T", "the time to look at, instead of a frame",
     "a number", READ_BY(read_time)},
    {OPTION_SIZE, "--size", "WxH", "the picture size in pixels (the script's)",
     "a size such as 640x480, with sides up to 16384", READ_BY(read_size)},
    {OPTION_TUNING, "--region", "X0,Y0,X1,Y1", "only these pixels, from the top left, without X1 and Y1",
     "two corners such as 0,0,320,240, the second right of and below the first", READ_BY(read_region)},
    {OPTION_TUNING, "--watch", .help = "render again whenever an input changes, a draft first", READ_BY(read_watch)},
    {OPTION_CHOICES, "--set", "NAME=VALUE", "override a let of the script; may be repeated",
     "a name and a value such as power=40, at most 256 times", READ_BY(read_set)},
    {OPTION_CHOICES, "--turntable", "N", "N frames of one turn about the model, which loop",
     "a number of frames from 1 to 1000000", READ_BY(read_turntable)},
    {OPTION_VIEW, "--view", "BOOKMARK", "look from a bookmark, instead of the script's cameras",
     "the name of a bookmark", TEXT_IN(choices.view)},
    {OPTION_CHOICES, "--camera", "NAME", "look through this camera, of the script or of a file (the first)",
     "the name of a camera", TEXT_IN(choices.camera)},
    {OPTION_CHOICES, "--play", "CLIP", "the clip that a model file plays: a name, a number, all or none",
     "a name, a number from 1, all or none", TEXT_IN(choices.clip)},
    {OPTION_CHOICES, "--fps", "N", "frames a second, of a model file's clips and of a video (24)",
     "a number from 0.001 to 1000", READ_BY(read_fps)},
    {OPTION_CHOICES, "--sky", "FILE", "light the scene with this sky map",
     "a picture such as studio.hdr", TEXT_IN(choices.sky_path)},
    {OPTION_CHOICES, "--shade", "FIELD", "colour a model file by one of its fields",
     "the name of a field, as inspect lists them", TEXT_IN(choices.field)},
    {OPTION_CHOICES, "--legend", .help = "draw the colour bar of --shade", READ_BY(read_legend)},
    {OPTION_CHOICES, "--rate", "N", "files a second, of a sequence (its own times, or 24)",
     "a number above 0", READ_BY(read_rate)},
    {OPTION_CHOICES, "--radius", "R", "draw a model file's lines and points as tubes and balls",
     "a number above 0", READ_BY(read_radius)},
    {OPTION_CHOICES, "--alpha", .help = "make the background transparent", READ_BY(read_alpha)},
    {OPTION_BLENDER, "--blender", "PROGRAM", "the Blender that reads .blend, USD and Alembic files (blender)",
     "the path of a program", TEXT_IN(blender_path)},
    {OPTION_FORMAT, "--format", "FORMAT", "png or png16 in sRGB; exr, exr16 or pfm in radiance (png)",
     "png, png16, exr, exr16 or pfm", READ_BY(read_format)},
    {OPTION_PASSES, "--passes", "LIST", "more layers in the EXR, such as depth,normal,motion,id",
     "some of " PASS_NAMES ", with commas between", READ_BY(read_passes)},
    {OPTION_LEVEL, "--level", "LEVEL", "wire, flat, direct, radiosity, twopass or path (twopass)",
     "wire, flat, direct, radiosity, twopass or path", READ_BY(read_level)},
    {OPTION_SPP, "--spp", "N", "samples per pixel of the path tracer",
     "a number from 1 to 16777216", READ_BY(read_spp)},
    {OPTION_SHOW, "--show", "VIEW", "patches, elements, direct, indirect or irradiance (picture)",
     "picture, patches, elements, direct, indirect or irradiance", READ_BY(read_show)},
    {OPTION_DETAIL, "--detail", "PIXELS", "the error that simpler meshes may show (0: full detail)",
     "a number of pixels from 0 to 16384", NUMBER_IN(detail_pixels, IMAGE_SIDE_LIMIT)},
    {OPTION_QUALITY, "--quality", "draft|good|final", "time against error (good)",
     "draft, good or final", READ_BY(read_quality)},
    {OPTION_MEMORY, "--memory", "SIZE", "the cap on what is kept between frames, such as 2G (by the machine)",
     "a size with its unit, such as 512M or 2G", READ_BY(read_memory)},
    {OPTION_RESUME, "--resume", .help = "keep frames that are whole and current; render the rest"},
    {OPTION_CACHE, "--cache", "DIR", "keep lighting on disk, to share between runs and machines",
     "a folder", TEXT_IN(cache_path)},
    {OPTION_RESULTS, "--video", "FILE", "also encode the frames with ffmpeg, as .mp4, .mov, .webm or .gif",
     "a file name such as film.mp4", TEXT_IN(video_path)},
    {OPTION_MPI, "--mpi", .help = "share the work with the other ranks of mpirun or srun"},
    {OPTION_RESULTS, "--stats", "FILE", "write times, counts and peak memory as JSON",
     "a file name", TEXT_IN(stats_path)},
    {OPTION_CONTACTS, "--contacts", .help = "list the frames in which objects pass through others"},
    {OPTION_REFERENCE, "--reference", "FILE", "a picture to take as the ground truth",
     "a PNG, EXR or PFM file", TEXT_IN(reference_path)},
    {OPTION_REFERENCE, "--try", "SETTING", "a setting such as twopass,draft,detail=4; may be repeated (14 usual ones)",
     "any of a level, a quality, detail=PIXELS and, with path, spp=N, at most 63 times", READ_BY(read_try)},
    {OPTION_MIN_PSNR, "--min-psnr", "DB", "the lowest PSNR that passes",
     "a number of decibels, such as 40", LIMIT_ON(MEASURE_PSNR, INFINITY)},
    {OPTION_COMPARISON, "--max-rmse", "LEVELS", "the highest RMSE, in sRGB levels, of which white has 255",
     "a number of levels, from 0", LIMIT_ON(MEASURE_RMSE, INFINITY)},
    {OPTION_COMPARISON, "--min-ssim", "S", "the lowest structural similarity, from 0 to 1",
     "a number from 0 to 1", LIMIT_ON(MEASURE_SSIM, 1)},
    {OPTION_COMPARISON, "--max-error", "LEVELS", "the largest error of any pixel",
     "a number of levels, from 0", LIMIT_ON(MEASURE_LARGEST, INFINITY)},
    {OPTION_COMPARISON, "--max-over", "PERCENT", "the largest share of pixels over the threshold",
     "a number from 0 to 100", LIMIT_ON(MEASURE_OVER, 100)},
    {OPTION_COMPARISON, "--threshold", "LEVELS", "the error that counts for --max-over (8)",
     "a number of levels, from 0", NUMBER_IN(threshold, INFINITY)},
    {OPTION_COMPARISON, "--max-bias", "PERCENT", "how much lighter or darker the mean may be",
     "a number from 0 to 100", LIMIT_ON(MEASURE_BIAS, 100)},
    {OPTION_COMPARISON, "--max-block-error", "LEVELS", "the largest error that fills 2 by 2 pixels",
     "a number of levels, from 0", LIMIT_ON(MEASURE_BLOCK, INFINITY)},
    {OPTION_COMPARISON, "--max-flicker", "LEVELS", "the most that a sequence's error may flicker",
     "a number of levels, from 0", LIMIT_ON(MEASURE_FLICKER, INFINITY)},
    {OPTION_COMPARISON, "--diff", "FILE|DIR", "write a heat map, or one for each frame",
     "a file name, or for folders a folder", TEXT_IN(diff_path)},
    {OPTION_COMPARISON, "--json", "FILE", "write the measures as JSON",
     "a file name", TEXT_IN(json_path)},
    {OPTION_COMPARISON, "--junit", "FILE", "write the results as JUnit XML",
     "a file name", TEXT_IN(junit_path)},
    {OPTION_COMPARISON, "--report", "DIR", "write an HTML report, with pictures, JSON and JUnit XML",
     "a folder", TEXT_IN(report_folder)},
    {OPTION_UPDATE, "--update", .help = "replace the references that fail or are missing"},
    {OPTION_THREADS, "--threads", "N", "threads to use (OMP_NUM_THREADS, or every core)",
     "a number from 1 to 4096", READ_BY(read_threads)},
    {OPTION_STRICT, "--strict", .help = "make warnings errors"},
    {OPTION_QUIET, "--quiet", .help = "show no progress"},
    {OPTION_HELP, "--help", .help = "show this help"},
    {OPTION_VERSION, "--version", .help = "show the version"},
};
// clang-format on

static void note_choice(struct options *options, const struct option_entry *entry,
                        const char *value) {
    size_t place = 0;
    for (const struct option_entry *earlier = entries; earlier < entry; earlier++)
        place += earlier->option == OPTION_CHOICES;
    assert(place < MOST_CHOICES);
    options->typed_choices[place] = (struct typed_choice){entry->name, value};
}

static bool store_value(struct options *options, const struct option_entry *entry,
                        const char *value) {
    if (entry->option == OPTION_CHOICES && entry->read != read_set)
        note_choice(options, entry, value);
    if (entry->read)
        return entry->read(options, value);
    if (entry->text_offset) {
        memcpy((char *)options + entry->text_offset, &value, sizeof value);
        return true;
    }
    double number = 0;
    if (!span_to_double(span_of(value), &number) || number < 0 || number > entry->most)
        return false;
    memcpy((char *)options + entry->number_offset, &number, sizeof number);
    return true;
}

static bool is_named(struct span given, const char *name) {
    return span_length(given) == strlen(name) && memcmp(given.begin, name, strlen(name)) == 0;
}

static const struct option_entry *find_entry(struct span name, struct error *err) {
    if (is_named(name, "-h"))
        name = span_of("--help");
    for (size_t index = 0; index < ARRAY_COUNT(entries); index++)
        if (is_named(name, entries[index].name))
            return &entries[index];
    usage_error(err, "unknown option '%.*s'; try patchlight --help", SPAN_ARGUMENTS(name));
    return NULL;
}

/* The value follows an equals sign, or is the next argument, which `cursor` then moves on to. */
static bool read_value(struct options *options, const struct option_entry *entry,
                       char *const **cursor, struct error *err) {
    const char *equals = strchr(**cursor, '=');
    if (!entry->value_name)
        return equals ? usage_error(err, "%s takes no value", entry->name)
                      : !entry->read || store_value(options, entry, "");
    const char *value = equals ? equals + 1 : *++*cursor;
    /* "-o --quiet" is a forgotten value, not a folder. */
    if (!value || !*value || (!equals && strncmp(value, "--", 2) == 0))
        return usage_error(err, "%s needs %s", entry->name, entry->expected);
    return store_value(options, entry, value) ||
           usage_error(err, "%s needs %s, not '%s'", entry->name, entry->expected, value);
}

static bool read_operand(struct options *options, const char *path, unsigned accepted,
                         struct error *err) {
    bool takes_two = accepted & OPTION_COMPARISON;
    if (!options->scene_path)
        options->scene_path = path;
    else if (takes_two && !options->reference_path)
        options->reference_path = path;
    else if (takes_two)
        return usage_error(err, "two images or two folders at a time: '%s' is a third", path);
    else
        return usage_error(err, "one scene at a time: '%s' follows '%s'", path,
                           options->scene_path);
    return true;
}

bool options_parse(struct options *options, char *const *arguments, const char *command_name,
                   unsigned accepted, struct error *err) {
    *options = (struct options){.frame = 1,
                                .limits = measures_none(),
                                .threshold = DIFFERENCE_DEFAULT_THRESHOLD,
                                .renderer = renderer_default_options()};
    bool options_ended = false;
    for (char *const *cursor = arguments; *cursor; cursor++) {
        const char *argument = *cursor;
        if (options_ended || argument[0] != '-') {
            if (!read_operand(options, argument, accepted, err))
                return false;
            continue;
        }
        options_ended = strcmp(argument, "--") == 0;
        if (options_ended)
            continue;
        const struct option_entry *entry =
            find_entry((struct span){argument, strchrnul(argument, '=')}, err);
        if (!entry)
            return false;
        if (!(accepted & entry->option))
            return usage_error(err, "%s does not take %s; try patchlight %s --help", command_name,
                               entry->name, command_name);
        if (!read_value(options, entry, &cursor, err))
            return false;
        options->given |= entry->option;
    }
    if ((options->given & OPTION_FRAME) && (options->given & OPTION_TIME))
        return usage_error(err, "give --frame or --time, not both");
    if (options->choices.view && options->choices.camera)
        return usage_error(err, "give --view or --camera, not both");
    if (options->is_watching && (options->given & OPTION_MPI))
        return usage_error(err, "give --watch or --mpi, not both");
    return true;
}

void options_describe(unsigned set, FILE *stream) {
    enum { COLUMN_WIDTH = 26 };
    for (size_t index = 0; index < ARRAY_COUNT(entries); index++) {
        const struct option_entry *entry = &entries[index];
        if (set & entry->option)
            (void)fprintf(stream, "  %s %-*s %s\n", entry->name,
                          COLUMN_WIDTH - (int)strlen(entry->name),
                          entry->value_name ? entry->value_name : "", entry->help);
    }
}

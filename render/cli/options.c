#include "render/cli/options.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "geometry/base/array.h"
#include "geometry/base/text.h"

enum { THREAD_LIMIT = 4096, PATH_SAMPLE_LIMIT = 1 << 24 };

static bool read_count(struct span text, uint32_t limit, uint32_t *count) {
    int64_t value = 0;
    if (!span_to_integer(text, &value) || value < 1 || value > limit)
        return false;
    *count = (uint32_t)value;
    return true;
}

static bool read_output(struct options *options, const char *value) {
    options->output = value;
    return true;
}

static bool read_frames(struct options *options, const char *value) {
    options->frames = value;
    return true;
}

static bool read_stats(struct options *options, const char *value) {
    options->stats_path = value;
    return true;
}

static bool read_view(struct options *options, const char *value) {
    options->view = value;
    return true;
}

static bool read_cache(struct options *options, const char *value) {
    options->cache_path = value;
    return true;
}

static bool read_video(struct options *options, const char *value) {
    options->video_path = value;
    return true;
}

static bool read_frame(struct options *options, const char *value) {
    return read_count(span_of(value), UINT32_MAX, &options->frame);
}

static bool read_time(struct options *options, const char *value) {
    return span_to_double(span_of(value), &options->time);
}

static bool read_size(struct options *options, const char *value) {
    const char *cross = strpbrk(value, "xX");
    return cross && read_count((struct span){value, cross}, IMAGE_SIDE_LIMIT, &options->width) &&
           read_count(span_of(cross + 1), IMAGE_SIDE_LIMIT, &options->height);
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
static size_t find_name(const char *name, const char *const *names, size_t count) {
    size_t index = 0;
    while (index < count && strcasecmp(name, names[index]) != 0)
        index++;
    return index;
}

static bool read_quality(struct options *options, const char *value) {
    size_t index = find_name(value, quality_names, ARRAY_COUNT(quality_names));
    options->renderer.quality = (enum quality)index;
    return index < ARRAY_COUNT(quality_names);
}

static bool read_level(struct options *options, const char *value) {
    size_t index = find_name(value, level_names, ARRAY_COUNT(level_names));
    options->renderer.level = (enum level)index;
    return index < ARRAY_COUNT(level_names);
}

static bool read_show(struct options *options, const char *value) {
    size_t index = find_name(value, show_names, ARRAY_COUNT(show_names));
    options->renderer.show = (enum show)index;
    return index < ARRAY_COUNT(show_names);
}

static bool read_spp(struct options *options, const char *value) {
    return read_count(span_of(value), PATH_SAMPLE_LIMIT, &options->renderer.path_sample_count);
}

static bool read_number(const char *value, double most, double *number) {
    return span_to_double(span_of(value), number) && *number >= 0 && *number <= most;
}

static bool read_detail(struct options *options, const char *value) {
    return read_number(value, IMAGE_SIDE_LIMIT, &options->detail_pixels);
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

static const struct option_entry {
    enum option option;
    const char *name, *value_name;
    bool (*read)(struct options *options, const char *value); /* NULL if it takes no value */
    const char *expected, *help;
} entries[] = {
    {OPTION_OUTPUT, "-o", "DIR|PATTERN", read_output, "a folder or a pattern",
     "a folder (out/NAME), or a pattern such as shot/beauty_####.png"},
    {OPTION_FRAMES, "--frames", "LIST", read_frames, "a list such as 1,10-40x2",
     "frames such as 1,10-40x2, both ends included (all)"},
    {OPTION_FRAME, "--frame", "N", read_frame, "a frame number from 1", "the frame to look at (1)"},
    {OPTION_TIME, "--time", "T", read_time, "a number", "the time to look at, instead of a frame"},
    {OPTION_SIZE, "--size", "WxH", read_size, "a size such as 640x480, with sides up to 16384",
     "the picture size in pixels (the script's)"},
    {OPTION_VIEW, "--view", "BOOKMARK", read_view, "the name of a bookmark",
     "look from a bookmark of the script, instead of its cameras"},
    {OPTION_FORMAT, "--format", "png|png16|exr|pfm", read_format, "png, png16, exr or pfm",
     "sRGB in PNG, or linear radiance in EXR and PFM (png)"},
    {OPTION_LEVEL, "--level", "LEVEL", read_level, "wire, flat, direct, radiosity, twopass or path",
     "wire, flat, direct, radiosity, twopass or path (twopass)"},
    {OPTION_SPP, "--spp", "N", read_spp, "a number from 1 to 16777216",
     "samples per pixel of the path tracer (by --quality)"},
    {OPTION_SHOW, "--show", "VIEW", read_show,
     "picture, patches, elements, direct, indirect or irradiance",
     "patches, elements, direct, indirect or irradiance (picture)"},
    {OPTION_DETAIL, "--detail", "PIXELS", read_detail, "a number of pixels from 0 to 16384",
     "the error that simplified meshes may show (0: full detail)"},
    {OPTION_QUALITY, "--quality", "draft|good|final", read_quality, "draft, good or final",
     "time against error (good)"},
    {OPTION_THREADS, "--threads", "N", read_threads, "a number from 1 to 4096",
     "threads to use (OMP_NUM_THREADS, or every core)"},
    {OPTION_MEMORY, "--memory", "SIZE", read_memory, "a size with its unit, such as 512M or 2G",
     "the cap on what is remembered between frames, such as 2G"},
    {OPTION_RESUME, "--resume", .help = "keep frames that are whole and current; render the rest"},
    {OPTION_CACHE, "--cache", "DIR", read_cache, "a folder",
     "keep lighting on disk, to share between runs and machines"},
    {OPTION_VIDEO, "--video", "FILE", read_video, "a file name such as film.mp4",
     "also encode the frames with ffmpeg, as .mp4, .webm or .gif"},
    {OPTION_MPI, "--mpi", .help = "share the work with the other ranks of mpirun or srun"},
    {OPTION_CONTACTS, "--contacts",
     .help = "list the frames in which objects pass through each other"},
    {OPTION_STATS, "--stats", "FILE", read_stats, "a file name",
     "write times, counts and peak memory as JSON"},
    {OPTION_STRICT, "--strict", .help = "make warnings errors"},
    {OPTION_QUIET, "--quiet", .help = "show no progress"},
    {OPTION_HELP, "--help", .help = "show this help"},
    {OPTION_VERSION, "--version", .help = "show the version"},
};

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
    if (!entry->read)
        return !equals || usage_error(err, "%s takes no value", entry->name);
    const char *value = equals ? equals + 1 : *++*cursor;
    /* "-o --quiet" is a forgotten value, not a folder. */
    if (!value || !*value || (!equals && strncmp(value, "--", 2) == 0))
        return usage_error(err, "%s needs %s", entry->name, entry->expected);
    return entry->read(options, value) ||
           usage_error(err, "%s needs %s, not '%s'", entry->name, entry->expected, value);
}

static bool read_scene(struct options *options, const char *path, struct error *err) {
    if (options->scene_path)
        return usage_error(err, "one scene at a time: '%s' follows '%s'", path,
                           options->scene_path);
    options->scene_path = path;
    return true;
}

bool options_parse(struct options *options, char *const *arguments, const char *command_name,
                   unsigned accepted, struct error *err) {
    *options = (struct options){.frame = 1, .renderer = renderer_default_options()};
    bool options_ended = false;
    for (char *const *cursor = arguments; *cursor; cursor++) {
        const char *argument = *cursor;
        if (options_ended || argument[0] != '-') {
            if (!read_scene(options, argument, err))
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
    return true;
}

void options_describe(unsigned set, FILE *stream) {
    enum { COLUMN_WIDTH = 26 };
    for (size_t index = 0; index < ARRAY_COUNT(entries); index++) {
        const struct option_entry *entry = &entries[index];
        if (set & entry->option)
            (void)fprintf(stream, "  %s %-*s %s\n", entry->name,
                          COLUMN_WIDTH - (int)strlen(entry->name),
                          entry->read ? entry->value_name : "", entry->help);
    }
}

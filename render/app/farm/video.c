#include "render/app/farm/video.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "render/app/farm/stop.h"
#include "render/app/files/output_file.h"
#include "render/film/srgb.h"

enum { COMMAND_CAPACITY = 1024, WORD_LIMIT = 64 };

/* Left to itself, ffmpeg converts by the BT.601 matrix and tags nothing, so that players guess.
 * Without full_chroma_inp it also greys the last column of an odd width. Version 7 takes the
 * tags from the frames, and earlier ones from the options. */
#define TAGGED(format)                                                                             \
    "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp+"    \
    "bitexact,format=" format ","                                                                  \
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv "            \
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"

#define VP9 " -c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 3 -row-mt 1 -f webm"
#define PRORES " -c:v prores_ks -profile:v 4444 -vendor apl0 -movflags +write_colr -f mov"

static const struct container {
    const char *extension, *arguments;
    bool is_deep;                /* it has over 8 bits, and is given 16 */
    uint32_t side_multiple;      /* players take H.264 only with chroma at half size */
    double rate_limit;           /* browsers slow down a GIF whose frames last under 2/100 s */
    const char *alpha_arguments; /* NULL if it holds no alpha */

} containers[] = {
    {".mp4", TAGGED("yuv420p") " -c:v libx264 -crf 16 -movflags +faststart -f mp4", false, 2,
     .rate_limit = INFINITY},
    {".webm", TAGGED("yuv420p") VP9, false, 1, INFINITY, TAGGED("yuva420p") VP9},
    {".mov", TAGGED("yuv444p10le") PRORES, true, 1, INFINITY, TAGGED("yuva444p10le") PRORES},
    /* One palette and an ordered dither, so that what stands still does not shimmer. */
    {".gif", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4 -f gif",
     false, 1, .rate_limit = 50},
};

struct encoding {
    struct video_options options;
    const struct container *container;
    uint32_t width, height; /* of the stream: the last column and row may be repeated */
    bool keeps_alpha;
    int pixels, log; /* our ends of ffmpeg's standard input and error */
    pid_t child;
};

static bool fail(const struct encoding *encoding, const char *what, const char *cause,
                 struct error *err) {
    return error_set(err, ERROR_SYSTEM, (struct place){encoding->options.path, 0}, "%s: %s", what,
                     cause);
}

static bool plan(struct encoding *encoding, struct video_options options, struct error *err) {
    const char *dot = strrchr(options.path, '.');
    for (size_t index = 0; dot && index < ARRAY_COUNT(containers); index++) {
        if (strcasecmp(dot, containers[index].extension) == 0) {
            uint32_t multiple = containers[index].side_multiple;
            *encoding = (struct encoding){.options = options,
                                          .container = &containers[index],
                                          .keeps_alpha = options.has_alpha &&
                                                         containers[index].alpha_arguments,
                                          .width = options.width + options.width % multiple,
                                          .height = options.height + options.height % multiple};
            return true;
        }
    }
    error_set(err, ERROR_INPUT, (struct place){0},
              "--video: '%s' must end in .mp4, .mov, .webm or .gif", options.path);
    return false;
}

/* The count of threads is fixed because it changes the encoders' bytes. */
static void write_command(const struct encoding *encoding, char *text, char **words) {
    static const char *const layouts[2][2] = {{"rgb24", "rgba"}, {"rgb48be", "rgba64be"}};
    const struct container *container = encoding->container;
    double rate = encoding->options.frames_per_second;
    (void)snprintf(text, COMMAND_CAPACITY,
                   "ffmpeg -nostdin -loglevel error -xerror -f rawvideo -pixel_format %s "
                   "-video_size %ux%u -framerate %.12g -i pipe:0 -threads 8 -bitexact -r %.12g "
                   "%s -y file:/dev/stdout",
                   layouts[container->is_deep][encoding->keeps_alpha], encoding->width,
                   encoding->height, rate, fmin(rate, container->rate_limit),
                   encoding->keeps_alpha ? container->alpha_arguments : container->arguments);
    while ((*words++ = strsep(&text, " ")))
        continue;
}

/* Returns 0 or an error number. A socket, unlike a pipe, can be written without a SIGPIPE. */
static int start_ffmpeg(struct encoding *encoding, int output) {
    char text[COMMAND_CAPACITY], *words[WORD_LIMIT];
    write_command(encoding, text, words);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    (void)posix_spawn_file_actions_init(&actions);
    (void)posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    (void)posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    (void)posix_spawn_file_actions_adddup2(&actions, encoding->log, STDERR_FILENO);
    int code = posix_spawnp(&encoding->child, words[0], &actions, NULL, words, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    (void)close(ends[0]);
    encoding->pixels = ends[1];
    if (code != 0)
        (void)close(ends[1]);
    return code;
}

static bool send_all(int socket, const uint8_t *bytes, size_t size) {
    while (size > 0) {
        ssize_t count = send(socket, bytes, size, MSG_NOSIGNAL);
        if (count < 0)
            return false;
        bytes += count;
        size -= (size_t)count;
    }
    return true;
}

static size_t pixel_size(const struct encoding *encoding) {
    return (size_t)(encoding->keeps_alpha ? 4 : 3) * (encoding->container->is_deep ? 2 : 1);
}

/* Spoils the image. */
static void fill_levels(const struct encoding *encoding, struct image *image, uint8_t *levels) {
    struct srgb_encoder encoder;
    srgb_encoder_fill(&encoder);
    if (!encoding->keeps_alpha)
        image_premultiply(image);
    size_t size = pixel_size(encoding);
    for (size_t y = 0; y < encoding->height; y++) {
        uint8_t *row = levels + size * y * encoding->width;
        size_t first = (y < image->height ? y : y - 1) * image->width;
        if (encoding->container->is_deep)
            srgb_encode_pixels16(image->pixels + first, image->width, row);
        else
            srgb_encode_pixels(&encoder, image->pixels + first, image->width, row);
        if (encoding->keeps_alpha)
            srgb_insert_alpha(image->alpha ? image->alpha + first : NULL, image->width,
                              encoding->container->is_deep ? 16 : 8, row);
        if (encoding->width > image->width)
            memcpy(row + size * image->width, row + size * (image->width - 1), size);
    }
}

/* False if a picture cannot be had. If ffmpeg stops reading, that shows in `taken_count`. */
static bool feed(const struct encoding *encoding, uint32_t picture_count, video_source *source,
                 void *context, uint32_t *taken_count, struct error *err) {
    size_t size = pixel_size(encoding) * encoding->width * encoding->height;
    uint8_t *levels = malloc(size);
    if (!levels)
        return error_out_of_memory(err);
    bool has_pictures = true;
    for (; *taken_count < picture_count; ++*taken_count) {
        struct image *image = source(context, *taken_count, err);
        has_pictures = image;
        if (image)
            fill_levels(encoding, image, levels);
        image_destroy(image);
        if (!has_pictures || !send_all(encoding->pixels, levels, size))
            break;
    }
    free(levels);
    return has_pictures;
}

static bool await_success(const struct encoding *encoding) {
    siginfo_t end = stop_await_child(encoding->child);
    return end.si_code == CLD_EXITED && end.si_status == 0;
}

static bool fail_with_log(const struct encoding *encoding, struct error *err) {
    char line[ERROR_CAUSE_CAPACITY / 2] = {0};
    bool has_words = pread(encoding->log, line, sizeof line - 1, 0) > 0;
    line[strcspn(line, "\n")] = '\0';
    return fail(encoding, "ffmpeg failed", has_words ? line : "it gave no reason", err);
}

static bool encode(struct encoding *encoding, int output, uint32_t picture_count,
                   video_source *source, void *context, struct error *err) {
    encoding->log = memfd_create("ffmpeg log", MFD_CLOEXEC);
    int code = encoding->log < 0 ? errno : start_ffmpeg(encoding, output);
    bool is_done = false;
    if (code != 0) {
        fail(encoding, "cannot start ffmpeg, which --video needs",
             code == ENOENT ? "it is not installed, or not on PATH" : strerror(code), err);
    } else {
        stop_set_child(encoding->child);
        uint32_t taken_count = 0;
        bool has_pictures = feed(encoding, picture_count, source, context, &taken_count, err);
        (void)close(encoding->pixels);
        bool has_succeeded = await_success(encoding) && taken_count == picture_count;
        is_done = has_pictures && (has_succeeded || fail_with_log(encoding, err));
    }
    if (encoding->log >= 0)
        (void)close(encoding->log);
    return is_done;
}

static struct image *make_black(void *context, uint32_t index, struct error *err) {
    (void)index;
    const struct video_options *options = context;
    return image_create(options->width, options->height, err);
}

bool video_check(struct video_options options, struct error *err) {
    struct encoding encoding;
    if (!plan(&encoding, options, err))
        return false;
    int trial = memfd_create("trial video", MFD_CLOEXEC);
    if (trial < 0)
        return output_file_fail(options.path, err);
    bool works = encode(&encoding, trial, 1, make_black, &options, err);
    (void)close(trial);
    return works && output_file_prepare(options.path, err);
}

bool video_write(struct video_options options, uint32_t picture_count, video_source *source,
                 void *context, struct error *err) {
    struct encoding encoding;
    struct output_file file;
    if (!plan(&encoding, options, err) || !output_file_open(&file, options.path, err))
        return false;
    if (encode(&encoding, fileno(file.stream), picture_count, source, context, err))
        return output_file_commit(&file, err);
    output_file_discard(&file);
    return false;
}

#include "tests/audit/trial.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "geometry/base/sampling.h"
#include "geometry/script/script.h"
#include "render/app/files/image_file.h"
#include "render/film/tone.h"
#include "render/integrators/path/path.h"
#include "render/integrators/path/pilot.h"
#include "render/renderer.h"

enum { HALVING_COUNT = 4, METER_SAMPLES = 4, ZOOM = 4 };
#define TWIN_SHARE 0.01
/* The exposure brings a fairly bright block to this. */
#define MIDDLE_GREY 0.25

struct session {
    const struct trial_options *options;
    uint32_t seed;
    int exposure_stops;
    struct writer writer;
    struct truth truth;
    vec3 pixels[SCENE_WIDTH * SCENE_HEIGHT]; /* of the last picture by the two passes */
    char path[PATH_MAX];
};

/* A script, loaded. */
struct staging {
    struct messages messages;
    struct movie *movie;
    double time;
    struct scene *scene;
    struct pilot pilot;
};

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static const char *path_of(struct session *session, const char *ending) {
    (void)snprintf(session->path, sizeof session->path, "%s/%u%s", session->options->folder,
                   session->seed, ending);
    return session->path;
}

/* Writes the text, and then the bytes. */
static bool save(const char *path, const char *text, const void *bytes, size_t size,
                 struct error *err) {
    FILE *file = fopen(path, "wb");
    bool is_written = file && fputs(text, file) >= 0 && fwrite(bytes, 1, size, file) == size;
    return (file && fclose(file) == 0 && is_written) ||
           error_set(err, ERROR_SYSTEM, (struct place){.file = path}, "cannot write it");
}

static bool write_script(struct session *session, const char *ending, struct nudge nudge,
                         struct error *err) {
    generate_scene(&session->writer, session->seed, nudge);
    writer_line(&session->writer, "exposure %d\n#%s", session->exposure_stops,
                session->writer.tags);
    return save(path_of(session, ending), session->writer.text, "", 0, err);
}

static bool stage(struct staging *staging, const char *path, struct error *err) {
    *staging = (struct staging){0};
    staging->movie = script_load(path, &staging->messages, err);
    if (!staging->movie)
        return false;
    staging->time =
        movie_frame_time(staging->movie, movie_shot(staging->movie).frame_count / 2 + 1);
    return !staging->messages.warning_count ||
           error_set(err, ERROR_INPUT, (struct place){.file = path}, "the script gets a warning");
}

static void strike(struct staging *staging) {
    scene_destroy(staging->scene);
    movie_destroy(staging->movie);
    messages_clear(&staging->messages);
}

static void expose(const struct staging *staging, struct image *image) {
    tone_apply((struct tone){.exposure_stops =
                                 tone_of_movie(staging->movie, staging->time).exposure_stops},
               image);
}

/* Seed 0 is for the meter, which needs no good pilot. */
static bool trace(struct staging *staging, uint32_t sample_count, uint32_t seed,
                  struct thumb *thumb, struct error *err) {
    if (!staging->scene)
        staging->scene = scene_create(movie_shot(staging->movie), err);
    struct statistics statistics = {0};
    struct path_tracer tracer = {staging->scene,
                                 &statistics,
                                 {.path_sample_count = sample_count},
                                 seed,
                                 seed ? &staging->pilot : NULL};
    struct image image = {THUMB_WIDTH, THUMB_HEIGHT, .pixels = thumb->pixels};
    struct film film = film_over(&image);
    if (!staging->scene || !path_draw(&tracer, staging->time, &film, err))
        return false;
    expose(staging, &image);
    return true;
}

/* At default settings. */
static bool draw(struct session *session, struct staging *staging, struct thumb *thumb,
                 struct error *err) {
    struct renderer_options options = renderer_default_options();
    options.quality = session->options->quality;
    struct renderer *renderer =
        renderer_create(movie_shot(staging->movie), options, &staging->messages, err);
    struct image image = {SCENE_WIDTH, SCENE_HEIGHT, .pixels = session->pixels};
    struct film film = film_over(&image);
    bool is_drawn = renderer && renderer_draw(renderer, staging->time, &film, err);
    renderer_destroy(renderer);
    expose(staging, &image);
    *thumb = (struct thumb){0};
    for (int index = 0; index < SCENE_WIDTH * SCENE_HEIGHT; index++) {
        vec3 *pixel =
            &thumb->pixels[index / SCENE_WIDTH / 2 * THUMB_WIDTH + index % SCENE_WIDTH / 2];
        *pixel = vec3_add_scaled(*pixel, session->pixels[index], 0.25f);
    }
    return is_drawn;
}

/* As a person would: in whole stops, and letting lamps and small pools of light burn out. */
static bool meter(struct session *session, struct error *err) {
    enum { MOST_STOPS = 8 };
    struct staging staging = {0};
    struct thumb thumb;
    bool is_drawn = write_script(session, ".movie", (struct nudge){0}, err) &&
                    stage(&staging, session->path, err) &&
                    trace(&staging, METER_SAMPLES, 0, &thumb, err);
    strike(&staging);
    if (is_drawn)
        session->exposure_stops = (int)lrint(
            log2(MIDDLE_GREY / fmax(blocks_upper_mean(&thumb), ldexp(MIDDLE_GREY, -MOST_STOPS))));
    return is_drawn;
}

/* The file holds the script, and then the batches. */
static void recall_truth(struct session *session) {
    char text[SCRIPT_CAPACITY];
    size_t length = strlen(session->writer.text);
    FILE *file = fopen(path_of(session, ".truth"), "rb");
    if (!file)
        return;
    if (fread(text, 1, length, file) == length && memcmp(text, session->writer.text, length) == 0)
        session->truth.batch_count =
            (uint32_t)fread(session->truth.batches, sizeof(struct thumb), MOST_BATCHES, file);
    (void)fclose(file);
}

static void judge(struct trial *trial, const struct thumb *picture, const struct truth *truth) {
    blocks_compare(picture, truth, trial->blocks);
    trial->worst_block = 0;
    trial->verdict = VERDICT_RIGHT;
    for (int block = 0; block < BLOCK_COUNT; block++) {
        enum verdict verdict = block_verdict(trial->blocks[block]);
        if (verdict > trial->verdict ||
            (verdict == trial->verdict &&
             fabsf(trial->blocks[block].error) > fabsf(trial->blocks[trial->worst_block].error))) {
            trial->verdict = verdict;
            trial->worst_block = block;
        }
    }
}

/* Light that comes in rare, bright paths makes a margin too small. So a scene that seems wrong
 * takes every batch there is. */
static bool is_settled(const struct trial *trial, uint32_t batch_count, uint32_t most_samples) {
    return trial->verdict == VERDICT_RIGHT || batch_count == MOST_BATCHES ||
           (trial->verdict == VERDICT_IN_DOUBT &&
            trial->sample_count + batch_sample_count(batch_count) > most_samples);
}

static bool seek_verdict(struct session *session, struct staging *staging,
                         const struct thumb *picture, struct trial *trial, struct error *err) {
    struct truth *truth = &session->truth;
    for (uint32_t index = 0; index < truth->batch_count; index++)
        trial->sample_count += batch_sample_count(index);
    for (uint32_t count = truth->batch_count;; truth->batch_count = ++count) {
        if (count >= FEWEST_BATCHES) {
            judge(trial, picture, truth);
            if (is_settled(trial, count, session->options->most_samples))
                return true;
        }
        trial->sample_count += batch_sample_count(count);
        if (!trace(staging, batch_sample_count(count), count + 1, &truth->batches[count], err))
            return false;
    }
}

/* Side by side: the two passes, the path tracer, and their ratio, with 25% off at black or white.
 */
static bool leave_picture(struct session *session, const struct thumb *picture, struct error *err) {
    const uint32_t width = ZOOM * SCENE_WIDTH;
    struct thumb truth;
    truth_mean(&session->truth, &truth);
    struct image *image = image_create(3 * width, ZOOM * SCENE_HEIGHT, err);
    for (uint32_t index = 0; image && index < width * image->height; index++) {
        uint32_t x = index % width, y = index / width,
                 small = y / ZOOM / 2 * THUMB_WIDTH + x / ZOOM / 2;
        vec3 *pixel = &image->pixels[y * image->width + x], right = truth.pixels[small];
        vec3 shown = vec3_add_scaled(vec3_all(0.5f), vec3_subtract(picture->pixels[small], right),
                                     2 / float_max(vec3_largest(right), 0.02f));
        shown = vec3_max(shown, vec3_all(0));
        pixel[0] = session->pixels[y / ZOOM * SCENE_WIDTH + x / ZOOM];
        pixel[width] = right;
        pixel[2 * (size_t)width] = vec3_multiply(shown, shown);
    }
    bool is_written =
        image && image_file_write(image, path_of(session, ".png"), IMAGE_FORMAT_PNG, err);
    image_destroy(image);
    return is_written;
}

static bool compare_with_truth(struct session *session, const char *path, struct thumb *picture,
                               struct trial *trial, struct error *err) {
    struct staging staging;
    double start = processor_seconds();
    bool is_done = stage(&staging, path, err) && draw(session, &staging, picture, err);
    trial->two_pass_seconds = processor_seconds() - start;
    is_done = is_done && seek_verdict(session, &staging, picture, trial, err);
    trial->path_seconds = processor_seconds() - start - trial->two_pass_seconds;
    strike(&staging);
    return is_done && (!session->options->leaves_files || leave_picture(session, picture, err));
}

static bool draw_twin(struct session *session, struct nudge nudge, struct thumb *thumb,
                      struct error *err) {
    struct staging staging = {0};
    bool is_drawn = write_script(session, "-after.movie", nudge, err) &&
                    stage(&staging, session->path, err) && draw(session, &staging, thumb, err);
    strike(&staging);
    (void)remove(session->path);
    return is_drawn;
}

/* A true change, such as that of a moving edge, halves with the way. A pop stays in one half. */
static bool compare_with_twin(struct session *session, const struct thumb *picture,
                              struct trial *trial, struct error *err) {
    uint32_t index = hash_combine(session->seed, 1) % session->writer.number_count;
    double shares[2] = {0, TWIN_SHARE};
    struct thumb ends[2] = {*picture}, middle;
    if (!draw_twin(session, (struct nudge){index, shares[1]}, &ends[1], err))
        return false;
    trial->step = blocks_step(&ends[0], &ends[1]);
    for (int round = 0; round < HALVING_COUNT && trial->step > POP_TOLERANCE; round++) {
        double share = (shares[0] + shares[1]) / 2;
        if (!draw_twin(session, (struct nudge){index, share}, &middle, err))
            return false;
        int end = blocks_step(&ends[0], &middle) > blocks_step(&middle, &ends[1]);
        ends[end] = middle;
        shares[end] = share;
        trial->step = blocks_step(&ends[0], &ends[1]);
    }
    return trial->step <= POP_TOLERANCE ||
           (write_script(session, "-before.movie", (struct nudge){index, shares[0]}, err) &&
            write_script(session, "-after.movie", (struct nudge){index, shares[1]}, err));
}

static bool run_seed(struct session *session, struct trial *trial, struct error *err) {
    const struct trial_options *options = session->options;
    struct thumb picture;
    if (!meter(session, err) || !write_script(session, ".movie", (struct nudge){0}, err))
        return false;
    memcpy(trial->tags, session->writer.tags, sizeof trial->tags);
    if (options->reuses_truth)
        recall_truth(session);
    return compare_with_truth(session, path_of(session, ".movie"), &picture, trial, err) &&
           (!options->leaves_files ||
            save(path_of(session, ".truth"), session->writer.text, session->truth.batches,
                 session->truth.batch_count * sizeof picture, err)) &&
           (options->skips_twin || compare_with_twin(session, &picture, trial, err));
}

static bool run(struct trial *trial, const char *path, const struct trial_options *options,
                struct error *err) {
    struct session *session = calloc(1, sizeof *session);
    if (!session)
        return error_out_of_memory(err);
    session->options = options;
    session->seed = trial->seed;
    struct thumb picture;
    bool is_done = path ? compare_with_truth(session, path, &picture, trial, err)
                        : run_seed(session, trial, err);
    free(session);
    return is_done;
}

bool trial_run(struct trial *trial, uint32_t seed, const struct trial_options *options,
               struct error *err) {
    *trial = (struct trial){.seed = seed};
    return run(trial, NULL, options, err);
}

bool trial_run_script(struct trial *trial, const char *path, const struct trial_options *options,
                      struct error *err) {
    *trial = (struct trial){0};
    return run(trial, path, options, err);
}

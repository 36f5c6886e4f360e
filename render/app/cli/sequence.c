#include "render/app/cli/sequence.h"

#include <stdlib.h>

#include "geometry/import/mesh_file.h"
#include "render/app/cli/json_output.h"
#include "render/app/farm/record.h"
#include "render/app/farm/video.h"
#include "render/app/files/exr_frame.h"
#include "render/film/crop.h"
#include "render/film/overlay.h"
#include "render/film/smoothing.h"
#include "render/film/tone.h"

/* The object of a model file is named after the file, and its ids are hashes of that name. */
static const char *name_in_ids(const struct job *job) {
    bool shows = job->options.renderer.passes & 1u << PASS_OBJECT_ID &&
                 mesh_file_has_extension(job->loaded_path);
    return shows ? job->movie->objects[0].name : "";
}

/* What changes a frame's bytes and not its light, under the name that a message gives it. */
static json_t *describe_settings(const struct sequence *sequence) {
    const struct options *options = &sequence->job->options;
    struct region region = options->region;
    // clang-format off
    return json_pack("{s:o, s:o, s:s, s:I, s:f, s:i, s:s}",
        "--size", json_sprintf("%ux%u", sequence->width, sequence->height),
        "--region", json_sprintf("%u,%u,%u,%u", region.left, region.top, region.right, region.bottom),
        "--format", image_format_name(sequence->names.format),
        "--spp", (json_int_t)options->renderer.path_sample_count,
        "the frame rate", image_format_is_exr(sequence->names.format) ? sequence->job->movie->frames_per_second : 0.0,
        "--passes", (int)options->renderer.passes,
        "the model's name", name_in_ids(sequence->job));
    // clang-format on
}

static bool choose_region(struct sequence *sequence, struct error *err) {
    struct region region = sequence->job->options.region;
    sequence->region =
        region_is_empty(region) ? (struct region){0, 0, sequence->width, sequence->height} : region;
    return (region.right <= sequence->width && region.bottom <= sequence->height) ||
           usage_error(err, "--region %u,%u,%u,%u reaches beyond the picture, which is %ux%u",
                       region.left, region.top, region.right, region.bottom, sequence->width,
                       sequence->height);
}

/* One picture of a model file, or of a shot from Blender, is its first frame. */
static const char *wanted_frames(const struct job *job) {
    const struct options *options = &job->options;
    bool is_still = (job->export || mesh_file_has_extension(options->scene_path)) &&
                    !options->video_path && frame_names_is_one_picture(options->output);
    return !options->frames && is_still ? "1" : options->frames;
}

bool sequence_plan(struct sequence *sequence, const struct job *job, struct error *err) {
    const struct options *options = &job->options;
    bool has_size = options->given & OPTION_SIZE;
    sequence->job = job;
    sequence->width = has_size ? options->width : job->movie->width;
    sequence->height = has_size ? options->height : job->movie->height;
    if (!choose_region(sequence, err) ||
        !frame_list_parse(&sequence->list, wanted_frames(job), job->movie->frame_count, err) ||
        !frame_names_choose(&sequence->names, options, sequence->list.count, err))
        return false;
    if (options->renderer.passes && !image_format_is_exr(sequence->names.format))
        return usage_error(
            err, "--passes needs EXR files, but the frames are %s; give --format exr or exr16",
            image_format_name(sequence->names.format));
    sequence->fingerprint = job_fingerprint(
        job, describe_settings(sequence),
        image_format_holds_radiance(sequence->names.format) ? ON_PICTURE : ON_SCREEN);
    return sequence->fingerprint || error_out_of_memory(err);
}

/* A lone picture, which may land in any folder, leaves nothing beside it unasked. */
static bool wants_records(const struct sequence *sequence) {
    return sequence->names.digit_count > 0 || (sequence->job->options.given & OPTION_RESUME) ||
           sequence->job->options.is_watching;
}

static bool guard_frame(struct guard *guard, const char *path, struct error *err) {
    return guard_add_output(guard, "the frame", path, err);
}

static bool guard_record(struct guard *guard, const char *frame_path, struct error *err) {
    char *path = record_path(frame_path);
    bool is_safe =
        path ? guard_add_output(guard, "the record", path, err) : error_out_of_memory(err);
    free(path);
    return is_safe;
}

/* One kind of file at a time, since the guard is quickest within one folder. */
static bool guard_each(const struct sequence *sequence,
                       bool (*add)(struct guard *guard, const char *frame_path, struct error *err),
                       struct error *err) {
    char path[FRAME_PATH_CAPACITY];
    for (uint32_t index = 0; index < sequence->list.count; index++) {
        frame_names_path(&sequence->names, sequence->list.frames[index], path);
        if (!add(sequence->job->guard, path, err))
            return false;
    }
    return true;
}

bool sequence_guard(const struct sequence *sequence, struct error *err) {
    const struct job *job = sequence->job;
    return guard_each(sequence, guard_frame, err) &&
           (!wants_records(sequence) || guard_each(sequence, guard_record, err)) &&
           guard_add_output(job->guard, "--video", job->options.video_path, err) &&
           guard_add_output(job->guard, "--stats", job->options.stats_path, err);
}

static struct video_options describe_video(const struct sequence *sequence) {
    return (struct video_options){.path = sequence->job->options.video_path,
                                  .width = region_width(sequence->region),
                                  .height = region_height(sequence->region),
                                  .has_alpha = sequence->has_alpha &&
                                               sequence->names.format != IMAGE_FORMAT_PFM,
                                  .frames_per_second = sequence->job->movie->frames_per_second};
}

bool sequence_prepare(const struct sequence *sequence, uint32_t rank_index, struct error *err) {
    const struct options *options = &sequence->job->options;
    if (rank_index == 0 && options->video_path && !video_check(describe_video(sequence), err))
        return false;
    char path[FRAME_PATH_CAPACITY];
    frame_names_path(&sequence->names, sequence->list.frames[rank_index % sequence->list.count],
                     path);
    if (!output_file_prepare(path, err))
        return false;
    if (rank_index > 0)
        return true;
    for (uint32_t index = 1; index < sequence->list.count; index++) {
        frame_names_path(&sequence->names, sequence->list.frames[index], path);
        if (!output_file_check_name(path, err))
            return false;
    }
    return !options->stats_path || output_file_prepare(options->stats_path, err);
}

/* Such frames are filtered first of all as they are written. */
static bool filters_radiance(const struct sequence *sequence) {
    const struct movie *movie = sequence->job->movie;
    return movie->has_smooth_filter &&
           (movie->filter_deviation > 0 || image_format_holds_radiance(sequence->names.format));
}

/* For a file that holds what a screen shows. */
static bool develop(const struct sequence *sequence, uint32_t frame, struct image *image,
                    struct error *err) {
    const struct movie *movie = sequence->job->movie;
    struct tone tone = renderer_shows_radiance(sequence->job->options.renderer)
                           ? tone_of_movie(movie, movie_frame_time(movie, frame))
                           : (struct tone){0};
    image_unpremultiply(image);
    if (!movie->has_smooth_filter || filters_radiance(sequence))
        tone_apply(tone, image);
    else if (!smoothing_develop(tone, image, err))
        return false;
    return overlay_draw(movie, frame, image, err);
}

/* For one of 8 bits. */
static void dither(const struct sequence *sequence, struct image *image) {
    if (sequence->job->movie->is_dithered)
        tone_dither(image, sequence->region.left, sequence->region.top);
}

static bool encode(const struct sequence *sequence, uint32_t frame, const struct image *image,
                   struct output_file *file, struct error *err) {
    const struct movie *movie = sequence->job->movie;
    enum image_format format = sequence->names.format;
    struct exr_frame exr = {movie,
                            movie_frame_time(movie, frame),
                            format == IMAGE_FORMAT_EXR16,
                            .width = sequence->width,
                            .height = sequence->height,
                            .left = sequence->region.left,
                            .top = sequence->region.top};
    return image_format_is_exr(format) ? exr_frame_write(&exr, image, file, err)
                                       : image_file_encode(image, format, file, err);
}

static bool write_picture(const struct sequence *sequence, uint32_t frame,
                          const struct image *image, struct error *err) {
    char path[FRAME_PATH_CAPACITY];
    frame_names_path(&sequence->names, frame, path);
    struct output_file file;
    if (!output_file_open(&file, path, err))
        return false;
    if (!encode(sequence, frame, image, &file, err)) {
        output_file_discard(&file);
        return false;
    }
    struct digest digest;
    bool has_digest = wants_records(sequence) && output_file_digest(&file, &digest);
    return output_file_commit(&file, err) &&
           (!has_digest || record_write(path, frame, digest, sequence->fingerprint, err));
}

bool sequence_write_frame(const struct sequence *sequence, uint32_t frame, struct image *image,
                          struct error *err) {
    if (filters_radiance(sequence) &&
        !smoothing_filter(image, sequence->job->movie->filter_deviation, err))
        return false;
    if (!image_format_holds_radiance(sequence->names.format) &&
        !develop(sequence, frame, image, err))
        return false;
    crop_pack(image, sequence->region);
    if (sequence->names.format == IMAGE_FORMAT_PNG)
        dither(sequence, image);
    bool is_written = write_picture(sequence, frame, image, err);
    image->width = sequence->width;
    image->height = sequence->height;
    return is_written;
}

/* Captions and legends have their places in the whole picture. */
static bool develop_region(const struct sequence *sequence, uint32_t frame, struct image *image,
                           struct error *err) {
    if (!crop_unpack(image, sequence->region, sequence->width, sequence->height, err) ||
        !develop(sequence, frame, image, err))
        return false;
    crop_pack(image, sequence->region);
    return true;
}

static struct image *read_for_video(void *context, uint32_t index, struct error *err) {
    const struct sequence *sequence = context;
    char path[FRAME_PATH_CAPACITY];
    uint32_t frame = sequence->list.frames[index];
    frame_names_path(&sequence->names, frame, path);
    struct error cause;
    struct image *image = image_file_read(path, &cause);
    if (!image || image->width != region_width(sequence->region) ||
        image->height != region_height(sequence->region)) {
        error_set(err, ERROR_SYSTEM, (struct place){path, 0}, "the video lacks frame %u: %s", frame,
                  image ? "the picture has another size" : cause.cause);
        image_destroy(image);
        return NULL;
    }
    if (!image_format_holds_radiance(sequence->names.format) ||
        develop_region(sequence, frame, image, err)) {
        dither(sequence, image);
        return image;
    }
    image_destroy(image);
    return NULL;
}

bool sequence_write_video(struct sequence *sequence, struct error *err) {
    return video_write(describe_video(sequence), sequence->list.count, read_for_video, sequence,
                       err);
}

void sequence_release(struct sequence *sequence) {
    frame_list_release(&sequence->list);
    json_decref(sequence->fingerprint);
}

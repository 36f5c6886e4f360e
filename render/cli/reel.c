#include "render/cli/reel.h"

#include "render/cli/json_output.h"
#include "render/farm/record.h"
#include "render/farm/video.h"
#include "render/image/tone.h"

/* Every option that changes a frame's bytes, under the name that a message gives it. Records keep
 * these, so a new option should be left out while it has its default. */
static json_t *describe_settings(const struct reel *reel) {
    const struct options *options = &reel->job->options;
    // clang-format off
    return json_pack("{s:s, s:o, s:s, s:s, s:s, s:i, s:I, s:f, s:o}",
        "the release of patchlight", PATCHLIGHT_VERSION,
        "--size", json_sprintf("%ux%u", reel->width, reel->height),
        "--format", image_format_name(reel->names.format),
        "--quality", options_quality_name(options->renderer.quality),
        "--level", options_level_name(options->renderer.level),
        "--show", (int)options->renderer.show,
        "--spp", (json_int_t)options->renderer.path_sample_count,
        "--detail", options->detail_pixels,
        "--view", json_from_text(options->view ? options->view : ""));
    // clang-format on
}

bool reel_plan(struct reel *reel, const struct job *job, struct error *err) {
    const struct options *options = &job->options;
    bool has_size = options->given & OPTION_SIZE;
    reel->job = job;
    reel->width = has_size ? options->width : job->movie->width;
    reel->height = has_size ? options->height : job->movie->height;
    if (!frame_list_parse(&reel->list, options->frames, job->movie->frame_count, err) ||
        !frame_names_choose(&reel->names, options, reel->list.count, err))
        return false;
    reel->recipe = recipe_create(describe_settings(reel), &job->inputs, options->scene_path);
    return reel->recipe || error_out_of_memory(err);
}

static struct video_options describe_video(const struct reel *reel) {
    return (struct video_options){.path = reel->job->options.video_path,
                                  .width = reel->width,
                                  .height = reel->height,
                                  .frames_per_second = reel->job->movie->frames_per_second};
}

bool reel_prepare(const struct reel *reel, uint32_t rank_index, struct error *err) {
    const struct options *options = &reel->job->options;
    if (rank_index == 0 && options->video_path && !video_check(describe_video(reel), err))
        return false;
    char path[FRAME_PATH_CAPACITY];
    frame_names_path(&reel->names, reel->list.frames[rank_index % reel->list.count], path);
    if (!output_file_prepare(path, err))
        return false;
    if (rank_index > 0)
        return true;
    for (uint32_t index = 1; index < reel->list.count; index++) {
        frame_names_path(&reel->names, reel->list.frames[index], path);
        if (!output_file_check_name(path, err))
            return false;
    }
    return !options->stats_path || output_file_prepare(options->stats_path, err);
}

static void apply_tone(const struct reel *reel, uint32_t frame, struct image *image) {
    const struct movie *movie = reel->job->movie;
    if (renderer_shows_radiance(reel->job->options.renderer))
        tone_apply(tone_of_movie(movie, movie_frame_time(movie, frame)), image);
}

bool reel_write_frame(const struct reel *reel, uint32_t frame, struct image *image,
                      struct error *err) {
    char path[FRAME_PATH_CAPACITY];
    frame_names_path(&reel->names, frame, path);
    if (!image_format_holds_radiance(reel->names.format))
        apply_tone(reel, frame, image);
    struct output_file file;
    if (!output_file_open(&file, path, err))
        return false;
    if (!image_file_encode(image, reel->names.format, &file, err)) {
        output_file_discard(&file);
        return false;
    }
    /* A lone picture, which may land in any folder, leaves nothing beside it unasked. */
    bool wants_record = reel->names.digit_count > 0 || (reel->job->options.given & OPTION_RESUME);
    struct digest digest;
    bool has_digest = wants_record && output_file_digest(&file, &digest);
    return output_file_commit(&file, err) &&
           (!has_digest || record_write(path, frame, digest, reel->recipe, err));
}

static struct image *read_for_video(void *context, uint32_t index, struct error *err) {
    const struct reel *reel = context;
    char path[FRAME_PATH_CAPACITY];
    uint32_t frame = reel->list.frames[index];
    frame_names_path(&reel->names, frame, path);
    struct error cause;
    struct image *image = image_file_read(path, &cause);
    if (!image || image->width != reel->width || image->height != reel->height) {
        error_set(err, ERROR_SYSTEM, (struct place){path, 0}, "the video lacks frame %u: %s", frame,
                  image ? "the picture has another size" : cause.cause);
        image_destroy(image);
        return NULL;
    }
    if (image_format_holds_radiance(reel->names.format))
        apply_tone(reel, frame, image);
    return image;
}

bool reel_write_video(struct reel *reel, struct error *err) {
    return video_write(describe_video(reel), reel->list.count, read_for_video, reel, err);
}

void reel_release(struct reel *reel) {
    frame_list_release(&reel->list);
    json_decref(reel->recipe);
}

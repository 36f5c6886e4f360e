/* patchlight check: reads everything and reports. */
#include "render/cli/commands.h"

bool command_check(struct job *job, struct error *err) {
    if (!job_load(job, err))
        return false;
    if (job->options.given & OPTION_QUIET)
        return true;
    const struct movie *movie = job->movie;
    size_t camera_count = 0, triangle_count = 0;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        camera_count += object->kind == OBJECT_CAMERA;
        if (object->kind == OBJECT_SURFACE)
            triangle_count += movie->meshes[object->mesh_index]->triangle_count;
    }
    size_t object_count = movie->object_count - camera_count;
    size_t warning_count = job->report.messages.warning_count;
    (void)printf("%s: %u frame%s of %ux%u, time %g to %g, ", job->options.scene_path,
                 movie->frame_count, plural(movie->frame_count), movie->width, movie->height,
                 movie->start_time, movie->end_time);
    (void)printf("%zu object%s, %zu camera%s, %zu triangle%s, %zu warning%s\n", object_count,
                 plural(object_count), camera_count, plural(camera_count), triangle_count,
                 plural(triangle_count), warning_count, plural(warning_count));
    return true;
}

/* patchlight check: reads everything and reports. */
#include <stdlib.h>

#include "geometry/check/contacts.h"
#include "geometry/check/idle.h"
#include "geometry/check/mistakes.h"
#include "render/app/cli/commands.h"

static void print_summary(const struct job *job) {
    const struct movie *movie = job->movie;
    size_t object_count = 0, camera_count = 0, triangle_count = 0;
    for (uint32_t index = 0; index < movie->object_count; index++) {
        const struct movie_object *object = &movie->objects[index];
        object_count += object->kind != OBJECT_CAMERA && !object->owner;
        camera_count += object->kind == OBJECT_CAMERA;
        if (object->kind == OBJECT_SURFACE)
            triangle_count += movie->meshes[object->mesh_index]->triangle_count;
    }
    size_t warning_count = job->report.messages.warning_count;
    (void)printf("%s: %u frame%s of %ux%u, time %g to %g, ", job->options.scene_path,
                 movie->frame_count, plural(movie->frame_count), movie->width, movie->height,
                 movie->start_time, movie->end_time);
    (void)printf("%zu object%s, %zu camera%s, %zu triangle%s, %zu warning%s\n", object_count,
                 plural(object_count), camera_count, plural(camera_count), triangle_count,
                 plural(triangle_count), warning_count, plural(warning_count));
}

static void print_contact(const struct movie *movie, struct contact contact) {
    (void)printf("contact: '%s' passes through '%s' ", movie->objects[contact.mover].name,
                 movie->objects[contact.other].name);
    if (contact.is_between)
        (void)printf("between frames %u and %u\n", contact.first_frame, contact.last_frame);
    else if (contact.first_frame == contact.last_frame)
        (void)printf("in frame %u\n", contact.first_frame);
    else
        (void)printf("in frames %u-%u\n", contact.first_frame, contact.last_frame);
}

static bool list_contacts(const struct job *job, struct error *err) {
    struct contacts contacts = {0};
    struct shot shot = movie_shot(job->movie);
    bool is_done = contacts_find(&shot, &contacts, err);
    for (size_t index = 0; is_done && index < contacts.count; index++)
        print_contact(job->movie, contacts.items[index]);
    if (is_done && contacts.count == 0 && !(job->options.given & OPTION_QUIET))
        (void)puts("no contacts");
    free(contacts.items);
    return is_done;
}

bool command_check(struct job *job, struct error *err) {
    /* The reader's warnings wait for those of the scene, so that --strict too lists them all. */
    struct report *report = &job->report;
    bool is_strict = report->is_strict;
    report->is_strict = false;
    report->is_held_back = true;
    bool is_sound = job_load(job, err) && mistakes_find(job->movie, &report->messages, err);
    if (is_sound)
        idle_find(job->movie, &report->messages);
    report->is_strict = is_strict;
    report->is_held_back = false;
    if (!is_sound || !report_check(report, err))
        return false;
    if (!(job->options.given & OPTION_QUIET))
        print_summary(job);
    return !(job->options.given & OPTION_CONTACTS) || list_contacts(job, err);
}

/* One run of a command: what was asked, the movie, and the messages so far. */
#ifndef RENDER_APP_CLI_JOB_H
#define RENDER_APP_CLI_JOB_H
#include <jansson.h>

#include "geometry/base/inputs.h"
#include "geometry/motion/movie.h"
#include "render/app/blender/exports.h"
#include "render/app/cli/options.h"
#include "render/app/cli/report.h"
#include "render/app/farm/cache.h"
#include "render/app/files/guard.h"

struct job {
    struct options options;
    struct report report;
    struct export *export;   /* NULL unless the scene comes through Blender */
    const char *loaded_path; /* that of the scene, or of its export's script */
    struct movie *movie;     /* NULL until loaded */
    struct cache *cache;     /* NULL without --cache */
    struct inputs inputs;
    struct guard *guard; /* knows the inputs once the movie is loaded */
    double start_seconds, load_seconds;
};

/* Reads the scene and prints its warnings. Guards its files against standard output and --cache;
 * the command adds its other outputs. */
bool job_load(struct job *job, struct error *err);
/* Sets the cap on memory, unless --memory did, for one of that many processes on this machine. */
void job_share_memory(struct job *job, uint32_t process_count);
/* The time that --frame or --time asks for, or else that of the first frame. */
bool job_moment(const struct job *job, double *time, struct error *err);
/* Takes an object of the settings that bear only on that stage, or NULL. NULL if memory runs out.
 */
json_t *job_fingerprint(const struct job *job, json_t *settings, enum bearing_on stage);
/* Of all that bears on the shapes, or on the light. */
bool job_digest(const struct job *job, enum bearing_on stage, struct digest *digest,
                struct error *err);
void job_release(struct job *job);
#endif

/* Reads a movie script and the meshes that it names. */
#ifndef GEOMETRY_SCRIPT_SCRIPT_H
#define GEOMETRY_SCRIPT_SCRIPT_H
#include "geometry/base/inputs.h"
#include "geometry/base/messages.h"
#include "geometry/motion/movie.h"

enum { MOST_OVERRIDES = 256 };

/* A value or a formula in place of that of every `let` of the name. */
struct override {
    struct span name, value;
    bool ignores_case; /* the reader sets it, if no name is spelt just so */
};

/* What the command line lays over a movie. Each is NULL or 0 unless it is chosen. */
struct script_choices {
    const char *view;   /* a bookmark to look from */
    const char *camera; /* the script's or a file's */
    const char *clip;   /* of a lone model */
    const char *sky_path;
    double frames_per_second;
    double film_aspect; /* of --size */
    /* Of a lone model, as `shade`, `legend`, `rate` and `radius`. */
    const char *field;
    bool has_legend;
    double rate, radius;
    bool has_alpha; /* as `background transparent` */
    uint32_t turntable_frame_count;
    size_t override_count;
    struct override overrides[MOST_OVERRIDES];
};

/* `path` is a script, or a mesh file, which is a whole shot. Slips are added to `messages` as
 * warnings. On failure returns NULL: the last error is in err, and any before it in `messages`. */
struct movie *script_load(const char *path, struct messages *messages, struct error *err);
/* The same, with choices. Lists its files in `inputs`, unless that is NULL. */
struct movie *script_load_with(const char *path, struct script_choices choices,
                               struct inputs *inputs, struct messages *messages, struct error *err);
#endif

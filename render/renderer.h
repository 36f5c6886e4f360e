/* Every level behind one handle. A frame depends only on the movie, the options, its size and its
 * time: what the renderer keeps between calls saves work and never changes a byte.
 * One caller at a time; inside, it uses as many threads as omp_get_max_threads gives. */
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H
#include "geometry/base/digest.h"
#include "geometry/base/messages.h"
#include "geometry/motion/movie.h"
#include "radiosity/base/statistics.h"
#include "render/app/farm/ranks.h"
#include "render/film/image.h"

enum quality { QUALITY_DRAFT, QUALITY_GOOD, QUALITY_FINAL };

enum level { LEVEL_TWO_PASS, LEVEL_WIRE, LEVEL_FLAT, LEVEL_DIRECT, LEVEL_RADIOSITY, LEVEL_PATH };
enum show {
    SHOW_PICTURE,
    SHOW_PATCHES,
    SHOW_ELEMENTS,
    SHOW_DIRECT,
    SHOW_INDIRECT,
    SHOW_IRRADIANCE
};

struct renderer_options {
    enum quality quality;
    enum level level;
    enum show show;
    uint32_t path_sample_count; /* for each pixel at LEVEL_PATH; 0 leaves it to the quality */
    size_t memory_bytes;        /* the cap on what is remembered between frames */
    const char *cache_folder;   /* borrowed; NULL keeps no lighting on disk */
    struct digest fingerprint;  /* for the cache: of the input files, and every option that changes
                                   the light */
};

struct probe {
    double position[3];
    double normal[3]; /* any length but zero */
    vec3 irradiance;  /* the result */
};

struct renderer;

struct renderer_options renderer_default_options(void);
/* False if the pictures are colours meant for a screen, to which exposure and tonemap do not apply.
 */
bool renderer_shows_radiance(struct renderer_options options);
/* Borrows the movie and the list that takes warnings, which must both outlive the renderer.
 * On failure fills err and returns NULL. */
struct renderer *renderer_create(const struct movie *movie, struct renderer_options options,
                                 struct messages *messages, struct error *err);
void renderer_destroy(struct renderer *renderer); /* accepts NULL */

/* For these two, all the ranks call at once, and must have the same movie and options. */

/* From now on they draw each frame together: all call renderer_draw alike, and all get the picture.
 * False if they cannot, and the first must draw alone. */
bool renderer_team_up(struct renderer *renderer, struct ranks *ranks);
/* If the light never changes, they work it out together now. `time` and the size are those of this
 * rank's first frame. */
bool renderer_share_lighting(struct renderer *renderer, struct ranks *ranks, double time,
                             size_t pixel_count, struct error *err);

/* Fills the image, at whatever size it has. */
bool renderer_draw(struct renderer *renderer, double time, struct image *image, struct error *err);
/* Fills in the whole irradiance, direct and indirect, of each probe. */
bool renderer_probe(struct renderer *renderer, double time, struct probe *probes,
                    size_t probe_count, struct error *err);
struct statistics renderer_statistics(const struct renderer *renderer);
#endif

/* The level `path`: a path tracer, as the ground truth for the two passes. Photons find for it the
 * light that walks from the eye seldom or never would. */
#ifndef RENDER_INTEGRATORS_PATH_PATH_H
#define RENDER_INTEGRATORS_PATH_PATH_H
#include "geometry/scene/scene.h"
#include "render/film/film.h"
#include "render/integrators/options.h"

struct pilot;

/* Borrows the scene, whose time it sets, and the statistics, to which it adds rays. */
struct path_tracer {
    struct scene *scene;
    struct statistics *statistics;
    struct renderer_options options;
    uint32_t seed; /* another gives noise that is independent */
    /* NULL, or zeroed at first: draws of one frame then share one large pilot, which the first
     * flies. */
    struct pilot *shared_pilot;
};

bool path_draw(const struct path_tracer *tracer, double time, struct film *film, struct error *err);
bool path_probe(const struct path_tracer *tracer, double time, struct probe *probes,
                size_t probe_count, struct error *err);
#endif

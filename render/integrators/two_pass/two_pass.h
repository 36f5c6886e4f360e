/* The levels that rest on radiosity: pass one, and then the picture or the probes. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_TWO_PASS_H
#define RENDER_INTEGRATORS_TWO_PASS_TWO_PASS_H
#include "geometry/base/messages.h"
#include "radiosity/lighting.h"
#include "render/film/film.h"
#include "render/integrators/options.h"

struct two_pass;

/* Borrows the scene, which must show the movie's start, and sets its time from then on. Adds to the
 * messages and the statistics. On failure fills err and returns NULL. */
struct two_pass *two_pass_create(struct scene *scene, struct renderer_options options,
                                 struct messages *messages, struct statistics *statistics,
                                 struct error *err);
void two_pass_destroy(struct two_pass *passes); /* accepts NULL */
bool two_pass_draw(struct two_pass *passes, double time, struct film *film, struct error *err);
bool two_pass_probe(struct two_pass *passes, double time, struct probe *probes, size_t probe_count,
                    struct error *err);
/* As renderer_team_up and renderer_share_lighting. */
bool two_pass_team_up(struct two_pass *passes, struct team team);
bool two_pass_share_lighting(struct two_pass *passes, struct team team, double time,
                             size_t pixel_count, struct error *err);
/* Pass one alone, ready for about as many look-ups as a picture of this size makes. NULL on
 * failure. */
struct lighting *two_pass_light(struct two_pass *passes, double time, size_t pixel_count,
                                struct error *err);
#endif

/* Every level behind one handle. A frame depends only on the shot, the options, its size and its
 * time: what the renderer keeps between calls saves work and never changes a byte.
 * One caller at a time; inside, it uses as many threads as omp_get_max_threads gives. */
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H
#include "geometry/base/messages.h"
#include "geometry/scene/shot.h"
#include "radiosity/base/team.h"
#include "render/film/film.h"
#include "render/integrators/options.h"

struct renderer;

struct renderer_options renderer_default_options(void);
/* False if the pictures are colours meant for a screen, to which exposure and tonemap do not apply.
 */
bool renderer_shows_radiance(struct renderer_options options);
/* Borrows the shot and the list that takes warnings, which must both outlive the renderer.
 * On failure fills err and returns NULL. */
struct renderer *renderer_create(struct shot shot, struct renderer_options options,
                                 struct messages *messages, struct error *err);
void renderer_destroy(struct renderer *renderer); /* accepts NULL */

/* For these two, all members of the team call at once, and must have the same shot and options. */

/* From now on they draw each frame together: all call renderer_draw alike, and all get the picture.
 * False if they cannot, and the first must draw alone. */
bool renderer_team_up(struct renderer *renderer, struct team team);
/* If the light never changes, they work it out together now. `time` and the size are those of this
 * member's first frame. */
bool renderer_share_lighting(struct renderer *renderer, struct team team, double time,
                             size_t pixel_count, struct error *err);

/* Whether the background is transparent, or anything cuts a hole. */
bool renderer_has_alpha(const struct renderer *renderer);
/* Fills the film, at whatever size it has, and the options' passes, which its image must have. If
 * that has no alpha, the sky, holdouts and catchers show as they are. */
bool renderer_draw(struct renderer *renderer, double time, struct film *film, struct error *err);
/* Fills in the whole irradiance, direct and indirect, of each probe. */
bool renderer_probe(struct renderer *renderer, double time, struct probe *probes,
                    size_t probe_count, struct error *err);
struct statistics renderer_statistics(const struct renderer *renderer);
#endif

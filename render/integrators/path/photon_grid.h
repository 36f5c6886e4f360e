/* Finds the landings near a point, in a hashed grid whose cells are one merge wide. */
#ifndef RENDER_INTEGRATORS_PATH_PHOTON_GRID_H
#define RENDER_INTEGRATORS_PATH_PHOTON_GRID_H
#include "render/integrators/path/photons.h"

/* Sorts the landings of this pass. False if memory runs out. */
bool photon_grid_build(struct photons *photons);

typedef void landing_visitor(void *context, const struct landing *landing);
/* Visits, in a fixed order, those within the radius that no shadow ray could stand for. */
void photon_grid_visit(const struct photons *photons, vec3 position, landing_visitor *visit,
                       void *context);
#endif

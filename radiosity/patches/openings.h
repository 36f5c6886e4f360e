/* Finds the openings in a scene's walls. */
#ifndef RADIOSITY_PATCHES_OPENINGS_H
#define RADIOSITY_PATCHES_OPENINGS_H
#include "geometry/scene/scene.h"
#include "radiosity/lights/opening.h"

struct patch_set;

/* Among the still instances, so they hold for the whole movie. False if memory runs out. */
bool openings_find(struct patch_set *set, const struct scene *scene);
#endif

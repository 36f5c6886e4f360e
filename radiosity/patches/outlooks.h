/* Finds the patches that need few rays. A wrong guess costs noise, and loses no light. */
#ifndef RADIOSITY_PATCHES_OUTLOOKS_H
#define RADIOSITY_PATCHES_OUTLOOKS_H
#include "radiosity/patches/patches.h"

/* The scene shows the movie's start. False if memory runs out. */
bool outlooks_find(struct patch_set *set, const struct scene *scene, struct team team);
/* One ray from each of its points, spread over the hemisphere by the cosine. */
void outlook_aim(const struct patch *patch, const struct scene *scene, uint32_t seed,
                 struct packet *packet);
#endif

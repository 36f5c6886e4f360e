/* The stages of pass one, in their order. */
#ifndef RADIOSITY_RELIGHT_H
#define RADIOSITY_RELIGHT_H
#include "radiosity/elements/state.h"

/* For the scene as it now stands, once the patches are posed. False if memory runs out. */
bool relight(struct lighting *lighting, struct statistics *statistics);
#endif

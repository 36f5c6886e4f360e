/* Reads photometric files: IES LM-63, in its versions of 1986, 1991, 1995, 2002 and 2019. */
#ifndef GEOMETRY_PHOTOMETRY_IES_H
#define GEOMETRY_PHOTOMETRY_IES_H
#include "geometry/base/inputs.h"
#include "geometry/photometry/profile.h"

/* The caller frees the result. `inputs` may be NULL. On failure fills err and returns NULL. */
struct profile *ies_read(const char *path, struct inputs *inputs, struct error *err);
#endif

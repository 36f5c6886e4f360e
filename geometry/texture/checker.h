/* Two by two squares to each unit of texture space, with a dark one at the origin's upper right. */
#ifndef GEOMETRY_TEXTURE_CHECKER_H
#define GEOMETRY_TEXTURE_CHECKER_H
#include "geometry/texture/texture.h"

/* The share of the footprint that light squares cover. */
float checker_filter(const struct footprint *footprint);
#endif

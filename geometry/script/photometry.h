/* The statement `ies`. */
#ifndef GEOMETRY_SCRIPT_PHOTOMETRY_H
#define GEOMETRY_SCRIPT_PHOTOMETRY_H
#include "geometry/script/reader.h"

bool photometry_read_ies(struct reader *reader);
#endif

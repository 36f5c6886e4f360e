/* The two levels without light: each pixel shows the nearest surface, through a pinhole. */
#ifndef RENDER_INTEGRATORS_PREVIEW_PREVIEW_H
#define RENDER_INTEGRATORS_PREVIEW_PREVIEW_H
#include "geometry/scene/scene.h"
#include "radiosity/base/statistics.h"
#include "render/film/film.h"

enum preview {
    PREVIEW_WIRE, /* the edges of the triangles in view, dark on white */
    PREVIEW_FLAT  /* each face in its own colour, darker as it turns from the eye */
};

/* Fills the film with the scene at that time. */
bool preview_draw(struct scene *scene, double time, enum preview preview, struct film *film,
                  struct statistics *statistics, struct error *err);
#endif

/* The level top of a still body of smooth glass, such as a pool or a tank has. Light through it
 * bends, but along a way that can be solved for, so a shadow ray from below can follow it. */
#ifndef GEOMETRY_SCENE_WATERLINE_H
#define GEOMETRY_SCENE_WATERLINE_H
#include "geometry/scene/instance.h"
#include "geometry/scene/packet.h"

enum { MOST_WATERLINES = 8 };

struct waterline {
    const struct bsdf *bsdf;
    vec3 lower, upper; /* of what lies under it; the latter's z is its level */
    float thickness;   /* of the plane, by rounding and by the clearance of its corners */
    float area;
};

/* The largest of a scene, in that order. */
struct waterlines {
    struct waterline items[MOST_WATERLINES];
    uint32_t count;
};

/* Where the light of a lamp comes in, as seen from a point below. */
struct water_crossing {
    vec3 position;
    vec3 direction; /* to that position */
    float gain; /* the light at the point over that at the crossing, each across its own ray, before
                   the water takes its share */
};

struct scene;
struct surface;

/* These two take in all the triangles of one material. */
struct waterline waterline_begin(const struct instance *instance, uint32_t material);
void waterline_add_triangle(struct waterline *line, const vec3 corners[3]);
/* Keeps it if the whole body has turned out to have such a top. */
void waterlines_offer(struct waterlines *lines, struct waterline line);

/* NULL if there is none. The point is within the body's bounds, but need not be within the body. */
const struct waterline *waterline_above(const struct waterlines *lines, vec3 point);
/* Whether a surface, with its maps applied, is part of it, and has air above. */
bool waterline_holds(const struct waterline *line, const struct scene *scene,
                     const struct surface *surface);
/* Whether a straight ray from below comes to it. */
bool waterline_is_ahead(const struct waterline *line, vec3 origin, vec3 direction, float reach);

/* For a lamp at `target`, or a sun in that unit direction. The gain is 0 if that is not above. */
struct water_crossing waterline_cross(const struct waterline *line, vec3 origin, vec3 target,
                                      bool is_sun);
/* What its surface and the water leave of that light. */
vec3 waterline_transmittance(const struct waterline *line, vec3 origin,
                             const struct water_crossing *crossing);
/* Of the rays in `above`, which start a thickness over their lines, the lanes that do have one
 * under them. A lane with no line is left out. */
unsigned waterlines_under(const struct scene *scene, const struct packet *above,
                          const struct waterline *const lines[PACKET_SIZE]);
#endif

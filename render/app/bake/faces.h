/* The triangles of a bake, each a part of one side of an instance's triangle, and the light on
 * them. */
#ifndef RENDER_APP_BAKE_FACES_H
#define RENDER_APP_BAKE_FACES_H
#include "radiosity/lighting.h"
#include "radiosity/patches/sizing.h"
#include "render/app/bake/baked.h"

/* The weights of the second and third corners of the instance's triangle. */
struct face_point {
    float u, v;
};

struct face {
    uint32_t instance_index, triangle;
    uint32_t vertices[3]; /* in the order of the instance's triangle */
    struct face_point points[3];
    bool is_back;
    bool is_lifted;     /* clear of the other side, which is baked too */
    uint8_t open_edges; /* bit i: the edge from corner i to the next is still to be judged */
};

/* Starts zeroed; the owner frees `items`. */
struct faces {
    struct face *items;
    size_t count, capacity;
};

/* One face, as yet without vertices, for each side of a triangle that has light; the front if
 * neither has. False if memory runs out. */
bool faces_list(struct faces *faces, const struct lighting *lighting, const struct sizing *sizing);
/* Numbers the faces' vertices in order of first use. Corners share one if they lie together and
 * look alike. Returns false if memory runs out. */
bool faces_weld(struct faces *faces, const struct scene *scene, size_t *vertex_count);
struct surface face_surface(const struct scene *scene, const struct face *face,
                            struct face_point point);
/* Fills in all but the vertex's position. `footprint` is the width of the finest detail wanted. */
void face_shade(struct lighting_reader *reader, const struct face *face, struct face_point point,
                float footprint, struct baked_vertex *vertex);

static inline struct face_point face_point_between(struct face_point from, struct face_point to,
                                                   float share) {
    return (struct face_point){from.u + share * (to.u - from.u), from.v + share * (to.v - from.v)};
}
#endif

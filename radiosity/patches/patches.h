/* The senders of pass one. A patch is one side of a part of an instance. It is cut once, in the
 * instance's local space, so it moves with the instance and is the same in every frame. A
 * deforming instance is cut in its rest pose, and cut again only when its rest mesh is replaced. */
#ifndef RADIOSITY_PATCHES_PATCHES_H
#define RADIOSITY_PATCHES_PATCHES_H
#include "geometry/scene/rays.h"
#include "radiosity/base/team.h"
#include "radiosity/patches/charts.h"
#include "radiosity/patches/openings.h"
#include "radiosity/patches/pieces.h"
#include "radiosity/patches/sizing.h"

enum { PATCH_POINT_COUNT = PIECES_POINT_COUNT };

/* What a patch has to look at, which decides how many rays it needs. */
enum patch_outlook {
    OUTLOOK_FULL,
    OUTLOOK_PLAIN, /* the sky alone, or close surfaces within a solid or a thicket */
    OUTLOOK_SEALED /* the inside of an opaque instance that holds no lamp and no camera */
};

struct patch {
    uint32_t instance_index, material_index;
    bool is_back;
    bool is_small;          /* far below the usual area, so it deserves fewer rays */
    uint16_t sunken_points; /* a bit for each that has dipped through a still surface */
    uint8_t outlook;        /* of enum patch_outlook */
    bool is_crowded;        /* its points light it while it is small in the picture */
    bool is_coarse;         /* it always is, so pixels never rest on its row or its lamps */
    bool is_scattered;      /* over the small parts of a thicket; it is both of those too */
    float area;             /* at the instance's largest */
    vec3 vertex_color;
    struct piece_point points[PATCH_POINT_COUNT];
};

/* A link is the index of a patch, or this flag with the index of a fork. */
#define LINK_IS_FORK 0x80000000u

struct fork {
    struct plane plane;
    uint32_t links[2]; /* below and above */
};

/* The cells of one chart of one instance. Each has two links: the front's, then the back's. */
struct chart_grid {
    float lower[2], cells_per_unit[2];
    uint32_t first_link;
    uint16_t last_cell[2];
    uint8_t axes[2];
};

struct patch_set {
    struct patch *patches;
    uint32_t count;
    double area;         /* of one side of them all */
    double area_in_view; /* the same, or less if the camera stays in a small part of the scene */
    const vec3 *instance_scales; /* the largest that each instance's axes reach */
    float near_distance;         /* within which it matters where on a patch the light falls */
    /* Those of each mesh of the shot, and then each reshaped instance's own. */
    struct charts *charts;
    uint32_t charts_count;
    struct instance_grids {
        const uint32_t *triangle_charts;
        const struct chart_grid *grids;
    } * instance_grids;
    struct chart_grid *grids, *reshaped_grids;
    uint32_t *links;
    struct fork *forks;
    /* The patches of reshaped instances come last, so that the others keep their numbers. */
    struct patch_totals {
        size_t patch_count, fork_count, link_count;
    } fixed, all;
    vec3 *anchors; /* for each point of each of those, the weights of its triangle's corners */
    struct sizing sizing;
    struct openings openings;
    uint32_t rest_version; /* of the scene, when they were cut */
};

/* The scene must show the movie's start. Aims at `patch_count` on each side. Every member of the
 * team calls it at once, and they share the work. On failure fills err and returns NULL. */
struct patch_set *patch_set_create(const struct scene *scene, uint32_t patch_count,
                                   struct team team, struct error *err);
void patch_set_destroy(struct patch_set *set); /* accepts NULL */
/* Cuts the reshaped instances again, for the rest meshes that they now have. False if memory runs
 * out; the set can then only be destroyed. */
bool patch_set_recut(struct patch_set *set, const struct scene *scene);
/* Moves the points and colours of patches along with their vertices. */
void patch_set_pose(struct patch_set *set, const struct scene *scene);
/* One of the patch's points, posed. The shading normal is the face's. */
struct surface patch_surface(const struct patch *patch, const struct scene *scene,
                             uint32_t point_index);

/* Those of the corners of its triangle. They sum to 1. */
vec3 piece_point_weights(const struct mesh *mesh, const struct piece_point *point);
/* Where a point of the instance's rest mesh now is, in local space. */
vec3 piece_point_posed(const struct instance *instance, struct piece_point point);
vec3 patch_mean_vertex_color(const struct patch *patch, const struct mesh *mesh);
/* That which one of its points stands for, at the size that its instance now has. */
float patch_point_area(const struct patch_set *set, const struct scene *scene,
                       const struct patch *patch, uint32_t point);
uint32_t patch_nearest_point(const struct patch *patch, const struct scene *scene, vec3 position);

static inline const struct bsdf *patch_bsdf(const struct patch *patch, const struct scene *scene) {
    return &scene->instances[patch->instance_index].bsdfs[patch->material_index];
}

/* Turns a frame about its normal, the third column, by the seed: so that it keeps its place on a
 * moving instance. */
static inline void patch_turn_frame(struct affine *frame, const struct affine *instance_frame,
                                    uint32_t seed) {
    /* Any direction fixed in the instance will do, if faces seldom point along it. */
    vec3 normal = frame->column[2],
         across =
             vec3_cross(normal, affine_direction(instance_frame, vec3_make(0.53f, 0.29f, 0.8f)));
    across = vec3_length(across) > 1e-3f ? vec3_normalize(across) : frame->column[0];
    struct square_point turn = circle_point(bits_to_unit(seed));
    frame->column[0] =
        vec3_add_scaled(vec3_scale(across, turn.u), vec3_cross(normal, across), turn.v);
    frame->column[1] = vec3_cross(normal, frame->column[0]);
}

/* That which stands for a point in finding the patch's light. A foot that dips through the floor
 * must not bring up the sky from below it. */
static inline uint32_t patch_stand_in(const struct patch *patch, uint32_t point) {
    while (patch->sunken_points >> point & 1)
        point = (point + 7) % PATCH_POINT_COUNT;
    return point;
}

/* No light reaches it, and no pixel asks how bright things are around it. */
static inline bool patch_is_idle(const struct patch *patch) {
    return patch->is_coarse && patch->outlook == OUTLOOK_SEALED;
}

/* A cut-out, as the leaves of a tree are. Its outline hides the noise of its light, and its rays
 * cross many others like it. */
static inline bool patch_is_leaf(const struct patch *patch, const struct scene *scene) {
    return patch_bsdf(patch, scene)->variations & VARIES_ALPHA;
}

/* The patch at a point of a triangle: one grid cell, and a fork for each wall that crosses it. */
static inline uint32_t patch_set_find_local(const struct patch_set *set, uint32_t instance_index,
                                            uint32_t triangle, vec3 local, bool is_back) {
    const struct instance_grids *instance = &set->instance_grids[instance_index];
    const struct chart_grid *grid = &instance->grids[instance->triangle_charts[triangle]];
    uint32_t cell[2];
    for (int side = 0; side < 2; side++)
        cell[side] = (uint32_t)(int32_t)float_clamp(
            (local.axis[grid->axes[side]] - grid->lower[side]) * grid->cells_per_unit[side], 0,
            grid->last_cell[side]);
    uint32_t link = set->links[grid->first_link +
                               2 * (cell[1] * (grid->last_cell[0] + 1u) + cell[0]) + is_back];
    while (link & LINK_IS_FORK) {
        const struct fork *fork = &set->forks[link & ~LINK_IS_FORK];
        link = fork->links[vec3_dot(fork->plane.normal, local) > fork->plane.level];
    }
    return link;
}

static inline uint32_t patch_set_find_hit(const struct patch_set *set, const struct scene *scene,
                                          const struct packet *packet, int lane) {
    const struct instance *instance = &scene->instances[packet->instance[lane]];
    uint32_t triangle = packet->triangle[lane];
    vec3 local = instance->rest
                     ? instance_rest_point(instance, triangle, packet->u[lane], packet->v[lane])
                     : affine_point(&instance->to_local, packet_hit_point(packet, lane));
    return patch_set_find_local(set, packet->instance[lane], triangle, local,
                                packet_hits_back(packet, lane));
}

/* Hits lie all over the scene, so their look-ups wait for memory unless they start together. */
static inline void patch_set_prefetch(const struct patch_set *set, const struct packet *packet) {
    uint32_t charts[PACKET_SIZE];
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (packet->instance[lane] != NO_INSTANCE)
            charts[lane] =
                set->instance_grids[packet->instance[lane]].triangle_charts[packet->triangle[lane]];
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        if (packet->instance[lane] != NO_INSTANCE)
            __builtin_prefetch(&set->instance_grids[packet->instance[lane]].grids[charts[lane]]);
}

static inline uint32_t patch_set_find_surface(const struct patch_set *set,
                                              const struct scene *scene,
                                              const struct surface *surface) {
    const struct instance *instance = &scene->instances[surface->instance_index];
    vec3 local = instance->rest
                     ? instance_rest_point(instance, surface->triangle, surface->u, surface->v)
                     : affine_point(&instance->to_local, surface->position);
    return patch_set_find_local(set, surface->instance_index, surface->triangle, local,
                                surface->is_back);
}
#endif

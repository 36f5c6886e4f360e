/* An element is a fine receiver of light, at a corner of a lattice that is fixed in its instance.
 *
 * Its name alone decides where it stands and what it receives. So it is worked out when a pixel
 * first asks for it, by whichever thread that is, and may be forgotten at any time between frames.
 */
#ifndef RADIOSITY_ELEMENTS_ELEMENT_H
#define RADIOSITY_ELEMENTS_ELEMENT_H
#include "radiosity/lights/direct.h"
#include "radiosity/solve/hemicube.h"

struct element_name {
    uint32_t space;  /* 0 for all still instances together, or a moving instance's index plus one */
    int16_t level;   /* its cell is 2^level wide */
    uint8_t facing;  /* twice the axis that its side faces along, plus one if against it */
    bool is_at_rest; /* the lattice is fixed in the rest pose of a deformed instance */
    int32_t corner[2]; /* on the other two axes */
    int32_t slab;      /* on the facing axis */
};

/* What it holds is worked out in parts, each when first needed. */
enum element_part {
    PART_SITE,
    PART_HORIZON,
    PART_DIRECT,
    PART_QUICK,
    PART_SMOOTH,
    PART_CAREFUL,
    PART_CAUSTIC,
    PART_COUNT,
    PART_CHANGE = PART_COUNT /* of the still set's elements; it is never stored */
};

/* Irradiances, and errors of interpolating them. */
struct element_change {
    vec3 before;        /* gathered in the still set */
    vec3 added, thrown; /* by the movers: to that, and to the light of photons */
    float before_error, error;
    float cover; /* as mover_bounds_cover gives it */
    bool has_before;
};

struct element {
    struct element *next; /* in its bucket of the store */
    struct element_name name;
    _Atomic uint32_t last_frame;
    _Atomic uint32_t versions[PART_CHANGE + 1];
    _Atomic bool has_news; /* for the cache */
    /* From here on, the fields are in the order of the parts that fill them. */
    bool exists; /* a surface of its facing is near */
    bool is_back;
    vec3 position, normal, shading_normal;
    float offset, terminator_height;
    float size; /* of its cell in the scene, which a deforming surface stretches */
    uint32_t patch, triangle;
    float u, v; /* the weights of that triangle's second and third corners */
    vec3 tangents[2];
    bool is_covered;    /* something is close above it, so it may be inside a solid */
    float clear_radius; /* nothing stands on its surface within this distance */
    float inverse_reaches[PACKET_SIZE]; /* of the walls around it, by direction */
    float ambient;                      /* the gathered irradiance of its patch */
    struct irradiance lights[PART_COUNT - PART_DIRECT];
    float pooled_area; /* of surface, over which its photons are sure to have been pooled */
    struct hemicube_memo
        memo; /* held with the claim on PART_QUICK, then on PART_CAREFUL or PART_CHANGE */
    struct element_change change;
};

/* Walls seldom lie on a lattice that is shifted by this irrational share of a cell. */
#define LATTICE_SHIFT 0.3819660f

static inline struct irradiance *element_light(struct element *element, enum element_part part) {
    return &element->lights[part - PART_DIRECT];
}

static inline uint32_t element_space(const struct scene *scene, uint32_t instance_index) {
    return scene->instances[instance_index].is_moving ? instance_index + 1 : 0;
}

/* The frame that turns with a space. Its lattices are fixed in it, but for those at rest. */
const struct affine *element_space_frame(const struct scene *scene, uint32_t space);
struct surface element_surface(const struct element *element);

/* Finds the outermost surface of its facing at its corner, or the nearest to it. Both this and
 * element_survey return the number of rays that they cast. */
uint32_t element_place(struct element *element, const struct scene *scene,
                       const struct patch_set *patches);
/* Finds the walls that stand around it, with rays that skim its surface. */
uint32_t element_survey(struct element *element, const struct scene *scene);
/* By a ray, for a point that is not in the element's plane. */
bool element_sees(const struct element *element, const struct scene *scene,
                  const struct surface *surface);

/* How far toward the nearest wall this offset from the element goes: over 1 is beyond it. Along a
 * straight wall the inverse of the reach is linear, so this is exact for one. */
static inline float element_wall_share(const struct element *element, vec3 offset) {
    float x = vec3_dot(offset, element->tangents[0]), y = vec3_dot(offset, element->tangents[1]);
    float size = float_max(float_max(fabsf(x), fabsf(y)), 1e-30f);
    float around = fabsf(x) >= fabsf(y) ? (x > 0 ? 2 + 2 * y / size : 10 - 2 * y / size)
                                        : (y > 0 ? 6 - 2 * x / size : 14 + 2 * x / size);
    int before = (int)around;
    float first = element->inverse_reaches[before % PACKET_SIZE],
          second = element->inverse_reaches[(before + 1) % PACKET_SIZE];
    return size * (first + (second - first) * (around - (float)before));
}

static inline bool element_same_square(const struct element_name *first,
                                       const struct element_name *second) {
    return first->corner[0] == second->corner[0] && first->corner[1] == second->corner[1] &&
           first->level == second->level && first->facing == second->facing &&
           first->space == second->space && first->is_at_rest == second->is_at_rest;
}

/* It leaves out the slab: two slabs that find the same spot must light it alike, or there is a
 * seam. */
static inline uint32_t element_seed(const struct element_name *name) {
    uint32_t kind = name->space * 0x9e3779b1u + (uint32_t)name->level * 8 + name->facing;
    return hash_combine((uint32_t)name->corner[0] + kind * 0x85ebca6bu,
                        (uint32_t)name->corner[1] + kind * 0xc2b2ae35u);
}

/* That of the largest cell within this size. */
static inline int element_level(float size) {
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return (int)(bits >> 23) - 127;
}

static inline float element_cell_size(int level) {
    uint32_t bits = (uint32_t)(level + 127) << 23;
    float size;
    memcpy(&size, &bits, sizeof size);
    return size;
}
#endif

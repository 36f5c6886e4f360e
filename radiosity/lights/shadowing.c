#include "radiosity/lights/shadowing.h"

#include "radiosity/base/tolerances.h"

struct inquiry {
    const struct lamps *lamps;
    const struct mover_bounds *movers;
    const struct mirror *mirror; /* in which the lamps are seen, or NULL */
    vec3 position;               /* the point, or its image in that */
    float margin;
};

/* A lamp that is close all around fills a cone that holds everything. */
static struct cone cone_to(const struct lamp *lamp, vec3 position, float margin) {
    bool is_sun = lamp->shape == LAMP_SUN;
    vec3 way = is_sun ? lamp->center : vec3_subtract(lamp->center, position);
    float distance = vec3_length(way) + 1e-30f, sine = float_min(lamp->radius / distance, 0.999f);
    return (struct cone){position, vec3_scale(way, 1 / distance),
                         is_sun ? RAY_FOREVER : distance + lamp->radius,
                         sine < 0.999f ? margin : margin + 2 * lamp->radius,
                         sine < 0.999f ? sine / sqrtf(1 - sine * sine) : 0};
}

/* By way of a mirror, the cone from the point's image holds the second leg, and that cone's own
 * image the first. */
static float cover_toward(const struct inquiry *inquiry, const struct lamp *lamp) {
    const struct mirror *mirror = inquiry->mirror;
    if (mirror && !lamp_may_show_in_mirror(lamp, mirror, inquiry->position, inquiry->margin))
        return 0;
    if (mirror && mirror->instance->is_moving)
        return 1;
    struct cone cone = cone_to(lamp, inquiry->position, inquiry->margin);
    float cover = mover_bounds_cover_in(inquiry->movers, &cone);
    if (!mirror)
        return cover;
    cone.origin = mirror_point(mirror, cone.origin);
    cone.axis = mirror_direction(mirror, cone.axis);
    return cover + mover_bounds_cover_in(inquiry->movers, &cone);
}

/* A mover hides no more than its own solid angle of the lamp's radiance. */
static float bound_of(const struct inquiry *inquiry, const struct lamp *lamp, int depth) {
    float cover = cover_toward(inquiry, lamp);
    if (cover <= 0)
        return 0;
    if (lamp->shape == LAMP_CLUSTER && depth < SHADOWING_DEPTH) {
        const struct lamp *children = &inquiry->lamps->nodes[lamp->first_child];
        return bound_of(inquiry, children, depth + 1) + bound_of(inquiry, children + 1, depth + 1);
    }
    float gap =
        lamp->shape == LAMP_SUN
            ? 1
            : float_max(vec3_distance(lamp->center, inquiry->position) - lamp->radius, 1e-9f);
    return float_min(lamp->power / (gap * gap), PI_F * cover * lamp->peak_radiance);
}

struct shadowing shadowing_bound(const struct lamps *lamps, const struct mover_bounds *movers,
                                 vec3 position, float margin) {
    struct inquiry inquiry = {lamps, movers, NULL, position, margin};
    size_t root_count = lamps_root_count(lamps);
    struct shadowing bound = {0};
    for (uint32_t next = 0; root_count && next <= lamps->mirrors->count; next++) {
        if (next) {
            inquiry.mirror = &lamps->mirrors->items[next - 1];
            inquiry.position = mirror_point(inquiry.mirror, position);
        }
        float *sum = next && inquiry.mirror->instance->is_moving ? &bound.added : &bound.taken;
        for (size_t index = 0; index < root_count; index++)
            *sum += bound_of(&inquiry, &lamps->nodes[index], 0);
    }
    return bound;
}

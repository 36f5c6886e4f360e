#include "geometry/scene/mover_bounds.h"

#include "geometry/base/array.h"

static const struct mover_box empty_box = {{{INFINITY, INFINITY, INFINITY}},
                                           {{-INFINITY, -INFINITY, -INFINITY}}};

static uint32_t cell_of(const struct instance *instance, vec3 point) {
    vec3 size = vec3_subtract(instance->upper, instance->lower);
    float scale = MOVER_GRID_SIDE / (vec3_largest(size) + 1e-30f);
    uint32_t cell = 0;
    for (int axis = 0; axis < 3; axis++)
        cell = cell * MOVER_GRID_SIDE +
               (uint32_t)float_clamp((point.axis[axis] - instance->lower.axis[axis]) * scale, 0,
                                     MOVER_GRID_SIDE - 1);
    return cell;
}

/* Returns the area of the triangles, each of which goes to the cell of its middle. */
static double fill_boxes(const struct instance *instance,
                         struct mover_box boxes[MOVER_MOST_SPHERES]) {
    double area = 0;
    for (uint32_t triangle = 0; triangle < instance->mesh->triangle_count; triangle++) {
        vec3 corners[3];
        instance_triangle_corners(instance, triangle, corners);
        vec3 lower = vec3_min(corners[0], vec3_min(corners[1], corners[2])),
             upper = vec3_max(corners[0], vec3_max(corners[1], corners[2]));
        struct mover_box *box = &boxes[cell_of(instance, vec3_blend(lower, upper, 0.5f))];
        *box = (struct mover_box){vec3_min(box->lower, lower), vec3_max(box->upper, upper)};
        area += vec3_length(vec3_cross(vec3_subtract(corners[1], corners[0]),
                                       vec3_subtract(corners[2], corners[0]))) /
                2;
    }
    return area;
}

static vec3 into_frame(const struct affine *frame, vec3 point) {
    return affine_transposed(frame, vec3_subtract(point, frame->translation));
}

static struct mover_box box_of(const struct instance *instance) {
    struct mover_box box = empty_box;
    for (uint32_t vertex = 0; instance->is_visible && vertex < instance->mesh->vertex_count;
         vertex++) {
        vec3 point = into_frame(
            &instance->rigid, affine_point(&instance->to_scene, instance->mesh->positions[vertex]));
        box = (struct mover_box){vec3_min(box.lower, point), vec3_max(box.upper, point)};
    }
    return box;
}

/* A closed body shows a quarter of its area on average (Cauchy), and a sheet half. */
static void bound_instance(const struct instance *instance, struct mover_bound *bound) {
    struct mover_box boxes[MOVER_MOST_SPHERES];
    for (int cell = 0; cell < MOVER_MOST_SPHERES; cell++)
        boxes[cell] = empty_box;
    double area = instance->is_visible ? fill_boxes(instance, boxes) : 0;
    bound->whole = (struct sphere){instance->center, instance->radius};
    bound->outline = float_min((float)(area / 2 / PI), instance->radius * instance->radius);
    bound->frame = instance->rigid;
    bound->box = box_of(instance);
    bound->part_count = 0;
    for (const struct mover_box *box = boxes; box < boxes + MOVER_MOST_SPHERES; box++)
        if (box->lower.x <= box->upper.x)
            bound->parts[bound->part_count++] =
                (struct sphere){vec3_blend(box->lower, box->upper, 0.5f),
                                vec3_distance(box->lower, box->upper) / 2};
}

bool mover_bounds_update(struct mover_bounds *bounds, const struct scene *scene) {
    if (!bounds->items)
        bounds->items = array_create(scene->moving_count, sizeof *bounds->items);
    bounds->count = bounds->items ? scene->moving_count : 0;
#pragma omp parallel for schedule(dynamic)
    for (uint32_t index = 0; index < bounds->count; index++)
        bound_instance(&scene->instances[scene->moving_instances[index]], &bounds->items[index]);
    bounds->may_focus = false;
    for (uint32_t index = 0; index < bounds->count; index++) {
        const struct instance *instance = &scene->instances[scene->moving_instances[index]];
        for (uint32_t material = 0; material < instance->mesh->material_count; material++)
            bounds->may_focus |= instance->is_visible && instance->bsdfs[material].is_sharp;
    }
    return bounds->items;
}

/* Within its sphere, any part of a mover may be close. */
static float cover_of(const struct mover_bound *bound, vec3 position) {
    float gap =
        float_max(vec3_distance(position, bound->whole.center) - bound->whole.radius / 2, 0);
    return bound->outline / (gap * gap + bound->outline + 1e-30f);
}

float mover_bounds_cover(const struct mover_bounds *bounds, vec3 position) {
    float cover = 0;
    for (const struct mover_bound *bound = bounds->items; bound < bounds->items + bounds->count;
         bound++)
        cover += bound->part_count ? cover_of(bound, position) : 0;
    return cover;
}

/* Against the cone's width at the sphere's far side, which errs toward meeting. */
static bool meets(const struct cone *cone, struct sphere sphere) {
    vec3 offset = vec3_subtract(sphere.center, cone->origin);
    float along = float_clamp(vec3_dot(offset, cone->axis), 0, cone->length),
          reach = sphere.radius + cone->radius +
                  cone->slope * float_min(along + sphere.radius, cone->length);
    offset = vec3_add_scaled(offset, cone->axis, -along);
    return vec3_dot(offset, offset) <= reach * reach;
}

/* The axis against the box, widened by the cone's width at the mover's far side. */
static bool meets_box(const struct cone *cone, const struct mover_bound *bound) {
    float first = 0,
          last = float_min(vec3_distance(cone->origin, bound->whole.center) + bound->whole.radius,
                           cone->length),
          reach = cone->radius + cone->slope * last;
    vec3 origin = into_frame(&bound->frame, cone->origin),
         way = affine_transposed(&bound->frame, cone->axis);
    for (int axis = 0; axis < 3; axis++) {
        float pace = 1 / copysignf(float_max(fabsf(way.axis[axis]), 1e-12f), way.axis[axis]),
              low = (bound->box.lower.axis[axis] - reach - origin.axis[axis]) * pace,
              high = (bound->box.upper.axis[axis] + reach - origin.axis[axis]) * pace;
        first = float_max(first, float_min(low, high));
        last = float_min(last, float_max(low, high));
    }
    return first <= last;
}

float mover_bounds_cover_in(const struct mover_bounds *bounds, const struct cone *cone) {
    float cover = 0;
    for (const struct mover_bound *bound = bounds->items; bound < bounds->items + bounds->count;
         bound++) {
        if (!bound->part_count || !meets(cone, bound->whole) || !meets_box(cone, bound))
            continue;
        uint32_t part = 0;
        while (part < bound->part_count && !meets(cone, bound->parts[part]))
            part++;
        cover += part < bound->part_count ? cover_of(bound, cone->origin) : 0;
    }
    return cover;
}

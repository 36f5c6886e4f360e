#include "radiosity/elements/corners.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/elements/receive.h"

static int32_t floor_to_integer(float value) {
    int32_t truncated = (int32_t)value;
    return truncated - (value < (float)truncated);
}

void blend_begin(struct blend *blend, struct lighting_reader *reader,
                 const struct receiver *receiver) {
    const struct surface *surface = receiver->surface;
    blend->reader = reader;
    blend->receiver = receiver;
    blend->surface = surface;
    blend->wants_beam = surface_wants_beam(surface);
    blend->smooth_pixels = INFINITY;
    blend->patch_direct = blend->patch_gathered = -1;
    blend->reflectance = vec3_mean(bsdf_diffuse(surface->bsdf->plain, surface->vertex_color));
    blend->name = lattice_of(reader->lighting->scene, surface->instance_index);
}

vec3 blend_enter_lattices(struct blend *blend, const struct detail_settings *detail) {
    const struct lighting *lighting = blend->reader->lighting;
    blend->point = lattice_locate(lighting->scene, lighting->patches, &blend->name, blend->surface);
    float footprint = float_clamp(
        blend->receiver->footprint / blend->point.stretch,
        LEAST_FOOTPRINT * vec3_largest(vec3_abs(blend->point.position)) + 1e-15f, 1e12f);
    blend->top_level = element_level(detail->coarsest_pixels * footprint);
    blend->top_pixels = element_cell_size(blend->top_level) / footprint;
    vec3 shares = vec3_abs(blend->point.facing);
    shares = vec3_max(vec3_subtract(shares, vec3_all(FACING_OVERLAP * vec3_largest(shares))),
                      vec3_all(0));
    return vec3_scale(shares, 1 / (shares.x + shares.y + shares.z));
}

void blend_face_along(struct blend *blend, int axis) {
    const struct lattice_point *point = &blend->point;
    blend->name.facing = (uint8_t)(2 * axis + (point->normal.axis[axis] < 0));
    blend->found_depths = 0;
    blend->nearby_direct = 0;
    blend->height = point->position.axis[axis];
    for (int side = 0; side < 2; side++) {
        blend->along[side] = point->position.axis[(axis + 1 + side) % 3];
        blend->slopes[side] = -point->normal.axis[(axis + 1 + side) % 3] / point->normal.axis[axis];
    }
}

void blend_consult_patch(struct blend *blend) {
    if (blend->patch_gathered >= 0)
        return;
    const struct lighting *lighting = blend->reader->lighting;
    uint32_t patch = patch_set_find_surface(lighting->patches, lighting->scene, blend->surface);
    blend->patch_direct = mean_irradiance(lighting->sources.terms[patch].lamp_radiance);
    blend->patch_gathered = mean_irradiance(lighting->solution.gathered[patch]);
}

/* For an element off the point's plane, or one whose survey may have looked past the end of a wall.
 * A ray is sure but slow, so it is cast only if there is a sign that the element lies inside a
 * solid or beyond a wall. */
static bool is_cut_off(struct blend *blend, const struct element *element, bool is_off_plane) {
    const struct lighting *lighting = blend->reader->lighting;
    blend_consult_patch(blend);
    float gathered = mean_irradiance(lighting->solution.gathered[element->patch]);
    bool is_suspect =
        (is_off_plane && (element->is_covered || element->is_back != blend->surface->is_back)) ||
        gathered > SUSPECT_RATIO * blend->patch_gathered ||
        SUSPECT_RATIO * gathered < blend->patch_gathered;
    blend->reader->statistics.ray_count[STAGE_PIXELS] += is_suspect;
    return is_suspect && !element_sees(element, lighting->scene, blend->surface);
}

static void drop_hidden(struct blend *blend, struct corners *corners, const quad offset[3],
                        quad mismatch) {
    struct cell *cell = corners->cell;
    cell_need(blend->reader, cell, PART_HORIZON, corners->used);
    unsigned far = quad_bits(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2] >
                             cell->clear_square),
             off_plane = quad_bits(mismatch > OFF_PLANE_MISMATCH);
    for (unsigned rest = corners->used & (far | off_plane); rest; rest &= rest - 1) {
        int corner = __builtin_ctz(rest);
        const struct element *element = cell->elements[corner];
        if ((far >> corner & 1 &&
             element_wall_share(element, vec3_make(offset[0][corner], offset[1][corner],
                                                   offset[2][corner])) > 1) ||
            is_cut_off(blend, element, off_plane >> corner & 1))
            corners->used &= ~(1u << corner);
    }
}

static void weigh_corners(struct blend *blend, struct corners *corners, quad weights,
                          float inverse_size) {
    const struct surface *surface = blend->surface;
    const struct cell *cell = corners->cell;
    quad offset[3], step = {0};
    /* Along the mean of the two normals, a step counts and an even curve does not. */
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = surface->position.axis[axis] - cell->position[axis];
        step += offset[axis] * (surface->normal.axis[axis] + cell->normal[axis]);
    }
    step = quad_abs(step) * (inverse_size / 2);
    quad bend = 1 - quad_dot(cell->shading_normal, blend->surface->shading_normal);
    weights *= cell->exists * quad_fall(step, STEP_RAMP) * quad_fall(bend, BEND_RAMP);
    corners->used = quad_bits(weights >= LEAST_CORNER_WEIGHT);
    drop_hidden(blend, corners, offset, step + bend);
    if (!corners->used)
        return;
    weights = quad_where(((quad_mask){1, 2, 4, 8} & (int32_t)corners->used) != 0, weights);
    corners->support = quad_sum(weights);
    weights /= corners->support;
    corners->weights = weights;
    corners->mismatch = quad_sum(weights * (step + bend));
    corners->drift = inverse_size * vec3_length(vec3_make(quad_sum(weights * offset[0]),
                                                          quad_sum(weights * offset[1]),
                                                          quad_sum(weights * offset[2])));
}

const struct corners *blend_find_corners(struct blend *blend, int depth) {
    struct corners *corners = &blend->corners[LEVELS_ABOVE + depth];
    if (blend->found_depths >> (LEVELS_ABOVE + depth) & 1)
        return corners;
    blend->found_depths |= 1u << (LEVELS_ABOVE + depth);
    int level = blend->top_level - depth;
    struct element_name name = {.space = blend->name.space,
                                .level = (int16_t)level,
                                .facing = blend->name.facing,
                                .is_at_rest = blend->name.is_at_rest};
    float inverse_size = element_cell_size(-level), inside[2];
    for (int side = 0; side < 2; side++) {
        float place = blend->along[side] * inverse_size - LATTICE_SHIFT;
        name.corner[side] = floor_to_integer(place);
        inside[side] = place - (float)name.corner[side];
    }
    quad across = (quad){0, 1, 0, 1} - inside[0], up = (quad){0, 0, 1, 1} - inside[1];
    /* The slabs in which the point's own plane passes the corners. */
    quad heights = blend->height * inverse_size - LATTICE_SHIFT + blend->slopes[0] * across +
                   blend->slopes[1] * up;
    quad_mask slabs = __builtin_convertvector(heights, quad_mask);
    slabs += heights < __builtin_convertvector(slabs, quad);
    corners->cell = cell_find(blend->reader, &name, slabs);
    weigh_corners(blend, corners, (1 - quad_abs(across)) * (1 - quad_abs(up)),
                  inverse_size / blend->point.stretch);
    return corners;
}

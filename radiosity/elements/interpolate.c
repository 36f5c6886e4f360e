#include "radiosity/elements/interpolate.h"

#include "radiosity/elements/receive.h"

enum { GATHERED, DIRECT, LIGHT_COUNT };

/* A second facing blends in once its part of the normal is this share of the largest. */
#define FACING_OVERLAP 0.85f
/* Cells may be smaller than a pixel where nothing coarser stands on the same surface. */
#define SMALLEST_CELL_PIXELS 0.7f

struct blend {
    struct lighting_reader *reader;
    const struct surface *surface;
    struct element_name name;
    vec3 position, normal; /* in the space of the lattice */
    float footprint;
    float remaining[LIGHT_COUNT]; /* the share that no level has yet supplied */
    vec3 irradiance;
};

struct corners {
    struct element *elements[4];
    float weights[4];
    int count;
    float weight;   /* 1 if all four stand on this surface and see the point */
    float mismatch; /* the weighted mean of how the surface departs from theirs */
};

static int32_t floor_to_integer(float value) {
    int32_t truncated = (int32_t)value;
    return truncated - (value < (float)truncated);
}

static void add_corner(const struct blend *blend, struct element *element, float weight,
                       float inverse_size, struct corners *corners) {
    element_need(blend->reader, element, PART_SITE);
    if (!element->exists)
        return;
    const struct surface *surface = blend->surface;
    vec3 offset = vec3_subtract(surface->position, element->position);
    /* Along the mean of the two normals, a step counts and an even curve does not. */
    float step =
        fabsf(vec3_dot(offset, vec3_add(surface->normal, element->normal))) * inverse_size / 2;
    float bend = 1 - vec3_dot(surface->shading_normal, element->shading_normal);
    weight *= float_ramp(step, 0.4f, 0.15f) * float_ramp(bend, 0.6f, 0.2f);
    if (weight <= 0)
        return;
    element_need(blend->reader, element, PART_OUTLOOK);
    if (vec3_dot(offset, offset) > element->clear_radius * element->clear_radius &&
        element_wall_share(element, offset) > 1)
        return;
    corners->elements[corners->count] = element;
    corners->weights[corners->count++] = weight;
    corners->weight += weight;
    corners->mismatch += weight * (step + bend);
}

static struct corners find_corners(struct blend *blend, int level) {
    struct element_name *name = &blend->name;
    int axis = name->facing / 2;
    float inverse_size = element_cell_size(-level), inside[2], slopes[2];
    int32_t first[2];
    for (int side = 0; side < 2; side++) {
        int other = (axis + 1 + side) % 3;
        float place = blend->position.axis[other] * inverse_size - LATTICE_SHIFT;
        first[side] = floor_to_integer(place);
        inside[side] = place - (float)first[side];
        slopes[side] = -blend->normal.axis[other] / blend->normal.axis[axis];
    }
    float height = blend->position.axis[axis] * inverse_size - LATTICE_SHIFT -
                   slopes[0] * inside[0] - slopes[1] * inside[1];
    struct corners corners = {0};
    name->level = (int16_t)level;
    for (int corner = 0; corner < 4; corner++) {
        int across = corner & 1, up = corner >> 1;
        name->corner[0] = first[0] + across;
        name->corner[1] = first[1] + up;
        /* The slab in which the point's own plane passes that corner. */
        name->slab = floor_to_integer(height + slopes[0] * (float)across + slopes[1] * (float)up);
        struct element *element = element_store_get(&blend->reader->lighting->elements, name,
                                                    &blend->reader->added_count);
        if (element)
            add_corner(blend, element,
                       (across ? inside[0] : 1 - inside[0]) * (up ? inside[1] : 1 - inside[1]),
                       inverse_size, &corners);
        else
            blend->reader->is_out_of_memory = true;
    }
    return corners;
}

static const struct detail_settings *detail_of(const struct blend *blend, int light) {
    const struct lighting_settings *settings = &blend->reader->lighting->settings;
    return light == DIRECT ? &settings->direct_detail : &settings->gathered_detail;
}

/* The share of the remaining light that these corners can supply, given their mean error. Smaller
 * cells may err more, as the error covers fewer pixels and lies where contrast hides it. */
static float trusted_share(const struct detail_settings *detail, int light, float pixels,
                           const struct corners *corners, float error) {
    float finest = float_ramp(pixels, 1.4f * detail->finest_pixels, detail->finest_pixels);
    float allowance = 1 + (light == DIRECT ? 48 : 24) / (pixels * pixels);
    error += (light == DIRECT ? 0.5f : 0.2f) * corners->mismatch / corners->weight;
    float accurate = float_ramp(error / (detail->error_fraction * allowance), 1.5f, 0.75f) *
                     float_ramp(corners->weight, 0.15f, 0.4f);
    /* Gathered light has nothing finer to turn to, so its finest cells take all that they can. */
    return light == DIRECT ? accurate
                           : accurate + finest * (float_ramp(corners->weight, 0, 0.05f) - accurate);
}

static void take_light(struct blend *blend, int light, float pixels, float share,
                       const struct corners *corners) {
    const struct detail_settings *detail = detail_of(blend, light);
    vec3 normal = blend->surface->shading_normal, sum = vec3_all(0);
    float error = 0;
    for (int index = 0; index < corners->count; index++) {
        struct element *element = corners->elements[index];
        element_need(blend->reader, element, light == DIRECT ? PART_DIRECT : PART_GATHERED);
        const struct irradiance *received = &element->lights[light];
        /* Turning from a lamp loses light; turning within a room finds as much beyond the horizon.
         */
        float factor = (light == DIRECT ? vec3_dot(normal, element->shading_normal) : 1) +
                       vec3_dot(received->tilt, normal);
        sum = vec3_add_scaled(sum, received->value, corners->weights[index] * float_max(factor, 0));
        error += corners->weights[index] * received->error;
    }
    share *= blend->remaining[light] *
             trusted_share(detail, light, pixels, corners, error / corners->weight);
    blend->irradiance = vec3_add_scaled(blend->irradiance, sum, share / corners->weight);
    blend->remaining[light] -= share;
}

/* How far cells of this size may be used at all. They fade in and out at both ends. */
static float size_share(const struct blend *blend, int light, float pixels) {
    const struct detail_settings *detail = detail_of(blend, light);
    float share = blend->remaining[light] > 0
                      ? float_ramp(pixels, detail->coarsest_pixels, 0.8f * detail->coarsest_pixels)
                      : 0;
    return light == DIRECT
               ? share * float_ramp(pixels, detail->finest_pixels, 1.25f * detail->finest_pixels)
               : share;
}

static void blend_levels(struct blend *blend) {
    float coarsest = float_max(detail_of(blend, GATHERED)->coarsest_pixels,
                               detail_of(blend, DIRECT)->coarsest_pixels);
    int level = ilogbf(coarsest * blend->footprint);
    float pixels = element_cell_size(level) / blend->footprint;
    while (pixels > SMALLEST_CELL_PIXELS &&
           blend->remaining[GATHERED] + blend->remaining[DIRECT] > 0) {
        float shares[LIGHT_COUNT] = {size_share(blend, GATHERED, pixels),
                                     size_share(blend, DIRECT, pixels)};
        if (shares[GATHERED] + shares[DIRECT] > 0) {
            struct corners corners = find_corners(blend, level);
            for (int light = 0; light < LIGHT_COUNT && corners.count; light++)
                if (shares[light] > 0)
                    take_light(blend, light, pixels, shares[light], &corners);
        }
        level--;
        pixels /= 2;
    }
}

static vec3 trace_direct(struct lighting_reader *reader, const struct receiver *receiver,
                         float importance, vec3 ambient) {
    const struct lighting *lighting = reader->lighting;
    const struct surface *surface = receiver->surface;
    double start = statistics_clock();
    vec3 origins[PACKET_SIZE];
    for (uint32_t index = 0; index < receiver->point_count; index++)
        origins[index] = vec3_add_scaled(receiver->points[index], surface->normal, surface->offset);
    struct direct_query query = {.position = surface_ray_origin(surface, surface->normal),
                                 .normal = surface->shading_normal,
                                 .origins = origins,
                                 .origin_count = receiver->point_count,
                                 .other_irradiance = vec3_mean(ambient),
                                 .seed = receiver->seed,
                                 .settings = lighting->settings.pixel_shadows};
    query.settings.most_ray_count =
        (uint32_t)((float)query.settings.most_ray_count * importance) + 1;
    query.settings.probe_ray_count /= importance < 0.4f ? 2 : 1;
    vec3 irradiance = direct_light(lighting->scene, &lighting->lamps, &query,
                                   &reader->statistics.ray_count[STAGE_SHADOWS])
                          .value;
    reader->statistics.seconds[STAGE_SHADOWS] += statistics_clock() - start;
    return irradiance;
}

vec3 interpolate_irradiance(struct lighting_reader *reader, const struct receiver *receiver) {
    const struct lighting *lighting = reader->lighting;
    const struct surface *surface = receiver->surface;
    uint32_t space =
        lighting->scene->bodies[surface->body_index].is_moving ? surface->body_index + 1 : 0;
    const struct affine *frame = element_space_frame(lighting->scene, space);
    struct blend blend = {
        .reader = reader,
        .surface = surface,
        .name = {.space = space},
        .position = affine_transposed(frame, vec3_subtract(surface->position, frame->translation)),
        .normal = affine_transposed(frame, surface->normal)};
    /* Cells cannot be finer than the coordinates are. */
    blend.footprint = float_clamp(
        receiver->footprint, 0x1p-19f * vec3_largest(vec3_abs(blend.position)) + 1e-15f, 1e12f);
    bool is_smooth = vec3_dot(surface->normal, surface->shading_normal) > 0.99f;
    vec3 shares =
        vec3_abs(is_smooth ? affine_transposed(frame, surface->shading_normal) : blend.normal);
    shares = vec3_max(vec3_subtract(shares, vec3_all(FACING_OVERLAP * vec3_largest(shares))),
                      vec3_all(0));
    shares = vec3_scale(shares, 1 / (shares.x + shares.y + shares.z));

    float missing[LIGHT_COUNT] = {0};
    for (int axis = 0; axis < 3; axis++) {
        if (!(shares.axis[axis] > 0))
            continue;
        blend.name.facing = (uint16_t)(2 * axis + (blend.normal.axis[axis] < 0));
        blend.remaining[GATHERED] = shares.axis[axis];
        blend.remaining[DIRECT] = lighting->lamps.node_count ? shares.axis[axis] : 0;
        blend_levels(&blend);
        missing[GATHERED] += blend.remaining[GATHERED];
        missing[DIRECT] += blend.remaining[DIRECT];
    }
    if (missing[GATHERED] + missing[DIRECT] <= 0)
        return blend.irradiance;
    vec3 ambient = irradiance_from_radiance(lighting_ambient(lighting, surface));
    if (missing[DIRECT] > 0)
        blend.irradiance = vec3_add_scaled(
            blend.irradiance,
            trace_direct(reader, receiver, receiver->importance * missing[DIRECT], ambient),
            missing[DIRECT]);
    return vec3_add_scaled(blend.irradiance, ambient, missing[GATHERED]);
}

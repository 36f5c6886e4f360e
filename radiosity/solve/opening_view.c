#include "radiosity/solve/opening_view.h"

#include "geometry/base/wide.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/lights/crowding.h"

/* As a disc would have at its nearest point, with the area that lies about that. The cosine is that
 * of its highest corner, so this is 0 only below the horizon. */
static float rough_form_factor(const struct lamp *face, vec3 position, vec3 normal, float height) {
    vec3 toward = vec3_subtract(face->corner, position), offset = vec3_negate(toward);
    float rise = vec3_dot(toward, normal), squares[2];
    for (int side = 0; side < 2; side++) {
        squares[side] = vec3_dot(face->edges[side], face->edges[side]);
        toward =
            vec3_add_scaled(toward, face->edges[side],
                            float_clamp(vec3_dot(offset, face->edges[side]) / squares[side], 0, 1));
        rise += float_max(vec3_dot(face->edges[side], normal), 0);
    }
    float square = vec3_dot(toward, toward), inverse = 1 / sqrtf(square),
          area = sqrtf(float_min(squares[0], 4 * square) * float_min(squares[1], 4 * square));
    return area * float_clamp(rise * inverse, 0, 1) * height * inverse / (PI_F * square + area);
}

float opening_view_form_factor(const struct seen_opening *seen, const struct affine *frame) {
    vec3 normal = frame->column[2];
    return seen->share *
           vec3_dot(lamp_light_vector(seen->face, frame->translation, normal), normal) / PI_F;
}

void opening_view_find(struct opening_view *view, const struct openings *openings,
                       const struct affine *frame, float largest) {
    vec3 position = frame->translation, normal = frame->column[2];
    view->count = 0;
    for (uint32_t index = 0; index < openings->count && view->count < MOST_OPENINGS_IN_VIEW;
         index++) {
        const struct lamp *face = &openings->items[index].face;
        vec3 offset = vec3_subtract(position, face->corner);
        float height = vec3_dot(offset, face->axis);
        if (!(height > OPENING_LEAST_HEIGHT * face->radius) ||
            !opening_is_near(&openings->items[index], position))
            continue;
        float size = rough_form_factor(face, position, normal, height),
              share = float_ramp(size, largest, largest / 2);
        if (!(size * share > 1e-8f))
            continue;
        struct seen_opening *seen = &view->items[view->count++];
        *seen = (struct seen_opening){face, index, share, size, .axis = face->axis};
        for (int side = 0; side < 2; side++) {
            vec3 dual =
                vec3_scale(face->edges[side], 1 / vec3_dot(face->edges[side], face->edges[side]));
            seen->across[side] =
                vec3_add_scaled(vec3_scale(dual, height), face->axis, -vec3_dot(offset, dual));
        }
    }
}

static inline float share_left(const struct seen_opening *seen, vec3 direction) {
    float whole = -vec3_dot(direction, seen->axis), u = vec3_dot(direction, seen->across[0]),
          v = vec3_dot(direction, seen->across[1]);
    return float_min(float_min(u, v), whole - float_max(u, v)) > 0 ? 1 - seen->share : 1;
}

float opening_view_left(const struct opening_view *view, uint32_t count, vec3 direction) {
    float left = 1;
    for (uint32_t index = 0; index < count; index++)
        left *= share_left(&view->items[index], direction);
    return left;
}

WIDE static void cut_one(struct seen_opening seen, const struct packet *packet,
                         float weights[PACKET_SIZE]) {
#pragma omp simd
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        weights[lane] *= share_left(&seen, packet_direction(packet, lane));
}

void opening_view_cut(const struct opening_view *view, uint32_t count, const struct packet *packet,
                      float weights[PACKET_SIZE]) {
    for (uint32_t index = 0; index < count; index++)
        cut_one(view->items[index], packet, weights);
}

void opening_view_aim(const struct seen_opening *seen, const struct affine *frame,
                      const struct square_point points[PACKET_SIZE], struct packet *packet,
                      float weights[PACKET_SIZE]) {
    vec3 position = frame->translation, normal = frame->column[2];
    struct crowding crowding = crowding_for(seen->face, position);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        struct square_point point = points[lane];
        float stretch = crowding.is_needed ? crowding_move(&crowding, 0, &point.u) *
                                                 crowding_move(&crowding, 1, &point.v)
                                           : 1;
        struct lamp_sample sample = lamp_sample(seen->face, NULL, position, point);
        float cosine = vec3_dot(sample.direction, normal);
        weights[lane] = seen->share * stretch * sample.weight * float_max(cosine, 0) / PI_F;
        packet_set_ray(packet, lane, position, cosine > 0 ? sample.direction : normal, RAY_FOREVER);
    }
}

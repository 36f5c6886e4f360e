#include "radiosity/elements/shading.h"

#include "radiosity/elements/crowd_light.h"

/* Between the faces that pass for one plane within a pixel. */
#define STEEPEST_FOLD 0.1f

/* The points of a pixel lie on the side that is seen, where the surface itself would shade them. */
static void move_behind(const struct receiver *receiver, vec3 points[PACKET_SIZE]) {
    const struct surface *surface = receiver->surface;
    float depth = 0;
    for (uint32_t index = 0; index < receiver->point_count; index++) {
        vec3 offset = vec3_subtract(receiver->points[index], surface->position);
        float height = vec3_dot(offset, surface->normal);
        points[index] = vec3_add_scaled(receiver->points[index], surface->normal, -height);
        depth = float_max(depth, fabsf(height) + STEEPEST_FOLD * vec3_length(offset));
    }
    for (uint32_t index = 0; index < receiver->point_count; index++)
        points[index] = vec3_add_scaled(points[index], surface->normal, -depth);
}

/* The light from behind counts as even. */
static void dilute(struct incoming *incoming, float front_share) {
    float rest = front_share * (1 - vec3_mean(incoming->lamp_share));
    incoming->lamp_share = vec3_scale(incoming->lamp_share, front_share);
    incoming->beam =
        vec3_scale(incoming->beam, float_clamp(rest / (rest + (1 - front_share) + 1e-30f), 0, 1));
}

struct shading shading_of_white(struct lighting_reader *reader, const struct receiver *receiver) {
    struct surface smooth = *receiver->surface;
    smooth.shading_normal = surface_smooth_normal(&smooth);
    smooth.bump = vec3_all(0);
    struct receiver side = *receiver;
    side.surface = &smooth;
    struct shading shading = crowd_irradiance(reader, &side);
    float translucent = smooth.bsdf->translucent;
    if (translucent > 0) {
        vec3 points[PACKET_SIZE];
        move_behind(receiver, points);
        side.points = points;
        side.corners = NULL;
        side.is_behind = true;
        smooth = surface_other_side(smooth);
        struct shading other = crowd_irradiance(reader, &side);
        float front = (1 - translucent) * vec3_mean(shading.light);
        vec3 direct = vec3_blend(color_share_apply(shading.direct_share, shading.light),
                                 color_share_apply(other.direct_share, other.light), translucent);
        shading.light = vec3_blend(shading.light, other.light, translucent);
        shading.direct_share = color_share_of(direct, shading.light);
        dilute(&shading.incoming, front / (vec3_mean(shading.light) + 1e-30f));
        shading.smooth_pixels = float_min(shading.smooth_pixels, other.smooth_pixels);
    }
    shading.light = radiance_from_irradiance(shading.light);
    return shading;
}

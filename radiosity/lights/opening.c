#include "radiosity/lights/opening.h"

/* Against the four planes from the position through the edges. `center` is an offset from it. */
static bool frames_sphere(const struct lamp *face, vec3 position, vec3 center, float radius) {
    vec3 near = vec3_subtract(face->corner, position),
         far = vec3_add(near, vec3_add(face->edges[0], face->edges[1]));
    for (int edge = 0; edge < 4; edge++) {
        vec3 normal = vec3_cross(edge < 2 ? near : far, face->edges[edge % 2]);
        float inward = copysignf(1, vec3_dot(normal, edge < 2 ? far : near));
        if (inward * vec3_dot(normal, center) < -radius * vec3_length(normal))
            return false;
    }
    return true;
}

float openings_distance_toward(const struct openings *openings, const struct lamp *lamp,
                               vec3 position) {
    bool is_sun = lamp->shape == LAMP_SUN;
    vec3 center = is_sun ? lamp->center : vec3_subtract(lamp->center, position);
    for (const struct opening *opening = openings->items;
         opening < openings->items + openings->count; opening++) {
        const struct lamp *face = &opening->face;
        float height = vec3_dot(vec3_subtract(position, face->corner), face->axis);
        if (height > 0 && vec3_dot(center, face->axis) + (is_sun ? 0 : height) < lamp->radius &&
            opening_is_near(opening, position) &&
            frames_sphere(face, position, center, lamp->radius))
            return height;
    }
    return 0;
}

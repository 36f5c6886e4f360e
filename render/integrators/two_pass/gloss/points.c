#include "render/integrators/two_pass/gloss/points.h"

#include "render/integrators/two_pass/gloss/tolerances.h"

/* How fast the smooth normal turns across its triangle, in radians for each unit. */
static float curvature(const struct scene *scene, const struct surface *surface) {
    const struct instance *instance = &scene->instances[surface->instance_index];
    const struct mesh *mesh = instance->mesh;
    if (!mesh->normals)
        return 0;
    const uint32_t *vertices = mesh->triangles[surface->triangle];
    float most = 0;
    for (int corner = 0; corner < 3; corner++) {
        uint32_t from = vertices[corner], to = vertices[(corner + 1) % 3];
        vec3 turn = vec3_subtract(mesh->normals[to], mesh->normals[from]),
             edge = affine_direction(&instance->to_scene,
                                     vec3_subtract(mesh->positions[to], mesh->positions[from]));
        most = float_max(most, vec3_dot(turn, turn) / (vec3_dot(edge, edge) + 1e-30f));
    }
    return sqrtf(most);
}

/* A glint that is smaller than a pixel would come and go as it crossed the pixel's one point. So
 * the lobe takes in all the normals that the pixel sees (Kaplanyan et al. 2016). */
static float widened_alpha(const struct scene *scene, const struct surface *surface,
                           const struct sight *sight, float alpha) {
    const float most_turn_alpha = 0.2f, least_alpha = 1e-4f;
    float turn =
              float_min(ALPHA_PER_TURN * curvature(scene, surface) * sight->width, most_turn_alpha),
          least = float_max(LEAST_ALPHA_PER_PIXEL * sight->width /
                                (sight->path_length + sight->width + 1e-30f),
                            least_alpha);
    return float_min(sqrtf(alpha * alpha + turn * turn + least * least), 1);
}

static bool reflects_alike(const struct glossy_point *point, const struct surface *surface,
                           const struct sight *sight, const struct microfacet *boundary,
                           bool refracts) {
    return point->surface.bsdf == surface->bsdf->plain && point->refracts == refracts &&
           boundary->alpha <= point->boundary.alpha &&
           vec3_distance(point->boundary.normal, boundary->normal) +
                   vec3_distance(point->sight.direction, sight->direction) / 2 <
               SAME_NORMAL_ALPHAS * point->boundary.alpha &&
           vec3_distance(point->surface.position, surface->position) < sight->width;
}

/* A full pixel lets the newcomer and one other draw lots for the place, by their shares. Returns
 * NULL if the newcomer loses. */
static struct glossy_point *make_room(struct gloss_pixel *pixel, const struct surface *surface,
                                      float *share) {
    if (pixel->point_count < GLOSS_MOST_POINTS)
        return &pixel->points[pixel->point_count++];
    struct glossy_point *least = pixel->points;
    for (struct glossy_point *point = least + 1; point < pixel->points + GLOSS_MOST_POINTS; point++)
        least = point->share < least->share ? point : least;
    least->share += *share;
    if (bits_to_unit(hash_point(surface->position)) * least->share >= *share)
        return NULL;
    *share = least->share;
    return least;
}

const struct glossy_point *gloss_add(struct gloss_pixel layers[GLOSS_LAYER_COUNT],
                                     const struct scene *scene, const struct surface *surface,
                                     const struct sight *sight, const struct lobes *lobes,
                                     enum lobe lobe, float share) {
    struct gloss_pixel *pixel =
        &layers[lobe == LOBE_CLEARCOAT ||
                (lobe == LOBE_REFLECTION && lobes_have(lobes, LOBE_REFRACTION))];
    const struct microfacet *boundary = lobe == LOBE_CLEARCOAT ? &lobes->clearcoat : &lobes->base;
    vec3 albedo = vec3_scale(vec3_multiply(sight->weight, lobes->albedos[lobe]), share);
    share = vec3_mean(albedo);
    if (!(share > 1e-12f))
        return NULL;
    pixel->albedo = vec3_add(pixel->albedo, albedo);
    for (struct glossy_point *point = pixel->points; point < pixel->points + pixel->point_count;
         point++)
        if (reflects_alike(point, surface, sight, boundary, lobe == LOBE_REFRACTION)) {
            point->share += share;
            return point;
        }
    struct glossy_point *point = make_room(pixel, surface, &share);
    if (!point)
        return NULL;
    point->surface = *surface;
    point->surface.bsdf = surface->bsdf->plain;
    point->sight = *sight;
    point->boundary = *boundary;
    point->boundary.alpha = widened_alpha(scene, surface, sight, boundary->alpha);
    point->albedo = vec3_mean(lobes->albedos[lobe]);
    point->share = share;
    point->refracts = lobe == LOBE_REFRACTION;
    point->is_smooth = boundary->alpha <= 0;
    point->is_kernel = false;
    point->frost = (struct frost){0};
    return point;
}

float gloss_total_share(const struct gloss_pixel *pixel) {
    float total = 0;
    for (uint32_t index = 0; index < pixel->point_count; index++)
        total += pixel->points[index].share;
    return total;
}

/* The disc that the pixel holds, cast along the view onto the face's plane. The faces around may
 * rise above that, so it is lifted clear. Inside glass there may be no room for that. */
vec3 glossy_point_origin(const struct glossy_point *point, struct square_point place,
                         vec3 *direction) {
    const struct surface *surface = &point->surface;
    const struct sight *sight = &point->sight;
    vec3 origin = surface_ray_origin(surface, glossy_point_side(point));
    *direction = sight->direction;
    if (!(sight->fills_pixel || sight->is_flat) || point->refracts)
        return origin;
    struct affine frame = affine_about(vec3_all(0), sight->direction);
    struct square_point circle = circle_point(place.v);
    float radius = DISC_RADIUS_PIXELS * sight->width * sqrtf(place.u);
    vec3 offset = affine_direction(&frame, vec3_make(radius * circle.u, radius * circle.v, 0));
    *direction =
        vec3_normalize(vec3_add_scaled(offset, sight->direction, sight->path_length + 1e-30f));
    float depth = vec3_dot(offset, surface->normal) /
                  float_max(-vec3_dot(sight->direction, surface->normal), 1e-6f);
    return vec3_add_scaled(vec3_add_scaled(vec3_add(origin, offset), sight->direction, depth),
                           surface->normal, sight->is_flat ? 0 : DISC_SLOPE * radius);
}

float glossy_point_spread(const struct glossy_point *point) {
    return point->boundary.alpha * (glossy_point_bends(point) ? REFRACTION_SPREAD : 1);
}

void glossy_point_become_kernel(struct glossy_point *point, vec3 direction, float alpha) {
    if (point->refracts)
        point->surface = surface_other_side(point->surface);
    point->refracts = false;
    point->is_kernel = true;
    point->sight.direction = vec3_negate(direction);
    point->boundary = (struct microfacet){.alpha = alpha, .normal = direction};
    point->albedo = 1;
}

/* Epanechnikov's, over the chord between the directions. Rays do not follow it, so they and the
 * lamp's samples share the light by one density, its mean. */
static struct lobe_value evaluate_kernel(const struct glossy_point *point, vec3 out) {
    vec3 middle = point->boundary.normal;
    float square = 8 * point->boundary.alpha * point->boundary.alpha, sum = 0;
    for (int side = 0; side < 2; side++) {
        vec3 chord = vec3_subtract(side ? vec3_reflect(out, point->surface.normal) : out, middle);
        sum += float_max(1 - vec3_dot(chord, chord) / square, 0);
    }
    return (struct lobe_value){vec3_all(2 * sum / (PI_F * square)), 1 / (PI_F * square)};
}

static struct lobe_value evaluate_unfolded(const struct glossy_point *point, vec3 direction,
                                           vec3 out) {
    return point->refracts ? microfacet_refraction(&point->boundary, direction, out)
                           : microfacet_reflection(&point->boundary, direction, out);
}

struct lobe_value glossy_point_evaluate(const struct glossy_point *point, vec3 direction,
                                        vec3 out) {
    if (point->is_kernel)
        return evaluate_kernel(point, out);
    struct lobe_value own = evaluate_unfolded(point, direction, out),
                      folded = evaluate_unfolded(point, direction,
                                                 vec3_reflect(out, point->surface.normal));
    return (struct lobe_value){vec3_add(own.value, folded.value), own.density + folded.density};
}

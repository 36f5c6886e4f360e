#include "render/integrators/preview/preview.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "geometry/scene/rays.h"
#include "render/camera/eye.h"
#include "render/integrators/compositing/parts.h"

#define LINE_PIXELS 1.1f
/* A line takes at most this share of its triangle's width, so that a dense mesh is not black. */
#define LINE_SHARE 0.3f
#define INK 0.01f
/* Of its colour, what a face that is seen edge on keeps. */
#define EDGE_ON_SHARE 0.2f
/* How much of what lies behind glass shows, so that the glass does too. */
#define GLASS_CLARITY 0.6f
/* A pixel that differs from a neighbour by more than this share is sampled again, in full. */
#define EDGE_CONTRAST 0.04f

enum { MOST_LAYERS = 16 };

static const vec3 backdrop = {{0.16f, 0.18f, 0.22f}};

struct sketch {
    const struct scene *scene;
    enum preview preview;
    struct view view;
    struct film *film;
    bool has_holes;   /* the picture has alpha */
    bool draws_matte; /* in place of colours: 1 where the background shows */
};

/* `bsdf` is NULL for a ray that escapes. With no light, a catcher has no shadow. */
static bool is_hole(const struct sketch *sketch, const struct bsdf *bsdf) {
    return sketch->has_holes && parts_is_hole(sketch->scene, bsdf, 0);
}

static vec3 shown_color(const struct sketch *sketch, const struct bsdf *bsdf, vec3 color) {
    if (is_hole(sketch, bsdf))
        return vec3_all(!sketch->draws_matte ? 0 : bsdf ? 1 - bsdf->through : 1);
    return sketch->draws_matte ? vec3_all(0) : color;
}

/* An edge and the eye span a plane, which cuts the picture in the edge's line. `toward` is a ray's
 * direction, or in a parallel view any point on it. */
static float pixels_from_edge(const struct view *view, vec3 toward, vec3 from, vec3 to) {
    vec3 sight = view->is_parallel ? view->map.column[2] : vec3_normalize(view_way_to(view, from));
    vec3 pole = vec3_cross(sight, vec3_normalize(vec3_subtract(to, from)));
    vec3 slope = affine_transposed(&view->map, pole);
    return fabsf(vec3_dot(pole, view->is_parallel ? vec3_subtract(toward, from) : toward)) /
           float_max(sqrtf(slope.x * slope.x + slope.y * slope.y), 1e-30f);
}

/* `blur` is the width of the sample, in pixels. */
static vec3 shade_wire(const struct sketch *sketch, const struct packet *packet, int lane,
                       vec3 toward, float blur) {
    if (packet->instance[lane] == NO_INSTANCE)
        return vec3_all(1);
    const struct view *view = &sketch->view;
    vec3 corners[3];
    instance_triangle_corners(&sketch->scene->instances[packet->instance[lane]],
                              packet->triangle[lane], corners);
    float nearest = INFINITY, width = LINE_PIXELS;
    for (int corner = 0; corner < 3; corner++) {
        vec3 from = corners[corner], to = corners[(corner + 1) % 3];
        vec3 apex = corners[(corner + 2) % 3];
        if (!view->is_parallel)
            apex = vec3_scale(vec3_normalize(view_way_to(view, apex)), vec3_length(toward));
        nearest = float_min(pixels_from_edge(view, toward, from, to), nearest);
        float altitude = pixels_from_edge(view, apex, from, to);
        width = float_min(LINE_SHARE * altitude, width);
    }
    float facing = fabsf(
        vec3_dot(vec3_normalize(packet_normal(packet, lane)), packet_direction(packet, lane)));
    float inked = float_clamp((width / 2 - nearest) / blur + 0.5f, 0, 1);
    return vec3_all(INK + (1 - inked) * (0.7f + 0.2f * facing));
}

static void trace_wire(const struct sketch *sketch, const struct packet *packet,
                       const struct pattern *pattern, float blur, vec3 colors[PACKET_SIZE]) {
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        vec3 toward = (sketch->view.is_parallel ? view_origin : view_direction)(
            &sketch->view, pattern->x[lane], pattern->y[lane]);
        const struct bsdf *bsdf = rays_hit_bsdf(sketch->scene, packet, lane);
        colors[lane] = shown_color(sketch, bsdf, shade_wire(sketch, packet, lane, toward, blur));
    }
}

/* Already multiplied by its opacity. Lamps are as bright as a picture can show. */
static vec3 shade_flat(const struct surface *surface, vec3 direction) {
    const struct bsdf *bsdf = surface->bsdf;
    if (bsdf->is_unlit)
        return bsdf->emission;
    if (vec3_largest(bsdf_emission(bsdf->plain, surface->is_back)) > 0)
        return vec3_scale(bsdf->emission,
                          (1 - bsdf->plain->through) / vec3_largest(bsdf->plain->emission));
    vec3 color = vec3_add(bsdf_diffuse(bsdf, surface->vertex_color),
                          vec3_add_scaled(bsdf->mirror, bsdf->metal_color, bsdf->metal));
    color = vec3_add_scaled(color, bsdf->glass_tint, bsdf->glass * (1 - GLASS_CLARITY));
    return vec3_scale(color,
                      EDGE_ON_SHARE - (1 - EDGE_ON_SHARE) * vec3_dot(surface->normal, direction));
}

/* Surfaces seen one through another. */
struct compositing {
    const struct sketch *sketch;
    float width_pixels;
    vec3 *colors;
    vec3 clarities[PACKET_SIZE];
};

static bool add_layer(void *context, struct packet *packet, int lane, int depth) {
    struct compositing *layers = context;
    const struct sketch *sketch = layers->sketch;
    vec3 *color = &layers->colors[lane], *clarity = &layers->clarities[lane];
    if (packet->instance[lane] == NO_INSTANCE) {
        *color = vec3_add(*color, vec3_multiply(shown_color(sketch, NULL, backdrop), *clarity));
        return false;
    }
    struct surface surface = rays_surface(sketch->scene, packet, lane);
    vec3 direction = packet_direction(packet, lane);
    struct bsdf textured;
    surface_texture(sketch->scene, &surface, direction,
                    layers->width_pixels * view_step_at(&sketch->view, surface.position),
                    &textured);
    *color = vec3_add(
        *color, vec3_multiply(shown_color(sketch, surface.bsdf, shade_flat(&surface, direction)),
                              *clarity));
    *clarity = vec3_multiply(
        *clarity, vec3_add(surface.bsdf->filter, vec3_all(GLASS_CLARITY * surface.bsdf->glass)));
    packet_set_ray(packet, lane, surface_ray_origin(&surface, direction), direction, RAY_FOREVER);
    return vec3_largest(*clarity) > 0 && depth + 1 < MOST_LAYERS;
}

/* Returns the rays that it cast beyond the first surfaces. */
static uint64_t trace_flat(const struct sketch *sketch, struct packet *packet, float width_pixels,
                           vec3 colors[PACKET_SIZE]) {
    struct compositing layers = {sketch, width_pixels, .colors = colors};
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        colors[lane] = vec3_all(0);
        layers.clarities[lane] = vec3_all(1);
    }
    return rays_follow(sketch->scene, packet, add_layer, &layers);
}

/* The colours at sixteen places in the picture. Returns the rays that it cast. */
static uint64_t trace(const struct sketch *sketch, const struct pattern *pattern, float blur,
                      vec3 colors[PACKET_SIZE]) {
    struct packet packet;
    eye_aim(&sketch->view, 0, 0, pattern, &packet);
    rays_intersect(sketch->scene, &packet);
    if (sketch->preview == PREVIEW_FLAT)
        return PACKET_SIZE + trace_flat(sketch, &packet, blur, colors);
    trace_wire(sketch, &packet, pattern, blur, colors);
    return PACKET_SIZE;
}

static uint64_t sample_centers(const struct sketch *sketch, uint32_t y, vec3 *row) {
    uint64_t ray_count = 0;
    struct region region = film_region(sketch->film, 1);
    for (uint32_t left = region.left / PACKET_SIZE * PACKET_SIZE; left < region.right;
         left += PACKET_SIZE) {
        struct pattern pattern;
        for (int lane = 0; lane < PACKET_SIZE; lane++) {
            pattern.x[lane] = (float)left + (float)lane + 0.5f;
            pattern.y[lane] = (float)y + 0.5f;
        }
        vec3 colors[PACKET_SIZE];
        ray_count += trace(sketch, &pattern, 1, colors);
        for (uint32_t x = left; x < left + PACKET_SIZE && x < sketch->film->width; x++)
            row[x] = colors[x - left];
    }
    return ray_count;
}

static bool differ(vec3 first, vec3 second) {
    return vec3_largest(vec3_abs(vec3_subtract(first, second))) >
           EDGE_CONTRAST * vec3_largest(vec3_max(first, second));
}

static bool is_on_edge(const struct film *film, const vec3 *center, uint32_t x, uint32_t y) {
    return (x > 0 && differ(*center, center[-1])) ||
           (x + 1 < film->width && differ(*center, center[1])) ||
           (y > 0 && differ(*center, *(center - film->width))) ||
           (y + 1 < film->height && differ(*center, center[film->width]));
}

static uint64_t refine_row(const struct sketch *sketch, uint32_t y, const vec3 *centers,
                           vec3 *row) {
    uint64_t ray_count = 0;
    struct region region = film_region(sketch->film, 0);
    for (uint32_t x = region.left; x < region.right; x++) {
        row[x] = centers[x];
        if (!is_on_edge(sketch->film, &centers[x], x, y))
            continue;
        struct pattern pattern;
        for (int lane = 0; lane < PACKET_SIZE; lane++) {
            struct square_point point = sample_sobol((uint32_t)lane, 0);
            pattern.x[lane] = (float)x + point.u + 0.5f / PACKET_SIZE;
            pattern.y[lane] = (float)y + point.v + 0.5f / PACKET_SIZE;
        }
        vec3 colors[PACKET_SIZE];
        ray_count += trace(sketch, &pattern, 0.25f, colors);
        row[x] = vec3_all(0);
        for (int lane = 0; lane < PACKET_SIZE; lane++)
            row[x] = vec3_add_scaled(row[x], colors[lane], 1.0f / PACKET_SIZE);
    }
    return ray_count;
}

/* Returns the rays that it cast. */
static uint64_t draw(const struct sketch *sketch, vec3 *centers) {
    const struct film *film = sketch->film;
    size_t width = film->width;
    struct region wanted = film_region(film, 0), seen = film_region(film, 1);
    uint64_t ray_count = 0;
#pragma omp parallel reduction(+ : ray_count)
    {
#pragma omp for schedule(dynamic)
        for (uint32_t y = seen.top; y < seen.bottom; y++)
            ray_count += sample_centers(sketch, y, &centers[y * width]);
#pragma omp for schedule(dynamic)
        for (uint32_t y = wanted.top; y < wanted.bottom; y++)
            ray_count += refine_row(sketch, y, &centers[y * width], &film_color(film)[y * width]);
    }
    return ray_count;
}

bool preview_draw(struct scene *scene, double time, enum preview preview, struct film *film,
                  struct statistics *statistics, struct error *err) {
    if (!scene_set_time(scene, time, err))
        return false;
    vec3 *centers = array_create(film_pixel_count(film), sizeof *centers);
    if (!centers)
        return error_out_of_memory(err);
    struct view camera = scene_camera(scene, time);
    float *alpha = film->image->alpha;
    struct sketch sketch = {scene,
                            preview,
                            eye_view(&camera, film, 0, 0),
                            film,
                            .has_holes = alpha,
                            .draws_matte = alpha};
    if (alpha) {
        statistics->ray_count[STAGE_PIXELS] += draw(&sketch, centers);
        for (size_t index = 0; index < film_pixel_count(film); index++)
            alpha[index] = float_clamp(1 - vec3_mean(film_color(film)[index]), 0, 1);
    }
    sketch.draws_matte = false;
    statistics->ray_count[STAGE_PIXELS] += draw(&sketch, centers);
    free(centers);
    return true;
}

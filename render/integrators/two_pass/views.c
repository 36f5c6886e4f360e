#include "render/integrators/two_pass/views.h"

#include "radiosity/elements/lattice.h"
#include "render/camera/eye.h"

enum { SAMPLES_PER_PIXEL = 4 };

/* Four samples on a turned grid, in each of 2 by 2 pixels. */
static const struct pattern turned_grid = {
    {.125f, .375f, .625f, .875f, 1.125f, 1.375f, 1.625f, 1.875f, .125f, .375f, .625f, .875f, 1.125f,
     1.375f, 1.625f, 1.875f},
    {.625f, .125f, .875f, .375f, .625f, .125f, .875f, .375f, 1.625f, 1.125f, 1.875f, 1.375f, 1.625f,
     1.125f, 1.875f, 1.375f}};

/* Red at 0, through green to blue at two thirds, and back. */
static vec3 hue_color(float hue) {
    vec3 color;
    for (int channel = 0; channel < 3; channel++) {
        float turns = hue + (float)(3 - channel) / 3;
        float part = 0.6f + 0.35f * circle_point(turns - floorf(turns)).u;
        color.axis[channel] = part * part;
    }
    return color;
}

static vec3 patch_color(const struct lighting *lighting, const struct surface *surface) {
    uint32_t bits =
        hash_combine(patch_set_find_surface(lighting->patches, lighting->scene, surface), 0);
    return vec3_scale(hue_color(bits_to_unit(bits)), 0.55f + 0.45f * bits_to_unit(bits << 24));
}

/* The finest cells that light the point: a chequer, from blue at 64 pixels to red at 1. White where
 * the pixel traces its own shadows. */
static vec3 element_color(const struct lighting *lighting, const struct receiver *receiver,
                          float pixels) {
    if (pixels <= 0 || isinf(pixels))
        return vec3_all(pixels <= 0 ? 1 : 0.2f);
    const struct surface *surface = receiver->surface;
    struct element_name lattice = lattice_of(lighting->scene, surface->instance_index);
    struct lattice_point point =
        lattice_locate(lighting->scene, lighting->patches, &lattice, surface);
    int facing = vec3_largest_axis(vec3_abs(point.normal));
    float size =
              element_cell_size(element_level(1.4f * pixels * receiver->footprint / point.stretch)),
          squares = 0;
    for (int side = 1; side < 3; side++)
        squares += floorf(point.position.axis[(facing + side) % 3] / size - LATTICE_SHIFT);
    return vec3_scale(hue_color(float_clamp(log2f(pixels) / 9, 0, 2.0f / 3)),
                      fmodf(squares, 2) == 0 ? 1 : 0.55f);
}

static vec3 view_sample(struct shader *shader, enum show show, const struct packet *packet,
                        int lane) {
    const struct lighting *lighting = shader->reader.lighting;
    if (packet->instance[lane] == NO_INSTANCE)
        return vec3_all(0);
    struct surface surface = rays_surface(lighting->scene, packet, lane);
    vec3 direction = packet_direction(packet, lane);
    float shade = 0.4f + 0.6f * fabsf(vec3_dot(surface.shading_normal, direction));
    if (show == SHOW_PATCHES)
        return vec3_scale(patch_color(lighting, &surface), shade);
    float width = shading_footprint(pixel_cone_width(shader->cone, packet->distance[lane]),
                                    &surface, direction);
    struct receiver receiver = {&surface,
                                width,
                                &surface.position,
                                1,
                                1.0f / SAMPLES_PER_PIXEL,
                                hash_combine(shader->seed, (uint32_t)lane),
                                .may_shift = false};
    struct shading shading = interpolate_irradiance(&shader->reader, &receiver);
    return show == SHOW_IRRADIANCE
               ? shading.light
               : vec3_scale(element_color(lighting, &receiver, shading.smooth_pixels), shade);
}

static void draw_square(struct shader *shader, const struct canvas *canvas, enum show show,
                        uint32_t left, uint32_t top) {
    struct film *film = canvas->film;
    struct view view = eye_view(&canvas->camera, film, left, top);
    struct packet packet;
    eye_aim(&view, 0, 0, &turned_grid, &packet);
    rays_intersect(shader->reader.lighting->scene, &packet);
    shader->reader.statistics.ray_count[STAGE_PIXELS] += PACKET_SIZE;
    shader_begin_pixel(shader, left, top, eye_pixel_cone(&view, 1, 1));
    for (int pixel = 0; pixel < PACKET_SIZE / SAMPLES_PER_PIXEL; pixel++) {
        uint32_t x = left + (uint32_t)pixel % 2, y = top + (uint32_t)pixel / 2;
        if (x >= film->width || y >= film->height)
            continue;
        vec3 mean = vec3_all(0);
        for (int lane = pixel * SAMPLES_PER_PIXEL; lane < (pixel + 1) * SAMPLES_PER_PIXEL; lane++)
            mean = vec3_add_scaled(mean, view_sample(shader, show, &packet, lane),
                                   1.0f / SAMPLES_PER_PIXEL);
        film_color(film)[(size_t)y * film->width + x] = mean;
    }
}

void views_draw_tile(struct shader *shader, const struct canvas *canvas, enum show show,
                     uint32_t left, uint32_t top) {
    for (uint32_t y = top; y < top + TILE_SIZE && y < canvas->film->height; y += 2)
        for (uint32_t x = left; x < left + TILE_SIZE && x < canvas->film->width; x += 2)
            draw_square(shader, canvas, show, x, y);
}

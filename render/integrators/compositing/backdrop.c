#include "render/integrators/compositing/backdrop.h"

#include "render/camera/lens.h"
#include "render/integrators/compositing/layers.h"

/* For a backdrop that the aperture or the camera's turning blurs. */
enum { BLURRED_SAMPLE_COUNT = 32 };

static vec3 seen_at(const struct sky *sky, const struct lens *lens, uint32_t x, uint32_t y) {
    uint32_t count = lens->blurs && sky->map ? BLURRED_SAMPLE_COUNT : 1;
    float width = eye_pixel_cone(lens->views, x, y).angle_radians;
    vec3 sum = vec3_all(0);
    for (uint32_t index = 0; index < count; index++) {
        struct lens_sample sample = lens_sample_at(index, 0);
        struct view view = lens_view(lens, sample.aperture, sample.time);
        vec3 way = vec3_normalize(view_direction(&view, (float)x + 0.5f, (float)y + 0.5f));
        sum = vec3_add(sum, sky_radiance(sky, way, width));
    }
    return vec3_scale(sum, 1 / (float)count);
}

void backdrop_lay(const struct scene *scene, const struct film *film,
                  const struct light_parts *bare) {
    const struct backdrop *backdrop = &scene->shot.backdrop;
    const struct sky own = {.map = backdrop->map, .factor = backdrop->factor, .cosine = 1},
                     *sky = backdrop->kind == BACKDROP_OWN ? &own : &scene->dome;
    const struct lens lens = lens_at(scene, film);
    struct light_parts *parts = film_parts(film);
#pragma omp parallel for schedule(dynamic)
    for (uint32_t y = 0; y < film->height; y++)
        for (uint32_t x = 0; x < film->width; x++) {
            size_t index = (size_t)y * film->width + x;
            float open = 1 - layers_alpha(&parts[index], bare ? &bare[index] : NULL);
            if (open <= 0)
                continue;
            vec3 light = vec3_scale(seen_at(sky, &lens, x, y), open);
            film_color(film)[index] = vec3_add(film_color(film)[index], light);
            parts[index].emission = vec3_add(parts[index].emission, light);
        }
}

#include "tests/support/lit.h"

#include <stdlib.h>

#include "radiosity/lighting.h"
#include "render/integrators/two_pass/quality.h"

struct lit *lit_create(struct set *set) {
    struct error err = {0};
    struct lighting_settings settings = quality_settings(QUALITY_GOOD).lighting;
    settings.patch_count = 150;
    settings.photon_count = 5000;
    struct lit *lit = calloc(1, sizeof *lit);
    assert_non_null(lit);
    lit->scene = scene_create(movie_shot(set_movie(set)), &err);
    assert_non_null(lit->scene);
    lit->lighting = lighting_create(lit->scene, settings, (size_t)1 << 28, (struct team){0}, &err);
    assert_non_null(lit->lighting);
    assert_true(lighting_update(lit->lighting, 10000, &lit->reader.statistics, &err));
    lit->reader.lighting = lit->lighting;
    return lit;
}

void lit_destroy(struct lit *lit) {
    lighting_destroy(lit->lighting);
    scene_destroy(lit->scene);
    free(lit);
}

struct surface lit_floor(const struct lit *lit, double x, double y) {
    struct packet packet;
    packet_clear(&packet);
    packet_set_ray(&packet, 0, scene_from_world(lit->scene, (double[3]){x, y, 0.01}),
                   vec3_make(0, 0, -1), 0.02f);
    rays_intersect(lit->scene, &packet);
    assert_true(packet.instance[0] != NO_INSTANCE);
    return rays_surface(lit->scene, &packet, 0);
}

struct shading lit_interpolate(struct lighting_reader *reader, const struct surface *surface,
                               float footprint) {
    return interpolate_irradiance(reader, &(struct receiver){.surface = surface,
                                                             .footprint = footprint,
                                                             .points = &surface->position,
                                                             .point_count = 1,
                                                             .importance = 1});
}

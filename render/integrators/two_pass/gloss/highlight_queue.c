#include "render/integrators/two_pass/gloss/highlight_queue.h"

#include "geometry/scene/rays.h"

void highlights_begin(struct highlights *highlights, struct lighting_reader *reader,
                      const struct gloss_settings *settings) {
    packet_clear(&highlights->packet);
    packet_clear(&highlights->submerged);
    memset((void *)highlights->waterlines, 0, sizeof highlights->waterlines);
    memset(highlights->times, 0, sizeof highlights->times);
    memset(highlights->spreads, 0, sizeof highlights->spreads);
    highlights->packet.bend_limit = reader->lighting->sources.lamps.bend_limit;
    highlights->count = 0;
    highlights->reader = reader;
    highlights->settings = settings;
}

/* Dims the rays by what they meet up to their waterlines. */
static void pass_water(struct highlights *highlights) {
    const struct scene *scene = highlights->reader->lighting->scene;
    struct packet *submerged = &highlights->submerged;
    unsigned lanes = packet_active_lanes(submerged);
    if (!lanes)
        return;
    unsigned found = waterlines_under(scene, &highlights->packet, highlights->waterlines);
    vec3 passed[PACKET_SIZE];
    submerged->times = highlights->packet.times;
    rays_transmit_colors(scene, NULL, submerged, false, passed);
    highlights->reader->statistics.ray_count[STAGE_GLOSS] +=
        2 * (uint64_t)__builtin_popcount(lanes);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        vec3 *radiance = &highlights->rays[lane].radiance;
        *radiance = found >> lane & 1 ? vec3_multiply(*radiance, passed[lane]) : vec3_all(0);
        highlights->waterlines[lane] = NULL;
    }
    packet_clear(submerged);
}

void highlights_flush(struct highlights *highlights) {
    struct packet *packet = &highlights->packet;
    if (!highlights->count)
        return;
    for (int lane = highlights->count; lane < PACKET_SIZE; lane++)
        packet->distance[lane] = -1;
    pass_water(highlights);
    vec3 passed[PACKET_SIZE];
    rays_transmit_lobes(highlights->reader->lighting->scene, packet, highlights->spreads, passed);
    for (int lane = 0; lane < highlights->count; lane++) {
        const struct highlight_ray *ray = &highlights->rays[lane];
        vec3 radiance = vec3_multiply(ray->radiance, passed[lane]);
        ray->sums->sharp = vec3_add_scaled(ray->sums->sharp, radiance, ray->sharp_share);
        ray->sums->pooled = vec3_add_scaled(ray->sums->pooled, radiance, 1 - ray->sharp_share);
        float deviation = ray->deviation * (1 - ray->sharp_share) * vec3_mean(radiance);
        ray->sums->variance += deviation * deviation;
    }
    highlights->reader->statistics.ray_count[STAGE_GLOSS] += (uint64_t)highlights->count;
    highlights->count = 0;
    packet->unbent_lanes = packet->point_lanes = 0;
}

#include "render/integrators/two_pass/supersample.h"

#include "render/integrators/two_pass/fine/tolerances.h"
#include "render/integrators/two_pass/zoom.h"

#define SQUARE_SMOOTH_PIXELS 5.0f

/* Of the pixel's mean, in squared levels of 255. Stratified samples of an edge err by about 0.8
 * deviation * n^-3/4, and sRGB is nearly a square root, with the slope 0.5 / sqrt(mean). Past white
 * only the ratio matters. */
static float variance_in_levels(const struct shader *shader, const struct moments *moments,
                                float emission) {
    const struct viewing *viewing = &shader->reader.lighting->scene->viewing;
    float count = (float)moments->count, variance = 0;
    for (int channel = 0; channel < 3; channel++) {
        float mean = moments->sum.axis[channel] / count,
              spread = float_max(moments->square_sum.axis[channel] / count - mean * mean, 0);
        spread = float_max(
            spread, emission > mean ? (emission - mean) * (emission - mean) / (2 * count) : 0);
        float shown = viewing_expose(viewing, mean),
              slope = viewing->most_gain * viewing_contrast(viewing, shown);
        variance +=
            spread * slope * slope / (shown < 1.2f ? shown + 0.005f : 8 * shown * shown) / 3;
    }
    return 255 * 0.4f * 255 * 0.4f * variance / (count * sqrtf(count));
}

float supersample_error(const struct shader *shader, const struct moments *moments,
                        float emission) {
    return sqrtf(variance_in_levels(shader, moments, emission));
}

static void add_radiances(const struct split_radiance radiances[PACKET_SIZE],
                          struct moments *moments) {
    for (const struct split_radiance *radiance = radiances; radiance < radiances + PACKET_SIZE;
         radiance++) {
        vec3 whole = vec3_add(radiance->sharp, radiance->glossy);
        moments->sharp_sum = vec3_add(moments->sharp_sum, radiance->sharp);
        moments->sum = vec3_add(moments->sum, whole);
        moments->square_sum = vec3_add(moments->square_sum, vec3_multiply(whole, whole));
    }
    moments->count += PACKET_SIZE;
}

void supersample_add(struct shader *shader, struct packet *packet, struct moments *moments) {
    struct split_radiance radiances[PACKET_SIZE];
    frustum_trace_eye(shader, packet, moments->count, radiances);
    add_radiances(radiances, moments);
}

vec3 supersample_finish(struct shader *shader, const struct moments *moments) {
    float share = 1 / (float)moments->count;
    gloss_scale(shader_gloss(shader, 0), share);
    return vec3_scale(moments->sharp_sum, share);
}

/* A quarter of the samples leaves 4^(3/2) times the variance. The four pixels share their spots,
 * so the light must be smooth over more than that. */
static bool serves_square(const struct shader *shader, const struct moments *moments) {
    float noise = shader->settings.noise_levels;
    return shader->settings.shares_edges ||
           (8 * variance_in_levels(shader, moments, 0) <= noise * noise &&
            shader->smooth_pixels >= SQUARE_SMOOTH_PIXELS);
}

/* The same turned grid in each of the four pixels, or an edge would be serrated. */
static struct pattern square_pattern(void) {
    static const float grid[4][2] = {
        {0.375f, 0.125f}, {0.875f, 0.375f}, {0.125f, 0.625f}, {0.625f, 0.875f}};
    struct pattern pattern;
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        pattern.x[lane] = (float)(lane & 1) + grid[lane >> 2][0];
        pattern.y[lane] = (float)(lane >> 1 & 1) + grid[lane >> 2][1];
    }
    return pattern;
}

/* False if the rays pass a strand. */
static bool trace_first(struct shader *shader, struct packet *packet, bool is_view_clear,
                        struct split_radiance radiances[PACKET_SIZE]) {
    struct lookout lookout =
        shader_lookout(shader, shader->is_square ? 2 * SAMPLE_PIXELS : SAMPLE_PIXELS);
    lookout.is_view_clear = is_view_clear;
    shader->lookout = &lookout;
    frustum_trace_eye(shader, packet, 0, radiances);
    shader->lookout = NULL;
    return !lookout_lanes(&lookout);
}

bool supersample_share(struct shader *shader, struct packet *packet, bool is_view_clear,
                       vec3 sharps[SQUARE_PIXEL_COUNT]) {
    struct split_radiance radiances[PACKET_SIZE];
    struct moments moments = {0};
    shader->is_square = true;
    bool serves = trace_first(shader, packet, is_view_clear, radiances);
    add_radiances(radiances, &moments);
    serves = serves && serves_square(shader, &moments);
    for (int pixel = 0; pixel < SQUARE_PIXEL_COUNT; pixel++)
        if (serves)
            gloss_scale(shader_gloss(shader, pixel), (float)SQUARE_PIXEL_COUNT / PACKET_SIZE);
        else
            gloss_clear(shader_gloss(shader, pixel));
    if (!serves)
        return false;
    memset(sharps, 0, SQUARE_PIXEL_COUNT * sizeof *sharps);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        vec3 *sharp = &sharps[lane % SQUARE_PIXEL_COUNT];
        *sharp =
            vec3_add_scaled(*sharp, radiances[lane].sharp, (float)SQUARE_PIXEL_COUNT / PACKET_SIZE);
    }
    return true;
}

bool supersample_square(const struct supersampler *sampler, uint32_t x, uint32_t y,
                        vec3 sharps[SQUARE_PIXEL_COUNT]) {
    struct pattern pattern = square_pattern();
    struct packet packet;
    eye_aim(&sampler->view, (float)x, (float)y, &pattern, &packet);
    return supersample_share(sampler->shader, &packet, sampler->is_view_clear, sharps);
}

/* A crowd's triangles are far smaller than a pixel. Embree may trace eight lanes at once, and is a
 * tenth faster if they keep to one half of it. */
static struct pattern sort_into_halves(const struct pattern *pattern) {
    struct pattern sorted = *pattern;
    int next[2] = {0, PACKET_SIZE / 2};
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        int place = next[pattern->y[lane] >= 0.5f]++ % PACKET_SIZE;
        sorted.x[place] = pattern->x[lane];
        sorted.y[place] = pattern->y[lane];
    }
    return sorted;
}

vec3 supersample_pixel(const struct supersampler *sampler, uint32_t x, uint32_t y, float emission) {
    const struct pixel_settings *settings = &sampler->shader->settings;
    struct moments moments = {0};
    struct packet packet;
    struct split_radiance radiances[PACKET_SIZE];
    struct pattern first = sampler->shader->is_in_crowd ? sort_into_halves(&sampler->first_pattern)
                                                        : sampler->first_pattern;
    eye_aim(&sampler->view, (float)x, (float)y, &first, &packet);
    if (!trace_first(sampler->shader, &packet, sampler->is_view_clear, radiances))
        return zoom_pixel(sampler->shader, sampler->left + x, sampler->top + y,
                          (uint32_t)(EVEN_SHARE * (float)settings->most_sample_count));
    add_radiances(radiances, &moments);
    while (moments.count < settings->most_sample_count &&
           supersample_error(sampler->shader, &moments, emission) > settings->noise_levels)
        for (uint32_t count = 2 * moments.count; moments.count < count;) {
            struct pattern pattern = eye_pattern(moments.count);
            eye_aim(&sampler->view, (float)x, (float)y, &pattern, &packet);
            supersample_add(sampler->shader, &packet, &moments);
        }
    return supersample_finish(sampler->shader, &moments);
}

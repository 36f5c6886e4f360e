#include "render/integrators/path/path.h"

#include "radiosity/lights/direct.h"
#include "render/camera/eye.h"
#include "render/integrators/path/walk.h"

/* A block of pixels fills a packet. */
enum { BLOCK_SIDE = 4, ALL_LANES = (1 << PACKET_SIZE) - 1 };
/* By default, a probe has as many paths as this many pixels. */
enum { PROBE_PIXELS = 256 };
/* Of the time that the shutter is open. */
enum { FEWEST_INSTANTS = 64, SAMPLES_PER_INSTANT = 16 };

static uint32_t sample_count(struct renderer_options options, uint32_t pixel_count) {
    static const uint32_t by_quality[] = {
        [QUALITY_DRAFT] = 32, [QUALITY_GOOD] = 256, [QUALITY_FINAL] = 2048};
    return options.path_sample_count ? options.path_sample_count
                                     : pixel_count * by_quality[options.quality];
}

static bool show_time(struct scene *scene, struct timing timing, struct emitters *emitters,
                      struct error *err) {
    return scene_set_timing(scene, timing, err) &&
           (emitters_update(emitters, scene) || error_out_of_memory(err));
}

static void add_mean(vec3 *result, const struct walk_target *target, double count) {
    for (int channel = 0; channel < 3; channel++)
        result->axis[channel] += (float)(target->sum[channel] / count);
}

static uint64_t add_block(const struct walk_plan *plan, struct film *film, uint32_t left,
                          uint32_t top) {
    struct walk_target targets[PACKET_SIZE];
    unsigned lanes = 0;
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        uint32_t x = left + lane % BLOCK_SIDE, y = top + lane / BLOCK_SIDE;
        targets[lane] = (struct walk_target){.x = x, .y = y};
        lanes |= (unsigned)(x < film->width && y < film->height) << lane;
    }
    uint64_t ray_count = walk_lanes(plan, targets, lanes);
    for (; lanes; lanes &= lanes - 1) {
        const struct walk_target *target = &targets[__builtin_ctz(lanes)];
        add_mean(&film_color(film)[(size_t)target->y * film->width + target->x], target,
                 plan->sample_count);
    }
    return ray_count;
}

static uint64_t add_blocks(const struct walk_plan *plan, struct film *film) {
    uint32_t columns = (film->width + BLOCK_SIDE - 1) / BLOCK_SIDE,
             rows = (film->height + BLOCK_SIDE - 1) / BLOCK_SIDE;
    uint64_t ray_count = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : ray_count)
    for (uint32_t index = 0; index < columns * rows; index++)
        ray_count +=
            add_block(plan, film, index % columns * BLOCK_SIDE, index / columns * BLOCK_SIDE);
    return ray_count;
}

/* The whole scene is posed anew for each instant, so lamps, colours and shadows blur too. The
 * instants grow with the samples, and so the picture converges. */
static uint32_t instant_count(struct interval shutter, uint32_t count) {
    uint32_t wanted = count / SAMPLES_PER_INSTANT > FEWEST_INSTANTS ? count / SAMPLES_PER_INSTANT
                                                                    : FEWEST_INSTANTS;
    return shutter.high <= shutter.low ? 1 : wanted < count ? wanted : count;
}

bool path_draw(const struct path_tracer *tracer, double time, struct film *film,
               struct error *err) {
    struct emitters emitters = {0};
    struct interval shutter = tracer->scene->shot.shutter(tracer->scene->shot.source, time);
    struct walk_plan plan = {&emitters, .sample_count = sample_count(tracer->options, 1)};
    uint32_t count = instant_count(shutter, plan.sample_count);
    memset(film_color(film), 0, film_pixel_count(film) * sizeof *film_color(film));
    bool is_shown = true;
    for (uint64_t instant = 1; instant <= count; instant++) {
        plan.first_sample = plan.end_sample;
        plan.end_sample = (uint32_t)(instant * plan.sample_count / count);
        struct interval slice = {
            timing_within(shutter, (double)plan.first_sample / plan.sample_count),
            timing_within(shutter, (double)plan.end_sample / plan.sample_count)};
        double now = timing_within(slice, 0.5);
        is_shown =
            show_time(tracer->scene, (struct timing){now, {now, now}, slice}, &emitters, err);
        if (!is_shown)
            break;
        struct lens lens = lens_at(tracer->scene, film);
        plan.lens = &lens;
        tracer->statistics->ray_count[STAGE_PIXELS] += add_blocks(&plan, film);
    }
    emitters_clear(&emitters);
    return is_shown;
}

/* A probe is a scrap of white paper. It often lies on a surface, which its rays must clear.
 */
static uint64_t measure(const struct emitters *emitters, uint32_t count, struct probe *probe) {
    static const struct bsdf white = {.is_matte = true, .diffuse = {{1, 1, 1}}};
    const double *normal = probe->normal;
    double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    struct surface paper = {.position = scene_from_world(emitters->scene, probe->position),
                            .bsdf = &white};
    for (int axis = 0; axis < 3; axis++)
        paper.normal.axis[axis] = paper.shading_normal.axis[axis] = (float)(normal[axis] / length);
    float size = vec3_largest(vec3_abs(paper.position));
    for (uint32_t index = 0; index < emitters->scene->instance_count; index++)
        if (emitters->scene->instances[index].is_visible)
            size = float_max(emitters->scene->instances[index].radius / 8, size);
    paper.offset = 0x1p-17f * size;

    count = (count + PACKET_SIZE - 1) / PACKET_SIZE;
    struct walk_plan plan = {emitters, .probe = &paper, .sample_count = count, .end_sample = count};
    struct walk_target targets[PACKET_SIZE];
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++)
        targets[lane] = (struct walk_target){.x = lane};
    uint64_t ray_count = walk_lanes(&plan, targets, ALL_LANES);
    vec3 radiance = vec3_all(0);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        add_mean(&radiance, &targets[lane], (double)count * PACKET_SIZE);
    probe->irradiance = irradiance_from_radiance(radiance);
    return ray_count;
}

bool path_probe(const struct path_tracer *tracer, double time, struct probe *probes,
                size_t probe_count, struct error *err) {
    struct emitters emitters = {0};
    bool is_shown = show_time(tracer->scene, timing_of_instant(time), &emitters, err);
    uint64_t ray_count = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : ray_count)
    for (size_t index = 0; index < (is_shown ? probe_count : 0); index++)
        ray_count +=
            measure(&emitters, sample_count(tracer->options, PROBE_PIXELS), &probes[index]);
    tracer->statistics->ray_count[STAGE_PIXELS] += ray_count;
    emitters_clear(&emitters);
    return is_shown;
}

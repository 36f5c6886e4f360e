#include "render/integrators/path/path.h"

#include "geometry/scene/travel.h"
#include "radiosity/lights/direct.h"
#include "render/camera/eye.h"
#include "render/integrators/path/photons.h"
#include "render/integrators/path/pilot.h"
#include "render/integrators/path/walk.h"

/* A block of pixels fills a packet. */
enum { BLOCK_SIDE = 4, ALL_LANES = (1 << PACKET_SIZE) - 1 };
/* By default, a probe has as many paths as this many pixels. */
enum { PROBE_PIXELS = 256 };
/* Of the time that the shutter is open. */
enum { FEWEST_INSTANTS = 64, SAMPLES_PER_INSTANT = 16, MOST_SWEEPS = 16 };
/* A pass takes this many samples a pixel, if its photons then stay within these bounds. */
enum { SAMPLES_PER_PASS = 32, FEWEST_PHOTONS = 1 << 12, MOST_PHOTONS = 1 << 17 };
/* A shared pilot is as large as that of a draw with so many. */
enum { SHARED_PILOT_SAMPLES = 128 };
/* The radius of a merge, in pixels, over the fourth root of the samples. It is the only bias. */
#define MERGE_PIXELS 0.8f
/* Where all light comes through glass, photons alone carry it. */
#define MOST_PHOTONS_PER_EYE_PATH 2.0f

/* One picture, or one probe. */
struct run {
    struct walk_plan plan;
    struct photons photons;
    uint32_t width, height;
    float photons_per_path;
    uint64_t ray_count;
    struct film *film;
    struct walk_target sums[PACKET_SIZE]; /* of a probe */
};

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
    if (!region_meets(film_region(film, 0), left, top, BLOCK_SIDE))
        return 0;
    struct light_parts *parts = film_parts(film);
    struct walk_target targets[PACKET_SIZE];
    unsigned lanes = 0;
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        uint32_t x = left + lane % BLOCK_SIDE, y = top + lane / BLOCK_SIDE;
        targets[lane] = (struct walk_target){.x = x, .y = y, .has_parts = parts};
        lanes |= (unsigned)(x < film->width && y < film->height) << lane;
    }
    uint64_t ray_count = walk_lanes(plan, targets, lanes);
    for (; lanes; lanes &= lanes - 1) {
        const struct walk_target *target = &targets[__builtin_ctz(lanes)];
        if (parts)
            parts_add(&parts[(size_t)target->y * film->width + target->x], &target->parts,
                      1 / (float)plan->sample_count);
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

/* False if memory runs out, as for the next. */
static bool aim_photons(struct run *run, struct emitters *emitters, float pixel_samples,
                        struct pilot *shared) {
    struct pilot pilot = shared ? *shared : (struct pilot){0};
    struct walk_plan plan = run->plan;
    plan.sample_count = shared ? SHARED_PILOT_SAMPLES : plan.sample_count;
    if (!pilot.ray_count && (emitters->group_count || vec3_mean(emitters->scene->sky) > 0) &&
        !pilot_fly(&pilot, &plan, run->width, run->height))
        return false;
    if (shared)
        *shared = pilot;
    emitters_take_aim(emitters, &pilot.aim, &pilot.portals);
    run->ray_count += pilot.ray_count;
    run->photons_per_path =
        float_max(MOST_PHOTONS_PER_EYE_PATH * pilot.caustic_share, USUAL_PHOTONS_PER_EYE_PATH);
    /* If the pilots met nothing that spreads light, any small radius will do. */
    float width = pilot.pixel_width > 0 ? pilot.pixel_width : 1e-3f * emitters->aim.bounds.radius;
    run->photons.radius = MERGE_PIXELS * width / sqrtf(sqrtf(pixel_samples));
    return true;
}

static bool take_samples(struct run *run, uint32_t end_sample) {
    struct walk_plan *plan = &run->plan;
    double photons_per_sample = (double)run->photons_per_path * run->width * run->height;
    uint32_t step = (uint32_t)ceil(
        fmin(fmax(SAMPLES_PER_PASS * photons_per_sample, FEWEST_PHOTONS), MOST_PHOTONS) /
        photons_per_sample);
    while (plan->end_sample < end_sample) {
        plan->first_sample = plan->end_sample;
        plan->end_sample =
            end_sample - plan->first_sample > step ? plan->first_sample + step : end_sample;
        double count =
            fmin(photons_per_sample * (plan->end_sample - plan->first_sample), MOST_PHOTONS);
        run->photons.walk_count = 0;
        if (plan->emitters->group_count &&
            !photons_trace(&run->photons, plan,
                           (uint32_t)ceil(count / PHOTON_BATCH_SIZE) * PHOTON_BATCH_SIZE))
            return false;
        run->ray_count +=
            run->film ? add_blocks(plan, run->film) : walk_lanes(plan, run->sums, ALL_LANES);
    }
    return true;
}

/* Returns the rays that it cast. */
static uint64_t finish(struct run *run) {
    photons_clear(&run->photons);
    return run->ray_count + run->photons.ray_count;
}

/* How many sweeps would follow the fastest spin. The scene must be set to the frame's time. */
static uint32_t sweep_count(const struct scene *scene, struct interval shutter,
                            const struct film *film, uint32_t most) {
    struct lens lens = lens_at(scene, film);
    struct travel_query query = {scene, shutter, eye_middle_cone(lens.views), 1, most};
    uint32_t count = 1;
    for (uint32_t index = 0; index < scene->moving_count && shutter.low < shutter.high; index++) {
        const struct instance *instance = &scene->instances[scene->moving_instances[index]];
        uint32_t own = travel_of_object(&query, instance->object_index, instance).sweep_count;
        count = own > count ? own : count;
    }
    return count;
}

/* The whole scene is posed anew for each instant, so lamps, colours and shadows blur too. The
 * instants grow with the samples, and so the picture converges. */
static uint32_t instant_count(struct interval shutter, uint32_t count, uint32_t sweeps) {
    uint32_t fewest = FEWEST_INSTANTS * sweeps,
             wanted = count / SAMPLES_PER_INSTANT > fewest ? count / SAMPLES_PER_INSTANT : fewest;
    return shutter.high <= shutter.low ? 1 : wanted < count ? wanted : count;
}

bool path_draw(const struct path_tracer *tracer, double time, struct film *film,
               struct error *err) {
    struct emitters emitters = {0};
    struct interval shutter = tracer->scene->shot.shutter(tracer->scene->shot.source, time);
    struct lens lens;
    if (!scene_set_time(tracer->scene, time, err))
        return false;
    uint32_t total = sample_count(tracer->options, 1),
             sweeps = sweep_count(tracer->scene, shutter, film, MOST_SWEEPS),
             count = instant_count(shutter, total, sweeps);
    struct run run = {
        {&emitters, &run.photons, &lens, .seed = tracer->seed * 0x2545f491u, .sample_count = total},
        .width = film->width,
        .height = film->height,
        .film = film};
    memset(film_color(film), 0, film_pixel_count(film) * sizeof *film_color(film));
    bool is_shown = true;
    /* The whole shutter comes first, for the pilots. */
    for (uint64_t instant = 0; is_shown && instant <= count; instant++) {
        uint32_t end_sample = (uint32_t)(instant * total / count);
        struct interval slice = {timing_within(shutter, (double)run.plan.end_sample / total),
                                 timing_within(shutter, instant ? (double)end_sample / total : 1)};
        /* Even instants would freeze a spin that keeps step with them. */
        uint32_t jitter = tracer->seed + (sweeps > 1 ? (uint32_t)instant : 0);
        double now = timing_within(slice, bits_to_unit(0x80000000u + 0x9e3779b9u * jitter));
        if (!show_time(tracer->scene, (struct timing){now, {now, now}, slice}, &emitters, err)) {
            is_shown = false;
            break;
        }
        lens = lens_at(tracer->scene, film);
        is_shown = (instant ? take_samples(&run, end_sample)
                            : aim_photons(&run, &emitters, (float)total, tracer->shared_pilot)) ||
                   error_out_of_memory(err);
    }
    tracer->statistics->ray_count[STAGE_PIXELS] += finish(&run);
    emitters_clear(&emitters);
    return is_shown;
}

/* A probe is a scrap of white paper. It often lies on a surface, which its rays must clear. */
static struct surface paper_of(const struct scene *scene, const struct probe *probe) {
    static const struct bsdf white = {.is_matte = true, .diffuse = {{1, 1, 1}}};
    const double *normal = probe->normal;
    double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    struct surface paper = {.position = scene_from_world(scene, probe->position), .bsdf = &white};
    for (int axis = 0; axis < 3; axis++)
        paper.normal.axis[axis] = paper.shading_normal.axis[axis] = (float)(normal[axis] / length);
    float size = vec3_largest(vec3_abs(paper.position));
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (scene->instances[index].is_visible)
            size = float_max(scene->instances[index].radius / 8, size);
    paper.offset = 0x1p-17f * size;
    return paper;
}

/* The copy of the emitters takes this probe's own aim. False if memory runs out. */
static bool measure(const struct path_tracer *tracer, struct emitters emitters, struct probe *probe,
                    uint64_t *ray_count) {
    struct surface paper = paper_of(tracer->scene, probe);
    uint32_t count = (sample_count(tracer->options, PROBE_PIXELS) - 1) / PACKET_SIZE + 1;
    struct run run = {{&emitters, &run.photons, .probe = &paper, .seed = tracer->seed * 0x2545f491u,
                       .sample_count = count},
                      .width = PACKET_SIZE,
                      .height = 1};
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++)
        run.sums[lane].x = lane;
    bool has_memory =
        aim_photons(&run, &emitters, (float)count * PACKET_SIZE / PROBE_PIXELS, NULL) &&
        take_samples(&run, count);
    vec3 radiance = vec3_all(0);
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        add_mean(&radiance, &run.sums[lane], (double)count * PACKET_SIZE);
    probe->irradiance = irradiance_from_radiance(radiance);
    *ray_count += finish(&run);
    return has_memory;
}

bool path_probe(const struct path_tracer *tracer, double time, struct probe *probes,
                size_t probe_count, struct error *err) {
    struct emitters emitters = {0};
    bool is_shown = show_time(tracer->scene, timing_of_instant(time), &emitters, err);
    uint64_t ray_count = 0;
    bool has_memory = true;
#pragma omp parallel for schedule(dynamic) reduction(+ : ray_count) reduction(&& : has_memory)
    for (size_t index = 0; index < (is_shown ? probe_count : 0); index++)
        has_memory = has_memory && measure(tracer, emitters, &probes[index], &ray_count);
    tracer->statistics->ray_count[STAGE_PIXELS] += ray_count;
    emitters_clear(&emitters);
    return is_shown && (has_memory || error_out_of_memory(err));
}

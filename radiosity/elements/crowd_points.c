#include "radiosity/elements/crowd_points.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"
#include "radiosity/elements/gather.h"
#include "radiosity/elements/state.h"

/* One patch while it is lit. */
struct job {
    struct lighting_reader *reader;
    const struct lighting *lighting;
    const struct patch *patch;
    uint32_t seed;
    struct gather_query query;
    struct surface surfaces[PATCH_POINT_COUNT];
    /* Sums over the rays, with L their radiance. */
    vec3 sums[PATCH_POINT_COUNT];    /* L */
    vec3 vectors[PATCH_POINT_COUNT]; /* L direction / cosine */
    vec3 unbounced;                  /* L, of light that has not bounced */
    float fluence, square_sum;       /* L / cosine, and L^2 */
    struct crowd_points *points;
};

static void place_points(struct job *job) {
    const struct scene *scene = job->lighting->scene;
    const struct patch *patch = job->patch;
    const struct mesh *mesh = scene->instances[patch->instance_index].mesh;
    for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++) {
        const struct piece_point *own = &patch->points[patch_stand_in(patch, point)];
        struct surface *surface = &job->surfaces[point];
        *surface = patch_surface(patch, scene, patch_stand_in(patch, point));
        vec3 weights = piece_point_weights(mesh, own);
        surface->u = weights.y;
        surface->v = weights.z;
        if (mesh->normals)
            surface->shading_normal = surface_at(scene, patch->instance_index, own->triangle,
                                                 weights.y, weights.z, patch->is_back)
                                          .shading_normal;
        lane_set(job->points->position, (int)point, surface->position);
        lane_set(job->points->normal, (int)point, surface->shading_normal);
    }
}

static float mean_spacing(const struct job *job) {
    float sum = 0;
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        float nearest = INFINITY;
        for (int other = 0; other < PATCH_POINT_COUNT; other++) {
            vec3 way = vec3_subtract(job->surfaces[other].position, job->surfaces[point].position);
            nearest = vec3_dot(way, way) > 0 ? float_min(nearest, vec3_dot(way, way)) : nearest;
        }
        sum += nearest < INFINITY ? sqrtf(nearest) : 0;
    }
    return float_max(sum / PATCH_POINT_COUNT, job->surfaces->offset);
}

static struct irradiance receive(const struct job *job, int point, const struct lamps *lamps,
                                 struct shadow_settings settings) {
    const struct scene *scene = job->lighting->scene;
    const struct surface *surface = &job->surfaces[point];
    vec3 origin = surface_ray_origin(surface, surface->normal);
    struct direct_query query = {.position = origin,
                                 .normal = surface->shading_normal,
                                 .terminator = terminator_of(scene, surface),
                                 .origins = &origin,
                                 .origin_count = 1,
                                 .seed = hash_combine(job->seed, (uint32_t)point),
                                 .is_timed = !scene->instances[surface->instance_index].is_moving,
                                 .settings = settings};
    return direct_light(scene, lamps, &query, &job->reader->statistics.ray_count[STAGE_SHADOWS]);
}

/* The lamps as a point would have them with nothing in the way. */
struct prospect {
    float irradiance;
    float cosine;    /* to their light vector */
    float sharpness; /* the share of that light whose shadows have hard edges */
};

static struct prospect prospect_of(const struct job *job, int point) {
    const struct surface *surface = &job->surfaces[point];
    struct lamp_cut cut; /* large, and filled only as far as it is used */
    lamps_cut(&job->lighting->sources.lamps, surface->position, surface->shading_normal, 0,
              job->lighting->settings.patch_shadows.most_lamp_count, &cut);
    float length = 1e-30f, sharp = 0, irradiance = 0;
    for (const struct cut_entry *entry = cut.entries; entry < cut.entries + cut.count; entry++) {
        const struct lamp *lamp = entry->lamp;
        float sine =
            lamp->radius /
            (lamp->shape == LAMP_SUN ? 1 : vec3_distance(lamp->center, surface->position) + 1e-30f);
        irradiance += entry->irradiance;
        length += vec3_length(entry->vector);
        sharp += entry->irradiance * float_ramp(sine, CROWD_SHARP_SINE_RAMP);
    }
    return (struct prospect){irradiance, float_min(irradiance / length, 1),
                             sharp / (irradiance + 1e-30f)};
}

/* A point that faces away knows nothing of the shadows, so each counts by its cosine. */
static void light_directly(struct job *job) {
    struct point_lights *direct = &job->points->direct;
    struct shadow_settings settings = job->lighting->settings.pixel_shadows;
    settings.probe_ray_count /= CROWD_PROBE_DIVISOR;
    settings.most_ray_count /= CROWD_PROBE_DIVISOR;
    float least = 1, most = 0, sharp = 0, unshadowed = 1e-30f, total = 1e-30f;
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        struct prospect prospect = prospect_of(job, point);
        if (!(prospect.irradiance > 0))
            continue;
        struct shadow_settings own = settings;
        own.probe_ray_count = prospect.sharpness < 1 ? own.probe_ray_count : 1;
        own.most_ray_count = prospect.sharpness < 1 ? own.most_ray_count : 0;
        struct irradiance light = receive(job, point, &job->lighting->sources.lamps, own);
        float level = vec3_mean(light.value);
        lane_set(direct->value, point, light.value);
        lane_set(direct->tilt, point, vec3_add(light.tilt, job->surfaces[point].shading_normal));
        direct->weight[point] = prospect.cosine;
        direct->slant += light.slant * level;
        total += level;
        least = float_min(least, level / prospect.irradiance);
        most = float_max(most, level / prospect.irradiance);
        sharp += prospect.sharpness * prospect.irradiance;
        unshadowed += prospect.irradiance;
    }
    direct->slant /= total;
    job->points->traced_share = float_ramp(sharp / unshadowed * (most - least), CROWD_TRACED_RAMP);
}

/* The rays of neighbouring points, and those of a point's rounds, fill each other's gaps. */
static void aim_round(const struct affine *frame, uint32_t point, uint32_t round, uint32_t seed,
                      struct packet *packet) {
    uint32_t first = PACKET_SIZE * (point % 4 + 4 * (round + CROWD_MOST_ROUNDS * (point / 4)));
    packet_reset_options(packet);
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        struct square_point place = sample_sobol(first + lane, seed);
        packet_set_ray(packet, (int)lane, frame->translation,
                       affine_direction(frame, sample_cosine(place)), RAY_FOREVER);
    }
}

static void gather_round(struct job *job, uint32_t point, uint32_t round, float share) {
    const struct lighting *lighting = job->lighting;
    const struct surface *surface = &job->surfaces[point];
    struct hemicube hemicube = {
        .scene = lighting->scene,
        .patches = lighting->patches,
        .frame = hemicube_frame(surface, &lighting->scene->instances[surface->instance_index].rigid,
                                job->seed),
        .seed = hash_combine(job->seed, PATCH_POINT_COUNT * round + point),
        .sees_points = true,
        .ray_count = &job->reader->statistics.ray_count[STAGE_ELEMENTS]};
    struct block block; /* large, and filled by the cast */
    aim_round(&hemicube.frame, point, round, job->seed, &block.packet);
    hemicube_sketch(&hemicube, true, &block);
    color4 colors[PACKET_SIZE];
    gather_read_cells(&job->query, &hemicube, &block, colors);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        vec3 color = color4_to_vec3(colors[lane]),
             direction = packet_direction(&block.packet, lane);
        float level = vec3_mean(color),
              flux = share * level /
                     float_max(vec3_dot(direction, surface->normal), TILT_LEAST_COSINE);
        job->sums[point] = vec3_add_scaled(job->sums[point], color, share);
        job->vectors[point] = vec3_add_scaled(job->vectors[point], direction, flux);
        job->fluence += flux;
        job->square_sum += share * level * level;
    }
    if (lighting->settings.tells_direct)
        job->unbounced = vec3_add_scaled(
            job->unbounced,
            color4_to_vec3(gather_direct_sum(&job->query, lighting->patches, &block)), share);
}

static vec3 sum_of_points(const struct job *job) {
    vec3 sum = vec3_all(0);
    for (int point = 0; point < PATCH_POINT_COUNT; point++)
        sum = vec3_add(sum, job->sums[point]);
    return sum;
}

/* From the spread of the first round. The last round may count in part, so that nothing jumps. */
static float rounds_needed(const struct job *job, const struct patch_terms *terms) {
    const struct lighting *lighting = job->lighting;
    const float count = PATCH_POINT_COUNT * PACKET_SIZE;
    float mean = vec3_mean(sum_of_points(job)) / count,
          variance = job->square_sum / count - mean * mean,
          total = mean + ASSURED_DIRECT_SHARE * vec3_mean(color4_to_vec3(terms->lamp_radiance));
    float view_height = lighting->patches->sizing.crowd[job->patch->instance_index].view_height,
          smallness = float_max(CROWD_CAREFUL_SHARE * view_height / sqrtf(job->patch->area), 1);
    float noise = (job->patch->is_scattered ? THICKET_NOISE_RATIO : CROWD_NOISE_RATIO) * smallness *
                  lighting->settings.careful_gather.noise_fraction * total;
    return float_clamp(variance / (CROWD_POOLED_POINTS * PACKET_SIZE * noise * noise + 1e-36f), 1,
                       CROWD_MOST_ROUNDS);
}

static void gather(struct job *job, const struct patch_terms *terms) {
    const struct lighting *lighting = job->lighting;
    struct point_lights *gathered = &job->points->gathered;
    float rounds = 1;
    for (uint32_t round = 0; (float)round < rounds; round++) {
        for (uint32_t point = 0; point < PATCH_POINT_COUNT; point++)
            gather_round(job, point, round, float_min(rounds - (float)round, 1));
        rounds = round ? rounds : rounds_needed(job, terms);
    }
    vec3 whole = vec3_all(0);
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        vec3 normal = job->surfaces[point].normal, vector = job->vectors[point];
        struct irradiance light = {
            .value =
                irradiance_from_radiance(vec3_scale(job->sums[point], 1 / (PACKET_SIZE * rounds))),
            .tilt = vec3_scale(vec3_add_scaled(vector, normal, -vec3_dot(vector, normal)),
                               1 / (vec3_mean(job->sums[point]) + 1e-30f))};
        if (lighting->sources.virtual_lights.node_count) {
            struct irradiance added = receive(job, point, &lighting->sources.virtual_lights,
                                              lighting->settings.patch_shadows);
            irradiance_blend(&light, &added, 0.5f);
            light.value = vec3_scale(light.value, 2);
        }
        lane_set(gathered->value, point, light.value);
        lane_set(gathered->tilt, point, light.tilt);
        whole = vec3_add(whole, light.value);
    }
    /* The floor on the cosine takes that much from even light too. */
    gathered->slant =
        job->fluence / (vec3_mean(sum_of_points(job)) + 1e-30f) - (2 - TILT_LEAST_COSINE);
    job->points->direct_share = color_share_of(
        irradiance_from_radiance(vec3_scale(job->unbounced, 1 / (PACKET_SIZE * rounds))), whole);
}

/* A point that is far darker than the rest lies inside something else, where no pixel looks. */
static void weigh_points(struct crowd_points *points, bool may_be_buried) {
    float levels[PATCH_POINT_COUNT], mean = 1e-30f;
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        levels[point] = (points->gathered.value[0][point] + points->gathered.value[1][point] +
                         points->gathered.value[2][point]) /
                        3;
        mean += levels[point] / PATCH_POINT_COUNT;
    }
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        float weight = may_be_buried
                           ? float_max(float_ramp(levels[point] / mean, CROWD_BURIED_RAMP),
                                       CROWD_BURIED_WEIGHT)
                           : 1;
        points->gathered.weight[point] = weight;
        points->direct.weight[point] *= weight;
    }
}

static void light_patch(struct lighting_reader *reader, uint32_t patch_index,
                        struct crowd_points *points) {
    const struct lighting *lighting = reader->lighting;
    const struct patch *patch = &lighting->patches->patches[patch_index];
    struct job job = {reader,
                      lighting,
                      patch,
                      hash_combine(patch_index, 2),
                      .query = {lighting->solution.sent, sources_glazes(&lighting->sources),
                                .terms = lighting->sources.terms},
                      .points = points};
    double start = statistics_clock();
    place_points(&job);
    points->spacing = mean_spacing(&job);
    if (lighting->sources.lamps.node_count && lighting->settings.light != LIGHT_BOUNCED &&
        !patch->is_scattered)
        light_directly(&job);
    double middle = statistics_clock();
    if (!lighting->gathers_nothing)
        gather(&job, &lighting->sources.terms[patch_index]);
    weigh_points(points, !lighting->gathers_nothing && !patch->is_scattered);
    reader->statistics.element_count += PATCH_POINT_COUNT;
    reader->statistics.seconds[STAGE_SHADOWS] += middle - start;
    reader->statistics.seconds[STAGE_ELEMENTS] += statistics_clock() - middle;
}

/* Two threads that meet on a patch find the same, so neither waits. */
const struct crowd_points *crowd_points_of(struct lighting_reader *reader, uint32_t patch_index) {
    _Atomic(struct crowd_points *) *slot = &reader->lighting->crowd.patches[patch_index];
    struct crowd_points *kept = atomic_load_explicit(slot, memory_order_acquire);
    if (kept)
        return kept;
    struct crowd_points *points = array_create(1, sizeof *points);
    if (!points) {
        reader->is_out_of_memory = true;
        return NULL;
    }
    light_patch(reader, patch_index, points);
    if (atomic_compare_exchange_strong(slot, &kept, points))
        return points;
    free(points);
    return kept;
}

void crowd_store_clear(struct crowd_store *store) {
    for (uint32_t index = 0; store->patches && index < store->patch_count; index++)
        free(store->patches[index]);
    free((void *)store->patches);
    *store = (struct crowd_store){0};
}

bool crowd_store_update(struct lighting *lighting) {
    struct crowd_store *store = &lighting->crowd;
    if (store->patches && store->light_version == lighting->light_version)
        return true;
    crowd_store_clear(store);
    store->patches = (_Atomic(struct crowd_points *) *)array_create(lighting->patches->count,
                                                                    sizeof *store->patches);
    store->patch_count = store->patches ? lighting->patches->count : 0;
    store->light_version = lighting->light_version;
    return store->patches;
}

#include "render/integrators/two_pass/gloss/resolve.h"

#include "render/integrators/two_pass/gloss/highlight.h"
#include "render/integrators/two_pass/gloss/rays.h"
#include "render/integrators/two_pass/gloss/tolerances.h"

enum {
    SIZE = GLOSS_TILE_SIZE,
    AREA = GLOSS_TILE_AREA,
    SURVEY_REACH = 2,
    ROUND_COUNT = 2,
    LEAST_OWN_VARIANCE_RAYS = 4
};

struct estimate {
    const struct gloss_pixel *pixel; /* NULL if it has no gloss */
    struct gloss_sums sums;
    struct gloss_sums openings;
    struct highlight_sums highlight;
    struct tolerance tolerance; /* as known before any ray */
    struct gloss_guide guide;
    vec3 ambient;
    vec3 other_light;    /* the rest of the pixel */
    float far_blurs[2];  /* of the filter in pixels, across and down, for what is far away */
    float most_blurs[2]; /* the same, as the turning of the surface allows */
};

/* Sums over a neighbourhood, by albedo. */
typedef float survey __attribute__((vector_size(16)));
enum { SURVEY_WEIGHT, SURVEY_LEVEL, SURVEY_VARIANCE, SURVEY_SHARPNESS };

struct resolver {
    const struct gloss_job *job;
    struct estimate estimates[AREA];
    survey surveys[AREA];
    uint8_t places[AREA]; /* of the pixels that have gloss, in blocks of 4 by 4 */
    uint32_t count;
};

static size_t film_index(const struct gloss_job *job, uint32_t place) {
    return (size_t)(job->top + place / SIZE) * job->film->width + job->left + place % SIZE;
}

/* A slanted view narrows a reflection's lobe across the plane of incidence, by its cosine. */
static void add_guide(const struct gloss_job *job, const struct glossy_point *point, float share,
                      struct estimate *estimate) {
    struct gloss_guide *guide = &estimate->guide;
    float spread = glossy_point_spread(point),
          blur = BLUR_ALPHAS * spread * point->sight.path_length / (point->sight.width + 1e-30f);
    guide->direction = vec3_add_scaled(
        guide->direction,
        microfacet_middle(&point->boundary, point->sight.direction, point->refracts), share);
    guide->position = vec3_add_scaled(guide->position, point->surface.position, share);
    guide->normal = vec3_add_scaled(guide->normal, point->surface.normal, share);
    guide->width += share * point->sight.width;
    guide->alpha += share * spread;
    vec3 lean = vec3_add_scaled(point->boundary.normal, point->sight.direction,
                                -vec3_dot(point->boundary.normal, point->sight.direction));
    for (int axis = 0; axis < 2; axis++) {
        vec3 other = job->camera->column[!axis];
        float narrowing = point->refracts ? 0
                                          : vec3_dot(lean, other) * vec3_dot(lean, other) /
                                                vec3_dot(other, other);
        estimate->far_blurs[axis] += share * blur * sqrtf(float_max(1 - narrowing, 0));
    }
}

/* The error in the layer's radiance that shows as the allowed noise. sRGB is nearly a square root,
 * with the slope 0.5 / sqrt(value), so the darkest channel shows most. Past white only the ratio
 * matters. */
static float bearable_error(const struct gloss_job *job, const struct estimate *estimate,
                            float level) {
    const struct viewing *viewing = &job->reader->lighting->scene->viewing;
    float slope_square = 0;
    for (int channel = 0; channel < 3; channel++) {
        float albedo = estimate->guide.albedo.axis[channel],
              value = viewing_expose(viewing, estimate->other_light.axis[channel] + albedo * level),
              slope = albedo * viewing_contrast(viewing, value);
        slope_square += slope * slope / (value < 1 ? value + 0.005f : value * value * value) / 3;
    }
    bool is_moving =
        job->reader->lighting->scene->instances[estimate->pixel->points->surface.instance_index]
            .is_moving;
    return (is_moving ? job->settings->moving_noise_levels : job->settings->noise_levels) /
           ((127 * sqrtf(slope_square) + 1e-20f) * viewing->most_gain);
}

static void begin_estimate(const struct gloss_job *job, const struct gloss_pixel *pixel,
                           uint32_t place, struct estimate *estimate) {
    *estimate = (struct estimate){
        .pixel = pixel,
        .guide.albedo = pixel->albedo,
        .ambient = lighting_ambient(job->reader->lighting, &pixel->points->surface),
        .other_light = film_color(job->film)[film_index(job, place)]};
    float total = gloss_total_share(pixel);
    for (uint32_t index = 0; index < pixel->point_count; index++)
        add_guide(job, &pixel->points[index], pixel->points[index].share / total, estimate);
    float ambient = vec3_mean(estimate->ambient), noise = bearable_error(job, estimate, ambient);
    estimate->tolerance =
        (struct tolerance){noise, DIM_AMBIENT_RATIO * ambient + DIM_NOISE_RATIO * noise};
    struct gloss_guide *guide = &estimate->guide;
    guide->reach = REACH_DEVIATIONS *
                   (BLUR_ALPHAS * guide->alpha + LEAST_BLUR_PIXELS * pixel->points->sight.width /
                                                     (pixel->points->sight.path_length + 1e-30f));
}

/* NULL if it lies outside the tile, or has no gloss. */
static const struct estimate *beside(const struct resolver *resolver, uint32_t place, int axis,
                                     int step) {
    int along = (int)(axis ? place / SIZE : place % SIZE) + step;
    if (along < 0 || along >= SIZE)
        return NULL;
    const struct estimate *other = &resolver->estimates[(int)place + step * (axis ? SIZE : 1)];
    return other->pixel ? other : NULL;
}

static void limit_blurs(struct resolver *resolver, uint32_t place) {
    struct estimate *estimate = &resolver->estimates[place];
    for (int axis = 0; axis < 2; axis++) {
        float turn = 2;
        for (int step = -1; step < 2; step += 2) {
            const struct estimate *other = beside(resolver, place, axis, step);
            turn = other ? float_min(turn, vec3_distance(other->guide.direction,
                                                         estimate->guide.direction))
                         : turn;
        }
        estimate->most_blurs[axis] =
            float_min(estimate->guide.reach / REACH_DEVIATIONS / (turn + 1e-30f), MOST_BLUR_PIXELS);
    }
}

static void begin_tile(struct resolver *resolver, int layer_index) {
    const struct gloss_job *job = resolver->job;
    resolver->count = 0;
    for (uint32_t turn = 0; turn < AREA; turn++) {
        uint32_t x = turn / 16 % 4 * 4 + turn % 4, y = turn / 64 * 4 + turn / 4 % 4,
                 place = y * SIZE + x;
        const struct gloss_pixel *pixel = &job->tile->pixels[place][layer_index];
        resolver->estimates[place].pixel = NULL;
        if (job->left + x < job->film->width && job->top + y < job->film->height &&
            pixel->point_count) {
            begin_estimate(job, pixel, place, &resolver->estimates[place]);
            resolver->places[resolver->count++] = (uint8_t)place;
        }
    }
    for (uint32_t index = 0; index < resolver->count; index++)
        limit_blurs(resolver, resolver->places[index]);
}

static float level_of(const struct estimate *estimate) {
    return (vec3_mean(estimate->sums.light) + PRIOR_WEIGHT * vec3_mean(estimate->ambient)) /
           (estimate->sums.weight + PRIOR_WEIGHT);
}

/* Of one ray. A pixel with few takes it from how it differs from the next. */
static float variance_of(const struct resolver *resolver, uint32_t place) {
    const struct estimate *estimate = &resolver->estimates[place];
    float level = level_of(estimate), count = (float)estimate->sums.ray_count;
    float own = float_max(
        estimate->sums.square / (estimate->sums.weight + PRIOR_WEIGHT) - level * level, 0);
    if (estimate->sums.ray_count >= LEAST_OWN_VARIANCE_RAYS)
        return own * count / (count - 1);
    const struct estimate *other = beside(resolver, place, 0, place % 2 ? -1 : 1);
    other = other ? other : beside(resolver, place, 1, place / SIZE % 2 ? -1 : 1);
    float step = other ? level - level_of(other) : level;
    return own + step * step / 2;
}

static void sum_along(const survey *from, int stride, survey *to) {
    for (int line = 0; line < SIZE; line++)
        for (int along = 0; along < SIZE; along++) {
            int first = along < SURVEY_REACH           ? 0
                        : along >= SIZE - SURVEY_REACH ? SIZE - 2 * SURVEY_REACH - 1
                                                       : along - SURVEY_REACH;
            survey sum = {0};
            for (int index = first; index <= first + 2 * SURVEY_REACH; index++)
                sum += from[line * (SIZE / stride) + index * stride];
            to[line * (SIZE / stride) + along * stride] = sum;
        }
}

/* How far its light is that of rays which met a lamp by chance, within solid glass or by way of
 * other gloss. Their stratification is then of no use. */
static float glint_share(const struct estimate *estimate) {
    return glossy_point_bends(estimate->pixel->points)
               ? 1
               : float_ramp(estimate->sums.glint_square / (estimate->sums.square + 1e-30f),
                            GLINT_RAMP);
}

/* Of the pixel's mean. */
static float final_variance_of(const struct resolver *resolver, uint32_t place) {
    const struct estimate *estimate = &resolver->estimates[place];
    float count = (float)estimate->sums.ray_count;
    return variance_of(resolver, place) /
               (count * (1 + (cbrtf(count) - 1) * (1 - glint_share(estimate)))) +
           estimate->highlight.variance;
}

static void take_surveys(struct resolver *resolver, bool is_final) {
    survey rows[AREA];
    float white = 1 / resolver->job->reader->lighting->scene->viewing.least_gain;
    memset(resolver->surveys, 0, sizeof resolver->surveys);
    for (uint32_t index = 0; index < resolver->count; index++) {
        uint32_t place = resolver->places[index];
        const struct estimate *estimate = &resolver->estimates[place];
        float sharpness =
            (estimate->sums.sharpness + PRIOR_WEIGHT) / (estimate->sums.weight + PRIOR_WEIGHT);
        resolver->surveys[place] =
            (survey){1, float_min(level_of(estimate), white / vec3_mean(estimate->guide.albedo)),
                     is_final ? final_variance_of(resolver, place) : variance_of(resolver, place),
                     sharpness} *
            vec3_mean(estimate->guide.albedo);
    }
    sum_along(resolver->surveys, 1, rows);
    sum_along(rows, SIZE, resolver->surveys);
}

/* Sets the filter, and returns the variance that one ray for each pixel would leave after it, in
 * squares of the allowed noise. */
static float plan_filter(const struct resolver *resolver, uint32_t place, float blurs[2]) {
    const struct estimate *estimate = &resolver->estimates[place];
    survey means = resolver->surveys[place] / resolver->surveys[place][SURVEY_WEIGHT];
    float pooled = 1;
    for (int axis = 0; axis < 2; axis++) {
        blurs[axis] = float_min(
            hypotf(estimate->far_blurs[axis] / means[SURVEY_SHARPNESS], LEAST_BLUR_PIXELS),
            estimate->most_blurs[axis]);
        pooled *= sqrtf(1 + 4 * PI_F * blurs[axis] * blurs[axis]);
    }
    float error =
        bearable_error(resolver->job, estimate,
                       means[SURVEY_LEVEL] + vec3_mean(vec3_add(estimate->highlight.sharp,
                                                                estimate->highlight.pooled)));
    return means[SURVEY_VARIANCE] / (error * error * powf(pooled, 1 - MOTTLE_POWER));
}

/* The variance of n stratified rays falls about as n^-4/3. */
static float wanted_rays(const struct resolver *resolver, uint32_t place) {
    float blurs[2], root = sqrtf(plan_filter(resolver, place, blurs));
    return root * sqrtf(root);
}

/* A pixel of several points is unlike its neighbours, and must judge its noise alone. */
static float first_rays(const struct gloss_pixel *pixel) {
    return pixel->point_count > 1 ? LEAST_OWN_VARIANCE_RAYS
                                  : FIRST_RAYS_PER_ALBEDO * vec3_mean(pixel->albedo);
}

/* False if no pixel wanted more. A count grows by steps, as the variance gets better known. */
static bool cast_rays(struct resolver *resolver, struct gloss_rays *rays, int round) {
    const struct gloss_job *job = resolver->job;
    bool has_cast = false;
    for (uint32_t index = 0; index < resolver->count; index++) {
        uint32_t place = resolver->places[index];
        struct estimate *estimate = &resolver->estimates[place];
        float wanted = round ? wanted_rays(resolver, place) : first_rays(estimate->pixel),
              most = round == ROUND_COUNT ? (float)job->settings->most_ray_count
                                          : 2 * sqrtf((float)job->settings->most_ray_count);
        uint32_t count = (uint32_t)float_clamp(wanted + 0.5f, 1, most);
        if (count <= estimate->sums.ray_count)
            continue;
        gloss_rays_add(rays, estimate->pixel, job->left + place % SIZE, job->top + place / SIZE,
                       count, estimate->tolerance, &estimate->sums);
        has_cast = true;
    }
    gloss_rays_flush(rays);
    return has_cast;
}

static void add_highlights(struct resolver *resolver) {
    const struct gloss_job *job = resolver->job;
    struct highlights highlights;
    highlights_begin(&highlights, job->reader, job->settings);
    for (uint32_t index = 0; index < resolver->count; index++) {
        uint32_t place = resolver->places[index];
        struct estimate *estimate = &resolver->estimates[place];
        const struct gloss_pixel *pixel = estimate->pixel;
        uint32_t seed = hash_combine(job->top + place / SIZE, job->left + place % SIZE);
        float total = gloss_total_share(pixel);
        for (const struct glossy_point *point = pixel->points;
             point < pixel->points + pixel->point_count; point++)
            if (glossy_point_samples_lamps(point))
                highlights_add(&highlights, point, vec3_all(point->share / total),
                               estimate->tolerance, seed++, &estimate->highlight);
    }
    highlights_flush(&highlights);
}

/* Their light is pooled as that of large lamps is. The variance of n rays is taken to fall as
 * n^-3/2. */
static void add_openings(struct resolver *resolver, struct gloss_rays *rays) {
    const struct gloss_job *job = resolver->job;
    for (uint32_t index = 0; index < resolver->count; index++) {
        uint32_t place = resolver->places[index];
        struct estimate *estimate = &resolver->estimates[place];
        gloss_rays_add_openings(rays, estimate->pixel, job->left + place % SIZE,
                                job->top + place / SIZE, estimate->tolerance, &estimate->openings);
    }
    gloss_rays_flush(rays);
    for (uint32_t index = 0; index < resolver->count; index++) {
        struct estimate *estimate = &resolver->estimates[resolver->places[index]];
        const struct gloss_sums *sums = &estimate->openings;
        float count = float_max((float)sums->ray_count, 1);
        estimate->highlight.pooled = vec3_add(estimate->highlight.pooled, sums->light);
        estimate->highlight.variance += sums->square * sums->weight / (count * sqrtf(count));
    }
}

static void finish_pixel(const struct resolver *resolver, uint32_t place,
                         const struct gloss_layer *layer) {
    const struct estimate *estimate = &resolver->estimates[place];
    const struct gloss_sums *sums = &estimate->sums;
    size_t index = film_index(resolver->job, place);
    float blurs[2],
        count = (float)sums->ray_count, excess = plan_filter(resolver, place, blurs),
        widening = float_clamp(sqrtf(excess) / LEFT_NOISE_SHARE, LEAST_WIDENING, MOST_WIDENING) *
                   float_clamp(sqrtf(excess) / LEFT_NOISE_SHARE / MOST_WIDENING, 1,
                               1 + GLINT_WIDENING * glint_share(estimate));
    survey means = resolver->surveys[place] / resolver->surveys[place][SURVEY_WEIGHT];
    struct gloss_guide *guide = &layer->guides[index];
    *guide = estimate->guide;
    guide->sharp_share =
        estimate->highlight.sharp_strength / (estimate->highlight.strength + 1e-30f);
    guide->reach *= float_max(widening, 1);
    for (int axis = 0; axis < 2; axis++)
        guide->variances[axis] = widening * widening * blurs[axis] * blurs[axis];
    float weight = (sums->weight + PRIOR_WEIGHT) / count;
    vec3 light = vec3_add_scaled(
        vec3_scale(vec3_add_scaled(sums->light, estimate->ambient, PRIOR_WEIGHT), 1 / count),
        estimate->highlight.pooled, weight);
    float sharp = vec3_mean(estimate->highlight.sharp);
    guide->sharp_part = sharp / (sharp + vec3_mean(light) / weight + 1e-30f);
    layer->lights[index] = (struct gloss_light){
        light, weight, float_max(means[SURVEY_VARIANCE], final_variance_of(resolver, place))};
    vec3 *color = &film_color(resolver->job->film)[index];
    *color = vec3_add(*color, vec3_multiply(guide->albedo, estimate->highlight.sharp));
}

void gloss_resolve(const struct gloss_job *job, int layer_index, const struct gloss_layer *layer) {
    struct resolver resolver; /* large, and filled only as far as it is used */
    resolver.job = job;
    begin_tile(&resolver, layer_index);
    if (!resolver.count)
        return;
    if (highlights_exist(job->reader->lighting))
        add_highlights(&resolver);
    struct gloss_rays rays;
    gloss_rays_begin(&rays, job->reader, job->settings);
    if (job->reader->lighting->patches->openings.count)
        add_openings(&resolver, &rays);
    for (int round = 0; cast_rays(&resolver, &rays, round) && round < ROUND_COUNT; round++)
        take_surveys(&resolver, false);
    take_surveys(&resolver, true);
    for (uint32_t index = 0; index < resolver.count; index++)
        finish_pixel(&resolver, resolver.places[index], layer);
}

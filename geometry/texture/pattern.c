#include "geometry/texture/pattern.h"

/* Further out, a float cannot tell the cells of noise apart. Wider footprints are blank too. */
#define FARTHEST_PLACE 1e6f
/* Of one octave of noise, whose mean is 0. */
#define NOISE_VARIANCE 0.07f
/* An octave fades out as the footprint grows over this range of its cells, much as its mean over a
 * box does. */
#define SHARP_CELLS 0.3f
#define BLANK_CELLS 1.25f
/* Narrower boxes would lose the difference of two integrals to rounding. */
#define NARROWEST_BOX 1e-3f

/* Octaves of noise, each twice as fine as the last and `falloff` times as strong. */
struct fractal {
    vec3 frequencies; /* of the first, along each axis, in cells to a tile */
    int octave_count;
    float falloff;
};

struct spread {
    float mean, variance; /* within a footprint */
};

/* Toward the middle of one of a cube's 12 edges, chosen by a hash of the corner. */
static float corner_slope(const uint32_t corner[3], vec3 offset) {
    uint32_t hash = corner[0] * 0x9E3779B1U ^ corner[1] * 0x85EBCA77U ^ corner[2] * 0xC2B2AE3DU;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    hash = (hash ^ hash >> 13) * 0x297A2D39U;
    uint32_t edge = (hash >> 16) * 12 >> 16, axis = edge / 4;
    float first = offset.axis[axis], second = offset.axis[(axis + 1) % 3];
    return (edge & 1 ? -first : first) + (edge & 2 ? -second : second);
}

/* Gradient noise (Perlin 2002), from about -1 to 1. */
static float noise(vec3 place) {
    vec3 cell = vec3_make(floorf(place.x), floorf(place.y), floorf(place.z)),
         within = vec3_subtract(place, cell);
    float values[8];
    for (int index = 0; index < 8; index++) {
        vec3 step = vec3_corner(vec3_all(0), vec3_all(1), index), corner = vec3_add(cell, step);
        const uint32_t whole[3] = {(uint32_t)(int64_t)corner.x, (uint32_t)(int64_t)corner.y,
                                   (uint32_t)(int64_t)corner.z};
        values[index] = corner_slope(whole, vec3_subtract(within, step));
    }
    for (size_t axis = 0, count = 4; axis < 3; axis++, count /= 2) {
        float t = within.axis[axis], eased = t * t * t * (t * (6 * t - 15) + 10);
        for (size_t index = 0; index < count; index++)
            values[index] = values[2 * index] + (values[2 * index + 1] - values[2 * index]) * eased;
    }
    return values[0];
}

/* Octaves that are too fine to show leave the mean and join the variance. Each is turned and moved,
 * so that neither their lattices nor a model's flat faces line up. */
static struct spread fractal_noise(const struct fractal *fractal,
                                   const struct solid_footprint *footprint) {
    vec3 place = vec3_multiply(footprint->center, fractal->frequencies);
    float width = float_max(vec3_length(vec3_multiply(footprint->sides[0], fractal->frequencies)),
                            vec3_length(vec3_multiply(footprint->sides[1], fractal->frequencies)));
    struct spread sum = {0};
    float strength = 1;
    for (int octave = 0; octave < fractal->octave_count; octave++) {
        place = vec3_make((2 * place.x - place.y + 2 * place.z) / 3 + 0.31f,
                          (2 * place.x + 2 * place.y - place.z) / 3 + 0.57f,
                          (2 * place.y + 2 * place.z - place.x) / 3 + 0.83f);
        float shown = float_ramp(width, BLANK_CELLS, SHARP_CELLS);
        sum.mean += shown > 0 ? strength * shown * noise(place) : 0;
        sum.variance += strength * strength * (1 - shown * shown) * NOISE_VARIANCE;
        place = vec3_scale(place, 2);
        width *= 2;
        strength *= fractal->falloff;
    }
    return sum;
}

/* A wave that runs along `gradient`, in turns to a tile, and is pushed about by noise. */
static struct spread wave_phase(float turns, vec3 gradient, struct spread push, float push_turns,
                                const struct solid_footprint *footprint) {
    float first = vec3_dot(gradient, footprint->sides[0]),
          second = vec3_dot(gradient, footprint->sides[1]);
    return (struct spread){turns + push_turns * push.mean,
                           (first * first + second * second) / 12 +
                               push_turns * push_turns * push.variance};
}

/* The mean of cos(2 pi n x), where x is normally distributed. */
static float harmonic(struct spread phase, float n, float lag_turns) {
    float angle = 2 * PI_F * (n * (phase.mean - floorf(phase.mean)) - lag_turns);
    return cosf(angle) * expf(-2 * PI_F * PI_F * n * n * phase.variance);
}

static float clouds(const struct solid_footprint *footprint) {
    static const struct fractal billows = {{{4, 4, 4}}, 7, 0.55f};
    return 0.5f + 0.6f * fractal_noise(&billows, footprint).mean;
}

/* Veins of the shape cos^2n(pi x), which is a binomial sum of n harmonics, in a clouded stone. */
static float marble(const struct solid_footprint *footprint) {
    enum { HARMONIC_COUNT = 12 };
    static const struct fractal folds = {{{1.6f, 1.6f, 1.6f}}, 8, 0.52f},
                                mist = {{{3, 3, 3}}, 3, 0.6f};
    const vec3 across = {{2.2f, 1.4f, 1.8f}};
    struct spread phase = wave_phase(vec3_dot(across, footprint->center), across,
                                     fractal_noise(&folds, footprint), 1.3f, footprint);
    float vein = 0.5f, total = 0.5f, weight = 1;
    for (int n = 1; n <= HARMONIC_COUNT * 2 / 3; n++) { /* the rest are under a thousandth */
        weight *= (float)(HARMONIC_COUNT - n + 1) / (float)(HARMONIC_COUNT + n);
        vein += weight * harmonic(phase, (float)n, 0);
        total += weight;
    }
    float haze = 0.5f + 0.5f * harmonic(phase, 1, 0);
    return (0.75f * vein / total + 0.25f * haze) *
           (0.75f + 0.4f * fractal_noise(&mist, footprint).mean);
}

/* Rings that darken through each year, about a pith that runs nearly along X beside the model. */
static float wood(const struct solid_footprint *footprint) {
    enum { HARMONIC_COUNT = 4 };
    static const struct fractal sway = {{{0.7f, 3, 3}}, 4, 0.4f}, fibres = {{{3, 90, 90}}, 3, 0.7f};
    const float rings_per_tile = 22;
    vec3 place = footprint->center;
    vec3 outward =
        vec3_make(0, place.y - 0.12f + 0.03f * place.x, place.z + 0.7f + 0.07f * place.x);
    struct spread phase = wave_phase(rings_per_tile * vec3_length(outward),
                                     vec3_scale(vec3_normalize(outward), rings_per_tile),
                                     fractal_noise(&sway, footprint), 1.1f, footprint);
    float ring = 0; /* a sawtooth, smoothed by Fejer's weights */
    for (int n = 1; n <= HARMONIC_COUNT; n++)
        ring -= (1 - (float)n / (HARMONIC_COUNT + 1)) * harmonic(phase, (float)n, 0.25f) / (float)n;
    return 0.5f + 0.3f * ring + 0.3f * fractal_noise(&fibres, footprint).mean;
}

float pattern_solid(enum layer_pattern pattern, const struct solid_footprint *footprint) {
    static const struct solid_footprint all = {
        .sides = {{{FARTHEST_PLACE, 0, 0}}, {{0, FARTHEST_PLACE, FARTHEST_PLACE}}}};
    if (!(vec3_length(footprint->center) + vec3_length(footprint->sides[0]) +
              vec3_length(footprint->sides[1]) <
          FARTHEST_PLACE))
        footprint = &all;
    return float_clamp((pattern == PATTERN_MARBLE ? marble
                        : pattern == PATTERN_WOOD ? wood
                                                  : clouds)(footprint),
                       0, 1);
}

/* With the footprint's second moment along that axis. */
static float box_width(const struct footprint *footprint, int axis) {
    return float_clamp(hypotf(footprint->sides[0][axis], footprint->sides[1][axis]), NARROWEST_BOX,
                       FARTHEST_PLACE);
}

/* Of a wave that rises from -1/2 at 0 to 1/2 at 1, and falls again. */
static double triangle_integral(double place) {
    double offset = remainder(place, 2);
    return offset * (fabs(offset) - 1) / 2;
}

float pattern_gradient(const struct footprint *footprint) {
    double place = footprint->center[1], width = box_width(footprint, 1);
    return float_clamp((float)(0.5 + (triangle_integral(place + width / 2) -
                                      triangle_integral(place - width / 2)) /
                                         width),
                       0, 1);
}

/* Of a pulse of that width about each whole number. */
static float pulse_integral(float place, float width) {
    return rintf(place) * width + float_clamp(place - rintf(place), -width / 2, width / 2);
}

/* The share of the footprint that lies in the box, times the cover within that. */
float pattern_text(const struct texture *letters, const float box[2],
                   const struct footprint *footprint) {
    static const enum texture_wrap clamped[2] = {WRAP_CLAMP, WRAP_CLAMP};
    struct footprint within;
    float share = 1;
    for (int axis = 0; axis < 2; axis++) {
        float place = footprint->center[axis] - floorf(footprint->center[axis]) - 0.5f,
              width = box_width(footprint, axis);
        share *= float_clamp((pulse_integral(place + width / 2, box[axis]) -
                              pulse_integral(place - width / 2, box[axis])) /
                                 width,
                             0, 1);
        within.center[axis] = float_clamp(0.5f + place / box[axis], 0, 1);
        for (int side = 0; side < 2; side++)
            within.sides[side][axis] = footprint->sides[side][axis] / box[axis];
    }
    return share > 0 ? share * texture_filter(letters, clamped, &within).alpha : 0;
}

#include "radiosity/elements/density.h"

#include "radiosity/base/tolerances.h"

/* The kernel's integral over a disc of unit radius; that of its square is 3/5 of this. */
#define KERNEL_AREA (PI_F / 3)

enum { BIN_COUNT = 6, COVERAGE_PACKET_COUNT = 4, PROBE_RADIUS_COUNT = 40 };

/* Sums over photons, with K the kernel and F the flux. */
struct tally {
    const struct element *element;
    float radius, depth;
    vec3 flux, vector; /* K F, and K F toward the light / cosine */
    float fluence;     /* K F / cosine */
    float square;      /* (K F / usual F)^2 */
    float inverse_usual;
    float order; /* (F / usual F)^2, by how well each has kept its place in the pattern */
    float bins[BIN_COUNT][BIN_COUNT], bin_square; /* F / usual F, and the sum of its squares */
};

static bool is_beyond_wall(const struct tally *tally, vec3 offset) {
    const struct element *element = tally->element;
    return vec3_dot(offset, offset) > element->clear_radius * element->clear_radius &&
           element_wall_share(element, offset) > 1;
}

static void add_photons(void *context, const struct photon *photons, size_t count) {
    struct tally *tally = context;
    const struct element *element = tally->element;
    float inverse_radius = 1 / tally->radius;
    for (const struct photon *photon = photons; photon < photons + count; photon++) {
        vec3 offset = vec3_subtract(photon->position, element->position);
        float x = vec3_dot(offset, element->tangents[0]) * inverse_radius,
              y = vec3_dot(offset, element->tangents[1]) * inverse_radius,
              cosine = vec3_dot(short_to_unit(photon->normal), element->normal);
        if (!(float_max(fabsf(x), fabsf(y)) < 0.9999f) || cosine < KERNEL_LEAST_COSINE ||
            fabsf(vec3_dot(offset, element->normal)) > tally->depth ||
            is_beyond_wall(tally, offset))
            continue;
        /* The cosine spreads the flux over the true area, and not over its outline on the plane. */
        float flux = cosine * vec3_mean(photon->flux) * tally->inverse_usual,
              root = float_max(1 - x * x - y * y, 0), kernel = root * root;
        tally->bins[(int)((y + 1) * BIN_COUNT / 2)][(int)((x + 1) * BIN_COUNT / 2)] += flux;
        tally->bin_square += flux * flux;
        tally->order += flux * flux * float_max(1 - 2 * photon->blur * inverse_radius, 0);
        vec3 direction = short_to_unit(photon->direction);
        tally->flux = vec3_add_scaled(tally->flux, photon->flux, kernel * cosine);
        tally->square += kernel * flux * kernel * flux;
        float fluence =
            kernel * flux / float_max(-vec3_dot(direction, element->normal), TILT_LEAST_COSINE);
        tally->vector = vec3_add_scaled(tally->vector, direction, -fluence);
        tally->fluence += fluence;
    }
}

/* Every COVERAGE_PACKET_COUNT-th point of a spiral that is as dense as the kernel is high, from the
 * rim inward. Returns how many lie on surface whose photons were counted. */
static int count_covered(const struct scene *scene, const struct tally *tally, int first) {
    const struct element *element = tally->element;
    struct packet packet;
    packet_clear(&packet);
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        int turn = first + lane * COVERAGE_PACKET_COUNT;
        float radius =
            tally->radius *
            sqrtf(1 - cbrtf(((float)turn + 0.5f) / (COVERAGE_PACKET_COUNT * PACKET_SIZE)));
        struct square_point circle = circle_point(bits_to_unit((uint32_t)turn * 0x9e3779b9u));
        vec3 offset = vec3_add_scaled(vec3_scale(element->tangents[0], radius * circle.u),
                                      element->tangents[1], radius * circle.v);
        if (!is_beyond_wall(tally, offset))
            packet_set_ray(
                &packet, lane,
                vec3_add_scaled(vec3_add(element->position, offset), element->normal, tally->depth),
                vec3_negate(element->normal), 2 * tally->depth);
    }
    rays_intersect(scene, &packet);
    int count = 0;
    for (int lane = 0; lane < PACKET_SIZE; lane++)
        count += packet.instance[lane] != NO_INSTANCE &&
                 fabsf(vec3_dot(vec3_normalize(packet_normal(&packet, lane)), element->normal)) >=
                     KERNEL_LEAST_COSINE;
    return count;
}

/* The share of the kernel that lies on the surface. Without it, edges and corners would be dark. */
static float coverage(const struct scene *scene, const struct tally *tally, uint64_t *ray_count) {
    int count = 0, cast = 0;
    do
        count += count_covered(scene, tally, cast++);
    while (cast < COVERAGE_PACKET_COUNT && count < cast * PACKET_SIZE);
    *ray_count += (uint64_t)cast * PACKET_SIZE;
    return float_max((float)count, 1) / (float)(cast * PACKET_SIZE);
}

/* Against photons that fall at random, for a sum of about this many. Those that keep their pattern
 * err only where the sum's weight changes, and where they were split by chance. */
static float variance_share(const struct tally *tally, float count) {
    float order = tally->order / (tally->bin_square + 1e-30f);
    return 1 - order * STRATIFIED_GAIN * count / (count + STRATIFIED_HALF_COUNT);
}

/* The root mean square of the second differences of the bins, less what chance explains: each has
 * six times the variance of a bin. */
static float unexplained_bend(const struct tally *tally) {
    float sum = 0, variance = tally->bin_square / (BIN_COUNT * BIN_COUNT);
    variance *= variance_share(tally, variance);
    for (int line = 0; line < BIN_COUNT; line++)
        for (int step = 1; step + 1 < BIN_COUNT; step++) {
            const float(*bins)[BIN_COUNT] = tally->bins;
            float along = bins[line][step - 1] - 2 * bins[line][step] + bins[line][step + 1],
                  down = bins[step - 1][line] - 2 * bins[step][line] + bins[step + 1][line];
            sum += along * along + down * down;
        }
    return sqrtf(
        float_max(sum / (2 * BIN_COUNT * (BIN_COUNT - 2)) - CHANCE_MARGIN * 6 * variance, 0));
}

struct irradiance density_at_element(const struct caustics *caustics, const struct element *element,
                                     float other_irradiance, float *pooled_area,
                                     uint64_t *ray_count) {
    float size = element->size, usual_flux = caustics_usual_flux(caustics, element->patch);
    struct tally tally = {.element = element,
                          .radius = KERNEL_RADIUS * size,
                          .depth = KERNEL_DEPTH * size + element->offset,
                          .inverse_usual = 1 / usual_flux};
    vec3 reach = vec3_add_scaled(
        vec3_scale(vec3_add(vec3_abs(element->tangents[0]), vec3_abs(element->tangents[1])),
                   tally.radius),
        vec3_abs(element->normal), tally.depth);
    photon_tree_search(&caustics->tree,
                       &(struct photon_search){{vec3_subtract(element->position, reach),
                                                vec3_add(element->position, reach)},
                                               add_photons,
                                               &tally});
    float area = KERNEL_AREA * tally.radius * tally.radius,
          bin_width = 2 * tally.radius / BIN_COUNT,
          count = vec3_mean(tally.flux) * tally.inverse_usual;
    float covered =
        vec3_mean(tally.flux) + usual_flux > FAINT_CAUSTIC_SHARE * other_irradiance * area
            ? coverage(caustics->casters.scene, &tally, ray_count)
            : 1;
    *pooled_area = area * 5 / 3 * float_max(covered - DOUBTFUL_COVERAGE, 0);
    area *= covered;
    /* One usual photon is imagined, at the kernel's mean height, for where there are none. */
    struct irradiance result = {.value = vec3_scale(tally.flux, 1 / area),
                                .error = CAUSTIC_BEND_ERROR * unexplained_bend(&tally) *
                                         usual_flux / (bin_width * bin_width),
                                .noise = variance_share(&tally, count) *
                                         (tally.square + 0.6f * 0.6f) / (count + 0.6f) *
                                         usual_flux / area};
    if (count > 1e-6f) {
        result.slant = tally.fluence / count - 2;
        result.tilt = vec3_scale(vec3_add_scaled(tally.vector, element->normal,
                                                 -vec3_dot(tally.vector, element->normal)),
                                 1 / count);
    }
    return result;
}

/* The square of how far from the point the leg crosses its plane from the front; infinite if it
 * does not. */
static float crossing_square(const struct photon *leg, vec3 position, vec3 normal) {
    vec3 direction = short_to_unit(leg->direction), start = vec3_subtract(leg->position, position);
    float height = vec3_dot(start, normal), descent = -vec3_dot(direction, normal);
    /* The margin is for the rounding of the direction, as a probe often lies where legs end. */
    if (!(height > 0 && descent > 0 && height <= (descent + 1e-4f) * leg->reach))
        return INFINITY;
    vec3 crossing = vec3_add_scaled(start, direction, height / descent);
    return vec3_dot(crossing, crossing);
}

vec3 density_at_probe(const struct caustics *caustics, vec3 position, vec3 normal,
                      float other_irradiance) {
    /* Each disc has half the area of the one before. */
    struct disc {
        double flux[3], square;
    } discs[PROBE_RADIUS_COUNT] = {0};
    float widest = PROBE_WIDEST_SQUARE * powf(caustics->casters.patches->near_distance, 2);
    for (size_t index = 0; index < caustics->legs.count; index++) {
        const struct photon *leg = &caustics->legs.items[index];
        float share = crossing_square(leg, position, normal) / widest;
        for (struct disc *disc = discs; share < 1 && disc < discs + PROBE_RADIUS_COUNT; disc++) {
            vec3 flux = vec3_scale(leg->flux, (1 - share) * (1 - share));
            for (int channel = 0; channel < 3; channel++)
                disc->flux[channel] += flux.axis[channel];
            disc->square += pow(vec3_mean(flux), 2);
            share *= 2;
        }
    }
    vec3 best = vec3_all(0);
    for (int index = 0; index < PROBE_RADIUS_COUNT; index++) {
        const double *flux = discs[index].flux, area = ldexp(KERNEL_AREA * widest, -index);
        vec3 value =
            vec3_make((float)(flux[0] / area), (float)(flux[1] / area), (float)(flux[2] / area));
        float noise = (float)(sqrt(discs[index].square) / area);
        bool is_quiet = noise <= PROBE_NOISE * (vec3_mean(value) + other_irradiance);
        if (index && !(noise > 0 && (is_quiet || fabsf(vec3_mean(value) - vec3_mean(best)) >
                                                     PROBE_DEVIATIONS * noise)))
            break;
        best = value;
    }
    return best;
}

#include "render/integrators/path/survey.h"

#include "geometry/base/array.h"

/* Distances are counted in quarters of an octave, over this many. */
enum { BIN_COUNT = 128 };

size_t stops_keep_worthy(struct stop *stops, size_t count) {
    size_t kept = 0;
    for (size_t index = 0; index < count; index++)
        if (isnormal(stops[index].place.radius * stops[index].place.radius) &&
            isnormal(stops[index].worth[ROLE_CAUSTIC] + stops[index].worth[ROLE_BOUNCE] +
                     stops[index].worth[ROLE_SEEN] + stops[index].worth[ROLE_PORTAL]))
            stops[kept++] = stops[index];
    return kept;
}

static const struct stop *stop_at_share(const struct survey *survey, double share) {
    const struct stop *stop = survey->stops;
    for (double sum = stop->worth[survey->role]; sum < share * survey->total;)
        sum += (++stop)->worth[survey->role];
    return stop;
}

struct sphere survey_sphere(const struct survey *survey, double rank, double share) {
    struct sphere place = stop_at_share(survey, rank)->place;
    double sums[BIN_COUNT] = {0};
    for (const struct stop *stop = survey->stops; stop < survey->stops + survey->count; stop++)
        if (stop->worth[survey->role] > 0) {
            float gaps = vec3_distance(stop->place.center, place.center) / place.radius;
            sums[(int)float_clamp(4 * log2f(gaps + 1) + 1, 0, BIN_COUNT - 1)] +=
                stop->worth[survey->role];
        }
    int bin = 0;
    for (double sum = sums[0]; bin + 1 < BIN_COUNT && sum < share * survey->total;)
        sum += sums[++bin];
    place.radius *= exp2f((float)bin / 4);
    return place;
}

struct survey survey_of(const struct stop *stops, size_t count, enum role role) {
    struct survey survey = {stops, count, role, 0};
    for (size_t index = 0; index < count; index++)
        survey.total += stops[index].worth[role];
    return survey;
}

void survey_add_spheres(const struct survey *survey, size_t count, struct aim *aim) {
    static const double shares[] = {0.25, 0.125, 0.5, 0.999, 0.25, 0.9};
    for (size_t index = 0; index < count && survey->total > 0; index++)
        aim_add(aim, survey_sphere(survey, ((double)index + 0.5) / (double)count,
                                   shares[index % ARRAY_COUNT(shares)]));
}

#include "radiosity/patches/pieces.h"

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "radiosity/base/tolerances.h"

enum { GROUP_SIZE = 4, CANDIDATE_COUNT = PIECES_POINT_COUNT * GROUP_SIZE };

bool pieces_add(struct pieces *pieces, struct piece piece) {
    if (!ARRAY_RESERVE(pieces->items, pieces->capacity, pieces->count + 1))
        return false;
    pieces->items[pieces->count++] = piece;
    return true;
}

/* Adds the part of the piece where sign * height >= 0, as a fan. */
static bool add_clipped(struct pieces *half, const struct piece *piece, const float heights[3],
                        float sign) {
    vec3 outline[4];
    int count = 0;
    for (int corner = 0; corner < 3; corner++) {
        int next = (corner + 1) % 3;
        float here = sign * heights[corner], there = sign * heights[next];
        if (here >= 0)
            outline[count++] = piece->corners[corner];
        if ((here > 0 && there < 0) || (here < 0 && there > 0))
            outline[count++] =
                vec3_blend(piece->corners[corner], piece->corners[next], here / (here - there));
    }
    for (int corner = 2; corner < count; corner++)
        if (!pieces_add(half, (struct piece){{outline[0], outline[corner - 1], outline[corner]},
                                             piece->triangle}))
            return false;
    return true;
}

bool pieces_split(const struct pieces *pieces, struct plane plane, struct pieces halves[2]) {
    for (size_t index = 0; index < pieces->count; index++) {
        const struct piece *piece = &pieces->items[index];
        vec3 heights;
        for (int corner = 0; corner < 3; corner++)
            heights.axis[corner] = vec3_dot(plane.normal, piece->corners[corner]) - plane.level;
        bool is_above = vec3_largest(heights) > 0,
             is_below = vec3_largest(vec3_negate(heights)) > 0;
        bool added = is_above && is_below ? add_clipped(&halves[0], piece, heights.axis, -1) &&
                                                add_clipped(&halves[1], piece, heights.axis, 1)
                                          : pieces_add(&halves[is_above], *piece);
        if (!added)
            return false;
    }
    return true;
}

static vec3 area_vector(const struct piece *piece, vec3 scale) {
    vec3 first = vec3_multiply(vec3_subtract(piece->corners[1], piece->corners[0]), scale);
    vec3 second = vec3_multiply(vec3_subtract(piece->corners[2], piece->corners[0]), scale);
    return vec3_scale(vec3_cross(first, second), 0.5f);
}

struct pieces_summary pieces_summarize(const struct pieces *pieces, vec3 scale) {
    struct pieces_summary summary = {.lower = vec3_all(INFINITY), .upper = vec3_all(-INFINITY)};
    double area = 0;
    for (size_t index = 0; index < pieces->count; index++) {
        const struct piece *piece = &pieces->items[index];
        for (int corner = 0; corner < 3; corner++) {
            summary.lower = vec3_min(summary.lower, piece->corners[corner]);
            summary.upper = vec3_max(summary.upper, piece->corners[corner]);
        }
        vec3 vector = area_vector(piece, scale);
        summary.area_vector = vec3_add(summary.area_vector, vector);
        area += vec3_length(vector);
    }
    summary.area = (float)area;
    return summary;
}

static void place_candidates(const struct pieces *pieces, vec3 scale,
                             struct piece_point candidates[CANDIDATE_COUNT]) {
    double step = (double)pieces_summarize(pieces, scale).area / CANDIDATE_COUNT, before = 0;
    uint32_t placed = 0;
    for (size_t index = 0; index < pieces->count; index++) {
        const struct piece *piece = &pieces->items[index];
        double area = vec3_length(area_vector(piece, scale));
        bool is_last = index + 1 == pieces->count;
        for (; placed < CANDIDATE_COUNT && (is_last || (placed + 0.5) * step < before + area);
             placed++) {
            struct square_point point = {
                float_clamp((float)(((placed + 0.5) * step - before) / area), POINT_INSET,
                            POINT_SPAN),
                POINT_INSET + POINT_SPAN * bits_to_unit((placed + 1) * 0x9e3779b9u)};
            vec3 offset =
                sample_triangle(vec3_subtract(piece->corners[1], piece->corners[0]),
                                vec3_subtract(piece->corners[2], piece->corners[0]), point);
            candidates[placed] =
                (struct piece_point){vec3_add(piece->corners[0], offset), piece->triangle};
        }
        before += area;
    }
}

static void sort_along_widest_axis(struct piece_point *points, int count, vec3 scale) {
    vec3 lower = points[0].position, upper = lower;
    for (int index = 1; index < count; index++) {
        lower = vec3_min(lower, points[index].position);
        upper = vec3_max(upper, points[index].position);
    }
    int axis = vec3_largest_axis(vec3_multiply(vec3_subtract(upper, lower), scale));
    for (int index = 1; index < count; index++) {
        struct piece_point point = points[index];
        int place = index;
        for (; place > 0 && points[place - 1].position.axis[axis] > point.position.axis[axis];
             place--)
            points[place] = points[place - 1];
        points[place] = point;
    }
}

static struct piece_point most_central(const struct piece_point group[GROUP_SIZE], vec3 scale) {
    vec3 mean = vec3_all(0);
    for (int index = 0; index < GROUP_SIZE; index++)
        mean = vec3_add_scaled(mean, group[index].position, 1.0f / GROUP_SIZE);
    int best = 0;
    float nearest = INFINITY;
    for (int index = 0; index < GROUP_SIZE; index++) {
        float distance =
            vec3_length(vec3_multiply(vec3_subtract(group[index].position, mean), scale));
        if (distance < nearest) {
            nearest = distance;
            best = index;
        }
    }
    return group[best];
}

/* The order of pieces says little about where they lie, so draw spare points and thin them. */
void pieces_spread_points(const struct pieces *pieces, vec3 scale,
                          struct piece_point points[PIECES_POINT_COUNT]) {
    struct piece_point candidates[CANDIDATE_COUNT] = {0};
    place_candidates(pieces, scale, candidates);
    for (int size = CANDIDATE_COUNT; size > GROUP_SIZE; size /= 2)
        for (int first = 0; first < CANDIDATE_COUNT; first += size)
            sort_along_widest_axis(candidates + first, size, scale);
    for (size_t index = 0; index < PIECES_POINT_COUNT; index++)
        points[index] = most_central(candidates + index * GROUP_SIZE, scale);
}

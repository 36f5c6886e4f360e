#include "radiosity/patches/holes.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/base/tolerances.h"

enum { BIN_COUNT = 64 };

struct wall {
    struct plane plane;
    float area;
};

/* Where a feeler met a wall's plane. */
struct crossing {
    float along[2];
    float distance; /* from its origin */

    const struct feeler *feeler;
};

struct crossings {
    struct crossing *items;
    size_t count, capacity;
};

struct rectangle {
    float lower[2], upper[2];
};

/* Unit, and square to each other within a wall. */
struct axes {
    vec3 along[2];
};

/* The search for the holes of one wall. */
struct search {
    const struct feeler_bundle *bundles;
    size_t bundle_count;
    struct plane plane;
    struct axes axes;
    struct rectangle wall;   /* about the feelers that it stopped */
    struct crossings passed; /* of the bright ones */
    struct opening *holes;
    size_t hole_count;
};

static int wider_first(const void *first, const void *second) {
    float one = ((const struct wall *)first)->area, other = ((const struct wall *)second)->area;
    return (one < other) - (one > other);
}

/* Returns how many, from the widest. There must be room for one for each bundle. */
static size_t list_walls(const struct feeler_bundle *bundles, size_t bundle_count,
                         struct wall *walls) {
    size_t count = 0;
    for (const struct feeler_bundle *bundle = bundles; bundle < bundles + bundle_count; bundle++) {

        struct wall *wall = walls;
        while (wall < walls + count &&
               !(vec3_dot(wall->plane.normal, bundle->plane.normal) > SAME_WALL_COSINE &&
                 fabsf(vec3_dot(wall->plane.normal, bundle->feelers->origin) - wall->plane.level) <
                     SAME_WALL_STEP * sqrtf(bundle->area)))
            wall++;
        if (wall == walls + count)
            walls[count++].plane = bundle->plane;
        wall->area += bundle->area;
    }
    qsort(walls, count, sizeof *walls, wider_first);
    return count < MOST_WALLS ? count : MOST_WALLS;
}

#define EMPTY_RECTANGLE ((struct rectangle){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static void include(struct rectangle *bounds, const struct crossing *crossing) {
    for (int side = 0; side < 2; side++) {
        bounds->lower[side] = float_min(bounds->lower[side], crossing->along[side]);
        bounds->upper[side] = float_max(bounds->upper[side], crossing->along[side]);
    }
}

/* One that ends just short of the plane has met the wall's trim. False if memory runs out. */
static bool note_crossing(struct search *search, const struct feeler *feeler) {
    float height = vec3_dot(search->plane.normal, feeler->origin) - search->plane.level,
          descent = -vec3_dot(search->plane.normal, feeler->direction);
    if (!(height > 0 && descent > OPENING_LEAST_DESCENT &&
          height * (1 - WALL_TRIM_DEPTH) < descent * feeler->length))
        return true;
    struct crossing crossing = {.distance = height / descent, .feeler = feeler};
    bool has_passed = feeler->length > (1 + OPENING_LEAST_DEPTH) * crossing.distance;
    if (has_passed && !feeler->is_bright)
        return true;
    vec3 point = vec3_add_scaled(feeler->origin, feeler->direction, crossing.distance);
    for (int side = 0; side < 2; side++)
        crossing.along[side] = vec3_dot(point, search->axes.along[side]);
    if (!has_passed) {
        include(&search->wall, &crossing);
        return true;
    }
    struct crossings *list = &search->passed;
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        return false;
    list->items[list->count++] = crossing;
    return true;
}

static struct rectangle bounds_of(const struct crossing *crossings, size_t count) {
    struct rectangle bounds = EMPTY_RECTANGLE;
    for (size_t index = 0; index < count; index++)
        include(&bounds, &crossings[index]);
    return bounds;
}

/* The widest band across one side that holds no crossing. */
struct gap {
    int side;
    float middle;
    float share, empty_share; /* of that side: its own, and that of all such bands */
};

static struct gap widest_gap(const struct crossing *crossings, size_t count,
                             struct rectangle bounds, int side) {
    bool is_held[BIN_COUNT] = {0};
    float width = (bounds.upper[side] - bounds.lower[side]) / BIN_COUNT + 1e-30f;
    for (size_t index = 0; index < count; index++)
        is_held[(int)float_min((crossings[index].along[side] - bounds.lower[side]) / width,
                               BIN_COUNT - 1)] = true;
    struct gap gap = {.side = side};
    for (int bin = 0, last = 0; bin < BIN_COUNT; bin++) {
        if (!is_held[bin])
            continue;
        float share = (float)(bin - last - 1) / BIN_COUNT;
        if (share * (float)count > OPENING_GAP_CROSSINGS) {
            gap.empty_share += share;
            gap.middle = share > gap.share
                             ? bounds.lower[side] + width * (float)(bin + last + 1) / 2
                             : gap.middle;
            gap.share = float_max(gap.share, share);
        }
        last = bin;
    }
    return gap;
}

static void swap(struct crossing *first, struct crossing *second) {
    struct crossing kept = *first;
    *first = *second;
    *second = kept;
}

/* Moves those before the gap to the front, and counts them. */
static size_t part_at(struct gap gap, struct crossing *crossings, size_t count) {
    size_t before = 0;
    for (size_t index = 0; index < count; index++)
        if (crossings[index].along[gap.side] < gap.middle)
            swap(&crossings[before++], &crossings[index]);
    return before;
}

static bool holds(struct rectangle bounds, const struct crossing *crossing) {
    return crossing->along[0] >= bounds.lower[0] && crossing->along[0] <= bounds.upper[0] &&
           crossing->along[1] >= bounds.lower[1] && crossing->along[1] <= bounds.upper[1];
}

static float length_of(struct rectangle bounds, int side) {
    return bounds.upper[side] - bounds.lower[side];
}

static float area_of(struct rectangle bounds) {
    return length_of(bounds, 0) * length_of(bounds, 1);
}

static struct rectangle widened(struct rectangle bounds, float first, float second) {
    return (struct rectangle){{bounds.lower[0] - first, bounds.lower[1] - second},
                              {bounds.upper[0] + first, bounds.upper[1] + second}};
}

static void enclose_viewers(const struct crossing *crossings, size_t count,
                            struct opening *opening) {
    vec3 lower = opening->face.center, upper = lower;
    for (size_t index = 0; index < count; index++) {
        lower = vec3_min(lower, crossings[index].feeler->origin);
        upper = vec3_max(upper, crossings[index].feeler->origin);
    }
    vec3 margin = vec3_all(OPENING_ROOM_MARGIN * vec3_largest(vec3_subtract(upper, lower)));
    opening->lower = vec3_subtract(lower, margin);
    opening->upper = vec3_add(upper, margin);
}

/* Of n points that fall at random, the outermost is about 1 / n of the way in from each edge. */
static void add_hole(struct search *search, struct axes axes, const struct crossing *crossings,
                     size_t count, struct rectangle bounds) {
    float margin = OPENING_MARGIN_GAPS / (float)count;
    bounds = widened(bounds, margin * length_of(bounds, 0), margin * length_of(bounds, 1));
    struct lamp face = {.shape = LAMP_PARALLELOGRAM,
                        .axis = search->plane.normal,
                        .radiance = 1,
                        .corner = vec3_scale(search->plane.normal, search->plane.level)};
    for (int side = 0; side < 2; side++) {
        face.corner = vec3_add_scaled(face.corner, axes.along[side], bounds.lower[side]);
        face.edges[side] = vec3_scale(axes.along[side], length_of(bounds, side));
    }
    vec3 diagonal = vec3_add(face.edges[0], face.edges[1]);
    face.center = vec3_add_scaled(face.corner, diagonal, 0.5f);
    face.radius = vec3_length(diagonal) / 2;
    face.power = face.area = vec3_length(face.edges[0]) * vec3_length(face.edges[1]);
    if (!isnormal(face.area) || search->hole_count == MOST_HOLES_IN_WALL)
        return;
    struct opening *opening = &search->holes[search->hole_count++];
    opening->face = face;
    enclose_viewers(crossings, count, opening);
}

static bool looks_small(const struct crossing *crossings, size_t count, struct rectangle bounds) {
    float distance = 0;
    for (size_t index = 0; index < count; index++)
        distance += crossings[index].distance / (float)count;
    return area_of(bounds) < OPENING_MOST_STERADIANS * distance * distance;
}

/* The angle of the line along which they spread most. */
static float principal_radians(const struct crossing *crossings, size_t count) {
    double sums[2] = {0}, difference = 0, product = 0;
    for (size_t index = 0; index < count; index++) {
        double u = crossings[index].along[0] - crossings->along[0],
               v = crossings[index].along[1] - crossings->along[1];
        sums[0] += u;
        sums[1] += v;
        difference += u * u - v * v;
        product += u * v;
    }
    return (float)atan2(2 * (product * (double)count - sums[0] * sums[1]),
                        difference * (double)count - sums[0] * sums[0] + sums[1] * sums[1]) /
           2;
}

static struct crossing turned(struct crossing crossing, float cosine, float sine) {
    float u = crossing.along[0], v = crossing.along[1];
    crossing.along[0] = cosine * u + sine * v;
    crossing.along[1] = cosine * v - sine * u;
    return crossing;
}

/* For a slit that runs aslant. Gives the axes along which the crossings then lie. */
static struct axes turn_to_fit(struct axes axes, struct crossing *crossings, size_t count) {
    float radians = principal_radians(crossings, count), cosine = cosf(radians),
          sine = sinf(radians);
    struct rectangle bounds = EMPTY_RECTANGLE;
    for (size_t index = 0; index < count; index++) {
        struct crossing crossing = turned(crossings[index], cosine, sine);
        include(&bounds, &crossing);
    }
    if (!(area_of(bounds) < OPENING_LEAST_FILL * area_of(bounds_of(crossings, count))))
        return axes;
    for (size_t index = 0; index < count; index++)
        crossings[index] = turned(crossings[index], cosine, sine);
    return (struct axes){
        {vec3_add_scaled(vec3_scale(axes.along[0], cosine), axes.along[1], sine),
         vec3_add_scaled(vec3_scale(axes.along[1], cosine), axes.along[0], -sine)}};
}

/* Holes that lie close together, as the panes of a window do, stay one opening. */
static void cut_out_holes(struct search *search, struct axes axes, struct crossing *crossings,
                          size_t count) {
    if (count < OPENING_LEAST_CROSSINGS)
        return;
    axes = turn_to_fit(axes, crossings, count);
    struct rectangle bounds = bounds_of(crossings, count);
    struct gap first = widest_gap(crossings, count, bounds, 0),
               second = widest_gap(crossings, count, bounds, 1),
               gap = first.share > second.share ? first : second;
    bool is_small = looks_small(crossings, count, bounds);
    if (is_small && (1 - first.empty_share) * (1 - second.empty_share) > OPENING_LEAST_FILL) {
        add_hole(search, axes, crossings, count, bounds);
        return;
    }
    size_t before = gap.share > 0 ? part_at(gap, crossings, count) : 0;
    if (before == 0 || before == count)
        return;
    cut_out_holes(search, axes, crossings, before);
    cut_out_holes(search, axes, crossings + before, count - before);
}

/* Beyond the wall's ends, its plane is open air. Moves the other crossings to the front, and counts
 * them. */
static size_t gather_within_wall(struct search *search) {
    struct rectangle wall = widened(search->wall, WALL_END_MARGIN * length_of(search->wall, 0),
                                    WALL_END_MARGIN * length_of(search->wall, 1));
    size_t count = 0;
    for (size_t index = 0; index < search->passed.count; index++)
        if (holds(wall, &search->passed.items[index]))
            swap(&search->passed.items[count++], &search->passed.items[index]);
    return count;
}

/* False if memory runs out. */
static bool search_wall(struct search *search) {
    vec3 normal = search->plane.normal;
    search->axes.along[0] = vec3_normalize(
        vec3_cross(fabsf(normal.z) < 0.9f ? vec3_make(0, 0, 1) : vec3_make(1, 0, 0), normal));
    search->axes.along[1] = vec3_cross(normal, search->axes.along[0]);
    search->wall = EMPTY_RECTANGLE;
    bool has_memory = true;
    for (size_t index = 0; index < search->bundle_count; index++)
        for (int lane = 0; lane < FEELERS_PER_BUNDLE; lane++)
            has_memory = has_memory && note_crossing(search, &search->bundles[index].feelers[lane]);
    cut_out_holes(search, search->axes, search->passed.items, gather_within_wall(search));

    free(search->passed.items);
    return has_memory;
}

bool holes_find(const struct feeler_bundle *bundles, size_t bundle_count, struct opening *holes,
                size_t *count) {
    struct wall *walls = array_create(bundle_count, sizeof *walls);
    size_t wall_count = walls ? list_walls(bundles, bundle_count, walls) : 0, counts[MOST_WALLS];
    bool has_memory = walls;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_memory)
    for (size_t index = 0; index < wall_count; index++) {
        struct search search = {bundles, bundle_count, walls[index].plane,
                                .holes = &holes[index * MOST_HOLES_IN_WALL]};
        has_memory = search_wall(&search) && has_memory;
        counts[index] = search.hole_count;
    }
    for (size_t index = 0; index < wall_count; index++)
        for (size_t hole = 0; hole < counts[index]; hole++)
            holes[(*count)++] = holes[index * MOST_HOLES_IN_WALL + hole];
    free(walls);
    return has_memory;
}

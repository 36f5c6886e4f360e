#include "radiosity/lights/lamp_tree.h"

#include "radiosity/base/tolerances.h"
#include "radiosity/lights/lamps.h"

enum { DEEPEST_MIDDLE_SPLIT = 40 };

static void add_outer_product(vec3 rows[3], vec3 vector, float weight) {
    for (int axis = 0; axis < 3; axis++)
        rows[axis] = vec3_add_scaled(rows[axis], vector, weight * vector.axis[axis]);
}

/* A flat lamp's own spread follows from the sum and the difference of its edges. */
static void add_spread(struct lamp *cluster, const struct lamp *leaf) {
    float share = leaf->power / cluster->power;
    add_outer_product(cluster->covariance, vec3_subtract(leaf->center, cluster->center), share);
    cluster->bow += share * vec3_dot(leaf->axis, vec3_subtract(leaf->center, cluster->center));
    if (!lamp_is_flat(leaf))
        return;
    add_outer_product(cluster->covariance, vec3_subtract(leaf->edges[0], leaf->edges[1]),
                      share / 24);
    add_outer_product(cluster->covariance, vec3_add(leaf->edges[0], leaf->edges[1]),
                      share / (leaf->shape == LAMP_TRIANGLE ? 72.0f : 24.0f));
}

static struct lamp summarize(const struct lamp *leaves, size_t count) {
    struct lamp cluster = {.shape = LAMP_CLUSTER, .axis_cosine = 1};
    double power = 0;
    for (size_t index = 0; index < count; index++) {
        power += leaves[index].power;
        cluster.mixes_beams |= leaves[index].beam != leaves->beam;
    }
    cluster.beam = cluster.mixes_beams ? NULL : leaves->beam;
    cluster.power = (float)power;
    for (size_t index = 0; index < count; index++) {
        float share = (float)(leaves[index].power / power);
        cluster.center = vec3_add_scaled(
            cluster.center, vec3_subtract(leaves[index].center, leaves->center), share);
        cluster.small_share += leaves[index].casts_photons ? share : 0;
        cluster.color = vec3_add_scaled(cluster.color, leaves[index].color, share);
        cluster.axis = vec3_add_scaled(cluster.axis, leaves[index].axis, share);
    }
    cluster.center = vec3_add(cluster.center, leaves->center);
    vec3 unit_axis = vec3_normalize(cluster.axis);
    for (size_t index = 0; index < count; index++) {
        const struct lamp *leaf = &leaves[index];
        cluster.radius =
            float_max(cluster.radius, vec3_distance(leaf->center, cluster.center) + leaf->radius);
        add_spread(&cluster, leaf);
        cluster.peak_radiance = float_max(cluster.peak_radiance, leaf->peak_radiance);
        cluster.color_spread +=
            leaf->power / cluster.power * vec3_distance(leaf->color, cluster.color);
        cluster.axis_cosine = float_min(
            cluster.axis_cosine, leaf->axis_cosine > 0 ? vec3_dot(unit_axis, leaf->axis) : -1);
    }
    return cluster;
}

/* Splits at the middle of the widest axis. Returns how many leaves lie below it. */
static size_t partition(struct lamp *leaves, size_t count) {
    vec3 lower = leaves->center, upper = lower;
    for (size_t index = 1; index < count; index++) {
        lower = vec3_min(lower, leaves[index].center);
        upper = vec3_max(upper, leaves[index].center);
    }
    int axis = vec3_largest_axis(vec3_subtract(upper, lower));
    float middle = (lower.axis[axis] + upper.axis[axis]) / 2;
    size_t below = 0;
    for (size_t index = 0; index < count; index++)
        if (leaves[index].center.axis[axis] < middle) {
            struct lamp leaf = leaves[index];
            leaves[index] = leaves[below];
            leaves[below++] = leaf;
        }
    return below;
}

struct subtree {
    size_t root, first_free; /* its other 2 * count - 2 nodes start at first_free */
    int depth;
};

static void build(struct lamp *nodes, struct subtree tree, struct lamp *leaves, size_t count) {
    if (count == 1) {
        nodes[tree.root] = *leaves;
        return;
    }
    nodes[tree.root] = summarize(leaves, count);
    nodes[tree.root].first_child = (uint32_t)tree.first_free;
    nodes[tree.root].end_child = (uint32_t)(tree.first_free + 2 * count - 2);
    size_t below = tree.depth < DEEPEST_MIDDLE_SPLIT ? partition(leaves, count) : 0;
    below = below && below < count ? below : count / 2;
    build(nodes, (struct subtree){tree.first_free, tree.first_free + 2, tree.depth + 1}, leaves,
          below);
    build(nodes, (struct subtree){tree.first_free + 1, tree.first_free + 2 * below, tree.depth + 1},
          leaves + below, count - below);
}

void lamp_tree_build(struct lamp *nodes, size_t root, struct lamp *leaves, size_t leaf_count) {
    build(nodes, (struct subtree){root, root + 1, 0}, leaves, leaf_count);
}

/* Taking a cluster for a point errs with the square of its angular size, and in first order where
 * the horizon or its own silhouette cuts it, or its lamps differ in colour. Negative if it gives no
 * light at all. */
static float cluster_error(const struct lamp *cluster, vec3 position, vec3 normal) {
    vec3 toward = vec3_subtract(cluster->center, position);
    float distance = float_max(vec3_length(toward), 1e-12f), size = cluster->radius / distance;
    float rise = vec3_dot(toward, normal) / distance,
          facing = -vec3_dot(toward, vec3_normalize(cluster->axis)) / distance;
    float spread =
        size + (cluster->axis_cosine > 0
                    ? sqrtf(float_max(1 - cluster->axis_cosine * cluster->axis_cosine, 0))
                    : 2);
    if (rise <= -size || facing <= -spread)
        return -1;
    float reach = float_max(distance - cluster->radius / 2, CLUSTER_LEAST_REACH * cluster->radius);
    float bound = cluster->power / (reach * reach) * float_min(rise + size, 1) *
                  float_min(facing + spread, 1);
    if (cluster->mixes_beams)
        return bound;
    float cut_by_silhouette = fabsf(facing) < spread ? CLUSTER_CUT_ERROR * float_min(spread, 1) : 0;
    return bound * float_min(CLUSTER_SIZE_ERROR * size * (size + cluster->color_spread) +
                                 (fabsf(rise) < size ? CLUSTER_CUT_ERROR : 0) + cut_by_silhouette,
                             1);
}

/* The point for which entries are being added to a cut; or its image, which sees the real lamps as
 * the point sees theirs. */
struct viewpoint {
    vec3 position, normal;
    const struct mirror *mirror;
    float margin;
    uint32_t first_entry;
};

static void add_entry(struct lamp_cut *cut, const struct lamp *lamp, const struct viewpoint *view) {
    float error =
        lamp->shape == LAMP_CLUSTER ? cluster_error(lamp, view->position, view->normal) : 0;
    if (error < 0 ||
        (lamp->beam && !beam_may_reach(lamp->beam, vec3_subtract(view->position, lamp->center),
                                       lamp->radius + 2 * view->margin)) ||
        (view->mirror &&
         !lamp_may_show_in_mirror(lamp, view->mirror, view->position, view->margin)))
        return;
    vec3 vector = lamp_light_vector(lamp, view->position, view->normal);
    float irradiance = float_max(vec3_dot(vector, view->normal), 0);
    if (irradiance > 0 || error > 0) {
        cut->entries[cut->count++] = (struct cut_entry){
            lamp, view->mirror, view->mirror ? mirror_direction(view->mirror, vector) : vector,
            irradiance, error};
        cut->irradiance += irradiance;
    }
}

static bool open_worst(const struct lamps *lamps, const struct viewpoint *view,
                       float error_fraction, struct lamp_cut *cut) {
    uint32_t worst = view->first_entry;
    for (uint32_t index = worst + 1; index < cut->count; index++)
        if (cut->entries[index].error > cut->entries[worst].error)
            worst = index;
    if (worst >= cut->count ||
        !(cut->entries[worst].error > float_max(error_fraction * cut->irradiance, 0)))
        return false;
    const struct lamp *children = &lamps->nodes[cut->entries[worst].lamp->first_child];
    cut->irradiance -= cut->entries[worst].irradiance;
    cut->entries[worst] = cut->entries[--cut->count];
    add_entry(cut, &children[0], view);
    add_entry(cut, &children[1], view);
    return true;
}

/* What a cluster gives is known only roughly if its lamps face different ways. */
static vec3 summed_light_vector(const struct lamps *lamps, const struct lamp *lamp,
                                const struct viewpoint *view, int depth) {
    if (lamp->shape != LAMP_CLUSTER || lamp->axis_cosine > CURVED_CLUSTER_COSINE || !depth)
        return lamp_light_vector(lamp, view->position, view->normal);
    const struct lamp *halves = &lamps->nodes[lamp->first_child];
    return vec3_add(summed_light_vector(lamps, &halves[0], view, depth - 1),
                    summed_light_vector(lamps, &halves[1], view, depth - 1));
}

static void sum_curved_clusters(const struct lamps *lamps, const struct viewpoint *view,
                                struct lamp_cut *cut) {
    for (struct cut_entry *entry = &cut->entries[view->first_entry];
         entry < &cut->entries[cut->count]; entry++) {
        if (entry->lamp->shape != LAMP_CLUSTER || entry->lamp->axis_cosine > CURVED_CLUSTER_COSINE)
            continue;
        vec3 vector = summed_light_vector(lamps, entry->lamp, view, lamps->summing_depth);
        entry->vector = view->mirror ? mirror_direction(view->mirror, vector) : vector;
        entry->irradiance = float_max(vec3_dot(vector, view->normal), 0);
    }
}

static void add_view(const struct lamps *lamps, const struct viewpoint *view, uint32_t most_count,
                     struct lamp_cut *cut) {
    bool are_few = lamps->leaf_count <= FEW_LAMPS;
    for (size_t index = 0; index < (are_few ? lamps->node_count : lamps->sun_count); index++)
        if (lamps->nodes[index].shape != LAMP_CLUSTER)
            add_entry(cut, &lamps->nodes[index], view);
    if (are_few)
        return;
    most_count += cut->count;
    add_entry(cut, &lamps->nodes[lamps->sun_count], view);
    while (cut->count < most_count &&
           open_worst(lamps, view, CUT_ERROR_FRACTION / (float)most_count, cut))
        ;
    if (lamps->summing_depth)
        sum_curved_clusters(lamps, view, cut);
    cut->irradiance = 0; /* afresh, since a cluster's estimate can dwarf what replaced it */
    for (uint32_t index = 0; index < cut->count; index++)
        cut->irradiance += cut->entries[index].irradiance;
}

void lamps_cut(const struct lamps *lamps, vec3 position, vec3 normal, float margin,
               uint32_t most_count, struct lamp_cut *cut) {
    cut->count = 0;
    cut->irradiance = 0;
    add_view(lamps, &(struct viewpoint){.position = position, .normal = normal, .margin = margin},
             most_count < LAMPS_MOST_CLUSTERS ? most_count : LAMPS_MOST_CLUSTERS, cut);
    for (const struct mirror *mirror = lamps->mirrors->items;
         mirror < lamps->mirrors->items + lamps->mirrors->count; mirror++) {
        struct viewpoint view = {mirror_point(mirror, position), mirror_direction(mirror, normal),
                                 mirror, margin, cut->count};
        if (fabsf(mirror_height(mirror, position)) > 2 * mirror->thickness)
            add_view(lamps, &view, LAMPS_MOST_IMAGES, cut);
    }
}

static bool holds(const struct lamps *lamps, const struct lamp *whole, const struct lamp *part) {
    size_t index = (size_t)(part - lamps->nodes);
    return whole == part || (whole->shape == LAMP_CLUSTER && index >= whole->first_child &&
                             index < whole->end_child);
}

void lamps_cut_leave_out(const struct lamps *lamps, vec3 position, vec3 normal,
                         struct lamp_source source, struct lamp_cut *cut) {
    const struct mirror *mirror = source.mirror;
    struct viewpoint view = {mirror ? mirror_point(mirror, position) : position,
                             mirror ? mirror_direction(mirror, normal) : normal, .mirror = mirror};
    for (uint32_t index = cut->count; index-- > 0;) {
        const struct lamp *lamp = cut->entries[index].lamp;
        if (cut->entries[index].mirror != mirror ||
            !(holds(lamps, source.lamp, lamp) || holds(lamps, lamp, source.lamp)))
            continue;
        cut->irradiance -= cut->entries[index].irradiance;
        cut->entries[index] = cut->entries[--cut->count];
        /* What else a cluster holds branches off on the way down to the source. */
        while (!holds(lamps, source.lamp, lamp) && cut->count < LAMP_CUT_CAPACITY) {
            const struct lamp *halves = &lamps->nodes[lamp->first_child];
            bool is_second = holds(lamps, &halves[1], source.lamp);
            add_entry(cut, &halves[!is_second], &view);
            lamp = &halves[is_second];
        }
    }
}

/* Whether `choice` falls beyond the first option's share. It is then stretched to [0, 1) again. */
static bool takes_second(float share, float *choice, float *chance) {
    bool is_second = *choice >= share;
    *chance *= is_second ? 1 - share : share;
    *choice =
        float_min(is_second ? (*choice - share) / (1 - share) : *choice / share, 1 - 0x1p-24f);
    return is_second;
}

/* The choice stays as it is and its interval shrinks, which takes no division and no branch. */
const struct lamp *lamps_pick(const struct lamps *lamps, const struct lamp *lamp, float *choice) {
    if (lamp->shape != LAMP_CLUSTER)
        return lamp;
    size_t index = (size_t)(lamp - lamps->nodes);
    float rest = *choice, width = 1;
    for (struct lamp_fork fork = lamps->forks[index]; fork.first_child;
         fork = lamps->forks[index]) {
        float first = width * fork.first_share, is_second = (float)(rest >= first);
        index = fork.first_child + (rest >= first);
        rest -= is_second * first;
        width = first + is_second * (width - 2 * first);
    }
    *choice = float_min(rest / width, 1 - 0x1p-24f);
    return &lamps->nodes[index];
}

/* Lamps that face every way show a quarter of their area. */
static float rough_strength(const struct lamp *lamp, vec3 position) {
    vec3 offset = vec3_subtract(position, lamp->center);
    if (lamp->beam && !beam_may_reach(lamp->beam, offset, lamp->radius))
        return 0;
    float inverse_square = 1 / (vec3_dot(offset, offset) + lamp->radius * lamp->radius + 1e-12f),
          facing = vec3_dot(lamp->axis, offset) * sqrtf(inverse_square),
          length = vec3_length(lamp->axis),
          margin = (1 - length * length) / 4 + length * lamp->radius * sqrtf(inverse_square);
    return lamp->power * inverse_square * float_max(facing + margin, LEAST_PICKED_PROJECTION);
}

static struct lamp_choice pick_sun(const struct lamps *lamps, float *choice) {
    struct lamp_choice chosen = {lamps->nodes, 1};
    for (const struct lamp *last = &lamps->nodes[lamps->sun_count - 1]; chosen.lamp < last;
         chosen.lamp++) {
        float rest = 0;
        for (const struct lamp *sun = chosen.lamp; sun <= last; sun++)
            rest += sun->power;
        if (!takes_second(chosen.lamp->power / rest, choice, &chosen.chance))
            break;
    }
    return chosen;
}

struct lamp_choice lamps_pick_for(const struct lamps *lamps, bool wants_sun, vec3 position,
                                  float *choice) {
    if (wants_sun)
        return pick_sun(lamps, choice);
    struct lamp_choice chosen = {&lamps->nodes[lamps->sun_count], 1};
    while (chosen.lamp->shape == LAMP_CLUSTER) {
        const struct lamp *children = &lamps->nodes[chosen.lamp->first_child];
        float first = rough_strength(&children[0], position),
              both = first + rough_strength(&children[1], position);
        chosen.lamp = &children[takes_second(both > 0 ? first / both : 0, choice, &chosen.chance)];
    }
    return chosen;
}

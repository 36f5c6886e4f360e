#include "radiosity/solve/guide.h"

#include <string.h>

#include "radiosity/base/tolerances.h"

/* Directions are pooled in a grid of this many steps along each axis. */
enum { STEP_COUNT = 6, POOL_COUNT = STEP_COUNT * STEP_COUNT * STEP_COUNT };

enum { NEIGHBOUR_COUNT = 4 };

struct pools {
    struct pool {
        vec3 direction;
        float energy;
    } items[POOL_COUNT];
    uint8_t slots[POOL_COUNT]; /* by step: the item's index plus one, or 0 */
    uint32_t count;
    float opening_energy;
};

static void add_bright(struct pools *pools, struct bearing bearing, float energy) {
    if (bearing_is_of_opening(bearing)) {
        pools->opening_energy += energy;
        return;
    }
    int step = 0;
    for (int axis = 0; axis < 3; axis++)
        step = step * STEP_COUNT + (bearing.axis[axis] + 128) * STEP_COUNT / 256;
    if (!pools->slots[step]) {
        pools->items[pools->count++] = (struct pool){0};
        pools->slots[step] = (uint8_t)pools->count;
    }
    struct pool *pool = &pools->items[pools->slots[step] - 1];
    pool->direction = vec3_add_scaled(pool->direction, bearing_direction(bearing), energy);
    pool->energy += energy;
}

static struct guide_lobes strongest_pools(struct pools *pools) {
    struct guide_lobes lobes = {.opening_energy = pools->opening_energy};
    for (; pools->count && lobes.count < MOST_GUIDE_LOBES; lobes.count++) {
        struct pool *best = pools->items;
        for (struct pool *pool = pools->items; pool < pools->items + pools->count; pool++)
            best = pool->energy > best->energy ? pool : best;
        lobes.energies[lobes.count] = best->energy;
        for (int axis = 0; axis < 3; axis++)
            lobes.bearings[lobes.count].axis[axis] =
                (int8_t)float_clamp(best->direction.axis[axis] / best->energy, -127, 127);
        *best = pools->items[--pools->count];
    }
    return lobes;
}

struct guide_lobes guide_lobes_from_row(const struct form_factor_row *row, const color4 *sent,
                                        float mean_radiance) {
    struct pools pools; /* the items are filled as they are used */
    memset(pools.slots, 0, sizeof pools.slots);
    pools.count = 0;
    pools.opening_energy = 0;
    for (uint32_t index = 0; index < row->plain_count; index++) {
        float radiance = vec3_mean(color4_to_vec3(sent[row->plain[index].target]));
        if (radiance > GUIDE_BRIGHT_RATIO * mean_radiance)
            add_bright(&pools, row->bearings[index],
                       row->plain[index].weight * radiance * radiance);
    }
    for (uint32_t index = 0; index < row->extended_count; index++) {
        float radiance = vec3_mean(color4_to_vec3(sent[row->extended[index].target]));
        if (radiance > GUIDE_BRIGHT_RATIO * mean_radiance)
            add_bright(&pools, row->bearings[row->plain_count + index],
                       vec3_mean(row->extended[index].weight) * radiance * radiance);
    }
    return strongest_pools(&pools);
}

/* The four on its chart that lie toward its corners. At the chart's edge, it may be one itself. */
static void find_neighbours(const struct patch_set *patches, const struct scene *scene,
                            const struct patch *patch, uint32_t neighbours[NEIGHBOUR_COUNT]) {
    vec3 middle = vec3_all(0), reach = vec3_all(0);
    for (int point = 0; point < PATCH_POINT_COUNT; point++)
        middle = vec3_add_scaled(middle, patch->points[point].position, 1.0f / PATCH_POINT_COUNT);
    vec3 scale = patches->instance_scales[patch->instance_index];
    for (int point = 0; point < PATCH_POINT_COUNT; point++) {
        vec3 offset = vec3_multiply(vec3_subtract(patch->points[point].position, middle), scale);
        reach = vec3_dot(offset, offset) > vec3_dot(reach, reach) ? offset : reach;
    }
    uint32_t triangle = patch->points->triangle;
    vec3 inverse = vec3_make(1 / scale.x, 1 / scale.y, 1 / scale.z),
         normal = vec3_normalize(vec3_multiply(
             mesh_triangle_normal(scene->instances[patch->instance_index].mesh, triangle),
             inverse));
    for (int side = 0; side < NEIGHBOUR_COUNT; side++, reach = vec3_cross(normal, reach))
        neighbours[side] = patch_set_find_local(
            patches, patch->instance_index, triangle,
            vec3_add_scaled(middle, vec3_multiply(reach, inverse), GUIDE_NEIGHBOUR_RADII),
            patch->is_back);
}

struct guide_lobes guide_lobes_around(const struct patch_set *patches, const struct scene *scene,
                                      const struct guide_lobes *lobes, uint32_t patch_index) {
    uint32_t members[1 + NEIGHBOUR_COUNT] = {patch_index};
    find_neighbours(patches, scene, &patches->patches[patch_index], members + 1);
    struct pools pools; /* the items are filled as they are used */
    memset(pools.slots, 0, sizeof pools.slots);
    pools.count = 0;
    pools.opening_energy = 0;
    for (int member = 0; member <= NEIGHBOUR_COUNT; member++) {
        const struct guide_lobes *seen = &lobes[members[member]];
        float share = member ? GUIDE_NEIGHBOUR_SHARE : GUIDE_OWN_SHARE;
        pools.opening_energy += share * seen->opening_energy;
        for (uint32_t index = 0; index < seen->count; index++)
            add_bright(&pools, seen->bearings[index], share * seen->energies[index]);
    }
    return strongest_pools(&pools);
}

/* A window may reach into the next block, by a part too small for any of the patch's rays. A
 * hemicube that looked closer only where it found light would lose that part more often than not.
 */
static void add_lobe(struct guide *guide, vec3 direction, float energy) {
    struct affine frame = affine_about(vec3_all(0), direction);
    uint32_t reached = 0;
    for (int side = 0; side < 5; side++) {
        vec3 toward = side ? vec3_add_scaled(direction, frame.column[side % 2],
                                             side > 2 ? GUIDE_REACH : -GUIDE_REACH)
                           : direction;
        uint32_t quarter = hemicube_quarter_toward(toward);
        if (toward.z <= 0 || reached >> quarter & 1)
            continue;
        reached |= 1u << quarter;
        guide->energies[quarter] += side ? GUIDE_SPILL * energy : energy;
    }
}

/* Slats may hide all but thin lines of the sky, which an opening's first cells can miss too. */
static void add_openings(struct guide *guide, const struct opening_view *view, float energy) {
    float total = 0;
    for (uint32_t place = 0; place < view->count; place++)
        total += view->items[place].size;
    for (uint32_t quarter = 0; quarter < 4 * view->count; quarter++)
        guide->energies[4 * HEMICUBE_ROOT_COUNT + quarter] =
            energy * view->items[quarter / 4].size / (4 * total);
}

struct guide guide_from_lobes(const struct guide_lobes *lobes, const struct hemicube *hemicube) {
    struct guide guide = {0};
    float opening_energy = lobes->opening_energy;
    for (uint32_t index = 0; index < lobes->count; index++) {
        vec3 direction = bearing_direction(lobes->bearings[index]);
        float left = opening_view_left(&hemicube->openings, hemicube->openings.count, direction);
        opening_energy += (1 - left) * lobes->energies[index];
        add_lobe(&guide, vec3_normalize(affine_transposed(&hemicube->frame, direction)),
                 left * lobes->energies[index]);
    }
    add_openings(&guide, &hemicube->openings, opening_energy);
    return guide;
}

float guide_energy(const struct guide *guide, struct block_name name) {

    const float *quarters = &guide->energies[(size_t)4 * name.root];
    return name.level == 0   ? quarters[0] + quarters[1] + quarters[2] + quarters[3]
           : name.level == 1 ? quarters[2 * name.row + name.column]
                             : 0;
}

/* The rays start just inside the room, so they meet any pane or curtain in the opening. */
float guide_opening_radiance(const struct patch_set *patches, const struct scene *scene,
                             const struct opening *opening, const color4 *sent) {
    const struct lamp *face = &opening->face;
    uint64_t ray_count = 0;
    struct hemicube hemicube = {.scene = scene, .patches = patches, .ray_count = &ray_count};
    struct block block; /* large, and filled by the cast */
    packet_clear(&block.packet);
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        struct square_point spot = sample_sobol(lane, 1),
                            place = sample_lattice(lane, PACKET_SIZE, 1u << 31);
        vec3 origin = vec3_add_scaled(vec3_add_scaled(face->corner, face->edges[0], spot.u),
                                      face->edges[1], spot.v);
        struct affine frame =
            affine_about(vec3_add_scaled(origin, face->axis, OPENING_LEAST_HEIGHT * face->radius),
                         vec3_negate(face->axis));
        packet_set_ray(&block.packet, (int)lane, frame.translation,
                       affine_direction(&frame, sample_cosine(place)), RAY_FOREVER);
    }
    hemicube_sketch(&hemicube, true, &block);
    float square = 0;
    for (int cell = 0; cell < PACKET_SIZE; cell++)
        square += powf(vec3_mean(color4_to_vec3(sent[block.targets[cell]])), 2);
    for (const struct extension *extension = block.extensions;
         extension < block.extensions + block.extension_count; extension++)
        square += powf(
            vec3_mean(extension->weight) * vec3_mean(color4_to_vec3(sent[extension->target])), 2);
    return sqrtf(square / PACKET_SIZE);
}

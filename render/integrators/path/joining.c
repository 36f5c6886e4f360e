#include "render/integrators/path/joining.h"

#include "render/integrators/path/photon_grid.h"

/* A landing is on another face, round a corner or beyond a thin wall, if the normals' cosine is
 * less than the first, or it is off the plane by more than the second times the radius. */
#define SAME_FACE_COSINE 0.7f
#define SAME_FACE_HEIGHT 0.4f

enum { CACHE_LINE_BYTES = 64 };

struct merge {
    const struct vertex *vertex;
    struct eye_side eye;
    float radius;
    vec3 sum;
};

static void merge_landing(void *context, const struct landing *landing) {
    struct merge *merge = context;
    const struct surface *surface = &merge->vertex->surface;
    const struct lobes *lobes = &merge->vertex->lobes;
    float height =
        vec3_dot(vec3_subtract(landing->surface.position, surface->position), surface->normal);
    if (landing->surface.bsdf->plain != surface->bsdf->plain ||
        fabsf(vec3_dot(landing->surface.normal, surface->normal)) < SAME_FACE_COSINE ||
        fabsf(height) > SAME_FACE_HEIGHT * merge->radius)
        return;
    /* The two faces of a sheet are back to back. */
    if ((vec3_dot(landing->surface.normal, surface->normal) > 0) !=
        (landing->surface.is_back == surface->is_back))
        return;
    for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++)
        if (lobe_is_spread(lobes, lobe))
            merge->sum = vec3_add_scaled(
                merge->sum,
                vec3_multiply(landing->light,
                              lobes_evaluate(lobes, lobe, vec3_negate(landing->direction)).value),
                balance(merge->eye, joint_of(lobes, lobe), landing->side).merge);
}

vec3 join_by_merging(const struct photons *photons, const struct vertex *vertex,
                     struct eye_side eye) {
    struct merge merge = {vertex, eye, .radius = photons->radius};
    photon_grid_visit(photons, vertex->surface.position, merge_landing, &merge);
    return vec3_largest(merge.sum) > 0
               ? vec3_scale(merge.sum, 1 / (PI_F * photons->radius * photons->radius))
               : vec3_all(0);
}

/* The intensity of its diffuse light toward a ray along `direction`, but for the cosine. */
static vec3 landing_intensity(const struct scene *scene, const struct landing *landing,
                              vec3 direction) {
    struct vertex vertex;
    vertex_face(&vertex, scene, &landing->surface, direction);
    vec3 sum = vec3_all(0);
    for (enum lobe lobe = LOBE_SHEEN; lobe < LOBE_COUNT; lobe++)
        sum = vec3_add(sum,
                       lobes_evaluate(&vertex.lobes, lobe, vec3_negate(landing->direction)).value);
    return vec3_multiply(sum, landing->light);
}

struct connection join_by_connecting(const struct walk_plan *plan, const struct vertex *vertex,
                                     struct eye_side eye, bool is_veiled, uint32_t choice) {
    const struct photons *photons = plan->photons;
    const struct scene *scene = plan->emitters->scene;
    const struct landing *landing = photons->sorted[choice % photons->diffuse_count];
    const char *next = (const char *)photons->sorted[(choice + 1) % photons->diffuse_count];
    for (size_t offset = 0; offset < sizeof *landing; offset += CACHE_LINE_BYTES)
        __builtin_prefetch(next + offset);
    vec3 step = vec3_subtract(landing->surface.position, vertex->surface.position),
         direction = vec3_normalize(step), sum = vec3_all(0);
    float distance = vec3_length(step), facing = -vec3_dot(direction, landing->surface.normal),
          cosines = fabsf(facing * vec3_dot(direction, vertex->surface.normal));
    if (!(cosines > 0) || (facing < 0 && landing->surface.bsdf->translucent == 0))
        return (struct connection){0};
    for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++) {
        if (!lobe_is_spread(&vertex->lobes, lobe))
            continue;
        struct joint joint = joint_of(&vertex->lobes, lobe);
        struct eye_side onward = eye_side_extend(eye, joint);
        onward.rivals.edge = edge_score(joint.breadth, cosines, distance);
        sum = vec3_add_scaled(
            sum, lobes_evaluate(&vertex->lobes, lobe, direction).value,
            balance(onward, (struct joint){PI_F, true, landing->surface.bsdf->translucent == 0},
                    landing->side)
                    .connection *
                (is_veiled && !joint.is_diffuse ? scene_clarity(scene, distance) : 1));
    }
    if (!(vec3_largest(sum) > 0))
        return (struct connection){0};
    return (struct connection){
        surface_ray_origin(&vertex->surface, direction),
        surface_ray_origin(&landing->surface, vec3_negate(direction)),
        vec3_scale(vec3_multiply(sum, landing_intensity(scene, landing, direction)),
                   (float)photons->diffuse_count * fabsf(facing) / distance / distance)};
}

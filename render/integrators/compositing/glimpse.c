#include "render/integrators/compositing/glimpse.h"

#include "geometry/scene/rays.h"
#include "geometry/scene/sweep.h"

/* A ray that keeps less than this goes no further. */
#define LEAST_CLARITY 1e-3f

enum { KEPT_LOOK_COUNT = 4 };

struct surface_look {
    const struct bsdf *bsdf;
    vec3 normal, albedo;
    vec3 facing;
};

struct peeling {
    const struct glimpser *glimpser;
    struct glimpse *glimpse;
    float clarities[PACKET_SIZE], lengths[PACKET_SIZE];
    struct surface_look looks[KEPT_LOOK_COUNT]; /* which the rays of one pixel share */
    uint32_t look_count;
};

/* The base colour, times the opacity. */
static vec3 albedo_of(const struct surface *surface) {
    const struct bsdf *bsdf = surface->bsdf;
    if (bsdf->is_unlit)
        return bsdf->emission;
    vec3 specular = vec3_add_scaled(vec3_add_scaled(bsdf->mirror, bsdf->metal_color, bsdf->metal),
                                    bsdf->glass_tint, bsdf->glass);
    return vec3_add(bsdf_diffuse(bsdf, surface->vertex_color), specular);
}

/* Maps are averaged over all that the lens blurs, so that a few rays show no grain. */
static struct surface textured_surface(const struct peeling *peeling, int lane,
                                       struct bsdf *textured) {
    const struct glimpse *glimpse = peeling->glimpse;
    const struct scene *scene = peeling->glimpser->scene;
    float length = peeling->lengths[lane];
    struct surface surface = rays_surface(scene, &glimpse->packet, lane);
    surface_texture(scene, &surface, packet_direction(&glimpse->packet, lane),
                    pixel_cone_width(glimpse->cone, length) *
                        float_max(lens_blur_at(peeling->glimpser->lens, length), 1),
                    textured);
    return surface;
}

static struct surface_look solid_look(struct peeling *peeling, int lane, const struct bsdf *bsdf) {
    for (uint32_t index = 0; index < peeling->look_count; index++)
        if (peeling->looks[index].bsdf == bsdf &&
            vec3_dot(peeling->looks[index].facing, peeling->glimpse->facings[lane]) >=
                CREASE_COSINE)
            return peeling->looks[index];
    struct bsdf textured;
    struct surface surface = textured_surface(peeling, lane, &textured);
    struct surface_look look = {bsdf, surface.shading_normal, albedo_of(&surface),
                                peeling->glimpse->facings[lane]};
    if (peeling->glimpse->is_one_pixel && peeling->look_count < KEPT_LOOK_COUNT)
        peeling->looks[peeling->look_count++] = look;
    return look;
}

static void note_place(const struct peeling *peeling, int lane) {
    const struct glimpser *glimpser = peeling->glimpser;
    const struct packet *packet = &peeling->glimpse->packet;
    struct surface_place *place = &peeling->glimpse->places[lane];
    bool is_sky = packet->instance[lane] == NO_INSTANCE;
    *place = (struct surface_place){
        .depth = is_sky ? DEPTH_OF_NOTHING
                        : peeling->lengths[lane] *
                              fabsf(vec3_dot(packet_direction(packet, lane), glimpser->ahead))};
    if (glimpser->motion && !(is_sky && glimpser->scene->shot.is_background_transparent))
        motion_field_find(glimpser->motion, packet, lane, place->motion);
}

static void add_surface(struct peeling *peeling, int lane, struct surface_look look, float cover) {
    struct glimpse *glimpse = peeling->glimpse;
    uint32_t instance_index = glimpse->packet.instance[lane];
    const struct instance *instance = &peeling->glimpser->scene->instances[instance_index];
    uint32_t material_index = (uint32_t)(look.bsdf - instance->bsdfs);
    glimpse->names[lane] = hash_combine(glimpse->names[lane] + instance_index, material_index);
    if (!glimpse->sums || look.bsdf->visibility & VISIBLE_AS_HOLE)
        return;
    struct surface_sums *sums = &glimpse->sums[glimpse->is_one_pixel ? 0 : lane];
    struct surface_ids ids = peeling->glimpser->ids[instance_index][material_index];
    float weight = glimpse->weight * peeling->clarities[lane];
    sums->normal = vec3_add_scaled(sums->normal, look.normal, weight * cover);
    sums->albedo = vec3_add_scaled(sums->albedo, look.albedo, weight);
    id_ranks_add(&sums->objects, ids.object, weight * cover);
    id_ranks_add(&sums->materials, ids.material, weight * cover);
}

static bool visit(void *context, struct packet *packet, int lane, int depth) {
    struct peeling *peeling = context;
    const struct glimpser *glimpser = peeling->glimpser;
    const struct glimpse *glimpse = peeling->glimpse;
    float clarity = peeling->clarities[lane], through = 0;
    peeling->lengths[lane] += packet->distance[lane];
    vec3 beyond = vec3_all(0);
    if (packet->instance[lane] != NO_INSTANCE) {
        struct surface_look look = {
            .bsdf = instance_bsdf(&glimpser->scene->instances[packet->instance[lane]],
                                  packet->triangle[lane])};
        peeling->glimpse->facings[lane] = vec3_normalize(packet_normal(packet, lane));
        if (look.bsdf->lets_through) {
            struct bsdf textured;
            struct surface surface = textured_surface(peeling, lane, &textured);
            look = (struct surface_look){look.bsdf, surface.shading_normal,
                                         .albedo = albedo_of(&surface)};
            through = surface.bsdf->through;
            beyond = surface_ray_origin(&surface, packet_direction(packet, lane));
        } else if (glimpser->wants_looks && glimpse->sums) {
            look = solid_look(peeling, lane, look.bsdf);
        }
        if (through < 1)
            add_surface(peeling, lane, look, 1 - through);
    }
    peeling->clarities[lane] *= depth < RAY_MOST_LAYERS ? through : 0;
    if (glimpse->places && clarity > 0.5f && peeling->clarities[lane] <= 0.5f)
        note_place(peeling, lane);
    if (peeling->clarities[lane] < LEAST_CLARITY)
        return false;
    packet_set_ray(packet, lane, beyond, packet_direction(packet, lane), RAY_FOREVER);
    return true;
}

uint64_t glimpse_take(const struct glimpser *glimpser, struct glimpse *glimpse) {
    struct peeling peeling = {glimpser, .glimpse = glimpse};
    for (int lane = 0; lane < PACKET_SIZE; lane++) {
        peeling.clarities[lane] = 1;
        glimpse->names[lane] = 0;
    }
    rays_intersect(glimpser->scene, &glimpse->packet);
    if (sweep_settle_hits(glimpser->scene, &glimpse->packet))
        glimpse->packet.times = NULL;
    return PACKET_SIZE + rays_follow(glimpser->scene, &glimpse->packet, visit, &peeling);
}

#include "render/integrators/path/route.h"

bool route_add(const struct route *route, vec3 light) {
    struct light_parts *sum = route->sum;
    if (route->is_caught) {
        sum->caught += vec3_mean(light);
        return false;
    }
    vec3 *parts[] = {[ROUTE_EMISSION] = &sum->emission,
                     [ROUTE_DIRECT] = &sum->direct,
                     [ROUTE_INDIRECT] = &sum->indirect};
    if (route->part != ROUTE_SPECULAR)
        *parts[route->part] = vec3_add(*parts[route->part], vec3_multiply(light, route->share));
    return true;
}

void route_meet_hole(struct route *route, struct vertex *vertex, vec3 weight) {
    vertex->textured = parts_stand_in(vertex->surface.bsdf);
    vertex->surface.bsdf = &vertex->textured;
    surface_lobes(&vertex->surface, &vertex->textured, vertex->lobes.direction, &vertex->lobes);
    parts_add_hole(route->sum, &vertex->textured, weight);
    route->is_caught = vertex->textured.visibility & VISIBLE_AS_CATCHER;
}

static vec3 diffuse_share(const vec3 values[LOBE_COUNT]) {
    vec3 whole = vec3_all(1e-30f),
         diffuse = vec3_add(values[LOBE_DIFFUSE], values[LOBE_TRANSLUCENCY]);
    for (enum lobe lobe = LOBE_REFLECTION; lobe < LOBE_COUNT; lobe++)
        whole = vec3_add(whole, values[lobe]);
    return vec3_make(diffuse.x / whole.x, diffuse.y / whole.y, diffuse.z / whole.z);
}

void route_gather(struct route *route, const struct lobes *lobes) {
    route->part = route->on_way == ROUTE_SPECULAR ? ROUTE_SPECULAR : ROUTE_INDIRECT;
    route->share = route->turns ? vec3_all(1) : diffuse_share(lobes->albedos);
}

void route_aim(struct route *route, const struct lobes *lobes, vec3 direction) {
    if (route->turns)
        return;
    vec3 values[LOBE_COUNT];
    for (enum lobe lobe = 0; lobe < LOBE_COUNT; lobe++)
        values[lobe] = lobes_evaluate(lobes, lobe, direction).value;
    route->part = ROUTE_DIRECT;
    route->share = diffuse_share(values);
}

void route_leave(struct route *route, enum lobe lobe) {
    bool is_diffuse = lobe >= LOBE_DIFFUSE;
    if (lobe == LOBE_THROUGH)
        route->is_caught &= route->turns != 0;
    else if (!route->turns)
        route->on_way = is_diffuse ? ROUTE_DIRECT : ROUTE_SPECULAR;
    else if (is_diffuse && route->on_way == ROUTE_DIRECT)
        route->on_way = ROUTE_INDIRECT;
    route->turns = parts_turn(route->turns, lobe);
    route->part = route->on_way;
    route->share = vec3_all(1);
}

#include "geometry/mesh/prototype.h"

#include "geometry/mesh/builder.h"

/* A multiple of four, so that the outline reaches its bounds. The area is 0.05% short at most. */
enum { SEGMENT_COUNT = 128, BAND_COUNT = SEGMENT_COUNT / 2 };

/* The only material is the first. */
enum { MATERIAL = 0 };

/* A circle of points about a coordinate axis, on a surface of revolution. */
struct circle {
    int axis;
    double height, radius;
    double normal_along, normal_outward;
    float picture_height; /* the second texture coordinate; the first runs once around */
    uint32_t first_point;
};

static double segment_angle(double segment) {
    return 2 * PI * segment / SEGMENT_COUNT;
}

static void revolve(int axis, double along, double outward, double segment, double result[3]) {
    result[axis] = along;
    result[(axis + 1) % 3] = outward * cos(segment_angle(segment));
    result[(axis + 2) % 3] = outward * sin(segment_angle(segment));
}

static bool add_circle(struct builder *builder, struct circle *circle) {
    circle->first_point = builder_point_count(builder);
    for (int segment = 0; segment < SEGMENT_COUNT; segment++) {
        double point[3];
        revolve(circle->axis, circle->height, circle->radius, segment, point);
        if (!builder_add_point(builder, point))
            return false;
    }
    return true;
}

/* A pole shares one point. A cone's tip has no one normal, so each side has that of its middle. */
static bool add_smooth_corner(struct builder *builder, const struct circle *circle,
                              uint32_t segment) {
    bool is_pole = circle->radius == 0;
    float around = ((float)segment + (is_pole ? 0.5f : 0)) / SEGMENT_COUNT;
    segment %= SEGMENT_COUNT;
    double normal[3];
    revolve(circle->axis, circle->normal_along, circle->normal_outward,
            is_pole ? segment + 0.5 : segment, normal);
    return builder_add_corner(
        builder, (struct corner){.point = circle->first_point + (is_pole ? 0 : segment),
                                 .normal = builder_unit_normal(builder, normal),
                                 .coordinates = {around, circle->picture_height}});
}

static bool add_band(struct builder *builder, const struct circle *low, const struct circle *high) {
    for (uint32_t segment = 0; segment < SEGMENT_COUNT; segment++)
        if (!add_smooth_corner(builder, low, segment) ||
            (low->radius > 0 && !add_smooth_corner(builder, low, segment + 1)) ||
            (high->radius > 0 && !add_smooth_corner(builder, high, segment + 1)) ||
            !add_smooth_corner(builder, high, segment) || !builder_close_polygon(builder, MATERIAL))
            return false;
    return true;
}

static bool add_cap(struct builder *builder, const struct circle *circle) {
    for (uint32_t step = 0; step < SEGMENT_COUNT; step++) {
        uint32_t segment = circle->height > 0 ? step : SEGMENT_COUNT - 1 - step;
        double angle = segment_angle(step);
        struct corner corner = {
            .point = circle->first_point + segment,
            .coordinates = {(float)(1 + cos(angle)) / 2, (float)(1 + sin(angle)) / 2}};
        if (!builder_add_corner(builder, corner))
            return false;
    }
    return builder_close_polygon(builder, MATERIAL);
}

static bool add_sphere(struct builder *builder) {
    struct circle low = {0};
    for (int band = 0; band <= BAND_COUNT; band++) {
        double along = -cos(segment_angle(band));
        double outward = band < BAND_COUNT ? sin(segment_angle(band)) : 0;
        struct circle high = {2, along / 2, outward / 2, along, outward, (float)band / BAND_COUNT,
                              0};
        if (!add_circle(builder, &high) || (band > 0 && !add_band(builder, &low, &high)))
            return false;
        low = high;
    }
    return true;
}

/* A cone cut off at `top_radius`. Its side leans in by that much less than 0.5 over a height of 1.
 */
static bool add_frustum(struct builder *builder, int axis, double top_radius) {
    struct circle low = {axis, -0.5, 0.5, 0.5 - top_radius, 1, 0, 0};
    struct circle high = {axis, 0.5, top_radius, 0.5 - top_radius, 1, 1, 0};
    return add_circle(builder, &low) && add_circle(builder, &high) &&
           add_band(builder, &low, &high) && add_cap(builder, &low) &&
           (top_radius == 0 || add_cap(builder, &high));
}

static bool add_cylinder(struct builder *builder) {
    return add_frustum(builder, 1, 0.5);
}

static bool add_cone(struct builder *builder) {
    return add_frustum(builder, 0, 0);
}

/* A unit square across `axis`, facing away from the origin, or along the axis if it lies there. It
 * needs no texture coordinates: the projection of a mesh without any fits one picture to it. */
static bool add_square(struct builder *builder, int axis, double height) {
    static const double around[4][2] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
    for (int index = 0; index < 4; index++) {
        double point[3];
        point[axis] = height;
        point[(axis + 1) % 3] = around[index][height < 0];
        point[(axis + 2) % 3] = around[index][height >= 0];
        struct corner corner = {.point = builder_point_count(builder)};
        if (!builder_add_point(builder, point) || !builder_add_corner(builder, corner))
            return false;
    }
    return builder_close_polygon(builder, MATERIAL);
}

static bool add_cube(struct builder *builder) {
    for (int axis = 0; axis < 3; axis++)
        if (!add_square(builder, axis, -0.5) || !add_square(builder, axis, 0.5))
            return false;
    return true;
}

static bool add_quad(struct builder *builder) {
    return add_square(builder, 2, 0);
}

static const struct {
    const char *name;
    bool (*add)(struct builder *builder);
} shapes[PROTOTYPE_COUNT] = {
    [PROTOTYPE_CUBE] = {"cube", add_cube},
    [PROTOTYPE_SPHERE] = {"sphere", add_sphere},
    [PROTOTYPE_CYLINDER] = {"cylinder", add_cylinder},
    [PROTOTYPE_CONE] = {"cone", add_cone},
    [PROTOTYPE_QUAD] = {"quad", add_quad},
};

const char *prototype_name(enum prototype prototype) {
    return shapes[prototype].name;
}

struct mesh *prototype_create(enum prototype prototype, struct error *err) {
    struct place nowhere = {0};
    struct messages messages = {0};
    struct builder *builder = builder_create(&nowhere, &messages, err);
    struct mesh *mesh = NULL;
    uint32_t material = MATERIAL;
    if (builder && builder_add_material(builder, material_default(), &material) &&
        shapes[prototype].add(builder))
        mesh = builder_finish(builder);
    if (mesh)
        mesh->is_sphere = prototype == PROTOTYPE_SPHERE;
    builder_destroy(builder);
    messages_clear(&messages);
    return mesh;
}

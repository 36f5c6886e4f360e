#include "geometry/script/polygon.h"

#include "geometry/mesh/builder.h"

static bool check_counts(const struct polygon *polygon, struct error *err) {
    size_t point_count = polygon->parts[POLYGON_POINTS].count;
    if (point_count < 3)
        return error_set(err, ERROR_INPUT, polygon->parts[POLYGON_POINTS].place,
                         "a polygon needs a 'points' line with at least 3 points, but has %zu",
                         point_count);
    for (enum polygon_part part = POLYGON_COLORS; part < POLYGON_PART_COUNT; part++) {
        size_t count = polygon->parts[part].count;
        if (count > 1 && count != point_count)
            return error_set(err, ERROR_INPUT, polygon->parts[part].place,
                             "there are %zu %s for %zu points; give one for each, or one for all",
                             count, part == POLYGON_COLORS ? "colors" : "normals", point_count);
    }
    return true;
}

/* NULL if the polygon has none of that part. */
static const double *triple_of(const struct polygon *polygon, enum polygon_part part,
                               size_t index) {
    size_t count = polygon->parts[part].count;
    return count ? polygon->parts[part].triples + 3 * (index % count) : NULL;
}

static bool add_corners(struct builder *builder, const struct polygon *polygon) {
    for (uint32_t index = 0; index < polygon->parts[POLYGON_POINTS].count; index++) {
        const double *color = triple_of(polygon, POLYGON_COLORS, index),
                     *normal = triple_of(polygon, POLYGON_NORMALS, index);
        struct corner corner = {.point = index};
        if (color)
            corner.color = vec3_make((float)color[0], (float)color[1], (float)color[2]);
        if (normal)
            corner.normal = builder_unit_normal(builder, normal);
        if (!builder_add_point(builder, triple_of(polygon, POLYGON_POINTS, index)) ||
            !builder_add_corner(builder, corner))
            return false;
    }
    return true;
}

struct mesh *polygon_build(const struct polygon *polygon, struct messages *messages,
                           struct error *err) {
    if (!check_counts(polygon, err))
        return NULL;
    struct builder *builder = builder_create(&polygon->parts[POLYGON_POINTS].place, messages, err);
    uint32_t material = 0;
    bool is_built = builder &&
                    (polygon->parts[POLYGON_COLORS].count
                         ? builder_vertex_color_material(builder, 1, &material)
                         : builder_add_material(builder, material_default(), &material)) &&
                    add_corners(builder, polygon) && builder_close_polygon(builder, material);
    struct mesh *mesh = is_built ? builder_finish(builder) : NULL;
    builder_destroy(builder);
    if (!mesh && err->kind == ERROR_INPUT)
        err->line = polygon->parts[POLYGON_POINTS].place.line;
    return mesh;
}

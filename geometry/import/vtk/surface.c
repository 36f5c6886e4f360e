#include "geometry/import/vtk/surface.h"

#include <meshoptimizer.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/mesh/outline.h"

#define NO_POINT UINT32_MAX
enum { POINTS_PER_TASK = 4096 }; /* a point is too little work to hand out alone */

/* Steps through the faces of a cell. */
struct walk {
    const struct vtk_shape *shape;
    const uint32_t *points, *end; /* of the cell; in a polyhedron, of what is left of it */
    const char *letters, *next_letters;
    /* The face reached. */
    const uint32_t *corners;
    size_t corner_count;
    uint32_t room[VTK_MOST_FACE_CORNERS];
};

static struct walk walk_of(const struct vtk_cells *cells, const uint8_t *types, size_t cell) {
    const struct vtk_shape *shape = vtk_shape_of(types[cell]);
    return (struct walk){.shape = shape,
                         .points = cells->points + cells->offsets[cell] +
                                   (shape->form == FORM_POLYHEDRON),
                         .end = cells->points + cells->offsets[cell + 1],
                         .next_letters = shape->faces};
}

/* Strips and thin cells have none. */
static bool next_face(struct walk *walk) {
    enum vtk_form form = walk->shape->form;
    if (walk->next_letters) {
        walk->letters = walk->next_letters;
        walk->corners = walk->room;
        for (walk->corner_count = 0; *walk->next_letters >= 'a'; walk->next_letters++)
            walk->room[walk->corner_count++] = walk->points[*walk->next_letters - 'a'];
        walk->next_letters += walk->corner_count > 0;
        return walk->corner_count > 0;
    }
    if (form == FORM_THIN || form == FORM_STRIP || walk->points == walk->end)
        return false;
    size_t count = form == FORM_POLYHEDRON ? *walk->points++ : (size_t)(walk->end - walk->points);
    walk->corners = walk->points;
    walk->corner_count = form == FORM_CURVED_POLYGON ? count / 2 : count;
    walk->points += count;
    return true;
}

static uint32_t middle_after(const struct walk *walk, size_t corner) {
    if (walk->shape->form == FORM_CURVED_POLYGON)
        return walk->corners[walk->corner_count + corner];
    if (walk->shape->middle_count == 0)
        return NO_POINT;
    int middle = vtk_shape_middle(walk->shape, walk->letters[corner],
                                  walk->letters[(corner + 1) % walk->corner_count]);
    return middle == VTK_NO_MIDDLE ? NO_POINT : walk->points[middle];
}

static bool is_solid(const struct vtk_shape *shape) {
    return shape->form == FORM_SOLID || shape->form == FORM_POLYHEDRON;
}

/* Faces are alike if they have the same lowest point and the same sum of their points' hashes. Few
 * faces share a lowest point, so 64 bits make a mistake vanishingly rare. */
struct entry {
    uint64_t hash;
    uint32_t face;  /* counted through all the cells */
    uint32_t solid; /* a hash of its cell's points, which is 0 only for a flat cell */
};

struct surface {
    struct reader *reader;
    const struct vtk_cells *cells;
    const uint8_t *types;
    const struct vtk_attributes *attributes; /* of the cell that is being added */
    uint32_t *joined; /* for each point, one number for all in its place; NULL with one piece */
    size_t face_count;
    size_t *starts; /* into `entries`, by lowest point */
    struct entry *entries;
    bool *is_kept;
    uint32_t *ring;
    size_t ring_capacity;
};

static uint32_t joined_point(const struct surface *surface, uint32_t point) {
    return surface->joined ? surface->joined[point] : point;
}

static uint32_t lowest_point(const struct surface *surface, const struct walk *walk) {
    uint32_t lowest = walk->corner_count > 0 ? UINT32_MAX : 0;
    for (size_t index = 0; index < walk->corner_count; index++) {
        uint32_t point = joined_point(surface, walk->corners[index]);
        lowest = point < lowest ? point : lowest;
    }
    return lowest;
}

/* A corner given twice running counts once, as where a hexahedron stands in for a wedge. */
static uint64_t hash_face(const struct surface *surface, const struct walk *walk) {
    uint64_t sum = 0;
    for (size_t index = 0; index < walk->corner_count; index++) {
        uint32_t point = joined_point(surface, walk->corners[index]);
        uint32_t before = walk->corners[index > 0 ? index - 1 : walk->corner_count - 1];
        uint64_t mixed = (point + UINT64_C(1)) * 0x9e3779b97f4a7c15u;
        mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93u;
        if (point != joined_point(surface, before))
            sum += mixed ^ mixed >> 32;
    }
    return sum;
}

/* Pieces may overlap, so a cell that two of them have must be known for one. Within one piece no
 * cell is given twice, and its number will do. */
static uint32_t hash_solid(const struct surface *surface, size_t cell) {
    struct walk walk = walk_of(surface->cells, surface->types, cell);
    if (!is_solid(walk.shape))
        return 0;
    uint64_t sum = surface->joined ? 0 : cell;
    while (surface->joined && next_face(&walk))
        sum += hash_face(surface, &walk);
    return (uint32_t)(sum % UINT32_MAX) + 1;
}

/* A counting sort, by lowest point. */
static bool list_faces(struct surface *surface, size_t point_count) {
    surface->starts = array_create(point_count + 2, sizeof *surface->starts);
    if (!surface->starts)
        return error_out_of_memory(surface->reader->err);
    for (size_t cell = 0; cell < surface->cells->count; cell++)
        for (struct walk walk = walk_of(surface->cells, surface->types, cell); next_face(&walk);) {
            surface->starts[lowest_point(surface, &walk) + 1]++;
            surface->face_count++;
        }
    if (surface->face_count > UINT32_MAX)
        return READER_FAIL(surface->reader, "the cells are over the limit of %u faces", UINT32_MAX);
    surface->entries = array_create(surface->face_count, sizeof *surface->entries);
    surface->is_kept = array_create(surface->face_count, sizeof *surface->is_kept);
    if (!surface->entries || !surface->is_kept)
        return error_out_of_memory(surface->reader->err);
    for (size_t point = 0, start = 0; point <= point_count; point++) {
        size_t count = surface->starts[point + 1];
        surface->starts[point + 1] = start;
        start += count;
    }
    uint32_t face = 0;
    for (size_t cell = 0; cell < surface->cells->count; cell++) {
        uint32_t solid = hash_solid(surface, cell);
        for (struct walk walk = walk_of(surface->cells, surface->types, cell); next_face(&walk);)
            surface->entries[surface->starts[lowest_point(surface, &walk) + 1]++] =
                (struct entry){hash_face(surface, &walk), face++, solid};
    }
    return true;
}

static int compare_entries(const void *first, const void *second) {
    const struct entry *a = first, *b = second;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    if (a->solid != b->solid)
        return a->solid < b->solid ? -1 : 1;
    return a->face < b->face ? -1 : 1;
}

/* Of faces that are alike, the first flat cell stands for all. Without one, those of two solids are
 * inside. */
static void choose_faces(struct surface *surface, size_t point_count) {
#pragma omp parallel for schedule(dynamic, POINTS_PER_TASK) if (point_count > POINTS_PER_TASK)
    for (size_t point = 0; point < point_count; point++) {
        struct entry *entries = surface->entries + surface->starts[point];
        size_t count = surface->starts[point + 1] - surface->starts[point];
        qsort(entries, count, sizeof *entries, compare_entries);
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && entries[end].hash == entries[first].hash)
                end++;
            surface->is_kept[entries[first].face] =
                entries[first].solid == 0 || entries[first].solid == entries[end - 1].solid;
        }
    }
}

/* Writers disagree on the order of a solid's points, so its volume decides which way is out. */
static bool is_inside_out(const struct builder *builder, struct walk walk) {
    double volume = 0;
    const double *apex = NULL;
    while (is_solid(walk.shape) && next_face(&walk))
        for (size_t index = 2; index < walk.corner_count; index++) {
            const double *first = builder_point(builder, walk.corners[0]);
            double area[3];
            outline_area_vector(first, builder_point(builder, walk.corners[index - 1]),
                                builder_point(builder, walk.corners[index]), area);
            apex = apex ? apex : first;
            for (int axis = 0; axis < 3; axis++)
                volume += area[axis] * (first[axis] - apex[axis]);
        }
    return volume < 0;
}

static bool add_ring(struct surface *surface, size_t cell, uint32_t *ring, size_t count,
                     bool is_reversed) {
    for (size_t index = 1; is_reversed && 2 * index < count; index++) {
        uint32_t point = ring[index];
        ring[index] = ring[count - index];
        ring[count - index] = point;
    }
    return vtk_add_face(surface->reader,
                        (struct vtk_run){surface->attributes, cell, ring, count, NULL});
}

/* A corner between two curved edges is cut off as a triangle, and what is left is one polygon. */
static bool add_face(struct surface *surface, size_t cell, const struct walk *walk,
                     bool is_reversed) {
    if (!ARRAY_RESERVE(surface->ring, surface->ring_capacity, 2 * walk->corner_count))
        return error_out_of_memory(surface->reader->err);
    size_t count = 0;
    for (size_t corner = 0; corner < walk->corner_count; corner++) {
        uint32_t ear[3] = {middle_after(walk, (corner > 0 ? corner : walk->corner_count) - 1),
                           walk->corners[corner], middle_after(walk, corner)};
        bool is_ear = walk->letters && ear[0] != NO_POINT && ear[2] != NO_POINT;
        if (!is_ear)
            surface->ring[count++] = ear[1];
        if (ear[2] != NO_POINT)
            surface->ring[count++] = ear[2];
        if (is_ear && !add_ring(surface, cell, ear, 3, is_reversed))
            return false;
    }
    return add_ring(surface, cell, surface->ring, count, is_reversed);
}

/* A curved line gives both its ends first. */
static bool add_thin_cell(struct surface *surface, struct vtk_run run) {
    uint8_t type = surface->types[run.cell];
    if (type == VTK_EMPTY_CELL)
        return true;
    if (type <= VTK_POLY_VERTEX)
        return vtk_add_points(surface->reader, run);
    if (type > VTK_POLY_LINE && run.count > 2) {
        if (!ARRAY_RESERVE(surface->ring, surface->ring_capacity, run.count))
            return error_out_of_memory(surface->reader->err);
        for (size_t index = 0; index < run.count; index++)
            surface->ring[index] = run.points[index == 0              ? 0
                                              : index + 1 < run.count ? index + 1
                                                                      : 1];
        run.points = surface->ring;
    }
    return vtk_add_line(surface->reader, run);
}

static bool add_cell(struct surface *surface, size_t cell, size_t *face) {
    struct builder *builder = surface->reader->builder;
    const struct walk start = walk_of(surface->cells, surface->types, cell);
    struct vtk_run run = {surface->attributes, cell, start.points,
                          (size_t)(start.end - start.points), NULL};
    if (start.shape->form == FORM_STRIP)
        return vtk_add_strip(surface->reader, run);
    if (start.shape->form == FORM_THIN)
        return add_thin_cell(surface, run);
    bool is_measured = false, is_reversed = false;
    for (struct walk walk = start; next_face(&walk);) {
        if (!surface->is_kept[(*face)++])
            continue;
        is_reversed = is_measured ? is_reversed : is_inside_out(builder, start);
        is_measured = true;
        if (!add_face(surface, cell, &walk, is_reversed))
            return false;
    }
    return true;
}

static bool join_pieces(struct surface *surface, size_t point_count) {
    if (!(surface->joined = array_create(point_count, sizeof *surface->joined)))
        return error_out_of_memory(surface->reader->err);
    (void)meshopt_generateVertexRemap(surface->joined, NULL, point_count,
                                      builder_point(surface->reader->builder, 0), point_count,
                                      sizeof(double[3]));
    return true;
}

bool vtk_add_surface(struct reader *reader, const struct vtk_grid *grid) {
    struct surface surface = {
        .reader = reader, .cells = &grid->cells, .types = grid->types, .attributes = grid->pieces};
    if (grid->is_straightened)
        messages_add(reader->messages, MESSAGE_NOTE, reader->text.place,
                     "Lagrange and Bezier cells are drawn straight between their corners");
    size_t point_count = builder_point_count(reader->builder);
    bool is_added =
        (grid->piece_count <= 1 || point_count == 0 || join_pieces(&surface, point_count)) &&
        list_faces(&surface, point_count);
    if (is_added)
        choose_faces(&surface, point_count);
    free(surface.joined);
    free(surface.starts);
    free(surface.entries);
    for (size_t cell = 0, face = 0, next = 1; is_added && cell < grid->cells.count; cell++) {
        while (next < grid->piece_count && grid->pieces[next].first_cell <= cell)
            surface.attributes = &grid->pieces[next++];
        is_added = add_cell(&surface, cell, &face);
    }
    free(surface.is_kept);
    free(surface.ring);
    return is_added;
}

/* What is kept of the arrays on the points and cells of a VTK dataset, legacy or XML, and the faces
 * and lines that wear it. */
#ifndef GEOMETRY_IMPORT_VTK_DATA_H
#define GEOMETRY_IMPORT_VTK_DATA_H
#include "geometry/import/common/reader.h"

struct vtk_color {
    vec3 linear;
    float alpha;
};

/* Bits of the array vtkGhostType. */
enum { GHOST_DUPLICATE_CELL = 1, GHOST_HIDDEN_POINT = 2, GHOST_HIDDEN_CELL = 32 };

/* Of all points or of all cells. Each may be NULL. */
struct vtk_data {
    struct vtk_color *colors;
    vec3 *normals;
    float (*coordinates)[2];
    double *values; /* of the wanted field */
    uint8_t *ghosts;
};

/* Those of one piece. Starts zeroed. */
struct vtk_attributes {
    struct vtk_data points, cells;
    uint32_t first_point; /* its numbers among those of all the pieces */
    size_t first_cell;
    uint32_t plain_material;
};

/* An array of a file, to be read once from its start. */
struct vtk_source {
    bool (*read)(void *context, double *value); /* fills the reader's error record if it fails */
    void *context;
    size_t tuple_count, component_count;
};

/* Lists the array among the fields, and says whether vtk_keep_named has a use for it. */
bool vtk_note_name(struct reader *reader, const struct vtk_data *data, const char *name,
                   bool *is_needed);
bool vtk_keep_named(struct reader *reader, struct vtk_data *data, const char *name,
                    struct vtk_source source);
/* Of 3 components; of 1 to 3; and of 1 to 4: grey, grey and alpha, RGB or RGBA. The caller frees
 * what they make, even on failure. */
bool vtk_keep_normals(struct reader *reader, struct vtk_data *data, struct vtk_source source);
bool vtk_keep_coordinates(struct reader *reader, struct vtk_data *data, struct vtk_source source);
bool vtk_read_colors(struct reader *reader, struct vtk_source source, double full_scale,
                     struct vtk_color **colors);

/* Some points of one cell, by their numbers among those of all the pieces. */
struct vtk_run {
    const struct vtk_attributes *attributes;
    size_t cell;
    const uint32_t *points;
    size_t count;
    const uint32_t *placed; /* their numbers in the builder, if those are others */
};

bool vtk_add_face(struct reader *reader, struct vtk_run run);
bool vtk_add_strip(struct reader *reader, struct vtk_run run);
/* These three add nothing unless the builder takes lines. */
bool vtk_add_line(struct reader *reader, struct vtk_run run);
bool vtk_add_points(struct reader *reader, struct vtk_run run);
/* For a piece that has no cells, as files of particles often do. */
bool vtk_add_loose_points(struct reader *reader, const struct vtk_attributes *attributes);
/* Fails, unless the builder may lack faces. */
bool vtk_allow_no_surface(struct reader *reader, bool has_cells);

/* Whether any were kept. */
bool vtk_has_attributes(const struct vtk_attributes *attributes);
void vtk_free_attributes(struct vtk_attributes *attributes);
#endif

/* One item of a PLY element: a line of an ASCII file, or a run of bytes in a binary one. */
#ifndef GEOMETRY_IMPORT_PLY_RECORD_H
#define GEOMETRY_IMPORT_PLY_RECORD_H
#include "geometry/import/ply/header.h"

struct ply_list {
    double *values;
    size_t count, capacity;
};

/* Starts zeroed, and is used again for each item. The values may be NaN or infinite. */
struct ply_record {
    double values[PLY_UNUSED + 1]; /* by role */
    struct ply_list indices, coordinates;
};

/* Reads the next item, which is the one numbered `index` of its element. */
bool ply_read_record(struct reader *reader, const struct ply_header *header,
                     const struct ply_element *element, size_t index, struct ply_record *record);
void ply_free_record(struct ply_record *record);
#endif

/* The words and arrays of a legacy VTK file. Keywords are always text; the values of arrays are
 * text wrapped in any way, or big-endian binary that starts on the next line. */
#ifndef GEOMETRY_IMPORT_VTK_SCANNER_H
#define GEOMETRY_IMPORT_VTK_SCANNER_H
#include "geometry/import/vtk/data.h"

struct vtk_scanner {
    struct reader *reader;
    struct span line; /* what is left of the current line */
    size_t file_size;
    bool is_binary;
    bool is_past_binary_data; /* after which line numbers mean nothing */
};

enum vtk_type_kind { VTK_SIGNED, VTK_UNSIGNED, VTK_REAL, VTK_BIT, VTK_STRING, VTK_VARIANT };

struct vtk_type {
    enum vtk_type_kind kind;
    size_t size; /* in bytes, of a binary number */
};

struct vtk_array {
    const char *section; /* for messages */
    struct vtk_type type;
    size_t tuple_count, component_count;
    size_t read_count;
    struct vtk_scanner *scanner; /* set by vtk_array_begin */
};

/* All points, or all cells, while their arrays are read. */
struct vtk_owner {
    const char *section, *things;
    size_t count;
    bool is_of_points;
    struct vtk_data *data;
    double *scalars; /* waiting for their lookup table */
    struct span table_name;
};

/* False, with no error, at the end of the file. */
bool vtk_next_word(struct vtk_scanner *scanner, struct span *word);
/* Takes the next word only if it is this one. */
bool vtk_take_keyword(struct vtk_scanner *scanner, const char *keyword);
bool vtk_expect_keyword(struct vtk_scanner *scanner, const char *keyword);
bool vtk_expect_word(struct vtk_scanner *scanner, const char *section, struct span *word);
/* Refuses a count that a file of this size cannot hold, so the result is safe to allocate. */
bool vtk_read_count(struct vtk_scanner *scanner, const char *section, size_t *count);
bool vtk_read_type(struct vtk_scanner *scanner, const char *section, struct vtk_type *type);

/* Call once the array's header is read; it checks the size as vtk_read_count does. */
bool vtk_array_begin(struct vtk_scanner *scanner, struct vtk_array *array);
/* The same for an array that may be a field of its owner, who may be NULL. */
bool vtk_array_begin_named(struct vtk_scanner *scanner, struct vtk_array *array, struct span name,
                           const struct vtk_owner *owner);
struct vtk_source vtk_array_source(struct vtk_array *array);
/* The next `count` numbers, which may be NaN or infinite. */
bool vtk_array_read(struct vtk_scanner *scanner, struct vtk_array *array, double *values,
                    size_t count);
/* Skips the values not yet read, and the METADATA that may follow them. */
bool vtk_array_end(struct vtk_scanner *scanner, struct vtk_array *array);
/* The arrays that follow the keyword FIELD. Without an owner they are skipped. */
bool vtk_read_field(struct vtk_scanner *scanner, const struct vtk_owner *owner);
#endif

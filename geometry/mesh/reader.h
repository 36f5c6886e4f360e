/* What the reader of every mesh format is given. */
#ifndef GEOMETRY_MESH_READER_H
#define GEOMETRY_MESH_READER_H
#include "geometry/base/text.h"
#include "geometry/mesh/builder.h"

struct reader {
    struct text text; /* its place is the one that errors and warnings blame */
    struct builder *builder;
    struct messages *messages;
    struct error *err;
};

/* Fills the reader's error record with a fault of the input, and is false. */
#define READER_FAIL(reader, ...)                                                                   \
    (error_set((reader)->err, ERROR_INPUT, (reader)->text.place, __VA_ARGS__), false)

/* Opens the text, and refuses the stub that Git LFS leaves in place of a file. */
bool reader_open(struct reader *reader, const char *path);
/* Gives NaN for "nan", "inf" and their like, which only the caller can judge. */
bool reader_number(struct reader *reader, struct span word, double *value);
/* Fails, quoting the word that stands where `expected` should. */
bool reader_unexpected(struct reader *reader, struct span word, const char *expected);
#endif

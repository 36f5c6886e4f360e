/* What the reader of every mesh format is given. */
#ifndef GEOMETRY_IMPORT_COMMON_READER_H
#define GEOMETRY_IMPORT_COMMON_READER_H
#include "geometry/base/inputs.h"
#include "geometry/import/common/fields.h"
#include "geometry/mesh/builder.h"

struct asset;

struct reader {
    struct text text; /* its place is the one that errors and warnings blame */
    struct builder *builder;
    struct inputs *inputs; /* or NULL */
    struct messages *messages;
    struct error *err;
    bool skips_pictures; /* their files are noted, but a blank stands in for each */
    struct fields fields;
    struct asset *asset; /* that keeps the names of parts; NULL for a sketch */
};

/* Fills the reader's error record with a fault of the input, and is false. */
#define READER_FAIL(reader, ...)                                                                   \
    (error_set((reader)->err, ERROR_INPUT, (reader)->text.place, __VA_ARGS__), false)

/* Opens the file, and refuses the stub that Git LFS leaves in its place. Close the text even if
 * this fails. */
bool reader_open(struct reader *reader, const char *path, bool is_text);
/* Gives NaN for "nan", "inf" and their like, which only the caller can judge. */
bool reader_number(struct reader *reader, struct span word, double *value);
/* Fails, quoting the word that stands where `expected` should. */
bool reader_unexpected(struct reader *reader, struct span word, const char *expected);

/* reader_number for the next word, of which there must be one. */
static inline bool reader_take_number(struct reader *reader, struct span *rest, double *value) {
    (void)span_skip_blanks(rest);
    const char *begin = rest->begin;
    if (span_take_double(rest, value) && (rest->begin == rest->end || byte_is_blank(*rest->begin)))
        return true;
    struct span word;
    rest->begin = begin;
    (void)span_next_word(rest, &word);
    return reader_number(reader, word, value);
}
#endif

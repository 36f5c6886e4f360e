/* The statements that OBJ and MTL files are both made of: a keyword, then its arguments. */
#ifndef GEOMETRY_IMPORT_OBJ_SYNTAX_H
#define GEOMETRY_IMPORT_OBJ_SYNTAX_H
#include "geometry/import/common/reader.h"

/* Skips blank lines and comments, and joins lines that end in a backslash. False at the end. */
bool obj_next_statement(struct text *text, struct span *keyword, struct span *arguments);

static inline bool obj_is_at_word_end(const struct span *rest) {
    return rest->begin == rest->end || byte_is_blank(*rest->begin) || *rest->begin == '#';
}

/* Skips blanks. False at the end of the statement or at a comment. */
static inline bool obj_find_word(struct span *rest) {
    while (rest->begin != rest->end && byte_is_blank(*rest->begin))
        rest->begin++;
    return !obj_is_at_word_end(rest);
}

/* Counts all the arguments, and stores the first `capacity`. They may be NaN. */
bool obj_read_numbers(struct reader *reader, struct span arguments, double *numbers,
                      size_t capacity, size_t *count);
/* The arguments as one name, which may hold spaces, or a # as in "Material #25". */
struct span obj_name(struct span arguments);
/* Fails on a word that cannot be a keyword, since skipping its line could shift every index. */
bool obj_check_keyword(struct reader *reader, struct span keyword);
/* Whether the comments with which the file begins name the program, in any letter case. */
bool obj_is_signed_by(struct span file, const char *program);
#endif

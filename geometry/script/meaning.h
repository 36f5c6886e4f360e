/* Digests of what a script says, as against how it is typed: one for each stage of a render.
 *
 * Every line counts, as its words and the values of its numbers, unless it is known to bear only on
 * a later stage. So a new statement can cost a render that was not needed, but never a stale one.
 */
#ifndef GEOMETRY_SCRIPT_MEANING_H
#define GEOMETRY_SCRIPT_MEANING_H
#include "geometry/base/inputs.h"
#include "geometry/motion/formula.h"

struct meaning {
    struct digester *digesters[ON_NOTHING]; /* all NULL if no digests are wanted */
    enum bearing_on bearing;                /* of the current line */
    struct span rest;                       /* the part of it that is not yet counted */
};

/* `inputs` may be NULL. False if memory runs out. */
bool meaning_open(struct meaning *meaning, const struct inputs *inputs);
/* Leaves the digests in `inputs`. */
void meaning_close(struct meaning *meaning, struct inputs *inputs);

/* Ends the line before. The text must last until this one is ended. */
void meaning_begin_line(struct meaning *meaning, struct span line, enum bearing_on bearing);
void meaning_end_line(struct meaning *meaning);
/* The value counts in place of the word, if that is in the current line. */
void meaning_add_number(struct meaning *meaning, struct span word, struct number number);
/* For text in which spaces and commas matter. */
void meaning_add_text(struct meaning *meaning, struct span text);

/* For a statement, on a surface or else on a point or a camera. */
enum bearing_on meaning_of_statement(struct span line, bool is_on_surface);
#endif

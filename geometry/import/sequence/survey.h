/* The reading of a sequence's files. Private to this folder. */
#ifndef GEOMETRY_IMPORT_SEQUENCE_SURVEY_H
#define GEOMETRY_IMPORT_SEQUENCE_SURVEY_H
#include "geometry/import/sequence/sequence.h"

/* Reads every step, and fills in all that is known of the steps and of the whole. May give the
 * first step's sketch, which saves reading it again; the caller owns it, even on failure. */
bool survey_steps(struct sequence *sequence, struct inputs *inputs, struct messages *messages,
                  struct sketch **first, struct error *err);
/* It is an error if the files are no longer as they were. */
struct sketch *survey_read_again(const struct sequence *sequence, uint32_t step,
                                 bool needs_textures, struct error *err);
#endif

/* Our values as Jansson's. Each returns a new reference, or NULL if memory runs out; json_pack's
 * "o" and the functions ending in _new pass a NULL on, so one check at the end finds it. */
#ifndef RENDER_APP_CLI_JSON_OUTPUT_H
#define RENDER_APP_CLI_JSON_OUTPUT_H
#include <jansson.h>
#include <stdio.h>

#include "geometry/base/error.h"
#include "render/app/compare/measure.h"
#include "render/app/files/json_text.h"

/* JSON has no infinity or NaN: they become null. */
json_t *json_from_number(double number);
json_t *json_from_numbers(const double *numbers, size_t count);
/* An object with the measures that are not NaN. */
json_t *json_from_measures(const struct measures *measures);
/* Each takes both references, and returns the longer array or object. */
json_t *json_appended(json_t *array, json_t *item);
json_t *json_merged(json_t *object, json_t *more);

/* Takes the reference, which may be NULL. `name` is the stream's, for a message. */
bool json_print(json_t *value, FILE *stream, const char *name, struct error *err);
/* The same, to a file that appears whole or not at all. */
bool json_save(json_t *value, const char *path, struct error *err);
#endif

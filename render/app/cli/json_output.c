#include "render/app/cli/json_output.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/app/files/output_file.h"

json_t *json_from_number(double number) {
    /* Adding zero turns -0 into 0. */
    return isfinite(number) ? json_real(number + 0.0) : json_null();
}

json_t *json_from_numbers(const double *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t index = 0; index < count; index++)
        array = json_appended(array, json_from_number(numbers[index]));
    return array;
}

json_t *json_appended(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *json_merged(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *json_from_measures(const struct measures *measures) {
    json_t *object = json_object();
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (!isnan(measures->values[measure]))
            object = json_merged(object, json_pack("{s:o}", measure_kind(measure)->key,
                                                   json_from_number(measures->values[measure])));
    return object;
}

bool json_print(json_t *value, FILE *stream, const char *name, struct error *err) {
    if (!value)
        return error_out_of_memory(err);
    bool printed = (json_dumpf(value, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(DBL_DIG)) == 0 &&
                    fputc('\n', stream) != EOF) ||
                   output_file_fail(name, err);
    json_decref(value);
    return printed;
}

bool json_save(json_t *value, const char *path, struct error *err) {
    struct output_file file;
    if (!output_file_open(&file, path, err)) {
        json_decref(value);
        return false;
    }
    if (json_print(value, file.stream, path, err))
        return output_file_commit(&file, err);
    output_file_discard(&file);
    return false;
}

#include "geometry/base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(struct error *err, enum error_kind kind, struct place place, const char *format,
               ...) {
    err->kind = kind;
    err->line = place.line;
    (void)snprintf(err->file, sizeof err->file, "%s", place.file ? place.file : "");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(err->cause, sizeof err->cause, format, arguments);
    va_end(arguments);
    return false;
}

bool error_out_of_memory(struct error *err) {
    return error_set(err, ERROR_SYSTEM, (struct place){0}, "out of memory");
}

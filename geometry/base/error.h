/* The record in which a fallible function says why it failed. Only the program prints it. */
#ifndef GEOMETRY_BASE_ERROR_H
#define GEOMETRY_BASE_ERROR_H
#include <stdbool.h>
#include <stddef.h>

/* A mismatch is a comparison that was made, and failed. */
enum error_kind { ERROR_NONE, ERROR_INPUT, ERROR_SYSTEM, ERROR_INTERNAL, ERROR_MISMATCH };

enum { ERROR_FILE_CAPACITY = 4096, ERROR_CAUSE_CAPACITY = 1024 };

/* Where in the input something stands. The file may be NULL, and the line 0, if unknown. */
struct place {
    const char *file;
    size_t line;
};

struct error {
    enum error_kind kind;
    char file[ERROR_FILE_CAPACITY]; /* empty if no file is to blame */
    size_t line;
    char cause[ERROR_CAUSE_CAPACITY];
};

/* Each of these fills err and returns false, so that a caller can return its result. */
__attribute__((format(printf, 4, 5))) bool error_set(struct error *err, enum error_kind kind,
                                                     struct place place, const char *format, ...);
bool error_out_of_memory(struct error *err);
#endif

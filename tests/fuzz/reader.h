/* What the fuzz targets share. */
#ifndef TESTS_FUZZ_READER_H
#define TESTS_FUZZ_READER_H
#include <stddef.h>
#include <stdint.h>

/* libFuzzer's entry point, which each target defines. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Loads the bytes as a scene from a file of that name. Aborts unless the result is an error with
 * a cause, or a movie that keeps the promises of movie.h and mesh.h. Returns 0. */
int fuzz_reader(const char *name, const uint8_t *bytes, size_t size);
#endif

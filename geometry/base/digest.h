/* A fingerprint of bytes, by the 128-bit XXH3: the same on every machine and in every release. It
 * shows accidents and edits, but is no defence against forgery. */
#ifndef GEOMETRY_BASE_DIGEST_H
#define GEOMETRY_BASE_DIGEST_H
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct digest {
    char text[33]; /* 32 hexadecimal digits */
};

struct digest digest_of_bytes(const void *bytes, size_t size);
/* False unless `path` is a regular file that can be read. */
bool digest_of_file(const char *path, struct digest *digest);

/* The same for bytes that come a few at a time. NULL if memory runs out. */
struct digester *digester_create(void);
void digester_add(struct digester *digester, const void *bytes, size_t size);
struct digest digester_result(const struct digester *digester);
void digester_destroy(struct digester *digester); /* accepts NULL */

/* For a value with no padding and no pointer. */
#define DIGESTER_ADD(digester, value) digester_add(digester, &(value), sizeof(value))

static inline bool digest_equal(struct digest first, struct digest second) {
    return strcmp(first.text, second.text) == 0;
}
#endif

/* Writes glTF files for tests. */
#ifndef TESTS_SUPPORT_GLTF_TEXT_H
#define TESTS_SUPPORT_GLTF_TEXT_H
#include "tests/support/scratch.h"

/* A square from -1 to 1 that faces the file's +Z, which is our -Y. */
#define GLTF_CARD "'POSITION':<f3 -1 -1 0 1 -1 0 -1 1 0 1 1 0>"
#define GLTF_STRIP(attributes, more)                                                               \
    "{'primitives':[{'mode':5,'attributes':{" attributes "}" more "}]}"

/* `members` are those of the root but for "asset", with single quotes. Each <f3 1 2 3> in them
 * becomes the index of an accessor of those numbers. Its letter is the type: f, or b B h H as in
 * Python's struct, after an n if it is normalized. Then comes the count of components. */
const char *gltf_text_write(struct scratch *scratch, const char *name, const char *members);
#endif

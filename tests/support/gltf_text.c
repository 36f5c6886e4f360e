#include "tests/support/gltf_text.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/check.h"

enum { TEXT_CAPACITY = 8192, DATA_CAPACITY = 8192, FIRST_COMPONENT_CODE = 5120 };

struct packing {
    json_t *accessors;
    char data[DATA_CAPACITY];
    size_t size;
};

static void pack_number(struct packing *packing, char letter, double value) {
    float real = (float)value;
    uint32_t bits = (uint32_t)(letter == 'f' ? 0 : (int32_t)value);
    size_t size = letter == 'f' ? 4 : letter == 'h' || letter == 'H' ? 2 : 1;
    if (letter == 'f')
        memcpy(&bits, &real, sizeof bits);
    assert_true(packing->size + size <= DATA_CAPACITY);
    for (size_t byte = 0; byte < size; byte++)
        packing->data[packing->size++] = (char)(bits >> 8 * byte);
}

/* Returns the place of its closing bracket. */
static const char *pack_accessor(struct packing *packing, const char *text) {
    static const char letters[] = "bBhH..f";
    bool is_normalized = *text == 'n';
    char letter = text[is_normalized], *rest = NULL;
    long width = strtol(text + is_normalized + 1, &rest, 10), count = 0;
    size_t start = packing->size += -packing->size % 4;
    for (; *rest != '>'; count++)
        pack_number(packing, letter, strtod(rest, &rest));
    json_t *type = width == 1    ? json_string("SCALAR")
                   : width == 16 ? json_string("MAT4")
                                 : json_sprintf("VEC%ld", width);
    json_t *accessor = json_pack("{s:i, s:i, s:i, s:i, s:b, s:o}", "bufferView", 0, "byteOffset",
                                 (int)start, "count", (int)(count / width), "componentType",
                                 FIRST_COMPONENT_CODE + (int)(strchr(letters, letter) - letters),
                                 "normalized", is_normalized, "type", type);
    assert_int_equal(json_array_append_new(packing->accessors, accessor), 0);
    return rest;
}

static void add_data(struct scratch *scratch, const char *name, const struct packing *packing,
                     json_t *root) {
    char file[64];
    (void)snprintf(file, sizeof file, "%s.bin", name);
    scratch_write_bytes(scratch, file, packing->data, packing->size);
    json_t *lists =
        json_pack("{s:O, s:[{s:i, s:i}], s:[{s:s, s:i}]}", "accessors", packing->accessors,
                  "bufferViews", "buffer", 0, "byteLength", (int)packing->size, "buffers", "uri",
                  file, "byteLength", (int)packing->size);
    assert_int_equal(json_object_update_new(root, lists), 0);
}

const char *gltf_text_write(struct scratch *scratch, const char *name, const char *members) {
    struct packing packing = {.accessors = json_array()};
    char text[TEXT_CAPACITY] = "{\"asset\":{\"version\":\"2.0\"},", *end = text + strlen(text);
    assert_true(strlen(text) + strlen(members) + 2 < sizeof text);
    for (const char *next = members; *next; next++)
        if (*next == '<') {
            end += snprintf(end, sizeof "999", "%u",
                            (unsigned)json_array_size(packing.accessors) % 1000);
            next = pack_accessor(&packing, next + 1);
        } else {
            *end++ = (char)(*next == '\'' ? '"' : *next);
        }
    *end = '}';
    json_error_t failure;
    json_t *root = json_loads(text, JSON_DECODE_INT_AS_REAL, &failure);
    if (!root)
        fail_msg("%s, at byte %d of %s", failure.text, failure.position, text);
    const char *path = scratch_write(scratch, name, text);
    if (packing.size > 0) {
        add_data(scratch, name, &packing, root);
        assert_int_equal(json_dump_file(root, path, 0), 0);
    }
    json_decref(root);
    json_decref(packing.accessors);
    return path;
}

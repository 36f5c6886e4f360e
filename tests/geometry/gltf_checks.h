/* A small glTF file with a material of the test's choosing. */
#ifndef TESTS_GEOMETRY_GLTF_CHECKS_H
#define TESTS_GEOMETRY_GLTF_CHECKS_H
#include <stdio.h>
#include <string.h>

#include "geometry/material/maps.h"
#include "geometry/scene/texturing.h"
#include "tests/geometry/pictures.h"

#define COLOR_MAP "'pbrMetallicRoughness':{'metallicFactor':0,'baseColorTexture':{'index':0"
#define USING(extension) "'extensionsUsed':['" extension "'],"

/* One triangle, whose texture coordinates are its x and y. Its picture is clear green at the top
 * left, red at the top right, and blue below. The JSON is given with single quotes. */
static inline const char *write_gltf(struct reading *reading, const char *top,
                                     const char *material) {
    static const float numbers[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1};
    static const uint8_t pixels[] = {0, 255, 0, 64, 255, 0, 0, 255, 0, 0, 255, 255, 0, 0, 255, 255};
    scratch_write_bytes(&reading->scratch, "a b.bin", numbers, sizeof numbers);
    write_png(&reading->scratch, "é.png", 2, 2, PNG_FORMAT_RGBA, pixels);
    char text[2048];
    int length = snprintf(
        text, sizeof text,
        "{'asset':{'version':'2.0'},%s'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
        "'materials':[{%s}],'textures':[{'source':0}],'images':[{'uri':'%%C3%%A9.png'}],"
        "'buffers':[{'byteLength':60,'uri':'a%%20b.bin'}],"
        "'bufferViews':[{'buffer':0,'byteLength':60}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC2'}]}",
        top, material);
    assert_true(length < (int)sizeof text);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return scratch_write(&reading->scratch, "a.gltf", text);
}

static inline struct material textured_at(const struct mesh *mesh, float u, float v) {
    return texturing_material(&(struct texturing){mesh, material_of(mesh, 0), NULL},
                              &(struct mesh_point){.u = u, .v = v});
}

static inline struct material gltf_at(struct reading *reading, const char *top,
                                      const char *material, float u, float v) {
    const struct mesh *mesh = read_file(reading, write_gltf(reading, top, material));
    assert_int_equal(reading->messages.count, 0);
    return textured_at(mesh, u, v);
}
#endif

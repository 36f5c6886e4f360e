/* The layers that a frame may have beside its picture. */
#ifndef RENDER_FILM_PASSES_H
#define RENDER_FILM_PASSES_H
#include <stdbool.h>
#include <stdint.h>

enum pass {
    PASS_DEPTH,
    PASS_NORMAL,
    PASS_ALBEDO,
    PASS_MOTION,
    PASS_OBJECT_ID, /* these two are each a struct id_ranks */
    PASS_MATERIAL_ID,
    PASS_EMISSION,
    PASS_DIRECT,
    PASS_INDIRECT,
    PASS_SPECULAR,
    PASS_COUNT
};

/* Sets of passes, a bit for each. */
enum {
    SURFACE_PASSES = (1 << PASS_EMISSION) - 1,
    LIGHT_PASSES = (1 << PASS_COUNT) - 1 - SURFACE_PASSES,
    DIFFUSE_PASSES = 1 << PASS_DIRECT | 1 << PASS_INDIRECT
};

#define PASS_NAMES "depth, normal, albedo, motion, id, emission, direct, indirect and specular"
/* Where there is no surface; as in Blender. */
#define DEPTH_OF_NOTHING 1e10f

uint32_t pass_component_count(enum pass pass);
/* Names with commas between, in any letter case. */
bool passes_parse(const char *list, unsigned *set);
const char *pass_name(enum pass pass);
#endif

/* One thread's state in pass two. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_SHADER_H
#define RENDER_INTEGRATORS_TWO_PASS_SHADER_H
#include "radiosity/elements/shading.h"
#include "render/camera/eye.h"
#include "render/integrators/two_pass/fine/lookout.h"
#include "render/integrators/two_pass/gloss/points.h"
#include "render/integrators/two_pass/quality.h"
#include "render/integrators/two_pass/splats.h"
#include "render/integrators/two_pass/tally.h"

enum { SHADER_SPOT_CAPACITY = 48 };

/* A piece of surface whose light has been worked out for this pixel. */
struct spot {
    const struct bsdf *bsdf;
    vec3 position, normal;
    struct shading shading; /* if it were white */
    uint32_t wall_count;    /* of the frustum that reached it */
};

struct shader {
    struct lighting_reader reader;
    struct pixel_settings settings;
    const struct lens *lens;
    const struct splats *splats; /* and their strands */
    bool is_blurred;             /* a pixel's rays spread over a lens or a shutter */
    uint32_t slice_index;        /* of the shutter; each takes other samples */
    struct gloss_tile *gloss;
    /* The rest is of the pixel at hand. */
    struct lookout *lookout; /* NULL unless its rays are watched */
    uint32_t place;          /* in the tile, row by row */
    bool is_square;          /* its rays go to four pixels in turn, of which it is the first */
    bool is_in_crowd;        /* its block has an edge of one, which hides the flaws of its light */
    struct pixel_cone cone;
    uint32_t seed, spot_count;
    float smooth_pixels; /* the least among the spots that count for much */
    struct parts_tally tally;
    struct spot spots[SHADER_SPOT_CAPACITY];
};

/* The position is in the picture. It may lie on the tile's far edge, if no gloss is to be noted. */
static inline void shader_begin_pixel(struct shader *shader, uint32_t x, uint32_t y,
                                      struct pixel_cone cone) {
    shader->place = y % GLOSS_TILE_SIZE * GLOSS_TILE_SIZE + x % GLOSS_TILE_SIZE;
    shader->is_square = shader->is_in_crowd = false;
    shader->seed = hash_combine(x + (shader->slice_index << 16), y);
    shader->cone = cone;
    shader->spot_count = 0;
    shader->smooth_pixels = INFINITY;
    tally_clear(&shader->tally);
}

/* That of the pixel to which this lane of a packet belongs. */
static inline struct gloss_pixel *shader_gloss(const struct shader *shader, int lane) {
    uint32_t quarter = shader->is_square ? (uint32_t)lane % 4 : 0;
    return shader->gloss->pixels[shader->place + quarter % 2 + quarter / 2 * GLOSS_TILE_SIZE];
}

static inline struct pixel_tally *shader_tally(struct shader *shader, int lane) {
    return &shader->tally.pixels[shader->is_square ? lane % TALLY_PIXEL_COUNT : 0];
}

/* Whether the camera sees emitters and the sky. */
static inline bool shader_shows_sources(const struct shader *shader) {
    return shader->reader.lighting->settings.light != LIGHT_BOUNCED;
}

/* The same for one surface, which a ray meets after so many others. */
static inline bool shader_shows_emission(const struct shader *shader, const struct surface *surface,
                                         uint32_t depth) {
    return shader_shows_sources(shader) && vec3_largest(surface->bsdf->emission) > 0 &&
           (depth || !splats_include(shader->splats, surface->instance_index, surface->triangle));
}

/* For rays of the pixel at hand, each of which stands for a cell of this size. */
static inline struct lookout shader_lookout(const struct shader *shader, float cell_pixels) {
    return (struct lookout){shader->splats->strands, shader->lens, shader->cone,
                            .cell_pixels = cell_pixels, .has_one_view = !shader->lens->blurs};
}
#endif

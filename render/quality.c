#include "render/quality.h"

#include <stdlib.h>

static const struct quality_settings draft = {
    .lighting = {.patch_count = 600,
                 .patch_level = 0,
                 .residual_fraction = 1e-3,
                 .quick_gather = {0, 1, 0.1f},
                 .careful_gather = {0, 2, 0.025f},
                 .careful_pixels = 12,
                 .probe_gather = {2, 4, 0.003f},
                 .patch_shadows = {1, 0, 8},
                 .element_shadows = {16, 48, 12},
                 .pixel_shadows = {8, 16, 8},
                 .probe_shadows = {256, 1024, 48},
                 .gathered_detail = {64, 4, 8, 0.04f},
                 .direct_detail = {24, 3, 8, 0.04f}},
    .pixels = {
        .most_sample_count = 16, .noise_levels = 8, .deepest_bounce = 8, .highlight_ray_count = 8}};

static const struct quality_settings good = {.lighting = {.patch_count = 1500,
                                                          .patch_level = 1,
                                                          .residual_fraction = 5e-5,
                                                          .quick_gather = {0, 2, 0.04f},
                                                          .careful_gather = {1, 3, 0.007f},
                                                          .careful_pixels = 7,
                                                          .probe_gather = {3, 5, 0.0005f},
                                                          .patch_shadows = {4, 0, 12},
                                                          .element_shadows = {32, 192, 32},
                                                          .pixel_shadows = {16, 64, 16},
                                                          .probe_shadows = {1024, 4096, 64},
                                                          .gathered_detail = {48, 1.7f, 8, 0.012f},
                                                          .direct_detail = {16, 1.6f, 7, 0.01f}},
                                             .pixels = {.most_sample_count = 256,
                                                        .noise_levels = 2,
                                                        .deepest_bounce = 16,
                                                        .highlight_ray_count = 16}};

static const struct quality_settings final = {.lighting = {.patch_count = 12000,
                                                           .patch_level = 2,
                                                           .residual_fraction = 1e-5,
                                                           .quick_gather = {1, 3, 0.012f},
                                                           .careful_gather = {2, 4, 0.003f},
                                                           .careful_pixels = 6,
                                                           .probe_gather = {3, 6, 0.0002f},
                                                           .patch_shadows = {4, 0, 24},
                                                           .element_shadows = {64, 512, 64},
                                                           .pixel_shadows = {32, 256, 48},
                                                           .probe_shadows = {2048, 16384, 128},
                                                           .gathered_detail = {32, 1.1f, 6, 0.004f},
                                                           .direct_detail = {10, 1.6f, 5, 0.003f}},
                                              .pixels = {.most_sample_count = 1024,
                                                         .noise_levels = 0.7f,
                                                         .deepest_bounce = 32,
                                                         .highlight_ray_count = 64}};

#define TUNE(name, field)                                                                          \
    if (getenv(name))                                                                              \
    s.field = (__typeof__(s.field))atof(getenv(name))
struct quality_settings quality_settings(enum quality quality) {
    struct quality_settings s = quality == QUALITY_DRAFT   ? draft
                                : quality == QUALITY_FINAL ? final
                                                           : good;
    TUNE("PC", lighting.patch_count);
    TUNE("PL", lighting.patch_level);
    TUNE("G0", lighting.careful_gather.first_level);
    TUNE("G1", lighting.careful_gather.last_level);
    TUNE("GN", lighting.careful_gather.noise_fraction);
    TUNE("GC", lighting.gathered_detail.coarsest_pixels);
    TUNE("GF", lighting.gathered_detail.finest_pixels);
    TUNE("GE", lighting.gathered_detail.error_fraction);
    TUNE("DC", lighting.direct_detail.coarsest_pixels);
    TUNE("DF", lighting.direct_detail.finest_pixels);
    TUNE("DE", lighting.direct_detail.error_fraction);
    TUNE("EP", lighting.element_shadows.probe_ray_count);
    TUNE("EM", lighting.element_shadows.most_ray_count);
    TUNE("PP", lighting.pixel_shadows.probe_ray_count);
    TUNE("PM", lighting.pixel_shadows.most_ray_count);
    TUNE("Q1", lighting.quick_gather.last_level);
    TUNE("QN", lighting.quick_gather.noise_fraction);
    TUNE("CP", lighting.careful_pixels);
    TUNE("GL", lighting.gathered_detail.lenient_pixels);
    TUNE("DL", lighting.direct_detail.lenient_pixels);
    TUNE("AN", pixels.noise_levels);
    TUNE("AM", pixels.most_sample_count);
    TUNE("PS", lighting.patch_shadows.probe_ray_count);
    return s;
}

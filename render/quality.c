#include "render/quality.h"

static const struct quality_settings draft = {
    .lighting = {.patch_count = 400,
                 .patch_level = 0,
                 .residual_fraction = 1e-3,
                 .quick_gather = {0, 1, 0.1f, {4, 8, 6}},
                 .careful_gather = {0, 2, 0.025f, {8, 32, 12}},
                 .careful_pixels = 12,
                 .probe_gather = {.first_level = 2, .last_level = 4, .noise_fraction = 0.003f},
                 .patch_shadows = {1, 0, 8},
                 .element_shadows = {16, 48, 12},
                 .pixel_shadows = {8, 16, 8},
                 .probe_shadows = {256, 1024, 48},
                 .gathered_detail = {64, 4, 8, 0.04f},
                 .direct_detail = {24, 3, 8, 0.04f},
                 .speck_pixels = 2},
    .pixels = {.most_sample_count = 16,
               .most_blur_sample_count = 32,
               .noise_levels = 8,
               .deepest_bounce = 8,
               .highlight_ray_count = 8,
               .shares_edges = true}};

static const struct quality_settings good = {
    .lighting = {.patch_count = 1100,
                 .patch_level = 1,
                 .residual_fraction = 5e-5,
                 .quick_gather = {0, 2, 0.05f, {8, 32, 12}},
                 .careful_gather = {1, 3, 0.007f, {16, 128, 24}},
                 .careful_pixels = 9,
                 .probe_gather = {.first_level = 3, .last_level = 5, .noise_fraction = 0.0005f},
                 .patch_shadows = {4, 0, 12},
                 .element_shadows = {32, 128, 32},
                 .pixel_shadows = {16, 64, 16},
                 .probe_shadows = {1024, 4096, 128},
                 .gathered_detail = {48, 1.7f, 8, 0.012f},
                 .direct_detail = {16, 1.6f, 7, 0.01f},
                 .speck_pixels = 0.7f},
    .pixels = {.most_sample_count = 256,
               .most_blur_sample_count = 256,
               .noise_levels = 2.5f,
               .deepest_bounce = 16,
               .highlight_ray_count = 16}};

static const struct quality_settings final = {
    .lighting = {.patch_count = 6000,
                 .patch_level = 2,
                 .residual_fraction = 1e-5,
                 .quick_gather = {1, 3, 0.012f, {16, 128, 24}},
                 .careful_gather = {2, 4, 0.003f, {32, 512, 64}},
                 .careful_pixels = 6,
                 .probe_gather = {.first_level = 3, .last_level = 6, .noise_fraction = 0.0002f},
                 .patch_shadows = {4, 0, 24},
                 .element_shadows = {64, 512, 64},
                 .pixel_shadows = {32, 256, 48},
                 .probe_shadows = {2048, 16384, 128},
                 .gathered_detail = {32, 1.1f, 6, 0.004f},
                 .direct_detail = {10, 1.6f, 5, 0.003f},
                 .speck_pixels = 0.35f},
    .pixels = {.most_sample_count = 1024,
               .most_blur_sample_count = 2048,
               .noise_levels = 0.7f,
               .deepest_bounce = 32,
               .highlight_ray_count = 64}};

struct quality_settings quality_settings(enum quality quality) {
    return quality == QUALITY_DRAFT ? draft : quality == QUALITY_FINAL ? final : good;
}

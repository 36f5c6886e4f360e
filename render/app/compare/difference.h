/* How one picture differs from another of its size: as numbers, and as a heat map. */
#ifndef RENDER_APP_COMPARE_DIFFERENCE_H
#define RENDER_APP_COMPARE_DIFFERENCE_H
#include "render/app/compare/encoded.h"
#include "render/app/compare/measure.h"
#include "render/app/files/image_file.h"

/* An error that is just seen in a smooth wall. */
#define DIFFERENCE_DEFAULT_THRESHOLD 8.0

/* Fills every measure but flicker, with the same digits at any thread count. */
bool difference_measure(const struct encoded *image, const struct encoded *reference,
                        double threshold, struct measures *measures, struct error *err);
/* Each pixel has the heat colour of its worst channel. */
bool difference_write_heat_map(const struct encoded *image, const struct encoded *reference,
                               const char *path, enum image_format format, struct error *err);
#endif

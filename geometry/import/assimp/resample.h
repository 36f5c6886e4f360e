/* Turns a file's curves into an asset's channels. A file keys angles, focal lengths and the like,
 * each on its own, and a channel holds what they come to, in straight steps. */
#ifndef GEOMETRY_IMPORT_ASSIMP_RESAMPLE_H
#define GEOMETRY_IMPORT_ASSIMP_RESAMPLE_H
#include "geometry/import/assimp/fcurve.h"
#include "geometry/import/assimp/session.h"

enum { PLACEMENT_WIDTH = sizeof(struct asset_placement) / sizeof(double) };

/* One number of the file. */
struct parameter {
    double rest;
    const struct fcurve *curve; /* in the clip at hand, or NULL */
};

struct curve_track {
    enum asset_target target; /* TARGET_TRANSLATION stands for a whole struct asset_placement */
    uint32_t index;
    const struct parameter *parameters;
    size_t parameter_count;
    /* From the values of the parameters. If NULL, each is a number of the result, times `factor`.
     */
    void (*evaluate)(const void *context, const double *values, double *result);
    const void *context;
    double factor;
    bool is_bent; /* by `evaluate`, so that a straight curve does not give a straight channel */
};

/* The part of the file's time that a clip shows. */
struct time_range {
    double start, end;
};

#define NO_TIME_RANGE ((struct time_range){INFINITY, -INFINITY})

/* Widens the range to the curve's keys. */
void resample_cover(struct time_range *range, const struct fcurve *curve);
/* Fails once the clips have more than their limit. */
bool resample_count_numbers(struct session *session, double count);
void resample_rest_values(const struct parameter *parameters, size_t count, double *values);
void resample_begin_clip(struct session *session, const char *name, struct time_range range);
/* Adds to the latest clip the channels that leave their rest. */
bool resample_write(struct session *session, const struct curve_track *track,
                    struct time_range range);
bool resample_write_all(struct session *session, const struct curve_track *tracks, size_t count,
                        struct time_range range);
#endif

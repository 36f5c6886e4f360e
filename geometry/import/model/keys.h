/* The value of one channel at any time, as glTF's appendix C defines it. */
#ifndef GEOMETRY_IMPORT_MODEL_KEYS_H
#define GEOMETRY_IMPORT_MODEL_KEYS_H
#include "geometry/import/common/asset.h"

/* The last key that the time has reached, or else the first. */
uint32_t keys_find(const struct asset_channel *channel, double seconds);
/* Writes the first `count` numbers, of which a rotation needs all. It may not be of unit length. */
void keys_sample(const struct asset_channel *channel, double seconds, double *values, size_t count);
bool keys_are_constant(const struct asset_channel *channel);
/* Whether it leaps between two times: by a step, or where two keys have one time. */
bool keys_jump(const struct asset_channel *channel, double from, double to);
#endif

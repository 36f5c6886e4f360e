#include "geometry/mesh/colormap.h"

#include <float.h>
#include <stdint.h>

#include "geometry/base/srgb.h"

enum { KNOT_COUNT = 65 };
/* A place this far out is interpolated without overflow. */
#define FARTHEST_PLACE 1e30
/* Darker than any model without a field, and unlike the middle of coolwarm. */
#define GREY_OF_NAN 0.25f

/* Even samples, in sRGB, of the maps of van der Walt and Smith (2015), Moreland (2009) and
 * Mikhailov (2019). Straight lines between them stay within 2 of 255. */
static const uint32_t knots[COLORMAP_GRAY][KNOT_COUNT] = {
    [COLORMAP_VIRIDIS] = {0x440154, 0x46065A, 0x470D60, 0x471365, 0x48186A, 0x481D6F, 0x482374,
                          0x482878, 0x472D7B, 0x46327E, 0x453681, 0x443B84, 0x424086, 0x404587,
                          0x3F4989, 0x3D4E8A, 0x3B528B, 0x39568C, 0x375A8D, 0x355E8D, 0x33638D,
                          0x31668E, 0x2F6A8E, 0x2E6E8E, 0x2C728E, 0x2B768E, 0x297A8E, 0x287D8E,
                          0x26818E, 0x25858E, 0x23898E, 0x228C8D, 0x21908C, 0x20948C, 0x1F988B,
                          0x1E9B8A, 0x1F9F88, 0x20A387, 0x21A685, 0x24AA83, 0x28AE80, 0x2CB17E,
                          0x31B57B, 0x37B877, 0x3EBC74, 0x45BF70, 0x4CC26C, 0x54C667, 0x5DC963,
                          0x65CC5D, 0x6ECE58, 0x78D152, 0x82D34C, 0x8CD646, 0x96D83F, 0xA0DA39,
                          0xABDC32, 0xB5DE2B, 0xC0DF24, 0xCBE11F, 0xD5E21A, 0xE0E318, 0xEAE51A,
                          0xF4E61E, 0xFDE725},
    [COLORMAP_INFERNO] = {0x000004, 0x02010A, 0x040312, 0x07051B, 0x0B0724, 0x10092D, 0x150B37,
                          0x1A0C40, 0x210C4A, 0x270B53, 0x2E0A5A, 0x360960, 0x3C0965, 0x430A68,
                          0x4A0C6B, 0x500E6C, 0x57106D, 0x5D126E, 0x63146E, 0x6A176E, 0x70196E,
                          0x761B6D, 0x7D1E6D, 0x83206B, 0x89226A, 0x902468, 0x962766, 0x9C2964,
                          0xA32B61, 0xA92E5F, 0xAF315C, 0xB53458, 0xBB3755, 0xC13A51, 0xC63E4D,
                          0xCC4149, 0xD14644, 0xD64A40, 0xDB4F3B, 0xDF5437, 0xE35932, 0xE75F2D,
                          0xEB6528, 0xEE6B23, 0xF1711E, 0xF47819, 0xF67F14, 0xF8860F, 0xF98D0A,
                          0xFA9407, 0xFB9C06, 0xFCA309, 0xFCAB0F, 0xFCB217, 0xFBBA1F, 0xFAC228,
                          0xF9CA32, 0xF7D23D, 0xF5D949, 0xF3E156, 0xF2E865, 0xF1EF75, 0xF3F586,
                          0xF6FA96, 0xFCFFA4},
    [COLORMAP_COOLWARM] = {0x3B4CC0, 0x3F53C6, 0x445ACC, 0x4961D2, 0x4D68D7, 0x526EDC, 0x5775E1,
                           0x5D7BE6, 0x6282EA, 0x6788EE, 0x6C8EF1, 0x7294F4, 0x779AF7, 0x7CA0F9,
                           0x82A5FB, 0x87AAFC, 0x8DB0FE, 0x93B4FE, 0x98B9FF, 0x9EBDFF, 0xA3C2FE,
                           0xA8C5FE, 0xAEC9FC, 0xB3CCFB, 0xB8D0F9, 0xBDD2F7, 0xC2D5F4, 0xC7D7F1,
                           0xCCD9EE, 0xD0DAEA, 0xD5DBE6, 0xD9DCE1, 0xDDDDDD, 0xE1DBD7, 0xE5D8D1,
                           0xE8D6CB, 0xECD3C5, 0xEED0BF, 0xF1CCB9, 0xF3C8B3, 0xF4C4AD, 0xF6C0A7,
                           0xF7BBA0, 0xF7B69A, 0xF7B194, 0xF7AB8D, 0xF7A687, 0xF5A081, 0xF49A7B,
                           0xF29375, 0xF18D6F, 0xEE8669, 0xEC7F63, 0xE8775D, 0xE57058, 0xE16852,
                           0xDE604D, 0xD95847, 0xD55042, 0xD0473D, 0xCB3E38, 0xC53334, 0xC0282F,
                           0xBA162B, 0xB40426},
    [COLORMAP_TURBO] = {0x30123B, 0x351E58, 0x392A73, 0x3D358B, 0x4040A1, 0x424BB5, 0x4456C7,
                        0x4661D6, 0x466BE3, 0x4775EE, 0x467FF6, 0x4589FC, 0x4293FF, 0x3D9DFE,
                        0x37A7FA, 0x30B1F4, 0x29BBEC, 0x22C4E3, 0x1DCDD8, 0x19D5CE, 0x18DCC3,
                        0x19E3B9, 0x1EE8B0, 0x26EDA5, 0x31F299, 0x3EF68C, 0x4CF97E, 0x5CFB71,
                        0x6BFD64, 0x7BFE58, 0x8AFF4D, 0x97FE43, 0xA3FD3C, 0xADFA38, 0xB8F735,
                        0xC2F234, 0xCCED34, 0xD5E635, 0xDEE037, 0xE6D838, 0xEDD03A, 0xF3C83A,
                        0xF8C03A, 0xFBB738, 0xFDAE35, 0xFEA331, 0xFE982C, 0xFD8C27, 0xFB8022,
                        0xF9741D, 0xF56817, 0xF15D13, 0xEC520F, 0xE6490B, 0xE04009, 0xD93807,
                        0xD23105, 0xCA2A04, 0xC02302, 0xB71D02, 0xAC1701, 0xA11101, 0x950D01,
                        0x880802, 0x7A0403},
};

const char *colormap_keyword(enum colormap_name name) {
    static const char *const keywords[COLORMAP_COUNT] = {"viridis", "inferno", "coolwarm", "turbo",
                                                         "gray"};
    return keywords[name];
}

static double encoded_channel(enum colormap_name name, double place, int channel) {
    if (name == COLORMAP_GRAY)
        return place;
    double along = place * (KNOT_COUNT - 1), first = fmin(floor(along), KNOT_COUNT - 2);
    const uint32_t *pair = &knots[name][(int)first];
    int shift = 16 - 8 * channel;
    double low = pair[0] >> shift & UINT8_MAX, high = pair[1] >> shift & UINT8_MAX;
    return (low + (high - low) * (along - first)) / UINT8_MAX;
}

void colormap_fill(struct colormap *colormap, enum colormap_name name) {
    for (int step = 0; step <= COLORMAP_STEP_COUNT; step++)
        for (int channel = 0; channel < 3; channel++)
            colormap->colors[step].axis[channel] = (float)srgb_to_linear(
                encoded_channel(name, (double)step / COLORMAP_STEP_COUNT, channel));
}

/* A fraction in two floats, and its power of two. */
vec3 colormap_pack(double value) {
    if (!isfinite(value))
        return vec3_make(0, FLT_MAX, 0);
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return vec3_make((float)fraction, (float)exponent, (float)(fraction - (float)fraction));
}

double colormap_unpack(vec3 packed) {
    return packed.y == FLT_MAX ? NAN : ldexp((double)packed.x + packed.z, (int)packed.y);
}

/* The ends are rounded as the values were, so that a value that is at an end stays there. */
vec3 colormap_place(struct interval range, double value) {
    if (isnan(value))
        return vec3_make(0, 1, 0);
    double low = colormap_unpack(colormap_pack(range.low));
    double high = colormap_unpack(colormap_pack(range.high));
    double place = low == high && value == low ? 0.5 : (value - low) / (high - low);
    return vec3_make(
        (float)interval_clamp((struct interval){-FARTHEST_PLACE, FARTHEST_PLACE}, place), 0, 0);
}

vec3 colormap_color(const struct colormap *colormap, vec3 place) {
    if (place.y > 0)
        return vec3_all(GREY_OF_NAN);
    float along = float_clamp(place.x, 0, 1) * COLORMAP_STEP_COUNT;
    int step = (int)float_min(along, COLORMAP_STEP_COUNT - 1);
    return vec3_blend(colormap->colors[step], colormap->colors[step + 1], along - (float)step);
}

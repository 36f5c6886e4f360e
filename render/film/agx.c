/* Blender does not apply the formula to a pixel. It blends the formula's values at the nodes of a
 * lattice, which for pure colours gives up to 24 levels more or less. So the same is done here. */
#include "render/film/agx.h"

#define GREY 0.18f
#define SCREEN_GAMMA 2.4f
/* The curve runs between these stops below and above grey, and has this slope there. */
#define STOPS_BELOW 10.0f
#define STOPS_ABOVE 6.5f
#define GREY_SLOPE 2.4f
/* Of the shift of hue that a curve on each channel causes, the share that is kept. */
#define HUE_SHIFT_SHARE 0.4f
/* The lattice is even in stops of FilmLight's E-Gamut, from the same black. */
#define LATTICE_STOPS 25.0f
enum { LATTICE_SIDE = 57 };

/* Matrices, by rows. The inset draws Rec. 2020's primaries toward white, so that bright colours
 * fade to it. The outset partly undoes that, and ends in Rec. 709. */
static const vec3 to_e_gamut[3] = {{{0.5593711f, 0.3047833f, 0.1358456f}},
                                   {{0.0762207f, 0.7879718f, 0.1358075f}},
                                   {{0.0655267f, 0.1645468f, 0.7699265f}}};
static const vec3 e_gamut_to_2020[3] = {{{1.1375808f, 0.0083504f, -0.1459312f}},
                                        {{-0.0190875f, 1.2153352f, -0.1962478f}},
                                        {{-0.0973111f, -0.1008732f, 1.1981844f}}};
static const vec3 inset[3] = {{{0.8566272f, 0.0951212f, 0.0482516f}},
                              {{0.1373190f, 0.7612420f, 0.1014390f}},
                              {{0.1118982f, 0.0767994f, 0.8113024f}}};
static const vec3 outset[3] = {{{1.9648874f, -0.8559885f, -0.1088989f}},
                               {{-0.2993134f, 1.3263980f, -0.0270846f}},
                               {{-0.1643527f, -0.2381840f, 1.4025367f}}};

/* What counts as the brightness of a colour that lies outside a gamut. */
struct gamut {
    vec3 weights;   /* of its luminance */
    float exponent; /* a colour counts by that alone to the degree of luminance^exponent */
};

static const struct gamut rec_2020 = {{{0.2658180f, 0.5984699f, 0.1357121f}}, INFINITY};
static const struct gamut rec_709 = {{{0.2103524f, 0.6497910f, 0.1398566f}}, 0.08f};

static vec3 convert(const vec3 rows[3], vec3 color) {
    return vec3_make(vec3_dot(rows[0], color), vec3_dot(rows[1], color), vec3_dot(rows[2], color));
}

static float smallest(vec3 color) {
    return -vec3_largest(vec3_negate(color));
}

/* Its luminance, plus that of its part that is not grey, which keeps deep blues from going black.
 */
static float brightness(const struct gamut *gamut, vec3 color) {
    float luminance = vec3_dot(gamut->weights, color);
    float plain_share =
        isinf(gamut->exponent) ? 0 : powf(float_clamp(luminance, 0, 1), gamut->exponent);
    return luminance + (1 - plain_share) * (luminance - smallest(color));
}

/* Adds white until no channel is negative, and takes back the brightness that this added. */
static vec3 bring_into(const struct gamut *gamut, vec3 color) {
    if (smallest(color) >= 0)
        return color;
    vec3 lifted = vec3_subtract(color, vec3_all(smallest(color)));
    return vec3_scale(lifted,
                      float_clamp(brightness(gamut, color) / brightness(gamut, lifted), 0, 1));
}

/* On each side of grey, y = x / (1 + (x/a)^1.5)^(1/1.5), with the asymptote a that makes it reach
 * black or white at the end of the range. Gives linear light. */
static float curve(float light) {
    const float range = STOPS_BELOW + STOPS_ABOVE, grey_signal = powf(GREY, 1 / SCREEN_GAMMA);
    float stops = float_max(log2f(float_max(light, 1e-10f) / GREY), -STOPS_BELOW);
    float run = GREY_SLOPE * (stops < 0 ? STOPS_BELOW : STOPS_ABOVE) / range;
    float rise = stops < 0 ? grey_signal : 1 - grey_signal, x = GREY_SLOPE * stops / range;
    float bend = powf(fabsf(x), 1.5f) * (powf(rise, -1.5f) - powf(run, -1.5f));
    return powf(float_max(grey_signal + x / powf(1 + bend, 1 / 1.5f), 0), SCREEN_GAMMA);
}

/* In sixths of a turn from red. */
static float hue_of(vec3 color) {
    int top = vec3_largest_axis(color);
    return 2 * (float)top + (color.axis[(top + 1) % 3] - color.axis[(top + 2) % 3]) /
                                (color.axis[top] - smallest(color) + 1e-30f);
}

static vec3 with_hue(vec3 color, float hue) {
    float low = smallest(color), high = vec3_largest(color);
    for (int channel = 0; channel < 3; channel++)
        color.axis[channel] =
            low +
            (high - low) * float_clamp(2 - fabsf(remainderf(hue - 2 * (float)channel, 6)), 0, 1);
    return color;
}

static vec3 signal_of(vec3 e_gamut) {
    vec3 color = convert(inset, bring_into(&rec_2020, convert(e_gamut_to_2020, e_gamut)));
    float hue = hue_of(color);
    color = vec3_make(curve(color.x), curve(color.y), curve(color.z));
    color = with_hue(color, hue + HUE_SHIFT_SHARE * remainderf(hue_of(color) - hue, 6));
    color = bring_into(&rec_709, convert(outset, color));
    for (int channel = 0; channel < 3; channel++)
        color.axis[channel] = powf(float_clamp(color.axis[channel], 0, 1), 1 / SCREEN_GAMMA);
    return color;
}

static vec3 signal_at(struct agx *agx, const uint32_t steps[3]) {
    uint32_t number = 1 + steps[0] + LATTICE_SIDE * (steps[1] + LATTICE_SIDE * steps[2]);
    struct agx_node *node = &agx->nodes[number % AGX_MEMO_SIZE];
    if (node->number == number)
        return node->signal;
    vec3 color;
    for (int axis = 0; axis < 3; axis++)
        color.axis[axis] =
            GREY * exp2f((float)steps[axis] * LATTICE_STOPS / (LATTICE_SIDE - 1) - STOPS_BELOW);
    *node = (struct agx_node){number, signal_of(color)};
    return node->signal;
}

/* Tetrahedral interpolation: along the edges of the cell, in order of falling share. */
vec3 agx_show(struct agx *agx, vec3 radiance) {
    vec3 color = convert(to_e_gamut, vec3_min(vec3_max(radiance, vec3_all(0)), vec3_all(1e30f))),
         shares;
    uint32_t steps[3];
    for (int axis = 0; axis < 3; axis++) {
        float place =
            (LATTICE_SIDE - 1) *
            float_clamp((log2f(color.axis[axis] / GREY) + STOPS_BELOW) / LATTICE_STOPS, 0, 1);
        steps[axis] = (uint32_t)float_min(place, LATTICE_SIDE - 2);
        shares.axis[axis] = place - (float)steps[axis];
    }
    vec3 corner = signal_at(agx, steps), signal = corner;
    for (int edge = 0; edge < 3; edge++) {
        int axis = vec3_largest_axis(shares);
        steps[axis]++;
        vec3 next = signal_at(agx, steps);
        signal = vec3_add_scaled(signal, vec3_subtract(next, corner), shares.axis[axis]);
        corner = next;
        shares.axis[axis] = -1;
    }
    for (int channel = 0; channel < 3; channel++)
        signal.axis[channel] = powf(float_clamp(signal.axis[channel], 0, 1), SCREEN_GAMMA);
    return signal;
}

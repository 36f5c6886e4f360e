/* The fields are those of the Truevision TGA specification, version 2.0. */
#include "geometry/texture/decoding.h"

enum {
    HAS_PALETTE_PLACE = 1,
    DESCRIPTOR_PLACE = 17,
    ALPHA_BIT_COUNT_MASK = 0x0f,
    RUNS_RIGHT_TO_LEFT = 0x10,
    FOOTER_SIZE = 26,
    FOOTER_SIGNATURE_PLACE = 8,
    EXTENSION_ALPHA_PLACE = 494,
};

enum alpha_meaning {
    ALPHA_UNSAID, /* "none" by the specification, but writers of alpha leave it so */
    ALPHA_IGNORED,
    ALPHA_UNDEFINED,
    ALPHA_STRAIGHT,
    ALPHA_PREMULTIPLIED
};

static unsigned stated_meaning(struct span bytes) {
    size_t size = span_length(bytes), extension = 0;
    if (size < FOOTER_SIZE)
        return ALPHA_UNSAID;
    const char *footer = bytes.end - FOOTER_SIZE;
    if (!span_starts_with((struct span){footer + FOOTER_SIGNATURE_PLACE, bytes.end},
                          "TRUEVISION-XFILE"))
        return ALPHA_UNSAID;
    for (int byte = 0; byte < 4; byte++)
        extension |= (size_t)(uint8_t)footer[byte] << 8 * byte;
    return extension > 0 && extension + EXTENSION_ALPHA_PLACE < size
               ? (uint8_t)bytes.begin[extension + EXTENSION_ALPHA_PLACE]
               : ALPHA_UNSAID;
}

/* The bits that are counted are a pixel's own, so a palette's alpha needs none. */
static unsigned find_meaning(struct span bytes) {
    unsigned meaning = stated_meaning(bytes);
    bool has_bits =
        bytes.begin[HAS_PALETTE_PLACE] || (bytes.begin[DESCRIPTOR_PLACE] & ALPHA_BIT_COUNT_MASK);
    return meaning != ALPHA_UNSAID ? meaning : has_bits ? ALPHA_STRAIGHT : ALPHA_IGNORED;
}

static void straighten(uint8_t pixel[4]) {
    for (int channel = 0; channel < 3 && pixel[3] > 0; channel++) {
        int level = (pixel[channel] * UINT8_MAX + pixel[3] / 2) / pixel[3];
        pixel[channel] = (uint8_t)(level < UINT8_MAX ? level : UINT8_MAX);
    }
}

static void mirror_row(uint32_t *row, size_t width) {
    for (size_t left = 0, right = width - 1; left < right; left++, right--) {
        uint32_t pixel = row[left];
        row[left] = row[right];
        row[right] = pixel;
    }
}

void picture_finish_tga(struct span bytes, struct picture *picture) {
    /* TGA has no signature, but that of every other format has a letter or more in this place. */
    if (span_length(bytes) <= DESCRIPTOR_PLACE || (uint8_t)bytes.begin[HAS_PALETTE_PLACE] > 1)
        return;
    unsigned meaning = find_meaning(bytes);
    picture->has_alpha &= meaning != ALPHA_IGNORED && meaning != ALPHA_UNDEFINED;
    uint8_t(*pixels)[4] = picture->channels;
    for (size_t index = 0; index < (size_t)picture->width * picture->height; index++)
        if (meaning == ALPHA_PREMULTIPLIED)
            straighten(pixels[index]);
        else if (!picture->has_alpha)
            pixels[index][3] = UINT8_MAX;
    if (bytes.begin[DESCRIPTOR_PLACE] & RUNS_RIGHT_TO_LEFT)
        for (size_t row = 0; row < picture->height; row++)
            mirror_row((uint32_t *)picture->channels + row * picture->width, picture->width);
}

#include "render/app/report/heat.h"

#include "geometry/base/srgb.h"
#include "render/app/report/document.h"

enum { SPAN_COUNT = 4 };

/* In sRGB levels, each lighter than the last. */
static const vec3 stops[SPAN_COUNT + 1] = {
    {{0, 0, 0}}, {{72, 24, 124}}, {{200, 52, 80}}, {{250, 150, 24}}, {{255, 255, 200}}};

void heat_palette_fill(struct heat_palette *palette) {
    for (int shade = 0; shade < HEAT_SHADE_COUNT; shade++) {
        int stop = shade * SPAN_COUNT / HEAT_SHADE_COUNT;
        float share = (float)(shade * SPAN_COUNT) / (HEAT_SHADE_COUNT - 1) - (float)stop;
        vec3 color = vec3_blend(stops[stop], stops[stop + 1], share);
        for (int channel = 0; channel < 3; channel++)
            palette->shades[shade].axis[channel] =
                (float)srgb_to_linear(color.axis[channel] / 255.0);
    }
}

void heat_write_legend(FILE *stream) {
    document_print(stream, "<div class=legend><div style=\"background:linear-gradient(90deg");
    for (int stop = 0; stop <= SPAN_COUNT; stop++)
        document_print(stream, ",rgb(%g,%g,%g)", stops[stop].x, stops[stop].y, stops[stop].z);
    document_print(stream, ")\"></div>");
    for (int stop = 0; stop <= SPAN_COUNT; stop++)
        document_print(stream, "<span>%d</span>",
                       HEAT_HOTTEST_ERROR * stop * stop / (SPAN_COUNT * SPAN_COUNT));
    document_print(stream, "</div>\n");
}

#include "tests/audit/looks.h"

#include "geometry/base/array.h"

static void color(struct writer *writer, const char *statement, double low, double high) {
    struct triple hue = writer_triple(writer, triple_all(low), triple_all(high));
    /* Most colours in a room are muted. */
    struct triple muted = triple_step(triple_all(hue.y), triple_step(hue, triple_all(hue.y), -1),
                                      writer_chance(writer, 0.3) ? 1 : 0.25);
    writer_line(writer, "  %s %g %g %g", statement, muted.x, muted.y, muted.z);
}

static void value(struct writer *writer, const char *statement, double low, double high) {
    writer_line(writer, "  %s %g", statement, writer_number(writer, low, high));
}

static void checker(struct writer *writer, const char *kind) {
    double count = writer_number(writer, 2, 8);
    writer_line(writer, "  map %s checker tile %g %g", kind, count, count);
}

static void matte(struct writer *writer) {
    color(writer, "color", 0.05, 0.85);
}

static void plaster(struct writer *writer) {
    color(writer, "color", 0.45, 0.8);
}

static void paint(struct writer *writer) {
    matte(writer);
    writer_line(writer, "  metal 0");
    value(writer, "rough", 0.05, 0.9);
}

static void textured(struct writer *writer) {
    (writer_chance(writer, 0.5) ? paint : matte)(writer);
    checker(writer, "image");
}

static void bumpy(struct writer *writer) {
    paint(writer);
    double tiles = writer_number(writer, 1, 4), height = writer_number(writer, 1, 6);
    writer_line(writer, "  map bump waves.png tile %g %g mix %g", tiles, tiles, height);
}

static void varnish(struct writer *writer) {
    paint(writer);
    value(writer, "clearcoat 1", 0, 0.2);
}

static void polish(struct writer *writer) {
    matte(writer);
    value(writer, "mirror", 0.05, 0.4);
    if (writer_chance(writer, 0.5))
        value(writer, "rough", 0.05, 0.4);
}

static void chrome(struct writer *writer) {
    color(writer, "color", 0.5, 0.95);
    writer_line(writer, "  metal 1");
}

static void metal(struct writer *writer) {
    chrome(writer);
    value(writer, "rough", 0.1, 0.9);
}

static void worn_metal(struct writer *writer) {
    chrome(writer);
    writer_line(writer, "  map rough waves.png");
}

static void mirror(struct writer *writer) {
    writer_line(writer, "  color 0 0 0");
    value(writer, "mirror", 0.7, 0.98);
}

static void cloth(struct writer *writer) {
    color(writer, "color", 0.03, 0.5);
    color(writer, "sheen", 0.2, 0.9);
}

static void veil(struct writer *writer) {
    matte(writer);
    value(writer, "alpha", 0.2, 0.8);
}

static void paper(struct writer *writer) {
    color(writer, "color", 0.4, 0.9);
    value(writer, "translucent", 0.2, 0.7);
}

static void leaves(struct writer *writer) {
    (writer_chance(writer, 0.5) ? paper : matte)(writer);
    double count = writer_number(writer, 1, 4);
    writer_line(writer, "  map alpha dots.png tile %g %g", count, count);
}

static void gel(struct writer *writer) {
    color(writer, "filter", 0.1, 0.9);
}

static void unlit(struct writer *writer) {
    color(writer, "color", 0.01, 0.2);
    writer_line(writer, "  unlit");
}

static void glass(struct writer *writer) {
    value(writer, "glass", 1.3, 1.8);
}

static void frost(struct writer *writer) {
    glass(writer);
    value(writer, "rough", 0.1, 0.6);
}

static void thin_glass(struct writer *writer) {
    glass(writer);
    writer_line(writer, "  thin");
    color(writer, "color", 0.6, 0.98);
}

static void thin_frost(struct writer *writer) {
    frost(writer);
    writer_line(writer, "  thin");
}

struct look_kind {
    const char *tag;
    void (*write)(struct writer *writer);
};

/* A kind that is listed twice is twice as common. */
static const struct look_kind opaque[] = {
    {"matte", matte},      {"matte", matte}, {"paint", paint},     {"paint", paint},
    {"texture", textured}, {"bump", bumpy},  {"varnish", varnish}, {"polish", polish},
    {"chrome", chrome},    {"metal", metal}, {"metal", metal},     {"worn-metal", worn_metal},
    {"cloth", cloth},      {"unlit", unlit}};

#define WRITE_ONE_OF(writer, kinds) write_one_of(writer, kinds, ARRAY_COUNT(kinds))

static void write_one_of(struct writer *writer, const struct look_kind *kinds, size_t count) {
    const struct look_kind *kind = &kinds[writer_pick(writer, count)];
    writer_tag(writer, kind->tag);
    kind->write(writer);
}

void look_of_wall(struct writer *writer) {
    plaster(writer);
    if (!writer_chance(writer, 0.25))
        return;
    writer_tag(writer, "painted-walls");
    writer_line(writer, "  metal 0");
    value(writer, "rough", 0.4, 0.9);
}

void look_of_floor(struct writer *writer) {
    static const struct look_kind kinds[] = {
        {"matte-floor", matte},       {"matte-floor", plaster},   {"matte-floor", plaster},
        {"painted-floor", paint},     {"painted-floor", paint},   {"textured-floor", textured},
        {"varnished-floor", varnish}, {"polished-floor", polish}, {"bumpy-floor", bumpy},
        {"metal-floor", metal}};
    WRITE_ONE_OF(writer, kinds);
}

void look_of_solid(struct writer *writer, double size) {
    static const struct look_kind clear[] = {{"glass", glass}, {"glass", glass},
                                             {"frost", frost}, {"bubble", thin_glass},
                                             {"veil", veil},   {"paper", paper}};
    if (writer_chance(writer, 0.7))
        WRITE_ONE_OF(writer, opaque);
    else if (writer_chance(writer, 0.85))
        WRITE_ONE_OF(writer, clear);
    else {
        writer_tag(writer, "absorb");
        glass(writer);
        struct triple left = writer_triple(writer, triple_all(0.1), triple_all(0.9));
        writer_line(writer, "  absorb %g %g %g %g", left.x, left.y, left.z, size * writer->unit);
    }
}

void look_of_sheet(struct writer *writer) {
    static const struct look_kind kinds[] = {
        {"mirror", mirror}, {"mirror", mirror}, {"veil", veil},       {"paper", paper},
        {"leaves", leaves}, {"gel", gel},       {"pane", thin_glass}, {"thin-frost", thin_frost}};
    if (writer_chance(writer, 0.25))
        WRITE_ONE_OF(writer, opaque);
    else
        WRITE_ONE_OF(writer, kinds);
}

void look_of_light(struct writer *writer, double intensity, const char *beam) {
    struct triple tint = writer_triple(writer, triple_all(0.6), triple_all(1));
    double strength = intensity * writer_magnitude(writer, 0.5, 2);
    writer_line(writer, "  light %g %g %g intensity %g%s", tint.x, tint.y, tint.z, strength, beam);
}

#include "tests/audit/lamps.h"

#include <stdio.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/base/vector.h"
#include "tests/audit/looks.h"

/* Of a bare lamp, with lengths in metres: it gives the stage an irradiance of about 1. */
#define INTENSITY 4.0

void add_travel(struct writer *writer, struct triple middle, double stride) {
    if (stride == 0)
        return;
    double heading = writer_number(writer, 0, 2 * PI);
    struct triple step = {stride * cos(heading), stride * sin(heading), 0};
    writer_place(writer, "key 0 at", triple_step(middle, step, -0.5));
    writer_place(writer, "key 1 at", triple_step(middle, step, 0.5));
}

static void aim_at_stage(struct writer *writer) {
    writer_place(writer, "lookat",
                 writer_triple(writer, (struct triple){-1, -0.6, 0}, (struct triple){1, 0.8, 0.4}));
}

static void point(struct writer *writer, struct triple place, double gain, const char *beam) {
    writer_object(writer, "lamp", "point");
    writer_place(writer, "at", place);
    look_of_light(writer, gain * INTENSITY * writer->unit * writer->unit, beam);
}

static void bare_point(struct writer *writer, struct triple place) {
    point(writer, place, 1, "");
}

/* A narrower beam is brighter, though it holds less light in all. */
static void cone_of_light(struct writer *writer, struct triple place, double degrees) {
    char beam[64];
    double edge = writer_chance(writer, 0.3) ? 0 : degrees * writer_number(writer, 0.1, 0.6);
    (void)snprintf(beam, sizeof beam, " spot %g %g", degrees, edge);
    point(writer, place, 60 / degrees, beam);
}

static void spot(struct writer *writer, struct triple place) {
    cone_of_light(writer, place, writer_number(writer, 20, 60));
    aim_at_stage(writer);
}

static void torch(struct writer *writer, struct triple place) {
    cone_of_light(writer, place, writer_number(writer, 4, 15));
    aim_at_stage(writer);
}

static void emitter(struct writer *writer, const char *prototype, struct triple place,
                    struct triple size, double seen_area) {
    writer_shape(writer, "lamp", prototype, place, size);
    if (writer_chance(writer, 0.5))
        writer_line(writer, "  color 0 0 0");
    look_of_light(writer, INTENSITY / seen_area, "");
}

static void panel(struct writer *writer, struct triple place) {
    double width = writer_magnitude(writer, 0.1, 1), height = writer_magnitude(writer, 0.1, 0.7);
    emitter(writer, "quad", place, (struct triple){width, height, 1}, width * height);
    aim_at_stage(writer);
}

static void screen(struct writer *writer, struct triple place) {
    panel(writer, place);
    writer_line(writer, "  map light waves.png");
}

static void ceiling_panel(struct writer *writer, struct triple place) {
    double width = writer_magnitude(writer, 0.4, 3);
    place = (struct triple){place.x / 4, place.y / 4, CEILING_HEIGHT - 0.01};
    emitter(writer, "quad", place, (struct triple){width, width, 1}, width * width / 2);
    writer_line(writer, "  angle 180 0 0");
}

static void ball(struct writer *writer, struct triple place, double width, double count) {
    emitter(writer, "sphere", place, triple_all(width), count * PI * width * width / 4);
}

static void bulb(struct writer *writer, struct triple place) {
    ball(writer, place, writer_magnitude(writer, 0.03, 0.4), 1);
}

static void tube(struct writer *writer, struct triple place) {
    double length = writer_number(writer, 0.4, 1.2), width = writer_number(writer, 0.02, 0.06);
    emitter(writer, writer_chance(writer, 0.5) ? "cube" : "cylinder", place,
            (struct triple){width, length, width}, length * width);
    writer_line(writer, "  angle 0 0 %g", writer_number(writer, 0, 180));
}

static void garland(struct writer *writer, struct triple place) {
    enum { COUNT = 9 };
    ball(writer, place, writer_number(writer, 0.02, 0.06), COUNT);
    uint32_t first = writer->object_count;
    for (int index = 1; index < COUNT; index++) {
        writer_line(writer, "object bead%u lamp%u", ++writer->object_count, first);
        writer_place(writer, "at",
                     triple_step(place, (struct triple){-place.x / 4, 0.02, -0.02}, index));
    }
}

static void uplighter(struct writer *writer, struct triple place) {
    cone_of_light(writer, place, writer_number(writer, 25, 70));
}

static void lantern(struct writer *writer, struct triple place) {
    writer_shape(writer, "shade", writer_chance(writer, 0.5) ? "sphere" : "cube", place,
                 triple_all(writer_number(writer, 0.25, 0.5)));
    writer_line(writer, "  color 0.85 0.8 0.7");
    writer_line(writer, "  translucent %g", writer_number(writer, 0.3, 0.7));
    if (writer_chance(writer, 0.5))
        bare_point(writer, place);
    else
        ball(writer, place, 0.05, 1);
}

static void glass_lamp(struct writer *writer, struct triple place) {
    writer_shape(writer, "globe", "sphere", place, triple_all(writer_number(writer, 0.15, 0.4)));
    writer_line(writer, "  glass 1.5%s", writer_chance(writer, 0.6) ? "\n  thin" : "");
    if (writer_chance(writer, 0.3))
        writer_line(writer, "  rough %g", writer_number(writer, 0.2, 0.6));
    if (writer_chance(writer, 0.5))
        bare_point(writer, place);
    else
        ball(writer, place, 0.04, 1);
}

void add_lamp(struct writer *writer, double stride) {
    /* Those that may move come first. They are one object each. */
    enum { MOVABLE_COUNT = 9 };
    static const struct {
        const char *tag;
        void (*write)(struct writer *writer, struct triple place);
    } kinds[] = {{"point", bare_point}, {"point", bare_point},
                 {"spot", spot},        {"torch", torch},
                 {"panel", panel},      {"panel", panel},
                 {"screen", screen},    {"bulb", bulb},
                 {"tube", tube},        {"ceiling", ceiling_panel},
                 {"garland", garland},  {"uplighter", uplighter},
                 {"lantern", lantern},  {"glass-lamp", glass_lamp}};
    uint32_t kind = writer_pick(writer, stride > 0 ? MOVABLE_COUNT : ARRAY_COUNT(kinds));
    /* What shines upward needs a ceiling. */
    if (kinds[kind].write == uplighter && !strstr(writer->tags, "room "))
        kind = 0;
    struct triple place = writer_triple(writer, (struct triple){-LAMP_REACH, -LAMP_REACH, 1.7},
                                        (struct triple){LAMP_REACH, LAMP_REACH, 2.4});
    writer_tag(writer, kinds[kind].tag);
    kinds[kind].write(writer, place);
    add_travel(writer, place, stride);
}

void add_sun(struct writer *writer, double strength, bool moves) {
    struct triple toward =
        writer_triple(writer, (struct triple){0.5, -0.7, 0.3}, (struct triple){1, 0.5, 1});
    writer_object(writer, "sun", "point");
    if (moves)
        writer_line(writer, "  key 0 at %g %g %g 0\n  key 1 at %g %g %g 0", toward.x,
                    toward.y - 0.1, toward.z, toward.x, toward.y + 0.1, toward.z);
    else
        writer_line(writer, "  at %g %g %g 0", toward.x, toward.y, toward.z);
    look_of_light(writer, 2 * strength, "");
    uint32_t kind = writer_pick(writer, 4);
    writer_tag(writer, kind == 0 ? "hard-sun" : kind == 1 ? "soft-sun" : "sun");
    if (kind < 2)
        writer_line(writer, "  size %g", kind ? writer_magnitude(writer, 2, 20) : 0);
}

void add_sky(struct writer *writer, double strength) {
    static const char *const maps[] = {"sunny", "overcast", "studio"};
    uint32_t kind = writer_pick(writer, 2 * ARRAY_COUNT(maps));
    if (kind >= ARRAY_COUNT(maps)) {
        struct triple color =
            writer_triple(writer, (struct triple){0.1, 0.15, 0.2}, (struct triple){0.3, 0.35, 0.5});
        writer_tag(writer, "plain-sky");
        writer_line(writer, "sky %g %g %g", strength * color.x, strength * color.y,
                    strength * color.z);
        return;
    }
    double intensity = strength * writer_magnitude(writer, 0.5, 2),
           angle = writer_number(writer, -40, 40);
    writer_tag(writer, maps[kind]);
    writer_line(writer, "sky %s.exr intensity %g angle %g", maps[kind], intensity, angle);
}

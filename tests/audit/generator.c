#include "tests/audit/generator.h"

#include "geometry/base/array.h"
#include "geometry/base/sampling.h"
#include "tests/audit/lamps.h"
#include "tests/audit/looks.h"

/* Things stand in the cells of a grid, so that they do not overlap. */
enum { COLUMN_COUNT = 3, CELL_COUNT = 6, MOST_THINGS = 4 };
#define CELL_WIDTH 1.1
#define WALL_THICKNESS 0.1
/* Daylight indoors is this much stronger, to hold its own against lamps. */
#define WINDOW_GAIN 5.0

enum setting { STUDIO, OUTDOORS, ROOM, WINDOW_ROOM, POOL };
enum mover { NOTHING, THING, SPINNER, LAMP, CAMERA };

static const char *const setting_tags[] = {"studio-floor", "outdoors", "room", "window-room",
                                           "pool"};

static void add_floor(struct writer *writer, double width) {
    writer_shape(writer, "floor", "quad", triple_all(0), (struct triple){width, width, 1});
    look_of_floor(writer);
}

/* A box between two corners, with the look of the object `model`. */
static void add_copy(struct writer *writer, const char *model, uint32_t number, struct triple low,
                     struct triple high) {
    struct triple size = triple_step(high, low, -1);
    writer_line(writer, "object %s%u %s%u", model, ++writer->object_count, model, number);
    writer_place(writer, "at", triple_step(low, size, 0.5));
    writer_size(writer, size);
}

static void fill_window(struct writer *writer, struct triple middle, double width, double height) {
    static const char *const tags[] = {"open-window",    "open-window", "glazed", "thin-glazed",
                                       "frosted-window", "curtain",     "blinds"};
    enum { GLAZED = 2, THIN, FROSTED, CURTAIN, BLINDS, SLAT_COUNT = 8 };
    uint32_t kind = writer_pick(writer, ARRAY_COUNT(tags));
    writer_tag(writer, tags[kind]);
    if (kind == BLINDS) {
        double tilt = writer_number(writer, -40, 10), pitch = height / SLAT_COUNT;
        for (int slat = 0; slat < SLAT_COUNT; slat++) {
            writer_shape(
                writer, "slat", "quad",
                (struct triple){middle.x, middle.y, middle.z + (slat + 0.5) * pitch - height / 2},
                (struct triple){0.8 * pitch, width, 1});
            writer_line(writer, "  angle 0 %g 0", tilt);
        }
    } else if (kind == GLAZED) {
        writer_shape(writer, "pane", "cube", middle, (struct triple){0.006, width, height});
        writer_line(writer, "  glass 1.5");
    } else if (kind > GLAZED) {
        writer_shape(writer, "pane", "quad", middle, (struct triple){height, width, 1});
        writer_line(writer, "  angle 0 90 0");
        writer_line(writer,
                    kind == CURTAIN ? "  translucent 0.5\n  alpha 0.8" : "  glass 1.5\n  thin");
        if (kind == FROSTED)
            writer_line(writer, "  rough %g", writer_number(writer, 0.2, 0.6));
    }
}

/* Its walls are boxes that meet at the corners. That on the side of +X may have a window. */
static void add_built_room(struct writer *writer, double x, double y, bool has_window) {
    const double top = CEILING_HEIGHT, far_x = x + WALL_THICKNESS, far_y = y + WALL_THICKNESS;
    writer_shape(writer, "wall", "cube", (struct triple){0, 0, top + WALL_THICKNESS / 2},
                 (struct triple){2 * far_x, 2 * far_y, WALL_THICKNESS});
    look_of_wall(writer);
    uint32_t wall = writer->object_count;
    add_copy(writer, "wall", wall, (struct triple){-far_x, y, 0},
             (struct triple){far_x, far_y, top});
    add_copy(writer, "wall", wall, (struct triple){-far_x, -far_y, 0},
             (struct triple){far_x, -y, top});
    add_copy(writer, "wall", wall, (struct triple){-far_x, -y, 0}, (struct triple){-x, y, top});
    if (writer_chance(writer, 0.3))
        writer_line(writer, "  color 0.6 0.15 0.1");
    if (!has_window) {
        add_copy(writer, "wall", wall, (struct triple){x, -y, 0}, (struct triple){far_x, y, top});
        return;
    }
    double half = writer_magnitude(writer, 0.25, 1.3), sill = writer_number(writer, 0.7, 1.4),
           lintel = writer_number(writer, 2, 2.5);
    add_copy(writer, "wall", wall, (struct triple){x, -y, 0}, (struct triple){far_x, -half, top});
    add_copy(writer, "wall", wall, (struct triple){x, half, 0}, (struct triple){far_x, y, top});
    add_copy(writer, "wall", wall, (struct triple){x, -half, 0},
             (struct triple){far_x, half, sill});
    add_copy(writer, "wall", wall, (struct triple){x, -half, lintel},
             (struct triple){far_x, half, top});
    fill_window(writer, (struct triple){x + WALL_THICKNESS / 2, 0, (sill + lintel) / 2}, 2 * half,
                lintel - sill);
}

static void add_room(struct writer *writer, bool has_window) {
    double x = writer_number(writer, 2.3, 3.2), y = writer_number(writer, 3.1, 3.8);
    if (has_window || writer_chance(writer, 0.4)) {
        add_floor(writer, writer_chance(writer, 0.5) ? 8 : 40);
        add_built_room(writer, x, y, has_window);
        return;
    }
    /* One cube, which reaches below the floor. */
    add_floor(writer, 8);
    writer_shape(writer, "room", "cube", (struct triple){0, 0, CEILING_HEIGHT / 2 - 0.1},
                 (struct triple){2 * x, 2 * y, CEILING_HEIGHT + 0.2});
    look_of_wall(writer);
}

static void add_setting(struct writer *writer, enum setting setting) {
    writer_tag(writer, setting_tags[setting]);
    if (setting == ROOM || setting == WINDOW_ROOM) {
        add_room(writer, setting == WINDOW_ROOM);
        return;
    }
    add_floor(writer, writer_magnitude(writer, 6, setting == OUTDOORS ? 2000 : 30));
    if (setting == POOL) {
        double depth = writer_number(writer, 0.15, 0.6);
        writer_shape(writer, "water", "cube", (struct triple){0, 0, depth / 2 - 0.05},
                     (struct triple){4.5, 3.6, depth + 0.1});
        writer_line(writer, "  glass 1.33\n  absorb 0.6 0.85 0.9 %g", writer->unit);
    } else if (writer_chance(writer, 0.6)) {
        writer_shape(writer, "backdrop", "quad", (struct triple){0, 2.3, 1.5},
                     (struct triple){6, 3, 1});
        writer_line(writer, "  angle 90 0 0");
        look_of_wall(writer);
    }
}

static void add_table(struct writer *writer, struct triple foot, double size) {
    const double half = 0.4 * size, leg = 0.02, top = 0.04;
    writer_shape(writer, "table", "cube", (struct triple){foot.x, foot.y, size + top / 2},
                 (struct triple){size, size, top});
    look_of_solid(writer, size);
    uint32_t table = writer->object_count;
    for (int corner = 0; corner < 4; corner++) {
        double x = foot.x + (corner & 1 ? half : -half), y = foot.y + (corner & 2 ? half : -half);
        add_copy(writer, "table", table, (struct triple){x - leg, y - leg, 0},
                 (struct triple){x + leg, y + leg, size});
    }
}

/* Returns its middle. Most things rest on the floor. */
static struct triple add_shape(struct writer *writer, struct triple foot, double size) {
    static const char *const prototypes[] = {"sphere",   "sphere", "cube", "cube",
                                             "cylinder", "cone",   "quad", "quad"};
    enum { CUBE = 2, CYLINDER = 4, CONE, QUAD };
    uint32_t kind = writer_pick(writer, ARRAY_COUNT(prototypes));
    double height = kind < CUBE ? size : size * writer_number(writer, 0.6, 1.6),
           turn = writer_number(writer, -60, 60);
    bool floats = writer_chance(writer, 0.2);
    double tilt = floats ? writer_number(writer, -40, 40) : 0;
    foot.z = height / 2 + (floats ? writer_number(writer, 0.25, 0.4) : 0);
    struct triple extent = kind == CONE      ? (struct triple){height, size, size}
                           : kind < CYLINDER ? (struct triple){size, size, height}
                                             : (struct triple){size, height, size};
    writer_shape(writer, "thing", prototypes[kind], foot, extent);
    writer_line(writer, "  angle %g %d %g", tilt + (kind == CYLINDER || kind >= QUAD ? 90 : 0),
                kind == CONE ? -90 : 0, turn);
    if (kind >= QUAD)
        look_of_sheet(writer);
    else
        look_of_solid(writer, size);
    return foot;
}

/* Only the first moves. */
static void add_things(struct writer *writer, enum mover mover) {
    uint32_t count = 1 + writer_pick(writer, MOST_THINGS), cell = writer_pick(writer, CELL_COUNT);
    for (uint32_t index = 0; index < count; index++, cell = (cell + 1) % CELL_COUNT) {
        struct triple foot =
            writer_triple(writer, (struct triple){-0.1, -0.1, 0}, (struct triple){0.1, 0.1, 0});
        uint32_t row = cell / COLUMN_COUNT;
        foot.x += CELL_WIDTH * (cell % COLUMN_COUNT - 1.0);
        foot.y += CELL_WIDTH * (row - 0.5);
        double size = writer_number(writer, 0.35, 0.75);
        if (index > 0 && writer_chance(writer, 0.12)) {
            writer_tag(writer, "table");
            add_table(writer, foot, size);
            continue;
        }
        struct triple middle = add_shape(writer, foot, size);
        if (index == 0 && mover == THING)
            add_travel(writer, middle, writer_number(writer, 0.3, 2));
        if (index == 0 && mover == SPINNER)
            writer_line(writer, "  turn by 0 0 %g time 1", writer_number(writer, 60, 720));
    }
}

static void add_lights(struct writer *writer, enum setting setting, bool moves) {
    bool is_day = setting == OUTDOORS || setting == WINDOW_ROOM ||
                  (setting == POOL && writer_chance(writer, 0.6));
    double daylight = setting == WINDOW_ROOM ? WINDOW_GAIN : 1;
    uint32_t count = is_day ? writer_chance(writer, 0.25) : 1 + writer_pick(writer, 5) / 2;
    bool has_sun = is_day && (writer_chance(writer, 0.65) || (moves && !count));
    if (has_sun)
        add_sun(writer, daylight, moves && !count);
    for (uint32_t index = 0; index < count; index++)
        add_lamp(writer, moves && index == 0 ? writer_number(writer, 0.2, 0.8) : 0);
    if (is_day ? !has_sun || writer_chance(writer, 0.8)
               : setting != ROOM && writer_chance(writer, 0.5))
        add_sky(writer, is_day ? daylight : 0.3);
}

static void add_camera(struct writer *writer, bool moves) {
    struct triple place =
        writer_triple(writer, (struct triple){-1.6, -2.8, 0.7}, (struct triple){1.6, -2.2, 2});
    struct triple target =
        writer_triple(writer, (struct triple){-0.5, -0.3, 0.2}, (struct triple){0.5, 0.3, 0.7});
    writer_object(writer, "view", "camera");
    writer_place(writer, "at", place);
    writer_place(writer, "lookat", target);
    writer_line(writer, "  lens %g", writer_number(writer, 30, 65));
    add_travel(writer, place, moves ? writer_number(writer, 0.2, 0.5) : 0);
    if (!writer_chance(writer, 0.1))
        return;
    double distance = writer_number(writer, 2, 3.5), aperture = writer_number(writer, 0.01, 0.08);
    writer_tag(writer, "focus");
    writer_line(writer, "  focus %g %g", distance * writer->unit, aperture * writer->unit);
}

static void choose_scale(struct writer *writer) {
    static const struct {
        const char *tag;
        double unit;
        struct triple origin;
    } scales[] = {{"centimetres", 100, {0, 0, 0}},
                  {"millimetres", 1000, {0, 0, 0}},
                  {"tiny", 0.01, {0, 0, 0}},
                  {"far-off", 1, {3000, -2000, 150}}};
    uint32_t kind = writer_pick(writer, 3 * ARRAY_COUNT(scales));
    if (kind >= ARRAY_COUNT(scales))
        return;
    writer_tag(writer, scales[kind].tag);
    writer->unit = scales[kind].unit;
    writer->origin = scales[kind].origin;
}

static enum mover choose_motion(struct writer *writer) {
    static const char *const tags[] = {"still", "moving-thing", "spin", "moving-lamp", "walk"};
    enum mover mover = writer_chance(writer, 0.5) ? NOTHING : THING + writer_pick(writer, CAMERA);
    writer_tag(writer, tags[mover]);
    if (mover != NOTHING && writer_chance(writer, 0.4)) {
        writer_tag(writer, "shutter");
        writer_line(writer, "shutter %g", writer_number(writer, 0.3, 0.9));
    }
    return mover;
}

void generate_scene(struct writer *writer, uint32_t seed, struct nudge nudge) {
    static const enum setting settings[] = {
        STUDIO, STUDIO, STUDIO, OUTDOORS,    OUTDOORS,    OUTDOORS,    ROOM,
        ROOM,   ROOM,   ROOM,   WINDOW_ROOM, WINDOW_ROOM, WINDOW_ROOM, POOL};
    *writer = (struct writer){.state = hash_combine(seed, 0), .nudge = nudge, .unit = 1};
    writer_line(writer, "Scene %u of the audit\n%d\nimage %d %d\ntime 0 1", seed,
                2 * SCENE_FRAME - 1, SCENE_WIDTH, SCENE_HEIGHT);
    enum setting setting = settings[writer_pick(writer, ARRAY_COUNT(settings))];
    enum mover mover = choose_motion(writer);
    choose_scale(writer);
    add_setting(writer, setting);
    add_things(writer, mover);
    add_lights(writer, setting, mover == LAMP);
    add_camera(writer, mover == CAMERA);
    if (writer_chance(writer, 0.06)) {
        writer_tag(writer, "fog");
        writer_line(writer, "fog 0.1 0.11 0.12 %g",
                    writer_number(writer, 0.02, 0.15) / writer->unit);
    }
}

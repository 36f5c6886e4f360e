#include "geometry/script/clocks.h"

#include "geometry/base/array.h"
#include "geometry/script/numbers.h"

enum { MAX_CLOCK_DEPTH = 100 };

/* Until it is defined, its place is that of its first use. */
struct named_clock {
    struct clock clock;
    bool is_defined;
};

static struct named_clock *take_clock(struct reader *reader) {
    struct span name;
    if (!reader_take_name(reader, &name))
        return NULL;
    struct named_clock *named = dictionary_find(&reader->clocks, name);
    if (named)
        return named;
    struct clock clock = {.scale = number_of(1),
                          .name = reader_keep_text(reader, name),
                          .place = reader->text.place,
                          .earlier = reader->movie->last_clock};
    named =
        clock.name ? reader_keep(reader, &(struct named_clock){clock, false}, sizeof *named) : NULL;
    if (!named || !dictionary_put(&reader->clocks, name, named)) {
        (void)error_out_of_memory(reader->err);
        return NULL;
    }
    reader->movie->last_clock = &named->clock;
    return named;
}

static bool define(struct reader *reader, struct clock *clock) {
    enum { OFFSET, MODULUS, SCALE };
    struct clause clauses[] = {{"offset", "'offset N'", NUMBERS_COUNT(1), true, {.count = 0}},
                               {"modulus", "'modulus M'", NUMBERS_COUNT(1), false, {.count = 0}},
                               {"scale", "'scale S'", NUMBERS_COUNT(1), true, {.values = {1}}}};
    clock->place = reader->text.place;
    for (;;) {
        if (!numbers_read_clauses(reader, clauses, ARRAY_COUNT(clauses)))
            return false;
        if (!reader_accept(reader, "from"))
            break;
        const struct named_clock *parent = take_clock(reader);
        if (!parent)
            return false;
        clock->parent = &parent->clock;
    }
    if (!numbers_check_range(reader, "modulus", clauses[MODULUS].numbers.values[0],
                             (struct interval){0, MOTION_MAX_VALUE}))
        return false;
    clock->offset = numbers_item(&clauses[OFFSET].numbers, 0);
    clock->modulus = clauses[MODULUS].numbers.values[0];
    clock->scale = numbers_item(&clauses[SCALE].numbers, 0);
    return true;
}

bool clocks_read(struct reader *reader) {
    struct named_clock *named = take_clock(reader);
    if (!named)
        return false;
    bool is_attribute = span_length(reader_peek_word(reader)) == 0;
    if (is_attribute && reader->object) {
        reader->object->motion->clock = &named->clock;
        return true;
    }
    if (named->is_defined && !is_attribute)
        return READER_FAIL(reader, "line %zu already defines a clock named '%s'",
                           named->clock.place.line, named->clock.name);
    named->is_defined = true;
    if (is_attribute)
        return READER_FAIL(reader, "'clock NAME' alone needs an 'object' line before it; to define "
                                   "a clock, add 'from', 'offset', 'modulus' or 'scale'");
    return define(reader, &named->clock);
}

static bool fail_undefined(struct reader *reader, const struct clock *clock) {
    struct nearest nearest = nearest_start(span_of(clock->name));
    for (size_t index = 0; index < reader->clocks.count; index++) {
        const struct named_clock *other = reader->clocks.definitions[index].item;
        if (other->is_defined)
            nearest_offer(&nearest, other->clock.name);
    }
    return READER_FAIL(reader, "no clock is named '%s'%s", clock->name, nearest.hint);
}

/* A clock that only hangs from a cycle is left for when the cycle has been cut. */
static bool check_cycle(struct reader *reader, struct clock *clock) {
    const struct clock *last = clock;
    for (int depth = 0; last->parent && last->parent != clock && depth < MAX_CLOCK_DEPTH; depth++)
        last = last->parent;
    if (last->parent != clock)
        return true;
    clock->parent = NULL;
    return READER_FAIL(reader,
                       "clocks form a cycle: '%s' comes back to itself by way of '%s' on line %zu",
                       clock->name, last->name, last->place.line);
}

static bool check_depth(struct reader *reader, struct clock *clock) {
    const struct clock *ancestor = clock;
    for (int depth = 0; ancestor && depth < MAX_CLOCK_DEPTH; depth++)
        ancestor = ancestor->parent;
    if (!ancestor)
        return true;
    clock->parent = NULL;
    return READER_FAIL(reader, "the clock '%s' is in a cycle, or nests deeper than the limit of %d",
                       clock->name, MAX_CLOCK_DEPTH);
}

bool clocks_resolve(struct reader *reader) {
    for (int pass = 0; pass < 2; pass++)
        for (size_t index = 0; index < reader->clocks.count; index++) {
            struct named_clock *named = reader->clocks.definitions[index].item;
            struct clock *clock = &named->clock;
            reader->text.place = clock->place;
            bool is_sound = pass > 0            ? check_depth(reader, clock)
                            : named->is_defined ? check_cycle(reader, clock)
                                                : fail_undefined(reader, clock);
            if (!is_sound && !reader_recover(reader))
                return false;
        }
    return true;
}

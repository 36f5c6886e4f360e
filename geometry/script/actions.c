#include "geometry/script/actions.h"

#include "geometry/base/array.h"
#include "geometry/motion/pool.h"
#include "geometry/motion/timeline.h"
#include "geometry/script/colors.h"
#include "geometry/script/formulas.h"
#include "geometry/script/links.h"
#include "geometry/script/numbers.h"
#include "geometry/script/objects.h"
#include "geometry/script/settings.h"

enum { TIME, SPEED, START, LOOP, PINGPONG, CLAUSE_COUNT };

static const char *const clause_keywords[] = {"time",     "speed", "start", "loop",
                                              "pingpong", "vary",  NULL};

static const struct {
    const char *name, *formula;
} curves[] = {
    {"linear", "(t)"}, {"ease", "(t*t*(3-2*t))"}, {"ease-in", "(t*t)"}, {"ease-out", "(t*(2-t))"}};

/* The curve starts at 0 0 and ends at 1 1 unless the pairs say otherwise. */
static bool set_pairs(struct reader *reader, struct number_list pairs, struct track *track) {
    *track = (struct track){
        .keys = pool_take(&reader->movie->pool, pairs.count / 2 + 2, sizeof *track->keys)};
    if (!track->keys)
        return error_out_of_memory(reader->err);
    track->count = pairs.values[0] > 0;
    double last = 0;
    for (size_t index = 0; index < pairs.count; index += 2) {
        double time = pairs.values[index];
        if (time < last || time > 1)
            return READER_FAIL(reader,
                               "the first number of each pair is a share of the time, and must "
                               "rise from 0 to 1; found %.10g",
                               time);
        track->keys[track->count++] = (struct key){.time = time, .value = pairs.values[index + 1]};
        last = time;
    }
    if (last < 1)
        track->keys[track->count++] = (struct key){.time = 1, .value = 1};
    return true;
}

static bool read_vary(struct reader *reader, struct action *action) {
    static const char usage[] =
        "'linear', 'ease', 'ease-in', 'ease-out', a formula in t, or pairs of numbers";
    for (size_t index = 0; index < ARRAY_COUNT(curves); index++)
        if (reader_accept(reader, curves[index].name))
            return formulas_parse(reader, span_of(curves[index].formula), &action->vary_formula);
    if (numbers_name_is_next(reader))
        return reader_fail_to_accept(reader, usage);
    struct span word = reader_peek_word(reader);
    action->vary_formula = number_of(0);
    if (formulas_is_one(word) && !formulas_parse(reader, word, &action->vary_formula))
        return false;
    if (action->vary_formula.formula) {
        reader->rest.begin = word.end;
        return true;
    }
    struct number_list pairs;
    return numbers_read_list(reader, 2, usage, &pairs) &&
           set_pairs(reader, pairs, &action->vary_track);
}

static bool check_timing(struct reader *reader, const struct clause *clauses) {
    if (!reader_end_line(reader))
        return false;
    if (clauses[TIME].numbers.count == clauses[SPEED].numbers.count)
        return READER_FAIL(reader, "an action takes either 'time D' or 'speed V'");
    if (clauses[LOOP].numbers.count && clauses[PINGPONG].numbers.count)
        return READER_FAIL(reader, "an action takes 'loop' or 'pingpong', not both");
    if (clauses[SPEED].numbers.count && !(clauses[SPEED].numbers.values[0] > 0))
        return READER_FAIL(reader, "speed must be above 0");
    for (int index = 0; index < CLAUSE_COUNT; index++)
        if (index != START &&
            !numbers_check_range(reader, clauses[index].keyword, clauses[index].numbers.values[0],
                                 (struct interval){0, MOTION_MAX_VALUE}))
            return false;
    return true;
}

static bool read_timing(struct reader *reader, struct cue *cue) {
    struct clause clauses[CLAUSE_COUNT] = {
        [START].numbers.values = {NAN}, [LOOP].numbers.values = {1}};
    for (int index = 0; index < CLAUSE_COUNT; index++) {
        clauses[index].keyword = clause_keywords[index];
        clauses[index].usage = "one number after 'time', 'speed', 'start', 'loop' or 'pingpong'";
        clauses[index].counts = NUMBERS_COUNT(1);
    }
    struct action action = {0};
    for (bool has_curve = true; has_curve;) {
        if (!numbers_read_clauses(reader, clauses, CLAUSE_COUNT))
            return false;
        has_curve = reader_accept(reader, "vary");
        if (has_curve && !read_vary(reader, &action))
            return false;
    }
    if (!check_timing(reader, clauses))
        return false;
    action.start = clauses[START].numbers.values[0];
    action.duration = clauses[TIME].numbers.values[0];
    action.is_pingpong = clauses[PINGPONG].numbers.count;
    action.cycle_count = clauses[action.is_pingpong ? PINGPONG : LOOP].numbers.values[0];
    cue->speed = clauses[SPEED].numbers.values[0];
    cue->action = reader_keep(reader, &action, sizeof action);
    return cue->action;
}

static bool names_its_goal(const struct reader *reader, enum attribute attribute) {
    struct span word = reader_peek_word(reader);
    for (const char *const *keyword = clause_keywords; *keyword; keyword++)
        if (span_is(word, *keyword))
            return false;
    return numbers_name_is_next(reader) && !settings_axis_is_next(reader) &&
           !(attribute == ATTRIBUTE_COLOR && (span_is(word, "hsv") || span_is(word, "hex")));
}

static bool read_goal(struct reader *reader, struct cue *cue, struct span *name) {
    cue->is_relative = reader_accept(reader, "by");
    if (!cue->is_relative && !reader_accept(reader, "to"))
        return reader_fail_to_accept(reader, "'to' or 'by'");
    if (names_its_goal(reader, cue->attribute))
        return reader_take_name_before(reader, clause_keywords, name);
    if (!settings_read_value(reader, cue->attribute, &cue->value))
        return false;
    /* A size that is not named is multiplied by 1. */
    for (int part = 0; part < 3 && cue->attribute == ATTRIBUTE_SIZE; part++)
        if (!(cue->value.given & 1U << part))
            cue->value.parts[part] = number_of(1);
    return cue->is_relative || numbers_check_value(reader, cue->attribute, &cue->value);
}

static bool read_action(struct reader *reader, const char *keyword, enum attribute attribute) {
    struct cue cue = {.object_index = reader_object_index(reader),
                      .order = (uint32_t)reader->cue_count,
                      .place = reader->text.place,
                      .attribute = attribute};
    struct span name = {0};
    if (!read_goal(reader, &cue, &name) || !read_timing(reader, &cue))
        return false;
    if (!ARRAY_RESERVE(reader->cues, reader->cue_capacity, reader->cue_count + 1) ||
        !segments_announce(reader->object->motion, attribute))
        return error_out_of_memory(reader->err);
    reader->cues[reader->cue_count++] = cue;
    settings_expect_kinds(reader, keyword, attribute_traits(attribute)->kinds);
    return !name.begin ||
           links_add(reader, name, (struct link){.kind = LINK_CUE, .index = cue.order});
}

bool actions_read_move(struct reader *reader) {
    return read_action(reader, "move", ATTRIBUTE_AT);
}

bool actions_read_turn(struct reader *reader) {
    return read_action(reader, "turn", ATTRIBUTE_ANGLE);
}

bool actions_read_resize(struct reader *reader) {
    return read_action(reader, "resize", ATTRIBUTE_SIZE);
}

bool actions_read_coloring(struct reader *reader) {
    return read_action(reader, "coloring", ATTRIBUTE_COLOR);
}

bool actions_resolve(struct reader *reader, struct cue *cue, struct span name) {
    struct nearest nearest = nearest_start(name);
    if (cue->attribute == ATTRIBUTE_COLOR) {
        const struct movie_object *other = objects_find(reader, name);
        if ((!other || other == reader->object) && colors_find(name, &cue->value))
            return true;
        if (!other)
            colors_offer(&nearest);
    }
    cue->target = objects_require(reader, nearest);
    return cue->target;
}

/* Actions never lengthen the span, which surprises whoever has not set one. The first is enough. */
static void note_first_cut_short(const struct reader *reader) {
    const struct movie *movie = reader->movie;
    const struct cue *first = NULL;
    for (size_t index = 0; index < reader->cue_count; index++) {
        const struct cue *cue = &reader->cues[index];
        double end = cue->action->start + cue->action->duration;
        if (!movie->objects[cue->object_index].motion->clock &&
            !moment_has_reached(timeline_moment(movie, movie->end_time), end) &&
            (!first || cue->order < first->order))
            first = cue;
    }
    if (first)
        messages_add(reader->messages, MESSAGE_NOTE, first->place,
                     "this action lasts until time %g, but the movie ends at %g; 'time T0 T1' sets "
                     "its span",
                     first->action->start + first->action->duration, movie->end_time);
}

bool actions_lay(struct reader *reader) {
    for (size_t index = 0; index < reader->cue_count; index++) {
        const struct cue *cue = &reader->cues[index];
        if (isnan(cue->action->start))
            cue->action->start = reader->movie->start_time;
        if (cue->target && cue->attribute == ATTRIBUTE_AT &&
            motion_is_at_infinity(cue->target->motion) &&
            !motion_is_at_infinity(reader->movie->objects[cue->object_index].motion) &&
            !messages_are_full(reader->messages))
            messages_add(reader->messages, MESSAGE_ERROR, cue->place,
                         "'%s' is at infinity, and cannot be reached", cue->target->name);
    }
    if (reader->cue_count > 0 &&
        !segments_lay_cues(reader->movie, reader->cues, reader->cue_count, reader->messages))
        return error_out_of_memory(reader->err);
    if (!reader->has_time && reader->messages->error_count == 0)
        note_first_cut_short(reader);
    return true;
}

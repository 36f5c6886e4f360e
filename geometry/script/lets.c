#include "geometry/script/lets.h"

#include <stdio.h>
#include <strings.h>

#include "geometry/script/formulas.h"
#include "geometry/script/numbers.h"

static bool is_for(const struct override *override, struct span name) {
    return span_length(name) == span_length(override->name) &&
           (override->ignores_case ? strncasecmp : strncmp)(name.begin, override->name.begin,
                                                            span_length(name)) == 0;
}

static bool parse_override(struct reader *reader, const struct override *override,
                           struct number *number) {
    if (formulas_parse(reader, override->value, number))
        return true;
    struct error cause = *reader->err;
    *number = number_of(1);
    return error_set(reader->err, cause.kind, reader->text.place, "--set %.*s: %s",
                     SPAN_ARGUMENTS(override->name), cause.cause);
}

/* Of several for one name, the last counts. */
static bool override_value(struct reader *reader, struct span name, struct number *number) {
    const struct override *last = NULL;
    for (size_t index = 0; index < reader->choices.override_count; index++)
        if (is_for(&reader->choices.overrides[index], name)) {
            last = &reader->choices.overrides[index];
            reader->is_override_used[index] = true;
        }
    return !last || reader->err->kind != ERROR_NONE || parse_override(reader, last, number);
}

/* A name whose value is wrong is still defined, so that its uses cause no more errors. */
bool lets_read(struct reader *reader) {
    struct span name;
    struct numbers numbers;
    if (!reader_take_name(reader, &name))
        return false;
    (void)reader_accept(reader, "=");
    bool is_read = numbers_read_changing(reader, NUMBERS_COUNT(1), "'let NAME VALUE'", &numbers);
    struct number number = is_read ? numbers_item(&numbers, 0) : number_of(1);
    is_read &= override_value(reader, name, &number);
    return formulas_define(reader, name, number) && is_read;
}

/* `R` and `r` may be two names, and which there are is known only at the end. */
bool lets_loosen_overrides(const struct reader *reader, struct script_choices *choices) {
    bool has_any = false;
    for (size_t index = 0; index < choices->override_count; index++) {
        struct override *override = &choices->overrides[index];
        if (!reader->is_override_used[index] && !override->ignores_case &&
            formulas_find_name(reader, override->name))
            has_any = override->ignores_case = true;
    }
    return has_any;
}

bool lets_check_overrides(struct reader *reader) {
    for (size_t index = 0; index < reader->choices.override_count; index++) {
        if (reader->is_override_used[index])
            continue;
        struct name_list known = formulas_list_names(reader);
        return error_set(reader->err, ERROR_INPUT, (struct place){reader->movie->path, 0},
                         "no 'let' is named '%.*s' (for --set); %s%s",
                         SPAN_ARGUMENTS(reader->choices.overrides[index].name),
                         known.count > 0 ? "there are " : "there are none", known.text);
    }
    return true;
}

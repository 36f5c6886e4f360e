#include "geometry/script/meaning.h"

#include "geometry/base/array.h"
#include "geometry/scene/shot.h"
#include "geometry/script/settings.h"

/* Each piece is tagged and sized, so that no two lists of them give the same bytes. */
enum piece { PIECE_WORD, PIECE_TEXT, PIECE_NUMBER, PIECE_OPERATION, PIECE_END };

bool meaning_open(struct meaning *meaning, const struct inputs *inputs) {
    *meaning = (struct meaning){.bearing = ON_NOTHING};
    for (int stage = 0; inputs && stage < ON_NOTHING; stage++)
        if (!(meaning->digesters[stage] = digester_create()))
            return false;
    return true;
}

void meaning_close(struct meaning *meaning, struct inputs *inputs) {
    for (int stage = 0; stage < ON_NOTHING && meaning->digesters[stage]; stage++) {
        inputs->meanings[stage] = digester_result(meaning->digesters[stage]);
        digester_destroy(meaning->digesters[stage]);
    }
}

static void add(const struct meaning *meaning, enum piece piece, const void *bytes, size_t size) {
    const uint32_t head[] = {piece, (uint32_t)size};
    for (unsigned stage = meaning->bearing; stage < ON_NOTHING && meaning->digesters[stage];
         stage++) {
        DIGESTER_ADD(meaning->digesters[stage], head);
        digester_add(meaning->digesters[stage], bytes, size);
    }
}

static void add_words(const struct meaning *meaning, struct span text) {
    for (struct span word; reader_split_word(&text, &word);)
        add(meaning, PIECE_WORD, word.begin, span_length(word));
}

void meaning_end_line(struct meaning *meaning) {
    if (meaning->bearing != ON_NOTHING)
        add_words(meaning, meaning->rest);
    add(meaning, PIECE_END, "", 0);
    meaning->bearing = ON_NOTHING;
}

void meaning_begin_line(struct meaning *meaning, struct span line, enum bearing_on bearing) {
    meaning_end_line(meaning);
    meaning->rest = line;
    meaning->bearing = bearing;
}

static void add_value(const struct meaning *meaning, struct number number) {
    if (!number.formula) {
        add(meaning, PIECE_NUMBER, &number.value, sizeof number.value);
        return;
    }
    add(meaning, PIECE_OPERATION, &number.formula->operation, sizeof number.formula->operation);
    add_value(meaning, number.formula->left);
    add_value(meaning, number.formula->right);
}

void meaning_add_number(struct meaning *meaning, struct span word, struct number number) {
    if (meaning->bearing == ON_NOTHING)
        return;
    if ((uintptr_t)word.begin - (uintptr_t)meaning->rest.begin < span_length(meaning->rest)) {
        add_words(meaning, (struct span){meaning->rest.begin, word.begin});
        meaning->rest.begin = word.end;
    }
    add_value(meaning, number);
}

void meaning_add_text(struct meaning *meaning, struct span text) {
    add(meaning, PIECE_TEXT, text.begin, span_length(text));
}

/* Where a point or a camera stands may place a surface too. Whoever keeps form factors compares
 * the placements, and the optics that a colour gives to glass or metal. */
static bool is_only_light(struct span keyword, bool is_on_surface) {
    enum attribute attribute;
    return settings_find(keyword, &attribute) &&
           (!is_on_surface || attribute_traits(attribute)->change & (CHANGE_COLOR | CHANGE_LIGHT));
}

static bool keys_only_light(struct span rest, bool is_on_surface) {
    for (struct span word; reader_split_word(&rest, &word);)
        if (byte_is_letter(*word.begin) && !is_only_light(word, is_on_surface))
            return false;
    return true;
}

/* The lines that follow carry its name. */
static bool adds_no_surface(struct span rest) {
    struct span name, prototype;
    return reader_split_word(&rest, &name) &&
           (!reader_split_word(&rest, &prototype) ||
            (span_is(prototype, "point") && !reader_split_word(&rest, &name)));
}

enum bearing_on meaning_of_statement(struct span line, bool is_on_surface) {
    /* The values of `let` count where they are used. The movie itself tells its size and rate. */
    static const struct {
        const char *keyword;
        enum bearing_on bearing;
    } known[] = {{"let", ON_NOTHING},       {"include", ON_NOTHING}, {"image", ON_NOTHING},
                 {"fps", ON_NOTHING},       {"caption", ON_SCREEN},  {"legend", ON_SCREEN},
                 {"tonemap", ON_PICTURE},   {"fog", ON_PICTURE},     {"focus", ON_PICTURE},
                 {"antialias", ON_PICTURE}, {"dither", ON_SCREEN},   {"background", ON_PICTURE},
                 {"sky", ON_LIGHT},         {"exposure", ON_LIGHT},  {"bookmark", ON_NOTHING},
                 {"coloring", ON_LIGHT}};
    struct span keyword;
    (void)reader_split_word(&line, &keyword);
    for (size_t index = 0; index < ARRAY_COUNT(known); index++)
        if (span_is(keyword, known[index].keyword))
            return known[index].bearing;
    if (span_is(keyword, "object"))
        return adds_no_surface(line) ? ON_LIGHT : ON_SHAPES;
    return (span_is(keyword, "key") ? keys_only_light(line, is_on_surface)
                                    : is_only_light(keyword, is_on_surface))
               ? ON_LIGHT
               : ON_SHAPES;
}

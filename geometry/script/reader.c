#include "geometry/script/reader.h"

#include <string.h>

#include "geometry/import/mesh_file.h"
#include "geometry/motion/pool.h"
#include "geometry/script/formulas.h"

enum { LONGEST_EXTENSION = 8 };

bool reader_fail_decimal_comma(struct reader *reader, struct span text) {
    return READER_FAIL(reader,
                       "'%.*s' seems to have a decimal comma; write decimals with a point, since "
                       "commas separate numbers",
                       SPAN_ARGUMENTS(span_trim(text)));
}

bool reader_recover(struct reader *reader) {
    struct error *err = reader->err;
    if (err->kind != ERROR_INPUT)
        return false;
    messages_add(reader->messages, MESSAGE_ERROR, (struct place){err->file, err->line}, "%s",
                 err->cause);
    err->kind = ERROR_NONE;
    return !messages_are_full(reader->messages);
}

static void *take_room(struct reader *reader, size_t size) {
    void *room = pool_take(&reader->movie->pool, size + 1, 1);
    if (!room)
        (void)error_out_of_memory(reader->err);
    return room;
}

/* A zero byte follows the copy. */
void *reader_keep(struct reader *reader, const void *item, size_t size) {
    void *room = take_room(reader, size);
    return room ? memcpy(room, item, size) : NULL;
}

char *reader_keep_text(struct reader *reader, struct span text) {
    return reader_keep(reader, text.begin, span_length(text));
}

bool reader_open_script(struct text *text, const char *path, struct inputs *inputs,
                        struct error *err) {
    if (!inputs_open(inputs, text, path, err) || !text_check_encoding(text, err)) {
        text_close(text);
        return false;
    }
    inputs_set_last_bearing(inputs, ON_NOTHING);
    for (char *space = text->bytes; (space = strstr(space, "\xC2\xA0")) != NULL;)
        memset(space, ' ', 2);
    return true;
}

static bool is_separator(char byte) {
    return byte == ' ' || byte == ',' || (byte >= '\t' && byte <= '\r');
}

static bool is_quote(char byte) {
    return byte == '"' || byte == '\'';
}

static const char *find_closing_quote(const char *opening, const char *end) {
    return memchr(opening + 1, *opening, (size_t)(end - opening - 1));
}

/* As in `object flow flow_####.vtk`: the # stand within the name of a mesh file, on an object's
 * line. At the start of a word they are a comment, unless the extension follows at once. */
static bool is_in_file_name(struct span line, const char *hash, const char **name_end) {
    struct span rest = {line.begin, hash}, keyword, object, ending;
    if (!reader_split_word(&rest, &keyword) || !span_is(keyword, "object") ||
        !reader_split_word(&rest, &object) || object.end == hash)
        return false;
    rest = (struct span){hash, line.end};
    while (rest.begin < rest.end && *rest.begin == '#')
        rest.begin++;
    const char *after = rest.begin;
    if (!reader_split_word(&rest, &ending) || ending.begin != after ||
        (is_separator(hash[-1]) && *after != '.'))
        return false;
    const char *dot = memrchr(ending.begin, '.', span_length(ending));
    char extension[LONGEST_EXTENSION + 1] = "";
    if (dot && ending.end - dot <= LONGEST_EXTENSION)
        memcpy(extension, dot, (size_t)(ending.end - dot));
    *name_end = ending.end;
    return mesh_file_has_extension(extension);
}

/* A quote counts only at the start of a word, so that an apostrophe in a name is just a letter. */
static struct span strip_comment(struct span line) {
    for (const char *cursor = line.begin; cursor < line.end; cursor++) {
        const char *name_end = cursor + 1;
        if (*cursor == '#' && !is_in_file_name(line, cursor, &name_end))
            return (struct span){line.begin, cursor};
        cursor = name_end - 1;
        if (is_quote(*cursor) && (cursor == line.begin || is_separator(cursor[-1]))) {
            const char *closing = find_closing_quote(cursor, line.end);
            cursor = closing ? closing : cursor;
        }
    }
    return line;
}

bool reader_scan_line(struct text *text, struct span *line) {
    while (text_next_line(text, line)) {
        *line = span_trim(strip_comment(*line));
        struct span rest = *line, word;
        if (reader_split_word(&rest, &word))
            return true;
    }
    return false;
}

bool reader_has_line(const struct reader *reader) {
    struct text ahead = reader->text;
    struct span line;
    return reader_scan_line(&ahead, &line);
}

bool reader_take_line(struct reader *reader, const char *expected) {
    if (!reader_scan_line(&reader->text, &reader->rest))
        return READER_FAIL(reader, "the file ends before %s", expected);
    reader->guess_count = 0;
    meaning_begin_line(&reader->meaning, reader->rest, ON_SHAPES);
    for (const char *cursor = reader->rest.begin; cursor < reader->rest.end; cursor++)
        if ((unsigned char)*cursor < ' ' && !is_separator(*cursor))
            return READER_FAIL(reader,
                               "the line holds the control byte %d%s; a script is UTF-8 text",
                               *cursor, *cursor ? "" : ", as UTF-16 does");
    return true;
}

bool reader_split_word(struct span *rest, struct span *word) {
    while (rest->begin < rest->end && is_separator(*rest->begin))
        rest->begin++;
    word->begin = rest->begin;
    bool is_formula = formulas_is_one(*rest);
    for (ptrdiff_t depth = 0; rest->begin < rest->end && (depth > 0 || !is_separator(*rest->begin));
         rest->begin++)
        depth += is_formula ? (*rest->begin == '(') - (*rest->begin == ')') : 0;
    word->end = rest->begin;
    return word->begin < word->end;
}

struct span reader_peek_word(const struct reader *reader) {
    struct span rest = reader->rest, word;
    (void)reader_split_word(&rest, &word);
    return word;
}

struct span reader_take_word(struct reader *reader) {
    struct span word;
    (void)reader_split_word(&reader->rest, &word);
    return word;
}

bool reader_accept(struct reader *reader, const char *keyword) {
    struct span word = reader_peek_word(reader);
    if (span_is(word, keyword)) {
        reader->rest.begin = word.end;
        return true;
    }
    if (reader->guessed_place != word.begin)
        reader->guess_count = 0;
    reader->guessed_place = word.begin;
    if (reader->guess_count < READER_MAX_GUESSES)
        reader->guesses[reader->guess_count++] = keyword;
    return false;
}

static struct nearest guess_next_word(const struct reader *reader) {
    struct nearest nearest = nearest_start(reader_peek_word(reader));
    for (size_t index = 0;
         nearest.typed.begin == reader->guessed_place && index < reader->guess_count; index++)
        nearest_offer(&nearest, reader->guesses[index]);
    return nearest;
}

bool reader_fail_to_accept(struct reader *reader, const char *usage) {
    struct nearest nearest = guess_next_word(reader);
    if (span_length(nearest.typed) == 0)
        return READER_FAIL(reader, "expected %s", usage);
    return READER_FAIL(reader, "expected %s, but found '%.*s'%s", usage,
                       SPAN_ARGUMENTS(nearest.typed), nearest.hint);
}

static bool quote_is_next(const struct reader *reader) {
    struct span word = reader_peek_word(reader);
    return span_length(word) > 0 && is_quote(*word.begin);
}

bool reader_take_name(struct reader *reader, struct span *name) {
    if (!quote_is_next(reader)) {
        *name = reader_take_word(reader);
        return span_length(*name) > 0 || READER_FAIL(reader, "a name is missing");
    }
    const char *opening = reader_peek_word(reader).begin;
    const char *closing = find_closing_quote(opening, reader->rest.end);
    if (!closing)
        return READER_FAIL(reader, "the closing quote is missing");
    *name = (struct span){opening + 1, closing};
    reader->rest.begin = closing + 1;
    meaning_add_text(&reader->meaning, *name);
    return span_length(*name) > 0 || READER_FAIL(reader, "the name in quotes is empty");
}

static bool is_among(struct span word, const char *const *keywords) {
    while (*keywords && !span_is(word, *keywords))
        keywords++;
    return *keywords;
}

bool reader_take_name_before(struct reader *reader, const char *const *keywords,
                             struct span *name) {
    bool is_quoted = quote_is_next(reader);
    if (!reader_take_name(reader, name))
        return false;
    /* Word by word, since a spreadsheet pads short lines with commas. */
    while (!is_quoted && span_length(reader_peek_word(reader)) > 0 &&
           !is_among(reader_peek_word(reader), keywords))
        name->end = reader_take_word(reader).end;
    meaning_add_text(&reader->meaning, *name);
    return true;
}

bool reader_take_last_name(struct reader *reader, struct span *name) {
    return reader_take_name_before(reader, (const char *const[]){NULL}, name) &&
           reader_end_line(reader);
}

bool reader_end_line(struct reader *reader) {
    if (span_length(reader_peek_word(reader)) == 0)
        return true;
    struct nearest nearest = guess_next_word(reader);
    return READER_FAIL(reader, "unexpected '%.*s'%s", SPAN_ARGUMENTS(nearest.typed),
                       *nearest.hint ? nearest.hint : ": the line should end before it");
}

#include "geometry/script/reader.h"

#include <string.h>

bool reader_refuse(struct reader *reader, const char *what) {
    return READER_FAIL(reader, "this version does not support %s", what);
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

/* A quote counts only at the start of a word, so that an apostrophe in a name is just a letter. */
static struct span strip_comment(struct span line) {
    for (const char *cursor = line.begin; cursor < line.end; cursor++) {
        if (*cursor == '#')
            return (struct span){line.begin, cursor};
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
    for (const char *cursor = reader->rest.begin; cursor < reader->rest.end; cursor++)
        if ((unsigned char)*cursor < ' ' && !is_separator(*cursor))
            return READER_FAIL(reader, "the line holds the control byte %d; a script is UTF-8 text",
                               *cursor);
    return true;
}

bool reader_split_word(struct span *rest, struct span *word) {
    while (rest->begin < rest->end && is_separator(*rest->begin))
        rest->begin++;
    word->begin = rest->begin;
    while (rest->begin < rest->end && !is_separator(*rest->begin))
        rest->begin++;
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
    if (!span_is(reader_peek_word(reader), keyword))
        return false;
    (void)reader_take_word(reader);
    return true;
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
    return span_length(*name) > 0 || READER_FAIL(reader, "the name in quotes is empty");
}

bool reader_take_last_name(struct reader *reader, struct span *name) {
    bool is_quoted = quote_is_next(reader);
    if (!reader_take_name(reader, name))
        return false;
    if (is_quoted)
        return reader_end_line(reader);
    /* A spreadsheet pads short lines with commas. */
    while (span_length(reader_peek_word(reader)) > 0)
        name->end = reader_take_word(reader).end;
    return true;
}

bool reader_end_line(struct reader *reader) {
    struct span word = reader_peek_word(reader);
    return span_length(word) == 0 ||
           READER_FAIL(reader, "unexpected '%.*s': the line should end before it",
                       SPAN_ARGUMENTS(word));
}

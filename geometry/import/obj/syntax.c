#include "geometry/import/obj/syntax.h"

#include <string.h>

static bool is_continued(struct span line) {
    return line.begin != line.end && line.end[-1] == '\\' &&
           !memchr(line.begin, '#', span_length(line));
}

bool obj_next_statement(struct text *text, struct span *keyword, struct span *arguments) {
    while (text_next_line(text, arguments)) {
        struct span line = *arguments;
        while (is_continued(line)) {
            /* Line ends are blanks, so without its backslash the statement is one span. */
            text->bytes[line.end - 1 - text->bytes] = ' ';
            if (text_next_line(text, &line))
                arguments->end = line.end;
        }
        if (obj_find_word(arguments) && span_next_word(arguments, keyword))
            return true;
    }
    return false;
}

bool obj_read_numbers(struct reader *reader, struct span arguments, double *numbers,
                      size_t capacity, size_t *count) {
    for (*count = 0; obj_find_word(&arguments); ++*count) {
        const char *begin = arguments.begin;
        double number = 0;
        /* The mark in 1.#INF starts no comment. */
        if (!span_take_double(&arguments, &number) || !obj_is_at_word_end(&arguments) ||
            arguments.begin[-1] == '.') {
            struct span word;
            arguments.begin = begin;
            if (!span_next_word(&arguments, &word) || !reader_number(reader, word, &number))
                return false;
        }
        if (*count < capacity)
            numbers[*count] = number;
    }
    return true;
}

struct span obj_name(struct span arguments) {
    struct span rest = arguments, word;
    while (span_next_word(&rest, &word))
        if (span_is(word, "#")) {
            arguments.end = word.begin;
            break;
        }
    return span_trim(arguments);
}

bool obj_check_keyword(struct reader *reader, struct span keyword) {
    for (const char *byte = keyword.begin; byte != keyword.end; byte++) {
        bool is_letter = (*byte >= 'a' && *byte <= 'z') || (*byte >= 'A' && *byte <= 'Z');
        bool is_tail = (*byte >= '0' && *byte <= '9') || *byte == '_' || *byte == '-';
        if (!is_letter && (!is_tail || byte == keyword.begin))
            return reader_unexpected(reader, keyword, "a keyword");
    }
    return true;
}

bool obj_is_signed_by(struct span file, const char *program) {
    struct text text = {.rest = file};
    struct span line;
    while (text_next_line(&text, &line) && !obj_find_word(&line))
        for (; line.begin != line.end; line.begin++)
            if (span_starts_with(line, program))
                return true;
    return false;
}

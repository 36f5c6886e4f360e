#include "geometry/mesh/obj_syntax.h"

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
        if (obj_next_argument(arguments, keyword))
            return true;
    }
    return false;
}

bool obj_next_argument(struct span *arguments, struct span *word) {
    return span_next_word(arguments, word) && *word->begin != '#';
}

/* Cuts off a comment that touches the last number, as in "1.5#top". */
static void cut_comment(struct span *word, struct span *arguments) {
    const char *mark = memchr(word->begin, '#', span_length(*word));
    if (mark && mark[-1] != '.')
        word->end = arguments->begin = mark;
}

bool obj_read_numbers(struct reader *reader, struct span arguments, double *numbers,
                      size_t capacity, size_t *count) {
    struct span word;
    for (*count = 0; obj_next_argument(&arguments, &word); ++*count) {
        double number = 0;
        if (!span_to_double(word, &number)) {
            cut_comment(&word, &arguments);
            if (!reader_number(reader, word, &number))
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

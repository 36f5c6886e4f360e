/* The one scanner under every text reader. It does not depend on the locale. */
#ifndef GEOMETRY_BASE_TEXT_H
#define GEOMETRY_BASE_TEXT_H
#include <stdint.h>

#include "geometry/base/error.h"

/* A borrowed run of bytes. Print it with "%.*s" and SPAN_ARGUMENTS. */
struct span {
    const char *begin, *end;
};

#define SPAN_ARGUMENTS(span)                                                                       \
    (int)((span).end - (span).begin > 80 ? 80 : (span).end - (span).begin), (span).begin

/* A whole file in memory, with a reading position. */
struct text {
    char *bytes;               /* owned; a zero byte follows the last */
    struct span rest;          /* not yet read */
    const char *forgotten_end; /* what lies before this may be gone */
    struct place place;        /* the borrowed path, and the line last returned */
};

/* Reads a regular file and skips a UTF-8 byte order mark. Refuses UTF-16 and oversized files. */
bool text_open(struct text *text, const char *path, struct error *err);
/* The same for a file that need not be text: `rest` is all of it. */
bool text_open_binary(struct text *text, const char *path, struct error *err);
/* The step that text_open adds to text_open_binary. */
bool text_check_encoding(struct text *text, struct error *err);
void text_close(struct text *text);
void text_return_pages(struct text *text);

/* Promises that nothing before `rest` will be looked at again, so that its memory can go. */
static inline void text_forget_read(struct text *text) {
    if (text->rest.begin - text->forgotten_end >= 1 << 21)
        text_return_pages(text);
}

/* The next line without its LF, CRLF or CR. False at the end of the file. */
bool text_next_line(struct text *text, struct span *line);

static inline bool byte_is_blank(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}
static inline size_t span_length(struct span span) {
    return (size_t)(span.end - span.begin);
}
/* Whether anything is left after them. */
static inline bool span_skip_blanks(struct span *rest) {
    while (rest->begin != rest->end && byte_is_blank(*rest->begin))
        rest->begin++;
    return rest->begin != rest->end;
}
struct span span_of(const char *string);
/* Takes the next run of non-blank bytes off the front of `rest`. False if none is left. */
bool span_next_word(struct span *rest, struct span *word);
struct span span_trim(struct span span);
/* Both compare without regard to ASCII letter case. */
bool span_is(struct span span, const char *word);
bool span_starts_with(struct span span, const char *prefix);
/* True if the whole span is one finite decimal number. */
bool span_to_double(struct span span, double *value);
bool span_to_integer(struct span span, int64_t *value);
/* Each takes a number off the very front of `span`, whatever follows it, or else takes nothing. */
bool span_take_double(struct span *span, double *value);
bool span_take_integer(struct span *span, int64_t *value);
#endif

#include "geometry/import/common/reader.h"

#include <string.h>

bool reader_open(struct reader *reader, const char *path, bool is_text) {
    if (!inputs_open(reader->inputs, &reader->text, path, reader->err))
        return false;
    if (is_text && !text_check_encoding(&reader->text, reader->err))
        return false;
    return !span_starts_with(reader->text.rest, "version https://git-lfs") ||
           READER_FAIL(reader, "this is a Git LFS pointer, not the file itself; run git lfs pull");
}

/* As C libraries print them, Microsoft's included: -nan(ind), 1.#QNAN, -1.#IND00. */
static bool is_not_finite(struct span word) {
    if (span_starts_with(word, "-") || span_starts_with(word, "+"))
        word.begin++;
    return span_is(word, "nan") || span_starts_with(word, "nan(") || span_is(word, "inf") ||
           span_is(word, "infinity") || span_starts_with(word, "1.#");
}

bool reader_number(struct reader *reader, struct span word, double *value) {
    if (span_to_double(word, value))
        return true;
    *value = NAN;
    if (is_not_finite(word))
        return true;
    if (memchr(word.begin, ',', span_length(word)))
        return reader_unexpected(reader, word, "a number with a decimal point and no comma");
    return reader_unexpected(reader, word, "a number");
}

bool reader_unexpected(struct reader *reader, struct span word, const char *expected) {
    for (const char *byte = word.begin; byte != word.end; byte++)
        if ((unsigned char)*byte < ' ')
            return READER_FAIL(reader, "expected %s, but found binary data or UTF-16 text",
                               expected);
    if (memmem(word.begin, span_length(word), "\u00A0", strlen("\u00A0")))
        return READER_FAIL(reader, "expected %s, but found a no-break space; use a plain one",
                           expected);
    return READER_FAIL(reader, "expected %s, but found \"%.*s\"", expected, SPAN_ARGUMENTS(word));
}

#include "geometry/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_FILE_GIB = 8,
    HUGE_PAGE_SIZE = 1 << 21,
    LINE_WINDOW = 256,
    MAX_NUMBER_LENGTH = 511, /* "%f" prints the largest double in 316 bytes */
    MAX_EXACT_DIGITS = 19,   /* this many never overflow 64 bits */
    MAX_EXACT_POWER = 22,    /* the last power of ten that a double holds exactly */
};

static bool fail_to_read(const struct text *text, int code, struct error *err) {
    bool is_system = code == EIO || code == ENOMEM || code == EMFILE || code == ENFILE;
    char reason[128];
    return error_set(err, is_system ? ERROR_SYSTEM : ERROR_INPUT, text->place,
                     "cannot read the file: %s", strerror_r(code, reason, sizeof reason));
}

/* For the whole pages in the range. It is only advice, so failure does no harm. */
static void advise(const char *begin, const char *end, int advice) {
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t lead = -(uintptr_t)begin % page_size, size = (uintptr_t)(end - begin);
    if (size >= lead + page_size)
        (void)madvise((void *)(begin + lead), (size - lead) / page_size * page_size, advice);
}

void text_return_pages(struct text *text) {
    advise(text->forgotten_end, text->rest.begin, MADV_DONTNEED);
    text->forgotten_end = text->rest.begin;
}

static bool read_whole_file(struct text *text, int descriptor, struct error *err) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_to_read(text, errno, err);
    if (!S_ISREG(status.st_mode))
        return error_set(err, ERROR_INPUT, text->place, "this is %s, not a regular file",
                         S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    if (status.st_size > (int64_t)MAX_FILE_GIB << 30)
        return error_set(err, ERROR_INPUT, text->place, "the file is over the limit of %d GiB",
                         MAX_FILE_GIB);
    size_t size = (size_t)status.st_size, filled = 0;
    text->bytes = malloc(size + 1);
    if (!text->bytes)
        return error_out_of_memory(err);
    /* Faulting in small pages would take longer than the reading. */
    if (size >= HUGE_PAGE_SIZE)
        advise(text->bytes, text->bytes + size, MADV_HUGEPAGE);
    while (filled < size) {
        ssize_t count = read(descriptor, text->bytes + filled, size - filled);
        if (count == 0)
            break;
        if (count > 0)
            filled += (size_t)count;
        else if (errno != EINTR)
            return fail_to_read(text, errno, err);
    }
    text->bytes[filled] = '\0';
    text->forgotten_end = text->bytes;
    text->rest = (struct span){text->bytes, text->bytes + filled};
    return true;
}

bool text_check_encoding(struct text *text, struct error *err) {
    if (span_starts_with(text->rest, "\xFF\xFE") || span_starts_with(text->rest, "\xFE\xFF"))
        return error_set(err, ERROR_INPUT, text->place, "the file is UTF-16; save it as UTF-8");
    if (span_starts_with(text->rest, "\xEF\xBB\xBF"))
        text->rest.begin += 3;
    return true;
}

bool text_open_binary(struct text *text, const char *path, struct error *err) {
    *text = (struct text){.place = {path, 0}};
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return fail_to_read(text, errno, err);
    bool is_read = read_whole_file(text, descriptor, err);
    (void)close(descriptor);
    if (!is_read)
        text_close(text);
    return is_read;
}

bool text_open(struct text *text, const char *path, struct error *err) {
    if (text_open_binary(text, path, err) && text_check_encoding(text, err))
        return true;
    text_close(text);
    return false;
}

void text_close(struct text *text) {
    free(text->bytes);
    text->bytes = NULL;
    text->rest = (struct span){0};
}

/* In windows, or each line of a file with only CRs would search the whole rest for an LF. */
static const char *find_line_end(const char *cursor, const char *end) {
    while (cursor < end) {
        size_t size = end - cursor < LINE_WINDOW ? (size_t)(end - cursor) : LINE_WINDOW;
        const char *feed = memchr(cursor, '\n', size);
        const char *carriage = memchr(cursor, '\r', feed ? (size_t)(feed - cursor) : size);
        if (carriage || feed)
            return carriage ? carriage : feed;
        cursor += size;
    }
    return end;
}

bool text_next_line(struct text *text, struct span *line) {
    const char *end = text->rest.end;
    if (text->rest.begin == end)
        return false;
    const char *cursor = find_line_end(text->rest.begin, end);
    *line = (struct span){text->rest.begin, cursor};
    if (cursor < end && *cursor == '\r')
        cursor++;
    if (cursor < end && *cursor == '\n')
        cursor++;
    text->rest.begin = cursor;
    text->place.line++;
    return true;
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static int lower_case(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool span_next_word(struct span *rest, struct span *word) {
    const char *cursor = rest->begin, *end = rest->end;
    while (cursor != end && byte_is_blank(*cursor))
        cursor++;
    const char *begin = cursor;
    while (cursor != end && !byte_is_blank(*cursor))
        cursor++;
    rest->begin = cursor;
    *word = (struct span){begin, cursor};
    return begin != cursor;
}

struct span span_trim(struct span span) {
    while (span.begin != span.end && byte_is_blank(*span.begin))
        span.begin++;
    while (span.begin != span.end && byte_is_blank(span.end[-1]))
        span.end--;
    return span;
}

struct span span_of(const char *string) {
    return (struct span){string, string + strlen(string)};
}

bool span_starts_with(struct span span, const char *prefix) {
    for (; *prefix; prefix++, span.begin++)
        if (span.begin == span.end || lower_case(*span.begin) != lower_case(*prefix))
            return false;
    return true;
}

bool span_is(struct span span, const char *word) {
    return span_starts_with(span, word) && span_length(span) == strlen(word);
}

/* Whether the sign that it takes, if any, is a minus. */
static bool take_sign(struct span *rest) {
    if (rest->begin == rest->end || (*rest->begin != '-' && *rest->begin != '+'))
        return false;
    return *rest->begin++ == '-';
}

/* Appends digits to `number`, which wraps past MAX_EXACT_DIGITS, and returns how many. */
static int64_t take_digits(struct span *rest, uint64_t *number) {
    const char *begin = rest->begin;
    for (; rest->begin != rest->end && is_digit(*rest->begin); rest->begin++)
        *number = *number * 10 + (uint64_t)(*rest->begin - '0');
    return rest->begin - begin;
}

static bool convert_with_library(struct span span, double *value) {
    if (span_length(span) > MAX_NUMBER_LENGTH)
        return false;
    char copy[MAX_NUMBER_LENGTH + 1];
    memcpy(copy, span.begin, span_length(span));
    copy[span_length(span)] = '\0';
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    double number = strtod_l(copy, NULL, plain);
    freelocale(plain);
    if (!isfinite(number))
        return false;
    *value = number;
    return true;
}

/* Where the digits and the power of ten are both exact doubles, one multiplication or division
 * rounds correctly (Clinger 1990). More digits, as Python prints, are worked out in long double,
 * which fails only if the result is too near the middle of two doubles to be rounded again. */
static bool scale_exactly(uint64_t digits, int64_t exponent, double *value) {
    static const double powers[MAX_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    double power = powers[exponent < 0 ? -exponent : exponent];
    if (digits <= UINT64_C(1) << DBL_MANT_DIG) {
        *value = exponent < 0 ? (double)digits / power : (double)digits * power;
        return true;
    }
    long double wide = exponent < 0 ? (long double)digits / power : (long double)digits * power;
    *value = (double)(wide * (1 - 2 * LDBL_EPSILON));
    return *value == (double)(wide * (1 + 2 * LDBL_EPSILON));
}

bool span_take_double(struct span *span, double *value) {
    struct span rest = *span;
    bool is_negative = take_sign(&rest);
    uint64_t digits = 0;
    int64_t whole_count = take_digits(&rest, &digits), fraction_count = 0, exponent = 0;
    if (rest.begin != rest.end && *rest.begin == '.') {
        rest.begin++;
        fraction_count = take_digits(&rest, &digits);
    }
    if (whole_count + fraction_count == 0)
        return false;
    if (rest.begin != rest.end && lower_case(*rest.begin) == 'e') {
        struct span power = {rest.begin + 1, rest.end};
        if (span_take_integer(&power, &exponent))
            rest.begin = power.begin;
    }
    double size = 0;
    if (whole_count + fraction_count <= MAX_EXACT_DIGITS &&
        exponent >= fraction_count - MAX_EXACT_POWER &&
        exponent <= fraction_count + MAX_EXACT_POWER &&
        scale_exactly(digits, exponent - fraction_count, &size)) {
        *value = is_negative ? -size : size;
    } else if (!convert_with_library((struct span){span->begin, rest.begin}, value)) {
        return false;
    }
    span->begin = rest.begin;
    return true;
}

bool span_take_integer(struct span *span, int64_t *value) {
    struct span rest = *span;
    bool is_negative = take_sign(&rest);
    uint64_t size = 0;
    int64_t digit_count = take_digits(&rest, &size);
    while (digit_count > MAX_EXACT_DIGITS && rest.begin[-digit_count] == '0')
        digit_count--;
    if (digit_count == 0 || digit_count > MAX_EXACT_DIGITS || size > INT64_MAX)
        return false;
    *value = is_negative ? -(int64_t)size : (int64_t)size;
    span->begin = rest.begin;
    return true;
}

bool span_to_double(struct span span, double *value) {
    double number = 0;
    if (!span_take_double(&span, &number) || span.begin != span.end)
        return false;
    *value = number;
    return true;
}

bool span_to_integer(struct span span, int64_t *value) {
    int64_t number = 0;
    if (!span_take_integer(&span, &number) || span.begin != span.end)
        return false;
    *value = number;
    return true;
}

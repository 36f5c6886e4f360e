/* An element is `Name: value, value { children }`. An array is `*COUNT { a: numbers }`. */
#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/import/fbx/document.h"

enum token { TOKEN_END, TOKEN_NAME, TOKEN_VALUE, TOKEN_OPEN, TOKEN_CLOSE };

struct scanner {
    struct span rest;
    size_t line;
};

static bool ends_word(char byte) {
    return byte_is_blank(byte) || byte == ',' || byte == ':' || byte == ';' || byte == '"' ||
           byte == '{' || byte == '}';
}

static void skip_gaps(struct scanner *scanner) {
    bool is_comment = false;
    for (struct span *rest = &scanner->rest; rest->begin != rest->end; rest->begin++) {
        char byte = *rest->begin;
        is_comment = byte == ';' || (is_comment && byte != '\n' && byte != '\r');
        if (!is_comment && !byte_is_blank(byte) && byte != ',')
            return;
        scanner->line += byte == '\n';
    }
}

/* A string comes without its quotes, and a name without its colon. */
static enum token take_token(struct scanner *scanner, struct span *word) {
    skip_gaps(scanner);
    struct span *rest = &scanner->rest;
    *word = (struct span){rest->begin, rest->begin};
    if (rest->begin == rest->end)
        return TOKEN_END;
    char first = *rest->begin++;
    if (first == '{' || first == '}')
        return first == '{' ? TOKEN_OPEN : TOKEN_CLOSE;
    word->begin += first == '"';
    while (rest->begin != rest->end &&
           (first == '"' ? *rest->begin != '"' : !ends_word(*rest->begin)))
        scanner->line += *rest->begin++ == '\n';
    word->end = rest->begin;
    if (rest->begin == rest->end || (first != '"' && *rest->begin != ':'))
        return TOKEN_VALUE;
    rest->begin++;
    return first == '"' ? TOKEN_VALUE : TOKEN_NAME;
}

/* Assimp takes memory for as many items as an array says that it has. */
static bool check_count(struct reader *reader, const struct fbx_element *element, struct span word,
                        size_t room) {
    double count = 0;
    if (word.begin[-1] == '"' || !span_to_double((struct span){word.begin + 1, word.end}, &count))
        return true;
    return count <= (double)room ||
           fbx_fail(reader, element, "%.*s has a count of %.0f, which is more than the file holds",
                    SPAN_ARGUMENTS(element->name), count);
}

static bool parse_children(struct reader *reader, struct scanner *scanner,
                           struct fbx_element *parent, int depth) {
    struct fbx_element *element = NULL;
    struct span word;
    for (;;) {
        enum token token = take_token(scanner, &word);
        if (token == (depth > 0 ? TOKEN_CLOSE : TOKEN_END))
            return true;
        if (token == TOKEN_NAME) {
            struct fbx_element **link = element ? &element->next : &parent->first_child;
            element = *link = malloc(sizeof *element);
            if (!element)
                return error_out_of_memory(reader->err);
            *element = (struct fbx_element){
                .name = word, .values = {word.end + 1, word.end + 1}, .line = scanner->line};
        } else if (element && token == TOKEN_VALUE) {
            element->values.end = scanner->rest.begin;
            if (*word.begin == '*' &&
                !check_count(reader, element, word, span_length(scanner->rest)))
                return false;
        } else if (element && token == TOKEN_OPEN && depth < FBX_MAX_DEPTH) {
            if (!parse_children(reader, scanner, element, depth + 1))
                return false;
        } else if (!element && depth == 0) {
            return READER_FAIL(reader, "not an FBX file");
        } else {
            return fbx_fail(reader, &(struct fbx_element){.line = scanner->line},
                            token == TOKEN_END ? "the FBX file is cut short"
                                               : "this is not the text of an FBX file");
        }
    }
}

bool fbx_parse_text(struct reader *reader, struct fbx_element *root) {
    if (!text_check_encoding(&reader->text, reader->err))
        return false;
    return parse_children(reader, &(struct scanner){reader->text.rest, 1}, root, 0);
}

struct fbx_value fbx_text_value(struct span values, size_t index) {
    struct scanner scanner = {values, 0};
    struct fbx_value value = {0};
    do
        (void)take_token(&scanner, &value.text);
    while (index-- > 0);
    (void)span_to_double(value.text, &value.number);
    (void)span_to_integer(value.text, &value.integer);
    return value;
}

double *fbx_text_array(struct reader *reader, const struct fbx_element *element, size_t *count) {
    const struct fbx_element *items = fbx_child(element, "a");
    struct scanner scanner = {(items ? items : element)->values, 0};
    double *numbers = array_create(span_length(scanner.rest) / 2 + 1, sizeof *numbers);
    if (!numbers)
        error_out_of_memory(reader->err);
    struct span word;
    while (numbers && take_token(&scanner, &word) == TOKEN_VALUE) {
        if (span_starts_with(word, "*") || span_to_double(word, &numbers[(*count)++]))
            continue;
        fbx_fail(reader, element, "the array %.*s holds \"%.*s\", which is no number",
                 SPAN_ARGUMENTS(element->name), SPAN_ARGUMENTS(word));
        free(numbers);
        return NULL;
    }
    return numbers;
}

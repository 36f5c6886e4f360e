#include "render/app/report/document.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <stdarg.h>
#include <string.h>

#include "render/app/files/output_file.h"

bool document_save(const char *path, document_writer *write, const void *subject,
                   struct error *err) {
    struct output_file file;
    if (!output_file_open(&file, path, err))
        return false;
    write(file.stream, subject);
    return output_file_commit(&file, err);
}

bool document_prepare_path(char path[PATH_MAX], struct error *err, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vsnprintf(path, PATH_MAX, format, values);
    va_end(values);
    if (length < PATH_MAX)
        return output_file_prepare(path, err);
    errno = ENAMETOOLONG;
    return output_file_fail(path, err);
}

void document_print(FILE *stream, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vfprintf(stream, format, values);
    va_end(values);
}

static void write_escaped(FILE *stream, const char *text) {
    json_t *as_utf8 = json_string(text); /* NULL unless it is valid */
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte == '<' || *byte == '>' || *byte == '&')
            (void)fputs(*byte == '<' ? "&lt;" : *byte == '>' ? "&gt;" : "&amp;", stream);
        else if (*byte == '"' || *byte == '\'')
            document_print(stream, "&#%d;", *byte);
        else
            (void)fputc(iscntrl(*byte) || (*byte >= 0x80 && !as_utf8) ? '?' : *byte, stream);
    }
    json_decref(as_utf8);
}

void document_fill(FILE *stream, const char *markup, const char *const *texts) {
    for (const char *gap; (gap = strstr(markup, "{}")); markup = gap + 2) {
        (void)fwrite(markup, 1, (size_t)(gap - markup), stream);
        write_escaped(stream, *texts++);
    }
    (void)fputs(markup, stream);
}

#include "geometry/base/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"

void messages_add(struct messages *messages, enum message_kind kind, struct place place,
                  const char *format, ...) {
    messages->warning_count += kind == MESSAGE_WARNING;
    messages->error_count += kind == MESSAGE_ERROR;
    char text[ERROR_CAUSE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    struct message message = {kind, strdup(place.file ? place.file : ""), place.line, strdup(text)};
    if (message.file && message.text &&
        ARRAY_RESERVE(messages->items, messages->capacity, messages->count + 1)) {
        messages->items[messages->count++] = message;
        return;
    }
    free(message.file);
    free(message.text);
}

bool messages_check(struct messages *messages, struct error *err) {
    if (messages->error_count == 0)
        return true;
    for (size_t index = messages->count; index-- > 0;) {
        struct message *message = &messages->items[index];
        if (message->kind != MESSAGE_ERROR)
            continue;
        (void)error_set(err, ERROR_INPUT, (struct place){message->file, message->line}, "%s",
                        message->text);
        free(message->file);
        free(message->text);
        memmove(message, message + 1, (--messages->count - index) * sizeof *message);
        messages->error_count--;
        return false;
    }
    return error_out_of_memory(err);
}

void messages_clear(struct messages *messages) {
    for (size_t index = 0; index < messages->count; index++) {
        free(messages->items[index].file);
        free(messages->items[index].text);
    }
    free(messages->items);
    *messages = (struct messages){0};
}

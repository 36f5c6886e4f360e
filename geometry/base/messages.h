/* Errors, warnings and notes, collected in order for the program to print. One writer at a time. */
#ifndef GEOMETRY_BASE_MESSAGES_H
#define GEOMETRY_BASE_MESSAGES_H
#include "geometry/base/error.h"

enum message_kind { MESSAGE_NOTE, MESSAGE_WARNING, MESSAGE_ERROR };

/* A reader that lists its errors gives up after this many. */
enum { MESSAGES_MAX_ERRORS = 100 };

struct message {
    enum message_kind kind;
    char *file; /* empty if none */
    size_t line;
    char *text;
};

/* Starts zeroed. */
struct messages {
    struct message *items;
    size_t count, capacity;
    size_t warning_count; /* also counts warnings whose text there was no memory to keep */
    size_t error_count;   /* likewise */
};

__attribute__((format(printf, 4, 5))) void messages_add(struct messages *messages,
                                                        enum message_kind kind, struct place place,
                                                        const char *format, ...);
/* True if there is no error. Otherwise moves the last one into err, to be printed last. */
bool messages_check(struct messages *messages, struct error *err);
/* Frees the messages and leaves the list empty. */
void messages_clear(struct messages *messages);

static inline bool messages_are_full(const struct messages *messages) {
    return messages->error_count >= MESSAGES_MAX_ERRORS;
}
#endif

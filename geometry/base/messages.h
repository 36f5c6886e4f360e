/* Warnings and notes, collected in order for the program to print. One writer at a time. */
#ifndef GEOMETRY_BASE_MESSAGES_H
#define GEOMETRY_BASE_MESSAGES_H
#include "geometry/base/error.h"

enum message_kind { MESSAGE_NOTE, MESSAGE_WARNING };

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
};

__attribute__((format(printf, 4, 5))) void messages_add(struct messages *messages,
                                                        enum message_kind kind, struct place place,
                                                        const char *format, ...);
/* Frees the messages and leaves the list empty. */
void messages_clear(struct messages *messages);
#endif

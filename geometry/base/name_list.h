/* A list of names for a message, which ends in a count where they are too many. */
#ifndef GEOMETRY_BASE_NAME_LIST_H
#define GEOMETRY_BASE_NAME_LIST_H
#include <stddef.h>

enum { NAME_LIST_CAPACITY = 720 }; /* leaves room in a message for the rest */

/* Starts zeroed. */
struct name_list {
    char text[NAME_LIST_CAPACITY];
    size_t length; /* up to the end of the last name that fitted */
    size_t count, left_out_count;
};

/* Adds 'NAME' (DETAIL). Either may be empty. */
void name_list_add(struct name_list *list, const char *name, const char *detail);
/* Passes over a name that is empty, or is already there. */
void name_list_add_once(struct name_list *list, const char *name);
#endif

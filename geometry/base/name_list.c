#include "geometry/base/name_list.h"

#include <stdio.h>
#include <string.h>

enum { ITEM_CAPACITY = 128, ENDING_CAPACITY = 32 };

static void quote(const char *name, char item[ITEM_CAPACITY]) {
    (void)snprintf(item, ITEM_CAPACITY, "'%.60s'", name);
    for (char *byte = item; *byte; byte++)
        if ((unsigned char)*byte < ' ')
            *byte = ' ';
}

void name_list_add(struct name_list *list, const char *name, const char *detail) {
    char item[ITEM_CAPACITY], *end = list->text + list->length;
    size_t room = NAME_LIST_CAPACITY - list->length;
    quote(name, item);
    list->count++;
    if (list->left_out_count > 0 || room < ITEM_CAPACITY + ENDING_CAPACITY)
        (void)snprintf(end, room, " and %zu more", ++list->left_out_count);
    else
        list->length += (size_t)snprintf(end, room, *detail ? "%s%.62s (%.40s)" : "%s%.62s%s",
                                         list->length ? ", " : "", item, detail);
}

void name_list_add_once(struct name_list *list, const char *name) {
    char item[ITEM_CAPACITY];
    quote(name, item);
    if (*name && !strstr(list->text, item))
        name_list_add(list, name, "");
}

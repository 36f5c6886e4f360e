#include "render/app/files/json_text.h"

#include <stdlib.h>
#include <string.h>

json_t *json_from_text(const char *text) {
    json_t *string = json_string(text);
    char *copy = string ? NULL : strdup(text);
    if (!copy)
        return string;
    for (char *byte = copy; *byte; byte++)
        if ((unsigned char)*byte >= 0x80)
            *byte = '?';
    string = json_string(copy);
    free(copy);
    return string;
}

/* Users' text as JSON. */
#ifndef RENDER_APP_FILES_JSON_TEXT_H
#define RENDER_APP_FILES_JSON_TEXT_H

#include <jansson.h>

/* If the text is not valid UTF-8, its bytes outside ASCII become question marks. */
json_t *json_from_text(const char *text);

#endif

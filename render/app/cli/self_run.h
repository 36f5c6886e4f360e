/* Runs this program again and waits for it, so that a render's time and peak memory are its own. */
#ifndef RENDER_APP_CLI_SELF_RUN_H
#define RENDER_APP_CLI_SELF_RUN_H
#include "geometry/base/messages.h"

/* `arguments` start with the program's name and end with NULL. Each line that the run says on
 * standard error is passed on and added to `said`, unless it repeats a message there. `what` names
 * the run in an error, whose kind follows the exit status. */
bool self_run(const char *const *arguments, const char *what, struct messages *said,
              struct error *err);
#endif

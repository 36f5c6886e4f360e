/* SIGINT, SIGTERM and SIGHUP end the process at once, even within a frame, except that files being
 * written are first finished or removed. The process then dies of the signal, as its parent
 * expects.
 */
#ifndef RENDER_APP_FARM_STOP_H
#define RENDER_APP_FARM_STOP_H
#include <signal.h>

#include "geometry/base/error.h"

/* Only the first call in a process counts. `announce` is called from another thread just before the
 * end, unless it is NULL. A signal that is being ignored, as under nohup, stays so. */
bool stop_watch_signals(void (*announce)(void), struct error *err);

/* These enclose work that should not be cut short, and may be called from different threads. They
 * do not nest. Once a signal has come, neither returns. */
void stop_hold(void);
void stop_release(void);
/* Names a child to kill when a signal comes, so that a hold which waits for it ends. A negative
 * number names its group. */
void stop_set_child(pid_t child);
/* Waits for that child, forgets it, and tells how it ended. */
siginfo_t stop_await_child(pid_t child);
#endif

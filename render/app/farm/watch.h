/* --watch. Each round of rendering is a process of its own, so an edit can end it within a frame,
 * and no error ends the watch. The first process only looks at the files that the latest round
 * asked for. It goes by their names, and so follows an editor that saves by renaming, on any file
 * system. */
#ifndef RENDER_APP_FARM_WATCH_H
#define RENDER_APP_FARM_WATCH_H
#include "geometry/base/inputs.h"

struct watch {
    int stamps_file;
    int shared_file; /* for what one round leaves to the next */
    bool is_first_round;
};

/* Call before any thread is started. Returns true in a new process for each round, which is to read
 * its files through `inputs`, render and exit. The caller's own process returns only on a failure,
 * and else dies of the SIGINT, SIGTERM or SIGHUP that stops it. */
bool watch_start_rounds(struct watch *watch, struct inputs *inputs, struct error *err);
#endif

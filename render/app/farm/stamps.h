/* What files were like just before one process read them, for another to tell when they change. */
#ifndef RENDER_APP_FARM_STAMPS_H
#define RENDER_APP_FARM_STAMPS_H
#include <stdbool.h>
#include <sys/types.h>

/* Starts zeroed, but for the file. */
struct stamps {
    int file;     /* open for appending */
    off_t offset; /* of what is not yet collected */
    struct stamped_path *items;
    size_t count, capacity;
};

/* The path need not exist, and may be that of a sequence. Any thread may call. */
void stamps_write(int file, const char *path);
/* Takes in those that were written since the last call. False if memory runs out. */
bool stamps_collect(struct stamps *stamps);
/* Stamps them all again. Returns whether any has changed. */
bool stamps_renew(struct stamps *stamps);
/* Whether a file that existed at first is now gone. */
bool stamps_lack_any(const struct stamps *stamps);
/* Empties the file too. False if it cannot. */
bool stamps_clear(struct stamps *stamps);
#endif

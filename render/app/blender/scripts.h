/* The exporter's files. They are built into the program, which so finds them wherever it is. */
#ifndef RENDER_APP_BLENDER_SCRIPTS_H
#define RENDER_APP_BLENDER_SCRIPTS_H
#include <stddef.h>

struct embedded_file {
    const char *name; /* from this folder; NULL ends the list */
    const unsigned char *bytes;
    size_t size;
};

/* blender.mk writes them. */
extern const struct embedded_file exporter_files[];
extern const char exporter_checksum[];
#endif

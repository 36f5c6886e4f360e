/* File names that one file gives for another. */
#ifndef GEOMETRY_BASE_PATH_H
#define GEOMETRY_BASE_PATH_H
#include "geometry/base/text.h"

/* The path of `name` as seen from the folder of `naming_file`. If no such file exists but one does
 * when the name is read as Windows would (backslashes, any letter case), that one's path.
 * The caller frees it. NULL if memory runs out. */
char *path_resolve(const char *naming_file, struct span name);
/* The same for a texture, whose name may be a URL, or a path on its author's machine. If need be it
 * drops folders from the front, and looks in `textures` beside and above the naming file. */
char *path_search(const char *naming_file, struct span name);
/* Turns each %20 and its like into the byte that it stands for. */
void path_undo_escapes(char *text);
#endif

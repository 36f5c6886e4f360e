/* The statement `part`. The triangles that it picks become an extra object with its own looks, so
 * the renderer knows nothing of parts. */
#ifndef GEOMETRY_SCRIPT_DRESSING_H
#define GEOMETRY_SCRIPT_DRESSING_H
#include "geometry/script/reader.h"

/* Starts zeroed, but for the reader. */
struct dressing {
    struct reader *reader;
    struct names pieces; /* the meshes cut so far, by what they were cut from, and how */
    size_t mesh_capacity;
};

bool dressing_read_part(struct reader *reader);
/* Before its model's meshes join the movie's: at most how many extras its parts add. */
size_t dressing_bound(const struct movie *movie, const struct movie_object *owner);
/* Cuts up the object and its extras, which must be the movie's last. There must be room for more.
 */
bool dressing_apply(struct dressing *dressing, struct movie_object *owner);
#endif

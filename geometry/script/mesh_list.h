/* The distinct meshes that a script names, to be loaded together once it is read. */
#ifndef GEOMETRY_SCRIPT_MESH_LIST_H
#define GEOMETRY_SCRIPT_MESH_LIST_H
#include "geometry/base/messages.h"
#include "geometry/mesh/prototype.h"
#include "geometry/motion/movie.h"
#include "geometry/script/names.h"

struct mesh_request;

/* Starts zeroed, but for `script_messages`. */
struct mesh_list {
    struct mesh_request *requests;
    size_t count, capacity;
    struct names identities;
    const struct messages *script_messages; /* what the script's own lines have caused so far */
};

/* Both give the index that the mesh will have in the movie. False if memory runs out. */
bool mesh_list_add_prototype(struct mesh_list *list, enum prototype prototype, uint32_t *index);
bool mesh_list_add_file(struct mesh_list *list, const char *path, uint32_t *index);
/* Loads them into the movie in parallel. Adds the script's messages and the meshes' to `messages`
 * in script order, up to the first mesh that fails. Leaves err alone if none does. */
bool mesh_list_load(struct mesh_list *list, struct movie *movie, struct messages *messages,
                    struct error *err);
void mesh_list_clear(struct mesh_list *list);
#endif

/* The distinct meshes that a script names, to be loaded together once it is read. */
#ifndef GEOMETRY_SCRIPT_MESH_LIST_H
#define GEOMETRY_SCRIPT_MESH_LIST_H
#include "geometry/base/inputs.h"
#include "geometry/base/messages.h"
#include "geometry/import/model/model.h"
#include "geometry/mesh/prototype.h"
#include "geometry/motion/movie.h"
#include "geometry/script/names.h"
#include "geometry/script/polygon.h"

struct mesh_request;

/* Starts zeroed, but for `inputs` and `script_messages`. */
struct mesh_list {
    struct mesh_request *requests;
    size_t count, capacity;
    struct names identities;
    struct inputs *inputs;                  /* or NULL */
    const struct messages *script_messages; /* what the script's own lines have caused so far */
};

/* These give the index that the mesh will have in the movie. False if memory runs out. */
bool mesh_list_add_prototype(struct mesh_list *list, enum prototype prototype, uint32_t *index);
bool mesh_list_add_file(struct mesh_list *list, const char *path, uint32_t *index);
/* Borrows the polygon, which may change until the list is loaded. */
bool mesh_list_add_polygon(struct mesh_list *list, struct polygon *polygon, uint32_t *index);
/* Adds to what objects do with that mesh's file. */
void mesh_list_note_uses(struct mesh_list *list, uint32_t index, struct model_uses uses);
/* Borrows the group, and uses it as a link in a list of its own. */
void mesh_list_want_group(struct mesh_list *list, uint32_t index, struct group *group);
/* NULL if that mesh is not one. */
struct polygon *mesh_list_polygon(const struct mesh_list *list, uint32_t index);
/* NULL if that mesh is not from a file. */
const char *mesh_list_path(const struct mesh_list *list, uint32_t index);
/* Takes over a mesh that was made from that file in another way, or NULL if that failed. It goes in
 * the file's place, or else gets a new index. */
bool mesh_list_supply(struct mesh_list *list, struct mesh *mesh, bool is_new, uint32_t *index);
/* Loads them into the movie in parallel. Adds the script's messages and the meshes' to `messages`
 * in script order. A mesh that is wrong adds an error and stays NULL, and its objects become
 * points, as do those of a file that has only cameras and lamps. False only if the system fails. */
bool mesh_list_load(struct mesh_list *list, struct movie *movie, struct messages *messages,
                    struct error *err);
void mesh_list_clear(struct mesh_list *list);
#endif

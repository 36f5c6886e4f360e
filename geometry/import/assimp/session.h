/* The steps that run beside Assimp, in its own process. That ends when they do, which frees all
 * that they allocate. Any that fails fills the reader's error record. */
#ifndef GEOMETRY_IMPORT_ASSIMP_SESSION_H
#define GEOMETRY_IMPORT_ASSIMP_SESSION_H
#include <assimp/scene.h>

#include "geometry/import/assimp/dialect.h"
#include "geometry/import/assimp/records.h"

enum { MAX_NODE_DEPTH = 1000, MAX_NODE_COUNT = 1000000 };
#define TOO_DEEP "the nodes nest deeper than the limit of %d"
#define TOO_MANY "the nodes, with all their copies, are over the limit of %d"

/* Exporters whose files have meanings of their own. All three write vertex colours in sRGB. */
enum writer {
    WRITER_OTHER,
    WRITER_MESHLAB,
    WRITER_OLD_BLENDER, /* before 2.8, whose materials and lamps were not physical */
    WRITER_BLENDER
};

struct scene_node {
    uint32_t index;
    int depth;
    const struct aiNode *given; /* NULL if the dialect added it */
    const void *source;         /* what the dialect knows it as, or NULL */
    const char *name;
    struct node_record record;
    struct transform to_whole;
    const unsigned *given_meshes; /* among Assimp's */
    uint32_t *mesh_indices;       /* the same, among the records */
    unsigned mesh_count;
    bool has_own_meshes; /* which no other node shares */
};

/* Of the model's vertices: the last is the sum of their squared distances from the mean. */
struct spread {
    double count, mean[3], squares;
};

/* A morph target of a mesh. */
struct shape {
    const char *name;
    double weight;
    const struct aiVector3D *positions, *normals; /* one for each vertex, or NULL */
    bool is_shift;                                /* from the mesh's own */
};

struct session {
    struct reader *reader; /* its text is the file as Assimp is to see it */
    enum import_format format;
    const struct dialect *dialect; /* or NULL */
    void *document;                /* the dialect's */
    FILE *records;
    const struct aiScene *scene;
    unsigned *coordinate_sets; /* of each material: the one that its maps use */
    enum writer writer;
    bool says_y_is_up;
    double units_per_metre;
    struct scene_node *nodes; /* parents first */
    size_t node_count, node_capacity, lost_joint_count;
    uint32_t camera_count, lamp_count;
    struct spread spread; /* zeroed until it is needed */
    double clip_number_count;
};

/* Does all of it, and writes the records. */
bool session_run(struct session *session);
__attribute__((format(printf, 3, 4))) void
session_tell(struct session *session, enum message_kind kind, const char *format, ...);
/* Tells of a picture that the model names, whether or not it will be read. */
void session_name_file(struct session *session, const char *name);

static inline bool session_is_from_blender(const struct session *session) {
    return session->writer == WRITER_BLENDER || session->writer == WRITER_OLD_BLENDER;
}

/* Pictures, then materials. */
bool session_write_materials(struct session *session);
/* Meshes, cameras and lamps, the nodes that carry them, and clips. */
bool session_write_nodes(struct session *session);

struct transform session_transform(const struct aiMatrix4x4 *matrix);
/* It carries nothing, and stands where its parent does. Other nodes may move in memory. NULL on
 * failure. */
struct scene_node *session_add_node(struct session *session, uint32_t parent_index);
/* Those that the nodes carry. */
bool session_write_meshes(struct session *session);
bool session_write_morph(struct session *session, const struct aiMesh *mesh, struct shape shape);
#endif

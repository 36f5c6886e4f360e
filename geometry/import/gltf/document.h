/* A glTF 2 file while it is read, and checked access to its JSON.
 *
 * The first fault is kept, with the JSON path of its place. After it every getter gives its usual
 * value, so a caller need only look at `has_failed` before it trusts a count or an index. An object
 * may always be NULL, which has no members. */
#ifndef GEOMETRY_IMPORT_GLTF_DOCUMENT_H
#define GEOMETRY_IMPORT_GLTF_DOCUMENT_H
#include <jansson.h>

#include "geometry/import/common/asset.h"
#include "geometry/import/common/reader.h"

enum { GLTF_MOST_WARNINGS = 32 };
#define GLTF_LAMPS "KHR_lights_punctual"
#define GLTF_CANDELA_PER_UNIT 683.0 /* the lumens in a watt of green light */

struct accessor;
struct gltf_mesh;
struct gltf_material;

struct gltf {
    struct reader *reader;
    struct asset *asset;
    const json_t *root;
    struct span binary; /* the second chunk of a GLB file */
    bool has_failed;
    size_t input_size, taken_size; /* of its files, and of all that has been made of them */
    struct blocks scratch;         /* freed once the file is read */
    char *warnings[GLTF_MOST_WARNINGS];
    size_t warning_count;

    /* One for each item of the list of that name; zeros until it is first needed. */
    struct span *buffers, *views, *images;
    struct accessor *accessors;
    struct gltf_material *materials;
    struct gltf_mesh *meshes;
    uint32_t *node_indices; /* in the asset */
    size_t node_capacity, mesh_capacity, joint_capacity, morph_capacity, channel_capacity;
};

/* These blame the member `key` of the object, or with NULL the object itself. The first is false.
 * The second does not repeat itself. */
__attribute__((format(printf, 4, 5))) void gltf_report(struct gltf *gltf, const json_t *object,
                                                       const char *key, const char *format, ...);
#define GLTF_FAIL(...) (gltf_report(__VA_ARGS__), false)
__attribute__((format(printf, 4, 5))) void gltf_warn(struct gltf *gltf, const json_t *object,
                                                     const char *key, const char *format, ...);
/* Fails for want of memory unless `has_memory`, which it returns. */
bool gltf_check_memory(struct gltf *gltf, bool has_memory);

/* Counts items that `object` asks for against the limit on memory. */
bool gltf_charge(struct gltf *gltf, const json_t *object, size_t count, size_t item_size);
/* Zeroed items, charged, that last until the file is read, or as long as the asset's bulk. */
void *gltf_borrow(struct gltf *gltf, const json_t *object, size_t count, size_t item_size);
void *gltf_keep(struct gltf *gltf, const json_t *object, size_t count, size_t item_size);
/* The same, for the caller to free. */
void *gltf_allocate(struct gltf *gltf, const json_t *object, size_t count, size_t item_size);

bool gltf_require(struct gltf *gltf, const json_t *object, const char *key);
/* These give NULL if the member is absent. */
const json_t *gltf_object(struct gltf *gltf, const json_t *object, const char *key);
const json_t *gltf_array(struct gltf *gltf, const json_t *object, const char *key);
const json_t *gltf_extension(struct gltf *gltf, const json_t *object, const char *name);
/* An array of objects. */
const json_t *gltf_list(struct gltf *gltf, const json_t *object, const char *key);
const char *gltf_string(struct gltf *gltf, const json_t *object, const char *key,
                        const char *usual);
bool gltf_flag(struct gltf *gltf, const json_t *object, const char *key, bool usual);
double gltf_number(struct gltf *gltf, const json_t *object, const char *key, double usual);
/* Leaves the values as they are, and is false, if the member is absent or wrong. */
bool gltf_numbers(struct gltf *gltf, const json_t *object, const char *key, size_t count,
                  double *values);
/* A whole number from 0 to 2^48, so that no sum or small product overflows; 0 if it is absent. */
size_t gltf_size(struct gltf *gltf, const json_t *object, const char *key);
/* The place of the member's string among the names, of which the first is the usual one. */
size_t gltf_choice(struct gltf *gltf, const json_t *object, const char *key,
                   const char *const *names, size_t count);

/* The file's list of that name, such as "nodes" or "lights". */
const json_t *gltf_all(const struct gltf *gltf, const char *list);
const json_t *gltf_item(const struct gltf *gltf, const char *list, size_t index);
/* A member, or an item of an array, that is an index into a list. ASSET_NONE if it is absent. */
uint32_t gltf_index(struct gltf *gltf, const json_t *object, const char *key, const char *list);
uint32_t gltf_index_at(struct gltf *gltf, const json_t *array, size_t place, const char *list);
/* The same for a member that must be there, so ASSET_NONE means failure. */
uint32_t gltf_required_index(struct gltf *gltf, const json_t *object, const char *key,
                             const char *list);
#endif

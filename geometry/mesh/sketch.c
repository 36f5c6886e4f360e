#include "geometry/mesh/sketch.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/material/texture_store.h"
#include "geometry/mesh/assembly.h"

static bool add_extra(struct sketch *sketch, const struct vertex_extra *extra) {
    size_t filled_count = sketch->extras ? sketch->corner_count : 0;
    if (!ARRAY_RESERVE(sketch->extras, sketch->extra_capacity, sketch->corner_count + 1))
        return false;
    assert(sketch->extras);
    memset(sketch->extras + filled_count, 0,
           (sketch->corner_count + 1 - filled_count) * sizeof *extra);
    if (extra)
        sketch->extras[sketch->corner_count] = *extra;
    return true;
}

bool sketch_add_face(struct sketch *sketch, struct sketch_face face, const struct corner *corners) {
    if (!ARRAY_RESERVE(sketch->faces, sketch->face_capacity, sketch->face_count + 1) ||
        !ARRAY_RESERVE(sketch->corners, sketch->corner_capacity,
                       sketch->corner_count + face.corner_count))
        return false;
    sketch->faces[sketch->face_count++] = face;
    for (const struct corner *corner = corners; corner < corners + face.corner_count; corner++) {
        if ((corner->extra || sketch->extras) && !add_extra(sketch, corner->extra))
            return false;
        sketch->corners[sketch->corner_count] = *corner;
        sketch->corners[sketch->corner_count++].extra = NULL;
    }
    sketch->line_corner_count += face.is_line ? face.corner_count : 0;
    return true;
}

/* A digest of any number of small items: each full buffer is replaced by its own digest. */
struct digester {
    char bytes[4096];
    size_t size;
};

static void digest_item(struct digester *digester, const void *item, size_t size) {
    if (digester->size + size > sizeof digester->bytes) {
        struct digest digest = digest_of_bytes(digester->bytes, digester->size);
        memcpy(digester->bytes, &digest, sizeof digest);
        digester->size = sizeof digest;
    }
    memcpy(digester->bytes + digester->size, item, size);
    digester->size += size;
}

static size_t count_collapsed(const struct sketch *sketch, struct sketch_face face,
                              const struct corner *corners) {
    size_t count = 0;
    for (uint32_t index = face.is_line ? 1 : 2; index < face.corner_count; index++) {
        const double *before = sketch->points[corners[index - 1].point];
        const double *point = sketch->points[corners[index].point];
        count += face.is_line
                     ? before[0] == point[0] && before[1] == point[1] && before[2] == point[2]
                     : !triangle_has_area(sketch->points[corners->point], before, point);
    }
    return count;
}

bool sketch_summarize(const struct sketch *sketch, struct sketch_summary *summary) {
    enum { TOPOLOGY, LOOK, SHAPE, VERTEX_DATA, DIGEST_COUNT };
    struct digester *digesters = array_create(DIGEST_COUNT, sizeof *digesters);
    if (!digesters)
        return false;
    *summary =
        (struct sketch_summary){.bounds = {interval_empty(), interval_empty(), interval_empty()}};
    const bool arrays[] = {sketch->has_normals, sketch->has_colors, sketch->has_coordinates};
    digest_item(&digesters[LOOK], arrays, sizeof arrays);
    /* A material's numbers come before its flags, its padding and its pointer. */
    for (uint32_t index = 0; index < sketch->material_count; index++)
        digest_item(&digesters[LOOK], &sketch->materials[index],
                    offsetof(struct material, is_metal_rough));
    const struct corner *corner = sketch->corners;
    for (size_t index = 0; index < sketch->face_count; index++) {
        struct sketch_face face = sketch->faces[index];
        const uint32_t form[] = {face.corner_count, face.is_line};
        digest_item(&digesters[TOPOLOGY], form, sizeof form);
        digest_item(&digesters[LOOK], &face.material, sizeof face.material);
        size_t collapsed_count = count_collapsed(sketch, face, corner);
        summary->collapsed_count += collapsed_count;
        summary->has_surface |= face.is_line || collapsed_count + 2 < face.corner_count;
        for (const struct corner *end = corner + face.corner_count; corner < end; corner++) {
            const double *point = sketch->points[corner->point];
            digest_item(&digesters[TOPOLOGY], &corner->point, sizeof corner->point);
            digest_item(&digesters[SHAPE], point, sizeof *sketch->points);
            digest_item(&digesters[SHAPE], &corner->normal, sizeof corner->normal);
            digest_item(&digesters[VERTEX_DATA], &corner->color, sizeof corner->color);
            digest_item(&digesters[VERTEX_DATA], corner->coordinates, sizeof corner->coordinates);
            for (int axis = 0; axis < 3; axis++)
                interval_include(&summary->bounds[axis], point[axis]);
        }
    }
    struct digest *digests[DIGEST_COUNT] = {&summary->topology, &summary->look, &summary->shape,
                                            &summary->vertex_data};
    for (int index = 0; index < DIGEST_COUNT; index++)
        *digests[index] = digest_of_bytes(digesters[index].bytes, digesters[index].size);
    free(digesters);
    return true;
}

void sketch_destroy(struct sketch *sketch) {
    if (!sketch)
        return;
    free(sketch->points);
    free(sketch->corners);
    free(sketch->extras);
    free(sketch->faces);
    free(sketch->materials);
    texture_store_destroy(sketch->textures);
    free(sketch);
}

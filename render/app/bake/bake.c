#include "render/app/bake/bake.h"

#include <meshoptimizer.h>
#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/app/bake/faces.h"
#include "render/integrators/two_pass/quality.h"
#include "render/integrators/two_pass/two_pass.h"

#define NO_VERTEX UINT32_MAX
/* An edge longer than this share of a patch could pass over a shadow unawares. */
#define LONGEST_EDGE_SHARE 0.5f
/* Of the square of the finest edge. Without this, slivers would multiply far beyond their worth. */
#define LEAST_AREA_SHARE 0.25f
/* Errors are relative to the light there plus this share of the scene's mean. */
#define DARKNESS_SHARE 0.1f
/* A soft edge that is centred on an edge errs nothing at its middle, but its ends differ. */
#define CONTRAST_SHARE 0.1f
/* The back of a surface is lifted by this share of a patch, or viewers would mix the two sides. */
#define LIFT_SHARE 0.001f

enum { MOST_TRIANGLES = 100000000, MOST_ROUNDS = 48 };

static const struct grade {
    float finest_share; /* of a patch: edges shorter than this stay whole */
    float error_fraction;
} grades[] = {[QUALITY_DRAFT] = {1.0f / 12, 0.06f},
              [QUALITY_GOOD] = {1.0f / 24, 0.025f},
              [QUALITY_FINAL] = {1.0f / 16, 0.012f}};

struct oven {
    const struct scene *scene;
    struct two_pass *passes;
    struct lighting *lighting;
    double time;
    struct grade grade;
    struct sizing sizing;
    vec3 darkness; /* irradiance */
    struct faces faces;
    struct baked *baked;
    size_t vertex_capacity;
    struct error *err;
};

/* A vertex that is being worked out: a corner of a face, or the middle of the edge after it. */
struct candidate {
    struct baked_vertex vertex;
    uint32_t face, corner;
    float area;      /* of the face, which is the largest on the edge */
    uint32_t number; /* among the baked vertices; NO_VERTEX if it is not worth having */
};

/* Of a ball about a point in world space. */
static float patch_size_at(const struct oven *oven, const double position[3], float radius) {
    return sizing_at(&oven->sizing, scene_from_world(oven->scene, position), radius);
}

static void place_corner(const struct oven *oven, const struct transform *placements,
                         struct lighting_reader *reader, struct candidate *candidate) {
    const struct face *face = &oven->faces.items[candidate->face];
    const struct mesh *mesh = oven->scene->instances[face->instance_index].mesh;
    struct baked_vertex *vertex = &candidate->vertex;
    double in_file[3];
    for (int axis = 0; axis < 3; axis++)
        in_file[axis] =
            mesh->origin[axis] +
            mesh->positions[mesh->triangles[face->triangle][candidate->corner]].axis[axis];
    transform_point(&placements[face->instance_index], in_file, vertex->position);
    face_shade(reader, face, face->points[candidate->corner],
               oven->grade.finest_share * patch_size_at(oven, vertex->position, 0), vertex);
    for (int axis = 0; axis < 3 && face->is_lifted; axis++)
        vertex->position[axis] +=
            LIFT_SHARE * oven->sizing.smallest_size * vertex->normal.axis[axis];
    candidate->number = 0;
}

static vec3 edge_vector(const struct oven *oven, const struct face *face, int edge) {
    const double *from = oven->baked->vertices[face->vertices[edge]].position,
                 *to = oven->baked->vertices[face->vertices[(edge + 1) % 3]].position;
    return vec3_make((float)(to[0] - from[0]), (float)(to[1] - from[1]), (float)(to[2] - from[2]));
}

static float edge_length(const struct oven *oven, const struct face *face, int edge) {
    return vec3_length(edge_vector(oven, face, edge));
}

static float face_area(const struct oven *oven, const struct face *face) {
    return vec3_length(vec3_cross(edge_vector(oven, face, 0), edge_vector(oven, face, 1))) / 2;
}

static float blend_error(vec3 first, vec3 middle, vec3 last, vec3 darkness) {
    vec3 error = vec3_max(vec3_abs(vec3_subtract(middle, vec3_blend(first, last, 0.5f))),
                          vec3_scale(vec3_abs(vec3_subtract(first, last)), CONTRAST_SHARE));
    return vec3_largest(error) / (vec3_largest(vec3_add(vec3_max(first, last), darkness)) + 1e-30f);
}

/* Leaves the number NO_VERTEX if the edge is to stay whole. */
static void judge_edge(const struct oven *oven, struct lighting_reader *reader,
                       struct candidate *candidate) {
    const struct face *face = &oven->faces.items[candidate->face];
    if (!(face->open_edges >> candidate->corner & 1))
        return;
    uint32_t next = (candidate->corner + 1) % 3;
    const struct baked_vertex *from = &oven->baked->vertices[face->vertices[candidate->corner]],
                              *to = &oven->baked->vertices[face->vertices[next]];
    struct baked_vertex *middle = &candidate->vertex;
    for (int axis = 0; axis < 3; axis++)
        middle->position[axis] = (from->position[axis] + to->position[axis]) / 2;
    float length = edge_length(oven, face, (int)candidate->corner),
          size = patch_size_at(oven, middle->position, length / 2);
    float finest = oven->grade.finest_share * size;
    if (length < finest || candidate->area < LEAST_AREA_SHARE * finest * finest)
        return;
    face_shade(reader, face,
               face_point_between(face->points[candidate->corner], face->points[next], 0.5f),
               oven->grade.finest_share * patch_size_at(oven, middle->position, 0), middle);
    float error =
        float_max(blend_error(from->irradiance, middle->irradiance, to->irradiance, oven->darkness),
                  blend_error(from->radiance, middle->radiance, to->radiance,
                              radiance_from_irradiance(oven->darkness)));
    error = float_max(error, blend_error(vec3_all(from->opacity), vec3_all(middle->opacity),
                                         vec3_all(to->opacity), vec3_all(1)));
    if (length > LONGEST_EDGE_SHARE * size || error > oven->grade.error_fraction)
        candidate->number = 0;
}

/* Lights the candidates, as corners if there are `placements`, and keeps those worth having. */
static bool add_vertices(struct oven *oven, struct candidate *candidates, size_t count,
                         const struct transform *placements) {
    if (!two_pass_light(oven->passes, oven->time, count, oven->err))
        return false;

    bool has_memory = true;
#pragma omp parallel reduction(&& : has_memory)
    {
        struct lighting_reader reader = {.lighting = oven->lighting};
#pragma omp for schedule(dynamic, 64) nowait
        for (size_t index = 0; index < count; index++)
            if (placements)
                place_corner(oven, placements, &reader, &candidates[index]);
            else
                judge_edge(oven, &reader, &candidates[index]);

#pragma omp critical(patchlight_bake)
        reader_report_elements(&reader);
        has_memory = !reader.is_out_of_memory;
    }

    struct baked *baked = oven->baked;
    if (!has_memory ||
        !ARRAY_RESERVE(baked->vertices, oven->vertex_capacity, baked->vertex_count + count))
        return error_out_of_memory(oven->err);
    for (struct candidate *candidate = candidates; candidate < candidates + count; candidate++)
        if (candidate->number != NO_VERTEX) {
            candidate->number = (uint32_t)baked->vertex_count++;
            baked->vertices[candidate->number] = candidate->vertex;
        }
    return true;
}

static bool add_corners(struct oven *oven) {
    const struct scene *scene = oven->scene;
    size_t count = 0;
    if (!faces_weld(&oven->faces, scene, &count))
        return error_out_of_memory(oven->err);
    struct candidate *candidates = array_create(count, sizeof *candidates);
    struct transform *placements = array_create(scene->instance_count, sizeof *placements);
    bool is_done = (candidates && placements) || error_out_of_memory(oven->err);
    if (candidates && placements) {
        for (uint32_t index = 0; index < scene->instance_count; index++)
            placements[index] = scene->shot
                                    .pose_object(scene->shot.source,
                                                 scene->instances[index].object_index, oven->time)
                                    .to_world;
        for (uint32_t index = 0; index < 3 * oven->faces.count; index++)
            candidates[oven->faces.items[index / 3].vertices[index % 3]] =
                (struct candidate){.face = index / 3, .corner = index % 3};
        is_done = add_vertices(oven, candidates, count, placements);
    }
    free(candidates);
    free(placements);
    return is_done;
}

/* Cuts the face at each edge that has a middle, the longest first, as that keeps the parts stout.
 * There must be room for three more faces. */
static void divide(struct oven *oven, struct face *face, const uint32_t middles[3]) {
    int edge = -1;
    for (int other = 0; other < 3; other++)
        if (middles[other] != NO_VERTEX &&
            (edge < 0 || edge_length(oven, face, other) > edge_length(oven, face, edge)))
            edge = other;
    if (edge < 0)
        return;
    int next = (edge + 1) % 3, last = (edge + 2) % 3;
    struct face *second = &oven->faces.items[oven->faces.count++];
    *second = *face;
    face->vertices[next] = second->vertices[edge] = middles[edge];
    face->points[next] = second->points[edge] =
        face_point_between(face->points[edge], face->points[next], 0.5f);
    face->open_edges |= (uint8_t)(1 << edge | 1 << next);
    second->open_edges |= (uint8_t)(1 << edge | 1 << last);
    uint32_t rest[3] = {NO_VERTEX, NO_VERTEX, NO_VERTEX};
    rest[last] = middles[last];
    divide(oven, face, rest);
    rest[last] = NO_VERTEX;
    rest[next] = middles[next];
    divide(oven, second, rest);
}

/* The faces that have an open edge, and those edges. */
struct round {
    uint32_t *faces;
    size_t face_count, edge_count;
    uint32_t (*ends)[2]; /* of three edges for each face; all closed ones are the same */
    uint32_t *edges;     /* for each of those, the number that it shares with its twins */
    struct candidate *middles;
};

static bool list_edges(const struct oven *oven, struct round *round) {
    round->faces = array_create(oven->faces.count, sizeof *round->faces);
    for (uint32_t index = 0; round->faces && index < oven->faces.count; index++)
        if (oven->faces.items[index].open_edges)
            round->faces[round->face_count++] = index;
    size_t count = 3 * round->face_count;
    round->ends = array_create(count, sizeof *round->ends);
    round->edges = array_create(count, sizeof *round->edges);
    if (!round->faces || !round->ends || !round->edges)
        return false;
    for (size_t index = 0; index < count; index++) {
        const struct face *face = &oven->faces.items[round->faces[index / 3]];
        uint32_t from = face->vertices[index % 3], to = face->vertices[(index + 1) % 3];
        if (face->open_edges >> index % 3 & 1) {
            round->ends[index][from > to] = from;
            round->ends[index][from <= to] = to;
        }
    }
    round->edge_count = meshopt_generateVertexRemap(round->edges, NULL, count, round->ends, count,
                                                    sizeof *round->ends);
    round->middles = array_create(round->edge_count, sizeof *round->middles);
    for (size_t index = 0; round->middles && index < count; index++) {
        struct candidate *middle = &round->middles[round->edges[index]];
        uint32_t face = round->faces[index / 3];
        float area = face_area(oven, &oven->faces.items[face]);
        if (!(area < middle->area))
            *middle = (struct candidate){
                .face = face, .corner = (uint32_t)(index % 3), .area = area, .number = NO_VERTEX};
    }
    return round->middles;
}

static bool divide_faces(struct oven *oven, const struct round *round) {
    struct faces *faces = &oven->faces;
    for (size_t index = 0; index < round->face_count; index++) {
        if (!ARRAY_RESERVE(faces->items, faces->capacity, faces->count + 3))
            return error_out_of_memory(oven->err);
        struct face *face = &faces->items[round->faces[index]];
        uint32_t middles[3];
        for (size_t edge = 0; edge < 3; edge++)
            middles[edge] = face->open_edges >> edge & 1
                                ? round->middles[round->edges[3 * index + edge]].number
                                : NO_VERTEX;
        face->open_edges = 0;
        divide(oven, face, middles);
    }
    return true;
}

static bool check_size(const struct oven *oven, size_t triangle_count) {
    return triangle_count <= MOST_TRIANGLES ||
           error_set(
               oven->err, ERROR_INPUT, (struct place){oven->scene->shot.path, 0},
               "the baked mesh would have over %d triangles; use --detail or a lower --quality",
               MOST_TRIANGLES);
}

static bool refine(struct oven *oven) {
    bool is_sound = true;
    for (size_t turn = 0, count = 0; is_sound && turn < MOST_ROUNDS && count < oven->faces.count;
         turn++) {
        count = oven->faces.count;
        struct round round = {0};
        is_sound = list_edges(oven, &round)
                       ? add_vertices(oven, round.middles, round.edge_count, NULL) &&
                             divide_faces(oven, &round) && check_size(oven, oven->faces.count)
                       : error_out_of_memory(oven->err);
        free(round.faces);
        free(round.ends);
        free(round.edges);
        free(round.middles);
    }
    return is_sound;
}

static bool write_triangles(const struct oven *oven) {
    struct baked *baked = oven->baked;
    baked->triangles = array_create(oven->faces.count, sizeof *baked->triangles);
    if (!baked->triangles)
        return error_out_of_memory(oven->err);
    baked->triangle_count = oven->faces.count;
    for (size_t index = 0; index < oven->faces.count; index++) {
        const struct face *face = &oven->faces.items[index];
        bool is_reversed =
            face->is_back != oven->scene->instances[face->instance_index].is_mirrored;
        for (int corner = 0; corner < 3; corner++)
            baked->triangles[index][corner] = face->vertices[is_reversed ? 2 - corner : corner];
    }
    return true;
}

/* The mean by lightness, over the lit patches. A sunny outside must not blind the bake to a room,
 * so it is no more than what the movie's exposure shows as a light grey. */
static float typical_irradiance(const struct oven *oven) {
    const struct lighting *lighting = oven->lighting;
    double sum = 0, area = 1e-30;
    for (uint32_t patch = 0; patch < lighting->patches->count; patch++) {
        float irradiance = mean_irradiance(lighting->sources.terms[patch].lamp_radiance +
                                           lighting->sources.terms[patch].landed_radiance +
                                           lighting->solution.gathered[patch]);
        if (irradiance > 0) {
            sum += sqrt(irradiance) * lighting->patches->patches[patch].area;
            area += lighting->patches->patches[patch].area;
        }
    }
    double exposure_stops =
        oven->scene->shot.atmosphere(oven->scene->shot.source, oven->time).exposure_stops;
    return (float)fmin(pow(sum / area, 2), exp2(1 - exposure_stops));
}

static bool bake_lighting(struct oven *oven, enum quality quality) {
    const struct scene *scene = oven->scene;
    size_t triangle_count = 0;
    for (uint32_t index = 0; index < scene->instance_count; index++)
        if (scene->instances[index].is_visible)
            triangle_count += scene->instances[index].mesh->triangle_count;
    if (triangle_count == 0)
        return error_set(oven->err, ERROR_INPUT, (struct place){scene->shot.path, 0},
                         "there is no surface to bake at that frame");
    if (!check_size(oven, triangle_count))
        return false;
    oven->darkness = vec3_all(DARKNESS_SHARE * typical_irradiance(oven));
    if (!sizing_build(&oven->sizing, scene, quality_settings(quality).lighting.patch_count) ||
        !faces_list(&oven->faces, oven->lighting, &oven->sizing))
        return error_out_of_memory(oven->err);
    return add_corners(oven) && refine(oven) && write_triangles(oven);
}

bool bake_movie(const struct movie *movie, double time, struct renderer_options options,
                struct baked *baked, struct messages *messages, struct error *err) {
    struct statistics statistics = {0};
    struct scene *scene = scene_create(movie_shot(movie), err);
    struct oven oven = {
        .scene = scene, .time = time, .grade = grades[options.quality], .baked = baked, .err = err};
    oven.passes = scene ? two_pass_create(scene, options, messages, &statistics, err) : NULL;
    oven.lighting = oven.passes ? two_pass_light(oven.passes, time, 0, err) : NULL;
    bool is_baked = oven.lighting && bake_lighting(&oven, options.quality);
    free(oven.faces.items);
    sizing_clear(&oven.sizing);
    two_pass_destroy(oven.passes);
    scene_destroy(scene);
    return is_baked;
}

void baked_clear(struct baked *baked) {
    free(baked->vertices);
    free(baked->triangles);
    *baked = (struct baked){0};
}

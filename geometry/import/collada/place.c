/* Where a node stands in its parent: the product of its transforms, of which the last acts first.
 */
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/assimp/turn.h"
#include "geometry/import/collada/steps.h"

enum { MATRIX_WIDTH = 16 };

static struct transform read_matrix(const double *values) {
    struct transform matrix;
    memcpy(matrix.row, values, sizeof matrix.row);
    return matrix;
}

static struct transform read_translate(const double *values) {
    return (struct transform){{{1, 0, 0, values[0]}, {0, 1, 0, values[1]}, {0, 0, 1, values[2]}}};
}

static struct transform read_rotate(const double *values) {
    return turn_about(values, values[3]);
}

static struct transform read_scale(const double *values) {
    return (struct transform){{{values[0], 0, 0, 0}, {0, values[1], 0, 0}, {0, 0, values[2], 0}}};
}

/* An eye, what its -Z points at, and what is up. */
static struct transform read_lookat(const double *values) {
    vec3 back, up;
    for (int axis = 0; axis < 3; axis++) {
        back.axis[axis] = (float)(values[axis] - values[3 + axis]);
        up.axis[axis] = (float)values[6 + axis];
    }
    struct transform aim = read_translate(values);
    vec3 right = vec3_cross(up, back);
    const vec3 axes[3] = {right, vec3_cross(back, right), back};
    for (int column = 0; column < 3 && vec3_length(right) > 0; column++)
        for (int row = 0; row < 3; row++)
            aim.row[row][column] = vec3_normalize(axes[column]).axis[row];
    return aim;
}

static const struct step {
    const char *name;
    size_t width;
    struct transform (*read)(const double *values);
} steps[] = {{"matrix", MATRIX_WIDTH, read_matrix},
             {"translate", 3, read_translate},
             {"rotate", 4, read_rotate},
             {"scale", 3, read_scale},
             {"lookat", 9, read_lookat}};

static const struct step *find_step(const struct xml_element *element) {
    for (size_t index = 0; index < ARRAY_COUNT(steps); index++)
        if (xml_is(element, steps[index].name))
            return &steps[index];
    return NULL;
}

static void evaluate(const void *node, const double *values, double *result) {
    struct transform whole = transform_identity();
    for (const struct xml_element *child = ((const struct xml_element *)node)->first_child; child;
         child = child->next) {
        const struct step *step = find_step(child);
        if (!step)
            continue;
        struct transform own = step->read(values);
        whole = transform_compose(&whole, &own);
        values += step->width;
    }
    struct asset_placement placement = asset_placement_of(&whole);
    memcpy(result, &placement, sizeof placement);
}

/* The caller frees the parameters. Keys of a whole matrix are not bent, but turn the short way. */
static bool read_track(struct session *session, const struct scene_node *node,
                       struct curve_track *track, struct parameter **parameters) {
    const struct xml_element *element = node->source;
    *track = (struct curve_track){TARGET_TRANSLATION, node->index, .evaluate = evaluate,
                                  .context = element};
    size_t count = 0;
    for (const struct xml_element *child = element->first_child; child; child = child->next)
        count += find_step(child) ? find_step(child)->width : 0;
    track->parameters = *parameters = array_create(count, sizeof **parameters);
    if (!*parameters)
        return error_out_of_memory(session->reader->err);
    for (const struct xml_element *child = element->first_child; child; child = child->next) {
        const struct step *step = find_step(child);
        if (!step)
            continue;
        struct parameter *own = *parameters + track->parameter_count;
        (void)collada_parameters(session->document, child, step->width, own);
        for (size_t index = 0; index < step->width; index++)
            track->is_bent |=
                own[index].curve && (step->read == read_rotate || step->read == read_lookat);
        track->parameter_count += step->width;
    }
    return true;
}

bool collada_check_place(struct reader *reader, const struct xml_element *node) {
    for (const struct xml_element *child = node->first_child; child; child = child->next) {
        const struct step *step = find_step(child);
        struct span text = collada_text(child);
        double numbers[MATRIX_WIDTH];
        if (step && collada_take_numbers(&text, step->width, numbers) < step->width)
            return XML_FAIL(reader, child, "<%s> needs %zu finite numbers", step->name,
                            step->width);
    }
    return true;
}

bool collada_animate_place(struct session *session, const struct scene_node *node,
                           struct time_range range) {
    struct curve_track track;
    struct parameter *parameters = NULL;
    bool is_written =
        read_track(session, node, &track, &parameters) && resample_write(session, &track, range);
    free(parameters);
    return is_written;
}

/* A channel leads from a sampler to the numbers of one element, which it names by a path such as
 * Door/hinge.ANGLE. A clip lists animations, which hold channels. A file without clips is one. */
#include <stdlib.h>
#include <string.h>

#include "geometry/base/array.h"
#include "geometry/import/collada/steps.h"

enum { MATRIX_SIDE = 4 };

/* The curve of one number. */
struct collada_driver {
    size_t place; /* among the element's numbers */
    const struct fcurve *curve;
    const struct xml_element *channel;
    bool is_used;
    struct collada_driver *next;
};

struct numbers {
    double *items;
    size_t count;
};

enum { TIMES, VALUES, IN_TANGENTS, OUT_TANGENTS, INPUT_COUNT };

struct sampler {
    struct numbers inputs[INPUT_COUNT];
    struct span ways;
    size_t width;
};

size_t collada_parameters(const struct collada *file, const struct xml_element *element,
                          size_t count, struct parameter *parameters) {
    struct span text = collada_text(element);
    size_t taken = 0;
    for (double rest = 0; taken < count && collada_take_numbers(&text, 1, &rest) == 1; taken++)
        parameters[taken] = (struct parameter){rest, NULL};
    for (struct collada_driver *driver = element ? file->notes[element->index].drivers : NULL;
         driver; driver = driver->next)
        if (driver->place < taken) {
            parameters[driver->place].curve = driver->curve;
            driver->is_used = true;
        }
    return taken;
}

/* Blender names the camera "A-camera" as "A-B-camera" here, where B is the name of its data. */
static const struct xml_element *find_root(const struct collada *file, struct span id) {
    static const char ending[] = "-camera";
    const struct xml_element *root = collada_find(file, id, "node");
    root = root ? root : collada_find(file, id, NULL);
    const char *dash = memchr(id.begin, '-', span_length(id));
    char own[RECORD_NAME_CAPACITY];
    if (root || !dash || span_length(id) < strlen(ending) ||
        !span_is((struct span){id.end - strlen(ending), id.end}, ending))
        return root;
    (void)snprintf(own, sizeof own, "%.*s%s", (int)(dash - id.begin), id.begin, ending);
    return collada_find(file, span_of(own), "camera");
}

static bool has_sid(const struct xml_element *element, struct span sid) {
    const char *own = xml_attribute(element, "sid");
    return own && strlen(own) == span_length(sid) && memcmp(own, sid.begin, span_length(sid)) == 0;
}

/* Its own children come first, since a node's descendants have the same sids. */
static const struct xml_element *find_sid(const struct xml_element *top, struct span sid) {
    const struct xml_element *inner = top->first_child;
    while (inner && !has_sid(inner, sid))
        inner = inner->next;
    for (const struct xml_element *deep = top; !inner && deep; deep = xml_following(deep, top))
        inner = has_sid(deep, sid) ? deep : NULL;
    return inner;
}

/* A member such as .X, an index such as (2), or a column and a row of a matrix. */
static size_t read_place(const char *member) {
    static const char *const names[][4] = {{".X", ".Y", ".Z", ".ANGLE"}, {".R", ".G", ".B", ".A"}};
    for (size_t index = 0; index < 2 * 4; index++)
        if (strcmp(member, names[index / 4][index % 4]) == 0)
            return index % 4;
    if (*member != '(')
        return *member ? UINT32_MAX : 0;
    const char *row = strchr(member + 1, '(');
    return strtoul(member + 1, NULL, 10) + (row ? MATRIX_SIDE * strtoul(row + 1, NULL, 10) : 0);
}

static const struct xml_element *find_target(const struct collada *file, const char *path,
                                             size_t *place) {
    const char *end = path + strcspn(path, strchr(path, '/') ? "/" : "(");
    const struct xml_element *element = find_root(file, (struct span){path, end});
    while (element && *end == '/') {
        path = end + 1;
        end = path + strcspn(path, "/.(");
        element = find_sid(element, (struct span){path, end});
    }
    *place = read_place(end);
    return xml_is(element, "source") ? collada_array(element) : element;
}

/* A tangent is a time and a value; or only a value, a third of the way along. */
static struct fcurve_point handle_of(const struct sampler *sampler, int input, size_t key,
                                     size_t column, struct fcurve_point usual) {
    struct numbers tangents = sampler->inputs[input];
    size_t place = key * sampler->width + column, count = sampler->inputs[VALUES].count;
    if (tangents.count == 2 * count)
        return (struct fcurve_point){tangents.items[2 * place], tangents.items[2 * place + 1]};
    return (struct fcurve_point){usual.seconds,
                                 tangents.count == count ? tangents.items[place] : usual.value};
}

static void fill_curve(const struct sampler *sampler, size_t column, struct fcurve *curve) {
    for (size_t index = 0; index < curve->key_count; index++)
        curve->keys[index].point =
            (struct fcurve_point){sampler->inputs[TIMES].items[index],
                                  sampler->inputs[VALUES].items[index * sampler->width + column]};
    struct span ways = sampler->ways, way;
    for (size_t index = 0; index + 1 < curve->key_count && span_next_word(&ways, &way); index++) {
        struct fcurve_key *key = &curve->keys[index];
        key->way = span_is(way, "STEP")     ? FCURVE_HOLD
                   : span_is(way, "BEZIER") ? FCURVE_BEZIER
                                            : FCURVE_LINE;
        for (size_t side = 0; side < 2; side++) {
            struct fcurve_point near = key[side].point, far = key[1 - side].point;
            struct fcurve_point third = {(2 * near.seconds + far.seconds) / 3,
                                         (2 * near.value + far.value) / 3};
            key->handles[side] =
                handle_of(sampler, side ? IN_TANGENTS : OUT_TANGENTS, index + side, column, third);
        }
    }
}

static bool read_sampler(struct session *session, const struct xml_element *channel,
                         struct sampler *sampler) {
    static const char *const semantics[INPUT_COUNT] = {"INPUT", "OUTPUT", "IN_TANGENT",
                                                       "OUT_TANGENT"};
    const struct collada *file = session->document;
    const struct xml_element *given = collada_follow(file, channel, "source", "sampler");
    if (!given)
        return XML_FAIL(session->reader, channel, "the channel names no sampler of the file");
    for (int input = 0; input < INPUT_COUNT; input++) {
        const struct xml_element *array =
            collada_array(collada_input(file, given, semantics[input]));
        struct span text = xml_is(array, "float_array") ? collada_text(array) : span_of("");
        size_t room = span_length(text) / 2 + 1;
        struct numbers *numbers = &sampler->inputs[input];
        numbers->items = array_create(room, sizeof *numbers->items);
        if (!numbers->items)
            return error_out_of_memory(session->reader->err);
        numbers->count = collada_take_numbers(&text, room, numbers->items);
        if (input <= VALUES && span_skip_blanks(&text))
            return XML_FAIL(session->reader, array, "item %zu of the array is no finite number",
                            numbers->count + 1);
    }
    size_t key_count = sampler->inputs[TIMES].count, value_count = sampler->inputs[VALUES].count;
    sampler->ways = collada_text(collada_array(collada_input(file, given, "INTERPOLATION")));
    sampler->width = key_count ? value_count / key_count : 0;
    return sampler->width * key_count == value_count ||
           XML_FAIL(session->reader, given, "the sampler has %zu times and %zu values", key_count,
                    value_count);
}

/* The drivers of what is not found are kept with the channel itself, to be warned of. */
static bool add_drivers(struct session *session, const struct xml_element *channel,
                        const struct sampler *sampler, struct time_range *keyed) {
    struct collada *file = session->document;
    const char *path = xml_attribute(channel, "target");
    size_t place = 0;
    const struct xml_element *target = path ? find_target(file, path, &place) : NULL;
    struct collada_driver **first = &file->notes[(target ? target : channel)->index].drivers;
    if (!resample_count_numbers(session, (double)sampler->inputs[VALUES].count))
        return false;
    for (size_t column = 0; column < sampler->width; column++) {
        struct fcurve *curve = fcurve_create(sampler->inputs[TIMES].count);
        struct collada_driver *driver = curve ? malloc(sizeof *driver) : NULL;
        if (!driver) {
            free(curve);
            return error_out_of_memory(session->reader->err);
        }
        *driver = (struct collada_driver){place + column, curve, channel, false, *first};
        *first = driver;
        fill_curve(sampler, column, curve);
        if (!fcurve_is_sound(curve))
            return XML_FAIL(session->reader, channel, FCURVE_UNSOUND);
        resample_cover(keyed, curve);
    }
    return true;
}

static bool read_channels(struct session *session, const struct xml_element *top,
                          struct time_range *keyed) {
    for (const struct xml_element *inner = top; inner; inner = xml_following(inner, top)) {
        struct sampler sampler = {0};
        bool is_read = !xml_is(inner, "channel") || (read_sampler(session, inner, &sampler) &&
                                                     add_drivers(session, inner, &sampler, keyed));
        for (int input = 0; input < INPUT_COUNT; input++)
            free(sampler.inputs[input].items);
        if (!is_read)
            return false;
    }
    return true;
}

static bool changes(const struct fcurve *curve) {
    for (size_t index = 1; index < curve->key_count; index++)
        if (curve->keys[index].point.value != curve->keys->point.value)
            return true;
    return false;
}

static void drop_drivers(struct session *session) {
    struct collada *file = session->document;
    const struct xml_element *unused = NULL;
    for (size_t index = 0; index < file->xml.element_count; index++)
        for (struct collada_driver **first = &file->notes[index].drivers; *first;) {
            struct collada_driver *driver = *first;
            unused =
                !unused && !driver->is_used && changes(driver->curve) ? driver->channel : unused;
            *first = driver->next;
            free((void *)driver->curve);
            free(driver);
        }
    const char *path = xml_attribute(unused, "target");
    if (unused && path)
        session_tell(session, MESSAGE_WARNING,
                     "some animation is left out, such as that of \"%.80s\" on line %zu", path,
                     unused->line);
}

static bool write_clip(struct session *session, const char *name, struct time_range range) {
    resample_begin_clip(session, name, range);
    for (size_t index = 0; index < session->node_count; index++) {
        const struct scene_node *node = &session->nodes[index];
        if (node->source && !(collada_animate_place(session, node, range) &&
                              collada_animate_morphs(session, node, range) &&
                              collada_animate_camera(session, node, range) &&
                              collada_animate_lamp(session, node, range)))
            return false;
    }
    drop_drivers(session);
    return true;
}

static bool write_listed(struct session *session, const struct xml_element *clip) {
    struct time_range keyed = NO_TIME_RANGE;
    XML_FOR_EACH (instance, clip, "instance_animation")
        if (!read_channels(session, collada_follow(session->document, instance, "url", "animation"),
                           &keyed))
            return false;
    double start = collada_attribute(clip, "start", 0), end = collada_attribute(clip, "end", start);
    return keyed.start > keyed.end ||
           write_clip(session, collada_name(clip),
                      (struct time_range){
                          start, fmax(start, end > start ? fmin(end, keyed.end) : keyed.end)});
}

bool collada_write_clips(struct session *session) {
    const struct xml_element *root = ((const struct collada *)session->document)->xml.root;
    bool has_clips = false;
    XML_FOR_EACH (library, root, "library_animation_clips")
        XML_FOR_EACH (clip, library, "animation_clip") {
            has_clips = true;
            if (!write_listed(session, clip))
                return false;
        }
    struct time_range keyed = NO_TIME_RANGE;
    XML_FOR_EACH (library, has_clips ? NULL : root, "library_animations")
        if (!read_channels(session, library, &keyed))
            return false;
    return keyed.start > keyed.end ||
           write_clip(session, "", (struct time_range){0, fmax(keyed.end, 0)});
}

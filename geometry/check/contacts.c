#include "geometry/check/contacts.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/check/actor.h"

enum { MAX_SIGHTING_COUNT = 10000000, HALVING_COUNT = 16 };
/* An actor is little work, so threads pay only for many, and take several at a time. */
enum { MOST_SERIAL_ACTORS = 64, ACTORS_PER_TASK = 16 };
/* Of the cells of one object's placement as the other sees it, far above their rounding. */
#define LEAST_RELATIVE_MOTION 1e-7

/* Between frames, a deforming object is looked at whenever a vertex has gone this share of the
 * smaller object's size, which is about the width of a limb; but only so many times. */
#define TRAVEL_SHARE (1.0 / 16)
enum { MOST_LOOKS_BETWEEN = 15 };

struct search {
    const struct shot *shot;
    struct box_tree *trees;
    struct actor *actors; /* by object */
    struct actor **sorted;
    uint32_t actor_count;
    struct failure failure;
    bool is_threaded;          /* there are many actors, and none is reshaped */
    struct contacts sightings; /* each of one frame, or between two */
};

/* Two objects at one time. */
struct pair {
    double time;
    struct solid small, large;
};

struct couple {
    struct actor *small, *large;
};

static double frame_time(const struct search *search, uint32_t frame) {
    return search->shot->frame_time(search->shot->source, frame ? frame : 1);
}

static struct pair pair_at(struct couple couple, double time) {
    return (struct pair){time, actor_at(couple.small, time), actor_at(couple.large, time)};
}

static bool is_present(const struct pair *pair) {
    return solid_is_present(&pair->small) && solid_is_present(&pair->large);
}

/* Whether the small one's centre, going straight as the large one sees it, meets the large one. */
static bool chord_hits(const struct pair *start, const struct pair *end) {
    struct transform inward;
    if (!is_present(start) || !is_present(end) ||
        !transform_invert(&start->large.to_world, &inward))
        return false;
    double center[3], local[3], from[3], to[3];
    solid_center(&start->small, center);
    transform_point(&inward, center, local);
    transform_point(&end->large.to_world, local, from);
    solid_center(&end->small, to);
    return overlap_count_crossings(&end->large, from, to) > 0;
}

/* The chord only says where to look, since the way may curve or jump. */
static bool passes_between(struct couple couple, struct pair start, struct pair end) {
    for (int step = 0; step < HALVING_COUNT && chord_hits(&start, &end); step++) {
        struct pair middle = pair_at(couple, start.time + (end.time - start.time) / 2);
        if (overlap_of_surfaces(&middle.small, &middle.large))
            return true;
        if (couple.small->failure->has_failed)
            return false;
        *(chord_hits(&start, &middle) ? &end : &start) = middle;
    }
    return false;
}

/* A limb can swing through a thing while its owner's centre stays put. */
static bool deforms_through(struct couple couple, double start, double end) {
    double looks = (couple.small->travel + couple.large->travel) /
                   (TRAVEL_SHARE * solid_size(&couple.small->now));
    int count = looks > 1 ? (int)fmin(looks, MOST_LOOKS_BETWEEN) : 0;
    for (int look = 1; look <= count; look++) {
        struct pair pair = pair_at(couple, start + (end - start) * look / (count + 1));
        if (overlap_of_surfaces(&pair.small, &pair.large))
            return true;
    }
    return false;
}

static bool add(struct contacts *contacts, struct contact contact) {
    if (contacts->count == MAX_SIGHTING_COUNT ||
        !ARRAY_RESERVE(contacts->items, contacts->capacity, contacts->count + 1))
        return false;
    contacts->items[contacts->count++] = contact;
    return true;
}

static uint32_t whole_of(const struct search *search, uint32_t object_index) {
    return shot_object(search->shot, object_index).whole_index;
}

static bool look_at_actors(struct search *search, struct actor *a, struct actor *b,
                           uint32_t frame) {
    if ((!a->is_moving && !b->is_moving) || !overlap_of_bounds(a->swept, b->swept) ||
        whole_of(search, a->object_index) == whole_of(search, b->object_index))
        return true;
    bool is_a_mover = a->is_moving && (!b->is_moving || a->object_index < b->object_index);
    struct actor *mover = is_a_mover ? a : b, *other = is_a_mover ? b : a;
    struct actor *small = solid_size(&mover->now) <= solid_size(&other->now) ? mover : other,
                 *large = small == a ? b : a;
    struct pair before = {frame_time(search, frame - 1), small->before, large->before};
    struct pair now = {frame_time(search, frame), small->now, large->now};
    bool crosses = overlap_of_surfaces(&now.small, &now.large), is_added = true;
    struct couple couple = {small, large};
    if (!crosses && (frame == 1 || !(passes_between(couple, before, now) ||
                                     deforms_through(couple, before.time, now.time))))
        return true;
#pragma omp critical(contacts_sighting)
    is_added = add(&search->sightings, (struct contact){mover->object_index, other->object_index,
                                                        frame - !crosses, frame, !crosses});
    return is_added;
}

static int compare_actors(const void *left, const void *right) {
    double a = (*(const struct actor *const *)left)->swept[0].low,
           b = (*(const struct actor *const *)right)->swept[0].low;
    return (a > b) - (a < b);
}

/* Sorted along X, each actor need only meet those that start before it ends. */
static bool look_at_frame(struct search *search, uint32_t frame) {
    uint32_t count = search->actor_count;
    struct actor **sorted = search->sorted;
#pragma omp parallel for if (search->is_threaded)
    for (uint32_t index = 0; index < count; index++)
        actor_advance(sorted[index], frame_time(search, frame));
    qsort((void *)sorted, count, sizeof *sorted, compare_actors);
    bool has_room = true;
#pragma omp parallel for schedule(dynamic, ACTORS_PER_TASK) reduction(&& : has_room) if (search->is_threaded)
    for (uint32_t index = 0; index < count; index++)
        for (uint32_t next = index + 1;
             has_room && next < count && sorted[next]->swept[0].low <= sorted[index]->swept[0].high;
             next++)
            has_room = look_at_actors(search, sorted[index], sorted[next], frame);
    return has_room;
}

static struct pair pair_at_frame(const struct search *search, const struct contact *contact,
                                 uint32_t frame) {
    return pair_at(
        (struct couple){&search->actors[contact->mover], &search->actors[contact->other]},
        frame_time(search, frame));
}

static bool is_enclosed(const struct search *search, const struct contact *contact,
                        uint32_t frame) {
    struct pair pair = pair_at_frame(search, contact, frame);
    return solid_size(&pair.small) <= solid_size(&pair.large)
               ? overlap_encloses(&pair.small, &pair.large)
               : overlap_encloses(&pair.large, &pair.small);
}

/* The mover's placement in the other's own space. A flattened object is taken as it stands. */
static struct transform relative_placement(const struct search *search,
                                           const struct contact *contact, uint32_t frame) {
    struct pair pair = pair_at_frame(search, contact, frame);
    struct transform inward = transform_identity();
    (void)transform_invert(&pair.large.to_world, &inward);
    return transform_compose(&inward, &pair.small.to_world);
}

static bool moves_against_other(const struct search *search, const struct contact *contact) {
    if (search->actors[contact->mover].is_reshaped || search->actors[contact->other].is_reshaped)
        return true;
    struct transform first = relative_placement(search, contact, 1);
    for (uint32_t frame = 2; frame <= search->shot->frame_count; frame++) {
        struct transform later = relative_placement(search, contact, frame);
        for (int cell = 0; cell < 12; cell++) {
            double start = first.row[cell / 4][cell % 4];
            if (fabs(later.row[cell / 4][cell % 4] - start) >
                LEAST_RELATIVE_MOTION * (1 + fabs(start)))
                return true;
        }
    }
    return false;
}

static int compare_sightings(const void *left, const void *right) {
    const struct contact *a = left, *b = right;
    if (a->mover != b->mover)
        return a->mover < b->mover ? -1 : 1;
    if (a->other != b->other)
        return a->other < b->other ? -1 : 1;
    return (a->last_frame > b->last_frame) - (a->last_frame < b->last_frame);
}

/* Joins the sightings from `next` on into one contact, and returns the first that is left. An
 * object in a room is enclosed too, so only one that came from outside counts while it is. */
static const struct contact *join(const struct search *search, const struct contact *next,
                                  const struct contact *end, struct contact *run) {
    *run = *next++;
    bool is_from_outside = run->last_frame > 1 && !is_enclosed(search, run, run->last_frame - 1);
    if (run->is_between && !(is_from_outside && is_enclosed(search, run, run->last_frame)))
        return next;
    *run = (struct contact){run->mover, run->other, run->last_frame, run->last_frame, false};
    for (; run->last_frame < search->shot->frame_count; run->last_frame++) {
        bool is_sighted = next < end && next->last_frame == run->last_frame + 1;
        next += is_sighted;
        if (!(is_sighted && !next[-1].is_between) &&
            !(is_from_outside && is_enclosed(search, run, run->last_frame + 1)))
            break;
    }
    return next;
}

static bool join_sightings(const struct search *search, struct contacts *contacts) {
    const struct contacts *sightings = &search->sightings;
    if (sightings->count > 0)
        qsort(sightings->items, sightings->count, sizeof *sightings->items, compare_sightings);
    for (size_t first = 0, end = 0; first < sightings->count; first = end) {
        const struct contact *next = &sightings->items[first];
        while (end < sightings->count && sightings->items[end].mover == next->mover &&
               sightings->items[end].other == next->other)
            end++;
        if (!moves_against_other(search, next))
            continue;
        for (struct contact run; next < sightings->items + end;) {
            next = join(search, next, sightings->items + end, &run);
            if (!add(contacts, run))
                return false;
        }
    }
    return true;
}

/* The contacts of a model's parts are the model's own, and those that overlap are one. */
static void join_parts(const struct search *search, struct contacts *contacts) {
    for (struct contact *item = contacts->items; item < contacts->items + contacts->count; item++) {
        item->mover = whole_of(search, item->mover);
        item->other = whole_of(search, item->other);
    }
    qsort(contacts->items, contacts->count, sizeof *contacts->items, compare_sightings);
    size_t kept = 0;
    for (size_t index = 0; index < contacts->count; index++) {
        struct contact next = contacts->items[index];
        for (; kept > 0; kept--) {
            struct contact last = contacts->items[kept - 1];
            if (last.mover != next.mover || last.other != next.other ||
                last.last_frame <
                    next.first_frame + (next.is_between && last.last_frame < next.last_frame))
                break;
            next.first_frame =
                last.first_frame < next.first_frame ? last.first_frame : next.first_frame;
            next.is_between &= last.is_between;
        }
        contacts->items[kept++] = next;
    }
    contacts->count = kept;
}

static bool cast_actors(struct search *search) {
    const struct shot *shot = search->shot;
    bool is_built = true, has_reshaped = false;
#pragma omp parallel for schedule(dynamic) reduction(&& : is_built)
    for (uint32_t index = 0; index < shot->mesh_count; index++)
        is_built = box_tree_build(&search->trees[index], shot->meshes[index]) && is_built;
    for (uint32_t index = 0; is_built && index < shot->object_count; index++) {
        struct shot_object object = shot_object(shot, index);
        if (object.kind != OBJECT_SURFACE)
            continue;
        struct actor *actor = search->sorted[search->actor_count++] = &search->actors[index];
        *actor = (struct actor){.shot = shot,
                                .object_index = index,
                                .tree = &search->trees[object.mesh_index],
                                .failure = &search->failure};
        actor_begin(actor, frame_time(search, 1));
        has_reshaped |= actor->is_reshaped;
    }
    search->is_threaded = search->actor_count > MOST_SERIAL_ACTORS && !has_reshaped;
    return is_built;
}

static bool anything_moves(const struct shot *shot) {
    for (uint32_t index = 0; index < shot->object_count; index++) {
        struct shot_object object = shot_object(shot, index);
        if (object.kind == OBJECT_SURFACE &&
            object.changes & (CHANGE_PLACEMENT | CHANGE_SHAPE | CHANGE_MESH))
            return true;
    }
    return false;
}

static bool report_no_room(const struct search *search, struct error *err) {
    return search->sightings.count == MAX_SIGHTING_COUNT
               ? error_set(err, ERROR_INPUT, (struct place){search->shot->path, 0},
                           "the frames hold more contacts than the limit of %d", MAX_SIGHTING_COUNT)
               : error_out_of_memory(err);
}

static bool run_search(struct search *search, struct contacts *contacts, struct error *err) {
    bool has_room = search->trees && search->actors && search->sorted && cast_actors(search);
    for (uint32_t frame = 1;
         has_room && !search->failure.has_failed && frame <= search->shot->frame_count; frame++)
        has_room = look_at_frame(search, frame);
    has_room = has_room && join_sightings(search, contacts);
    if (has_room && contacts->count > 0)
        join_parts(search, contacts);
    return !search->failure.has_failed && (has_room || report_no_room(search, err));
}

bool contacts_find(const struct shot *shot, struct contacts *contacts, struct error *err) {
    if (!anything_moves(shot))
        return true;
    struct search search = {
        .shot = shot,
        .failure = {.err = err},
        .trees = array_create(shot->mesh_count, sizeof *search.trees),
        .actors = array_create(shot->object_count, sizeof *search.actors),
        .sorted = (struct actor **)array_create(shot->object_count, sizeof *search.sorted)};
    bool is_done = run_search(&search, contacts, err);
    for (uint32_t index = 0; index < search.actor_count; index++)
        actor_clear(search.sorted[index]);
    for (uint32_t index = 0; search.trees && index < shot->mesh_count; index++)
        box_tree_clear(&search.trees[index]);
    free(search.trees);
    free(search.actors);
    free((void *)search.sorted);
    free(search.sightings.items);
    return is_done;
}

#include "geometry/check/contacts.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "geometry/check/overlap.h"

enum { MAX_SIGHTING_COUNT = 10000000, HALVING_COUNT = 16 };
/* An actor is little work, so threads pay only for many, and take several at a time. */
enum { MOST_SERIAL_ACTORS = 64, ACTORS_PER_TASK = 16 };
/* Of the cells of one object's placement as the other sees it, far above their rounding. */
#define LEAST_RELATIVE_MOTION 1e-7

/* A surface at this frame and at the one before. */
struct actor {
    uint32_t object_index;
    bool is_moving;
    struct solid now, before;
    struct interval swept[3];
};

struct search {
    const struct movie *movie;
    struct box_tree *trees;
    struct actor *actors, **sorted;
    uint32_t actor_count;
    struct contacts sightings; /* each of one frame, or between two */
};

/* Two objects at one time. */
struct pair {
    double time;
    struct solid small, large;
};

struct couple {
    const struct search *search;
    uint32_t small_index, large_index;
};

static struct pair pair_at(struct couple couple, double time) {
    const struct search *search = couple.search;
    return (struct pair){time, solid_at(search->movie, search->trees, couple.small_index, time),
                         solid_at(search->movie, search->trees, couple.large_index, time)};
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
        *(chord_hits(&start, &middle) ? &end : &start) = middle;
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

static bool look_at_actors(struct search *search, const struct actor *a, const struct actor *b,
                           uint32_t frame) {
    if ((!a->is_moving && !b->is_moving) || !overlap_of_bounds(a->swept, b->swept))
        return true;
    bool is_a_mover = a->is_moving && (!b->is_moving || a->object_index < b->object_index);
    const struct actor *mover = is_a_mover ? a : b, *other = is_a_mover ? b : a;
    const struct actor *small = solid_size(&mover->now) <= solid_size(&other->now) ? mover : other,
                       *large = small == a ? b : a;
    struct pair before = {movie_frame_time(search->movie, frame - 1), small->before, large->before};
    struct pair now = {movie_frame_time(search->movie, frame), small->now, large->now};
    bool crosses = overlap_of_surfaces(&now.small, &now.large), is_added = true;
    if (!crosses && (frame == 1 || !passes_between((struct couple){search, small->object_index,
                                                                   large->object_index},
                                                   before, now)))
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
#pragma omp parallel for if (count > MOST_SERIAL_ACTORS)
    for (uint32_t index = 0; index < count; index++) {
        struct actor *actor = &search->actors[index];
        actor->before = actor->now;
        if (actor->is_moving)
            actor->now = solid_at(search->movie, search->trees, actor->object_index,
                                  movie_frame_time(search->movie, frame));
        for (int axis = 0; axis < 3; axis++)
            actor->swept[axis] = interval_join(actor->now.bounds[axis], actor->before.bounds[axis]);
    }
    struct actor **sorted = search->sorted;
    qsort((void *)sorted, count, sizeof *sorted, compare_actors);
    bool has_room = true;
#pragma omp parallel for schedule(dynamic, ACTORS_PER_TASK) reduction(&& : has_room) if (count > MOST_SERIAL_ACTORS)
    for (uint32_t index = 0; index < count; index++)
        for (uint32_t next = index + 1;
             has_room && next < count && sorted[next]->swept[0].low <= sorted[index]->swept[0].high;
             next++)
            has_room = look_at_actors(search, sorted[index], sorted[next], frame);
    return has_room;
}

static struct pair pair_at_frame(const struct search *search, const struct contact *contact,
                                 uint32_t frame) {
    return pair_at((struct couple){search, contact->mover, contact->other},
                   movie_frame_time(search->movie, frame));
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
    struct transform first = relative_placement(search, contact, 1);
    for (uint32_t frame = 2; frame <= search->movie->frame_count; frame++) {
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
    for (; run->last_frame < search->movie->frame_count; run->last_frame++) {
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

static bool cast_actors(struct search *search) {
    const struct movie *movie = search->movie;
    bool is_built = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : is_built)
    for (uint32_t index = 0; index < movie->mesh_count; index++)
        is_built = box_tree_build(&search->trees[index], movie->meshes[index]) && is_built;
    for (uint32_t index = 0; is_built && index < movie->object_count; index++) {
        if (movie->objects[index].kind != OBJECT_SURFACE)
            continue;
        struct actor *actor = search->sorted[search->actor_count] =
            &search->actors[search->actor_count];
        search->actor_count++;
        *actor = (struct actor){.object_index = index,
                                .is_moving = movie->objects[index].changes & CHANGE_PLACEMENT,
                                .now = solid_at(movie, search->trees, index, movie->start_time)};
    }
    return is_built;
}

static bool anything_moves(const struct movie *movie) {
    for (uint32_t index = 0; index < movie->object_count; index++)
        if (movie->objects[index].kind == OBJECT_SURFACE &&
            movie->objects[index].changes & CHANGE_PLACEMENT)
            return true;
    return false;
}

bool contacts_find(const struct movie *movie, struct contacts *contacts, struct error *err) {
    if (!anything_moves(movie))
        return true;
    struct search search = {
        .movie = movie,
        .trees = array_create(movie->mesh_count, sizeof *search.trees),
        .actors = array_create(movie->object_count, sizeof *search.actors),
        .sorted = (struct actor **)array_create(movie->object_count, sizeof *search.sorted)};
    bool is_done = search.trees && search.actors && search.sorted && cast_actors(&search);
    for (uint32_t frame = 1; is_done && frame <= movie->frame_count; frame++)
        is_done = look_at_frame(&search, frame);
    is_done = is_done && join_sightings(&search, contacts);
    for (uint32_t index = 0; search.trees && index < movie->mesh_count; index++)
        box_tree_clear(&search.trees[index]);
    free(search.trees);
    free(search.actors);
    free((void *)search.sorted);
    free(search.sightings.items);
    if (!is_done && search.sightings.count == MAX_SIGHTING_COUNT)
        return error_set(err, ERROR_INPUT, (struct place){movie->path, 0},
                         "the frames hold more contacts than the limit of %d", MAX_SIGHTING_COUNT);
    return is_done || error_out_of_memory(err);
}

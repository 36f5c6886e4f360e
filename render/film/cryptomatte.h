/* Cryptomatte 1.2 (Friedman and Jones 2015): each pixel lists the things that it shows, by hashes
 * of their names, and how much of it each covers. */
#ifndef RENDER_FILM_CRYPTOMATTE_H
#define RENDER_FILM_CRYPTOMATTE_H
#include "geometry/scene/shot.h"

enum { ID_RANK_COUNT = 4 };

/* Starts zeroed. The greatest coverage comes first. */
struct id_ranks {
    struct id_rank {
        float id, coverage;
    } items[ID_RANK_COUNT];
};

uint32_t cryptomatte_hash(const char *name);
/* The bits of a name's id: its hash, kept clear of the floats that are not normal. */
uint32_t cryptomatte_id_bits(const char *name);
float cryptomatte_id(const char *name);
/* All the parts of a model have the name of the script's object. So has a material with none. */
const char *cryptomatte_object_name(const struct shot *shot, uint32_t object_index);
const char *cryptomatte_material_name(const struct shot *shot, uint32_t object_index,
                                      const struct material *material);

/* If there is no room, the least coverage is lost. */
static inline void id_ranks_add(struct id_ranks *ranks, float id, float coverage) {
    int place = 0;
    while (place < ID_RANK_COUNT - 1 && ranks->items[place].id != id &&
           ranks->items[place].coverage > 0)
        place++;
    struct id_rank rank = {
        id, coverage + (ranks->items[place].id == id ? ranks->items[place].coverage : 0)};
    if (rank.coverage <= ranks->items[place].coverage)
        return;
    for (; place > 0 && ranks->items[place - 1].coverage < rank.coverage; place--)
        ranks->items[place] = ranks->items[place - 1];
    ranks->items[place] = rank;
}
#endif

/* The members of a team each cut some of the charts, and then give each other the results. */
#ifndef RADIOSITY_PATCHES_SHARED_CUTS_H
#define RADIOSITY_PATCHES_SHARED_CUTS_H
#include "radiosity/base/team.h"
#include "radiosity/patches/cutter.h"

static inline bool shared_cuts_owns(const struct team *team, size_t chart_index) {
    return team->count <= 1 || chart_index % team->count == team->index;
}

/* Every member calls it at once, and gets the charts of the others, which start zeroed. False if
 * memory runs out; the others then wait in vain, so the job must end. */
bool shared_cuts_exchange(const struct team *team, struct cut_chart *charts, size_t count);
#endif

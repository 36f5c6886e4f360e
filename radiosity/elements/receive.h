/* Brings each part of an element up to date, once, on the thread that first needs it. */
#ifndef RADIOSITY_ELEMENTS_RECEIVE_H
#define RADIOSITY_ELEMENTS_RECEIVE_H
#include "radiosity/elements/state.h"

/* Works out a part that this thread has claimed. The site comes first, and the rest need one that
 * exists. */
void element_work_out(struct lighting_reader *reader, struct element *element,
                      enum element_part part);

/* The same for PART_CHANGE. The reader is of the still set, and `now` has the movers too. */
void element_work_out_change(struct lighting_reader *reader, const struct lighting *now,
                             struct element *element);

/* That which the part has when it is up to date. A site among the still instances holds for the
 * whole movie. */
static inline uint32_t element_version(const struct lighting *lighting,
                                       const struct element *element, enum element_part part) {
    return part == PART_SITE && !element->name.space ? 1
           : part <= PART_HORIZON                    ? lighting->shape_version
                                                     : lighting->light_version;
}

static inline void element_need(struct lighting_reader *reader, struct element *element,
                                enum element_part part) {
    uint32_t version = element_version(reader->lighting, element, part);
    if (element_lacks(element, part, version)) {
        element_work_out(reader, element, part);
        element_finish(element, part, version);
    }
}

static inline void element_need_change(struct lighting_reader *reader, const struct lighting *now,
                                       struct element *element) {
    if (element_lacks(element, PART_CHANGE, now->light_version)) {
        element_work_out_change(reader, now, element);
        element_finish(element, PART_CHANGE, now->light_version);
    }
}
#endif

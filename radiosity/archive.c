#include "radiosity/archive.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "radiosity/elements/receive.h"
#include "radiosity/solve/glazes.h"

enum { SECTION_COUNT = 8 };

struct sections {
    struct section {
        void *bytes;
        size_t size;
    } items[SECTION_COUNT];
    size_t size;
};

static struct sections solution_sections(const struct lighting *lighting, void *is_steady) {
    size_t count = lighting->patches->count;
    struct sections sections = {
        .items = {
            {lighting->sources.terms, count * sizeof(struct patch_terms)},
            {lighting->sources.point_radiances, count * PATCH_POINT_COUNT * sizeof(color4)},
            {lighting->sources.spot_places, count * PATCH_POINT_COUNT * sizeof(struct spot_place)},
            {lighting->solution.sent, target_count(lighting->patches) * sizeof(color4)},
            {lighting->solution.gathered, count * sizeof(color4)},
            {lighting->guide_lobes, count * sizeof(struct guide_lobes)},
            {lighting->sources.glazes, count * sizeof(struct glaze)},
            {is_steady, sizeof(bool)}}};
    for (int index = 0; index < SECTION_COUNT; index++)
        sections.size += sections.items[index].size;
    return sections;
}

struct archive archive_from_solution(const struct lighting *lighting) {
    bool is_steady = lighting->solution.is_steady;
    struct sections sections = solution_sections(lighting, &is_steady);
    char *bytes = malloc(sections.size), *next = bytes;
    for (int index = 0; bytes && index < SECTION_COUNT; index++)
        next = mempcpy(next, sections.items[index].bytes, sections.items[index].size);
    return (struct archive){bytes, sections.size};
}

bool archive_fits_solution(const struct lighting *lighting, size_t size) {
    return size == solution_sections(lighting, NULL).size;
}

bool archive_restore_solution(struct lighting *lighting, const char *bytes) {
    struct sections sections = solution_sections(lighting, &lighting->solution.is_steady);
    for (int index = 0; index < SECTION_COUNT; index++) {
        memcpy(sections.items[index].bytes, bytes, sections.items[index].size);
        bytes += sections.items[index].size;
    }
    return lighting_accept_solution(lighting);
}

/* The span of an element that each part fills. */
static const struct span_of_part {
    size_t begin, end;
} spans[PART_COUNT] = {
    [PART_SITE] = {offsetof(struct element, exists), offsetof(struct element, is_covered)},
    [PART_HORIZON] = {offsetof(struct element, is_covered), offsetof(struct element, ambient)},
    [PART_DIRECT] = {offsetof(struct element, ambient), offsetof(struct element, lights[1])},
    [PART_QUICK] = {offsetof(struct element, lights[1]), offsetof(struct element, lights[2])},
    [PART_SMOOTH] = {offsetof(struct element, lights[2]), offsetof(struct element, lights[3])},
    [PART_CAREFUL] = {offsetof(struct element, lights[3]), offsetof(struct element, lights[4])},
    [PART_CAUSTIC] = {offsetof(struct element, lights[4]), offsetof(struct element, memo)}};

enum { CONTENT_START = offsetof(struct element, exists) };

struct record {
    struct element_name name;
    uint32_t parts; /* a bit for each that it holds */
    char content[offsetof(struct element, memo) - CONTENT_START];
};

static struct record record_of(const struct lighting *lighting, const struct element *element) {
    struct record record = {.name = element->name};
    for (enum element_part part = 0; part < PART_COUNT; part++)
        record.parts |=
            (uint32_t)(element->versions[part] == element_version(lighting, element, part)) << part;
    memcpy(record.content, (const char *)element + CONTENT_START, sizeof record.content);
    return record;
}

struct archive archive_from_new_elements(struct lighting *lighting) {
    const struct element_store *store = &lighting->elements;
    struct record *records = array_create(store->element_count, sizeof *records);
    _Atomic size_t count = 0;
#pragma omp parallel for schedule(dynamic, 1024)
    for (size_t index = 0; index < (records ? store->bucket_count : 0); index++)
        for (struct element *element = store->buckets[index]; element; element = element->next)
            if (element->has_news) {
                element->has_news = false;
                records[count++] = record_of(lighting, element);
            }
    return (struct archive){(char *)records, count * sizeof *records};
}

/* An element that finds no memory is only worked out again. */
static void restore_element(struct lighting *lighting, const struct record *record,
                            size_t *added_count) {
    struct element *element = element_store_get(&lighting->elements, &record->name, added_count);
    for (enum element_part part = 0; element && part < PART_COUNT; part++) {
        uint32_t version = element_version(lighting, element, part);
        if (record->parts >> part & 1 && element_lacks(element, part, version)) {
            memcpy((char *)element + spans[part].begin,
                   record->content + (spans[part].begin - CONTENT_START),
                   spans[part].end - spans[part].begin);
            element_finish(element, part, version);
        }
    }
}

void archive_restore_elements(struct lighting *lighting, const char *bytes, size_t size) {
    size_t count = size / sizeof(struct record), added_count = 0;
    if (!element_store_reserve(&lighting->elements, count))
        return;
#pragma omp parallel for reduction(+ : added_count)
    for (size_t index = 0; index < count; index++) {
        struct record record;
        memcpy(&record, bytes + index * sizeof record, sizeof record);
        restore_element(lighting, &record, &added_count);
    }
    lighting->elements.element_count += added_count;
}

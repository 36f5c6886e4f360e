#include "render/integrators/two_pass/shutter/slices.h"

#include "render/integrators/two_pass/shutter/survey.h"

struct slicing {
    const struct slicer *slicer;
    struct survey survey;
    struct film part;     /* of one slice */
    unsigned used_depths; /* a bit for each that any tile has */
};

/* Without a solve, the light is no memo of any time, and must not be taken for one. */
static bool light(const struct slicer *slicer, struct timing timing, bool solves,
                  struct error *err) {
    double start = statistics_clock();
    if (!scene_set_timing(slicer->scene, timing, err))
        return false;
    slicer->statistics->seconds[STAGE_SCENE] += statistics_clock() - start;
    bool is_stale = !solves && !lighting_is_current(slicer->lighting);
    bool is_lit =
        (!is_stale || lighting_follow_lamps(slicer->lighting) || error_out_of_memory(err)) &&
        lighting_update(slicer->lighting, film_pixel_count(slicer->film), slicer->statistics, err);
    slicer->scene->light_version += is_stale;
    return is_lit;
}

/* Lamps keep their mean strengths, since a change in those alone needs no slices. The first and
 * last looks are at the shutter's ends, and the rest out of step with any spin. */
static bool look_over(struct slicing *slicing, struct error *err) {
    const struct slicer *slicer = slicing->slicer;
    struct survey *survey = &slicing->survey;
    uint32_t count = 1u << survey->look_depth, solve_step = survey->solve_depth < survey->look_depth
                                                                ? count >> survey->solve_depth
                                                                : 1;
    for (uint32_t index = 0; index <= count; index++) {
        double jitter = index % count ? (bits_to_unit(index * 0x9e3779b9u) - 0.5) / 2 : 0,
               time = timing_within(slicer->shutter, (index + jitter) / count);
        uint32_t version = slicer->scene->light_version;
        if (!light(slicer, (struct timing){time, {time, time}, slicer->shutter},
                   index % solve_step == 0 && index < count, err))
            return false;
        double start = statistics_clock();
        if (!index || version != slicer->scene->light_version)
            slicer->statistics->ray_count[STAGE_PIXELS] += survey_look(survey);
        slicer->statistics->seconds[STAGE_PIXELS] += statistics_clock() - start;
    }
    return true;
}

/* Ranks on unlike processors might not agree, so the first decides. */
static bool choose_depths(struct slicing *slicing, struct error *err) {
    const struct slicer *slicer = slicing->slicer;
    const struct team *team = &slicer->lighting->team;
    uint32_t tile_count = tiles_count(slicer->film);
    if (!scene_set_timing(slicer->scene, timing_over(slicer->time, slicer->shutter), err) ||
        !(survey_begin(&slicing->survey) || error_out_of_memory(err)) ||
        (slicing->survey.look_depth && !look_over(slicing, err)) ||
        !(survey_finish(&slicing->survey, slicer->depths) || error_out_of_memory(err)))
        return false;
    if (team->index)
        memset(slicer->depths, 0, tile_count);
    if (team->count > 1)
        team->merge(team->context, slicer->depths, tile_count);
    for (uint32_t index = 0; index < tile_count; index++)
        slicing->used_depths |= 1u << slicer->depths[index];
    return true;
}

static void add_part(const struct slicing *slicing, const struct slice *slice) {
    const struct film *film = slicing->slicer->film;
#pragma omp parallel for
    for (uint32_t y = 0; y < film->height; y++)
        for (uint32_t left = 0; left < film->width; left += TILE_SIZE)
            for (uint32_t x = left;
                 slice_has_pixel(slice, film, left, y) && x < left + TILE_SIZE && x < film->width;
                 x++) {
                size_t index = (size_t)y * film->width + x;
                film_color(film)[index] =
                    vec3_add_scaled(film_color(film)[index], film_color(&slicing->part)[index],
                                    1 / (float)slice_count(slice));
            }
}

/* Draws the slice, and then those within it. */
static bool descend(struct slicing *slicing, struct slice slice, struct error *err) {
    const struct slicer *slicer = slicing->slicer;
    if (!(slicing->used_depths >> slice.depth))
        return true;
    struct interval span = timing_slice(slicer->shutter, slice.index, slice_count(&slice));
    uint32_t solve_depth = slicing->survey.solve_depth;
    bool is_drawn = slice.depth && slicing->used_depths >> slice.depth & 1,
         is_solved_for_others =
             slice.depth == solve_depth && slicing->used_depths >> slice.depth > 1;
    if ((is_drawn || is_solved_for_others) &&
        !light(slicer, timing_over(timing_within(span, 0.5), span), slice.depth <= solve_depth,
               err))
        return false;
    if (is_drawn) {
        if (!painter_draw(slicer->painter, &slice, &slicing->part, err))
            return false;
        add_part(slicing, &slice);
    }
    return descend(slicing, (struct slice){slice.depths, slice.depth + 1, 2 * slice.index}, err) &&
           descend(slicing, (struct slice){slice.depths, slice.depth + 1, 2 * slice.index + 1},
                   err);
}

bool slices_draw(const struct slicer *slicer, struct error *err) {
    struct film *film = slicer->film;
    struct slicing slicing = {slicer, .survey = {slicer->lighting, slicer->settings, film}};
    bool is_drawn = choose_depths(&slicing, err);
    survey_clear(&slicing.survey);
    if (!is_drawn || slicing.used_depths == 1)
        return is_drawn;
    struct image *image = image_create(film->width, film->height, err);
    if (!image)
        return false;
    slicing.part = film_over(image);
    memset(film_color(film), 0, film_pixel_count(film) * sizeof *film_color(film));
    is_drawn = descend(&slicing, (struct slice){.depths = slicer->depths}, err);
    image_destroy(image);
    return is_drawn;
}

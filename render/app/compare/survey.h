/* One frame at many settings, from the wireframe to the path tracer: what each costs, and how far
 * it is from the ground truth. */
#ifndef RENDER_APP_COMPARE_SURVEY_H
#define RENDER_APP_COMPARE_SURVEY_H
#include <stdint.h>
#include <stdio.h>

#include "geometry/base/error.h"
#include "render/app/compare/measure.h"

enum { SURVEY_TRIAL_LIMIT = 64, TRIAL_TEXT_CAPACITY = 128 };

#define SURVEY_SHEET_NAME "contact-sheet.png"
#define SURVEY_PAGE_NAME "index.html"
#define SURVEY_JSON_NAME "lod.json"

struct trial {
    const char *level, *quality; /* as `render` takes them; the level is NULL for a given truth */
    double detail_pixels;
    uint32_t sample_count; /* of the path tracer; else 0 */
    char name[TRIAL_TEXT_CAPACITY];
    char options[TRIAL_TEXT_CAPACITY];                            /* for `render`, between spaces */
    char picture[TRIAL_TEXT_CAPACITY], heat[TRIAL_TEXT_CAPACITY]; /* in the folder */

    double seconds, memory_bytes, triangle_count, patch_count; /* NaN until it is rendered */
    struct measures measures;                                  /* none for the truth */
};

struct survey {
    const char *scene_path, *folder;
    uint32_t frame, width, height;
    double least_psnr; /* NaN for none */

    struct trial trials[SURVEY_TRIAL_LIMIT]; /* the last is the ground truth */
    size_t count;
    const struct trial *cheapest; /* the quickest that reaches the PSNR; NULL if none */
    double truth_psnr;            /* an estimate of the truth's own noise; NaN if it was given */
};

/* Adds a setting in place of the usual ones, unless it is there already. Leave room for the truth.
 */
void survey_try(struct survey *survey, const char *level, const char *quality, double detail_pixels,
                uint32_t sample_count);
/* Lists the rest of the trials. The caller then puts each one's picture in the folder, and fills in
 * its cost. A sample count of 0 leaves it to the size.
 */
void survey_plan(struct survey *survey, uint32_t truth_sample_count, bool is_truth_given);
/* Measures the pictures, and writes their heat maps and the contact sheet. */
bool survey_measure(struct survey *survey, struct error *err);
/* Names the cheapest setting, or says that there is none. Needs a least PSNR. */
struct measure_text survey_summary(const struct survey *survey);
/* A document_writer for a survey that has been measured. */
void survey_write_page(FILE *stream, const void *subject);
#endif

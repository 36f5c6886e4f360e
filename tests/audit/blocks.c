#include "tests/audit/blocks.h"

/* A darker block is judged as if it were this bright, where 5% is one level of 8-bit sRGB. */
#define DARKEST_BLOCK 0.02

/* Batches grow, so that a verdict is put to the test only now and then. */
uint32_t batch_sample_count(uint32_t index) {
    return 8u << index / FEWEST_BATCHES;
}

static double total_samples(const struct truth *truth) {
    double total = 0;
    for (uint32_t index = 0; index < truth->batch_count; index++)
        total += batch_sample_count(index);
    return total;
}

void truth_mean(const struct truth *truth, struct thumb *mean) {
    *mean = (struct thumb){0};
    for (uint32_t index = 0; index < truth->batch_count; index++) {
        float share = (float)(batch_sample_count(index) / total_samples(truth));
        for (int pixel = 0; pixel < THUMB_PIXELS; pixel++)
            mean->pixels[pixel] =
                vec3_add_scaled(mean->pixels[pixel], truth->batches[index].pixels[pixel], share);
    }
}

/* A lamp or a glint far above white would outweigh all that can be seen in its block. So a pixel is
 * scaled, in both pictures alike, by what brings it and its neighbours within white in the one from
 * the two passes. Taken from the path tracer's, the weights would cut off its noise, and bias it.
 */
static void weigh_pixels(const struct thumb *picture, float weights[THUMB_PIXELS]) {
    for (int pixel = 0; pixel < THUMB_PIXELS; pixel++) {
        float peak = 1;
        for (int index = 0; index < 9; index++) {
            int x = pixel % THUMB_WIDTH + index % 3 - 1, y = pixel / THUMB_WIDTH + index / 3 - 1;
            if (x >= 0 && x < THUMB_WIDTH && y >= 0 && y < THUMB_HEIGHT)
                peak = float_max(vec3_largest(picture->pixels[y * THUMB_WIDTH + x]), peak);
        }
        weights[pixel] = 1 / peak;
    }
}

static vec3 block_mean(const struct thumb *thumb, const float weights[THUMB_PIXELS], int block) {
    int corner = (block / BLOCK_COLUMNS * THUMB_WIDTH + block % BLOCK_COLUMNS) * BLOCK_SIDE;
    vec3 sum = vec3_all(0);
    for (int index = 0; index < BLOCK_SIDE * BLOCK_SIDE; index++) {
        int pixel = corner + index / BLOCK_SIDE * THUMB_WIDTH + index % BLOCK_SIDE;
        sum = vec3_add_scaled(sum, thumb->pixels[pixel], weights[pixel]);
    }
    return vec3_scale(sum, 1.0f / (BLOCK_SIDE * BLOCK_SIDE));
}

static float brightness(vec3 mean) {
    return float_max(vec3_largest(mean), (float)DARKEST_BLOCK);
}

/* Student's t that is passed, on one side, once in 200 times: the series of Cornish and Fisher. */
static double student_factor(double freedom) {
    return 2.576 + (4.917 + (8.835 + 12.14 / freedom) / freedom) / freedom;
}

/* A batch's variance falls with its samples. */
static double standard_error(const struct truth *truth, const vec3 means[MOST_BATCHES], vec3 mean,
                             int channel) {
    double sum = 0;
    for (uint32_t index = 0; index < truth->batch_count; index++) {
        double gap = means[index].axis[channel] - mean.axis[channel];
        sum += batch_sample_count(index) * gap * gap;
    }
    return sqrt(sum / (truth->batch_count - 1) / total_samples(truth));
}

static bool is_worse(struct block_error first, struct block_error second) {
    enum verdict one = block_verdict(first), other = block_verdict(second);
    return one != other ? one > other : fabsf(first.error) >= fabsf(second.error);
}

void blocks_compare(const struct thumb *picture, const struct truth *truth,
                    struct block_error errors[BLOCK_COUNT]) {
    struct thumb mean;
    float weights[THUMB_PIXELS];
    truth_mean(truth, &mean);
    weigh_pixels(picture, weights);
    for (int block = 0; block < BLOCK_COUNT; block++) {
        vec3 means[MOST_BATCHES], right = block_mean(&mean, weights, block),
                                  gap = vec3_subtract(block_mean(picture, weights, block), right);
        for (uint32_t index = 0; index < truth->batch_count; index++)
            means[index] = block_mean(&truth->batches[index], weights, block);
        errors[block] = (struct block_error){0};
        for (int channel = 0; channel < 3; channel++) {
            double margin = student_factor(truth->batch_count - 1) *
                            standard_error(truth, means, right, channel);
            struct block_error own = {gap.axis[channel] / brightness(right),
                                      (float)margin / brightness(right)};
            errors[block] = is_worse(own, errors[block]) ? own : errors[block];
        }
    }
}

/* What is not a number is wrong. */
enum verdict block_verdict(struct block_error block) {
    return fabsf(block.error) + block.margin <= BLOCK_TOLERANCE   ? VERDICT_RIGHT
           : fabsf(block.error) - block.margin <= BLOCK_TOLERANCE ? VERDICT_IN_DOUBT
                                                                  : VERDICT_WRONG;
}

float blocks_upper_mean(const struct thumb *thumb) {
    float weights[THUMB_PIXELS], sorted[BLOCK_COUNT] = {0};
    int count = 0;
    for (int pixel = 0; pixel < THUMB_PIXELS; pixel++)
        weights[pixel] = 1;
    for (int block = 0; block < BLOCK_COUNT; block++) {
        float mean = vec3_mean(block_mean(thumb, weights, block));
        if (!(mean > 0))
            continue;
        int place = count++;
        for (; place > 0 && sorted[place - 1] > mean; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = mean;
    }
    return sorted[count * 2 / 3];
}

float blocks_step(const struct thumb *first, const struct thumb *second) {
    float weights[THUMB_PIXELS], step = 0;
    struct thumb brighter;
    for (int pixel = 0; pixel < THUMB_PIXELS; pixel++)
        brighter.pixels[pixel] = vec3_max(first->pixels[pixel], second->pixels[pixel]);
    weigh_pixels(&brighter, weights);
    for (int block = 0; block < BLOCK_COUNT; block++) {
        vec3 one = block_mean(first, weights, block), other = block_mean(second, weights, block);
        step = float_max(vec3_largest(vec3_abs(vec3_subtract(one, other))) /
                             brightness(vec3_max(one, other)),
                         step);
    }
    return step;
}

/* The mean structural similarity (Wang, Bovik, Sheikh and Simoncelli 2004) of two pictures' luma,
 * in a Gaussian window of 11 pixels, over every place where the window fits. That of their alpha
 * is taken instead if it is lower. */
#ifndef RENDER_APP_COMPARE_SSIM_H
#define RENDER_APP_COMPARE_SSIM_H
#include "render/app/compare/encoded.h"

/* The sizes must match. The window shrinks to fit a picture that is smaller. */
bool ssim_measure(const struct encoded *first, const struct encoded *second, double *ssim,
                  struct error *err);
#endif

/* The tuned numbers for things that are smaller than a pixel. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_FINE_TOLERANCES_H
#define RENDER_INTEGRATORS_TWO_PASS_FINE_TOLERANCES_H

/* ---- Strands */

/* In pixels. The pilots of a tile are sure to find a line that is wider. */
#define FINE_PIXELS 0.4f
/* A speck is missed more easily than a line, and the least corner of a lamp shows. So they count
 * as if they were this many times finer. */
#define SPECK_RATIO 3
#define LAMP_RATIO 6
/* In its widths. A part that is no longer is a speck, for which one ball stands. */
#define SPECK_LENGTH 4
/* Beyond this many strands only the finest are kept. So many lie too close to slip between rays. */
#define MOST_STRANDS (1u << 19)

/* ---- Zoom */

/* In cells: the reach from a cell's ray, which is past its corners. From any point of a cell, or
 * from a corner of a pixel, it is twice that. */
#define CELL_REACH 0.75f
/* Within a pixel, a cell is divided until this many fit across the strand. */
#define CELLS_ACROSS 0.5f
/* Curved mirrors and glass are taken to widen a cell by no more than this. A lamp still glints in a
 * ball of a few pixels, where nothing else would show. */
#define MOST_WIDENING 8
#define MOST_LAMP_WIDENING 128
/* Of white. Only a brighter lamp is worth seeking in such things if it is large in plain view. */
#define GLINTING_RADIANCE 12
/* A ray that counts for less cannot show a strand, unless that is a lamp. */
#define LEAST_STRAND_WEIGHT 0.2f
/* Of a pixel's 16 cells. Strands that cross more are so many that even samples will do. */
#define CROWDED_CELLS 12
/* Cells of the last level are a thousandth of a pixel wide, near the end of single precision. */
#define MOST_LEVELS 5
/* Of the most samples of a sharp pixel: those for the whole of it, where no strand asks for more.
 */
#define EVEN_SHARE 0.25f
/* Of the radius to which a lens or a shutter spreads a lamp: how near a ray must pass to notice. */
#define NOTICED_BLUR_SHARE 0.4f
/* Likewise the share of the sweep, each way from a ray's time, over which it notices one. */
#define NOTICED_TIME_SHARE 0.125f
/* Its pixels take this many views for each that it covers; but at most this many times the most
 * rays of other pixels. */
#define VIEWS_PER_PIXEL 16
#define MOST_VIEWS_PER_RAY 8

/* ---- Splats */

/* In pixels. Rays find a lamp often enough if it is wider than this, plus its blur's radius and
 * this share of its streak. */
#define SPLAT_PIXELS 3
#define SPLAT_STREAK_SHARE 0.125f
/* A pixel of the value v from n stratified points errs by about this times sqrt(v / n), in levels.
 * Noise over a wide blur shows twice as much as that along an edge, which this includes. */
#define SPLAT_NOISE_LEVELS 128
/* Points for a lamp: at least, at most, and at most for each pixel as a share of its most rays. */
#define FEWEST_POINTS 256
#define MOST_POINTS (1 << 20)
#define POINTS_PER_RAY 0.5f
/* Of a ray's length. Its aim is so uncertain that it may meet a tiny lamp's next face. */
#define SPLAT_DEPTH_SLACK 0x1p-17f
#endif

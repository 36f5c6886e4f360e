/* The tuned numbers of gloss that hold at every quality; settings.h has those that do not.
 *
 * A name that ends in RAMP stands for two arguments: where a gradual change starts and ends. */
#ifndef RENDER_INTEGRATORS_TWO_PASS_GLOSS_TOLERANCES_H
#define RENDER_INTEGRATORS_TWO_PASS_GLOSS_TOLERANCES_H

/* ---- Points */

/* The least alpha, in angles of a pixel. It gives a lamp in a smooth coat a soft, steady edge. */
#define LEAST_ALPHA_PER_PIXEL 0.1f
/* Normals that turn by an angle within a pixel widen a lobe by an alpha of this share of it. More
 * would match their core, but GGX's long tails would then put glints where there are none. */
#define ALPHA_PER_TURN 0.06f
/* Rays start from a disc just inside the pixel, lifted by as much as faces that pass for one plane
 * can rise. */
#define DISC_RADIUS_PIXELS 0.45f
#define DISC_SLOPE 0.2f
/* In alphas. Points whose normals are closer than this reflect the same thing. */
#define SAME_NORMAL_ALPHAS 0.5f
/* Against reflection, how far solid glass of the same roughness spreads the rays that enter it. */
#define REFRACTION_SPREAD 0.3f

/* ---- Rays */

/* A lobe at a hit is a coat's up to this albedo, and strong beyond it. */
#define STRONG_ALBEDO 0.3f
/* Each kind is taken for diffuse if it counts for less of the pixel than this, */
#define LEAST_COAT_IMPORTANCE 0.03f
#define LEAST_PATH_IMPORTANCE 0.003f
/* or if it is rougher than this. */
#define BROAD_HIT_ALPHA 0.6f
/* Where a path meets a mirror, a metal or glass: the share of its spread that widens the lobe which
 * looks for lamps, the alpha at which that stops, and how much noisier its highlight may be than a
 * pixel's own, since it is one of many. */
#define HIT_SPREAD_SHARE 0.35f
#define WIDEST_KERNEL_ALPHA 0.2f
#define HIT_NOISE_RATIO 16
/* A hit's clarity is its importance times the gap between its patch's points, over the width of the
 * cone. Over the first range its maps start to show, and over the second, its elements. */
#define TEXTURE_CLARITY_RAMP 0.03f, 0.06f
#define ELEMENT_CLARITY_RAMP 0.2f, 0.4f
/* Of the cone's width: the share over which one ray averages a map, and the footprint of its light.
 */
#define MAP_WIDTH_SHARE 0.25f
#define FOOTPRINT_SHARE 0.5f
/* One ray is a small part of its pixel, which can do with light this much coarser. */
#define HIT_FOOTPRINT_RATIO 1.5f
/* A faint reflection reads coarser light, down to this importance. */
#define FAINTEST_IMPORTANCE 0.1f

/* ---- Openings */

/* A form factor. From half of it down, rays are aimed through an opening. */
#define LARGEST_GLOSS_OPENING 0.1f
/* Where an opening would catch this share of a lobe's rays, those and the aimed ones count alike.
 */
#define EVEN_OPENING_CATCH 0.5f
/* For each pixel: the points of an opening that are tried, and the rays for as much light as the
 * noise that is allowed. */
#define OPENING_TRY_COUNT 4
#define OPENING_RAYS_PER_NOISE 1.0f

/* ---- Highlights */

/* Where a lamp's face would catch this share of a lobe's rays, rays and lamp samples count alike.
 */
#define EVEN_CATCH 1
/* In half angles of a sun of the sky's map. Over these alphas, the sun takes over from the map. */
#define SKY_SUN_RAMP 0.3f, 0.6f
/* Of the noise allowed in a pixel: a highlight that is weaker is sampled only now and then. */
#define FAINT_HIGHLIGHT_SHARE 2
/* A sample that gives a faint highlight over this is sure of its shadow ray. */
#define SURE_SAMPLES_PER_FAINT 2
/* In alphas, the sine of a cluster that is taken whole, and of a lamp that casts sharp shadows. */
#define WHOLE_CLUSTER_ALPHAS 0.7f
#define SHARP_LAMP_RAMP 0.5f, 0.2f
/* Against the first of those, as the lamps in an opened cluster may become sharp. */
#define OPENED_CLUSTER_RAMP 1, 2
/* Those of four lamps. So small a cluster opens whenever it is strong, and keeps its shadows. */
#define FEW_LAMP_NODES 6
/* Samples for each faint highlight's worth of one that the filter will pool. */
#define POOLED_SAMPLE_SHARE 0.3f
/* Of the most that lamps can give, the share that is guessed. */
#define GUESS_SHARE 0.6f
/* A lamp is dim up to these multiples of the light around, and of the noise allowed. */
#define DIM_AMBIENT_RATIO 4
#define DIM_NOISE_RATIO 8
/* In faint highlights. One this strong has enough samples to do without the filter. */
#define SHARP_STRENGTH_RAMP 1.5f, 4

/* ---- Pooling */

/* The filter's deviation, as an angle, in alphas. A lobe's own is well over 1. */
#define BLUR_ALPHAS 0.7f
/* Pixels whose reflections part by this many times that deviation share nothing. */
#define REACH_DEVIATIONS 3
/* Added to a hit's share of the whole path, so that a few close hits do not rule the mean. */
#define NEAREST_HIT_SHARE 0.05f
/* In pixels. Less would show the grain of the samples' places, and more would cost another pass. */
#define LEAST_BLUR_PIXELS 0.3f
#define MOST_BLUR_PIXELS 3
/* The blur grows or shrinks within these ratios, so as to leave this share of the allowed noise. */
#define LEFT_NOISE_SHARE 0.29f
#define LEAST_WIDENING 0.3f
#define MOST_WIDENING 2
/* Glints have been blurred again on their way, and may add so many times that. The ramp is of their
 * share in the mean square. */
#define GLINT_WIDENING 5
#define GLINT_RAMP 0.2f, 0.6f
/* Noise that is pooled over more pixels is mottle, which shows more: by this power of their count.
 */
#define MOTTLE_POWER 0.25f
/* First rays for a white lobe, where no pixels pool. */
#define FIRST_RAYS_PER_ALBEDO 4
/* In widths of a pixel, how far from its plane a neighbour may lie: at first, and for each step. */
#define PLANE_GAP_PIXELS 1.5f
#define PLANE_GAP_PER_STEP 0.5f
/* Neighbours share a quarter as much where their squared difference is this many variances. */
#define EXPLAINED_VARIANCES 10
/* In square pixels. A wider filter ends on one more narrow pass. */
#define LAST_PASS_VARIANCE 1.5f
/* Against the light, a step that this pass takes for grain. */
#define LAST_PASS_GRAIN 0.25f
/* The ratio of alphas over which neighbours stop sharing. */
#define ALPHA_RATIO_RAMP 3, 1.5f
/* The same for a step in the share of highlights that is kept sharp, by their part in the light.
 * What one pixel pools, the other has already. */
#define SHARP_STEP_RAMP 0.1f, 0.01f
/* The weight of the patch's light in each estimate, which holds if every ray is lost. */
#define PRIOR_WEIGHT 1e-3f
#endif

/* The tuned numbers of pass one that hold at every quality; settings.h has those that do not.
 *
 * A name that ends in RAMP stands for two arguments: where a gradual change starts and ends. Only
 * source files include this, so that its names stay within pass one. */
#ifndef RADIOSITY_BASE_TOLERANCES_H
#define RADIOSITY_BASE_TOLERANCES_H

/* ---- Patches */

/* In patches. A chart this small would waste a hemicube, so it joins others in such a cell. */
#define SCRAP_AREA (1.0f / 24)
#define SCRAP_CELL_SIZE 0.75f
/* Of a full patch's area. One below this sends little, and gets fewer rays. */
#define SMALL_PATCH_AREA (1.0f / 12)
/* Of a full patch's area. Below this, uneven light is not worth another patch, nor is a wall unless
 * the part is long. */
#define LEAST_AREA_TO_CUT (1.0f / 64)
/* In patch widths. A part is halved only beyond this, so the halves are near the wanted size. */
#define HALVING_WIDTH 1.5f
/* Added to a chart's length in patches before rounding down, so cells err on the small side. */
#define GRID_ROUNDING 0.7f
/* Projected over true area. Rays in the plane of a part that is less flat may hit the part itself.
 */
#define FLAT_AREA_SHARE 0.98f
/* Of a full patch's area. A curved or thin part, such as a moulding or a pipe, is cut only by faces
 * this large. */
#define BROAD_WALL_AREA 1.0f
/* Four walls enclose a post or make the corner of two thick ones. */
#define MOST_WALL_CUTS 4
/* A sharp shadow stays uneven however often it is cut, so the halving must end. */
#define MOST_CONTRAST_CUTS 5
/* Shadow rays and lamps for a point. Few will do, as they only decide whether to cut. */
#define CONTRAST_PROBE_COUNT 2
#define CONTRAST_LAMP_COUNT 6
/* The share of the open sky's light that is taken to reach a typical surface. */
#define INDOOR_SKY_SHARE 0.04f
/* The same with the light of a sun added, which is taken to be as strong as on a hazy day. */
#define SUNLIT_SKY_SHARE 0.15f
/* Deviations of irradiance worth a cut: against the patch's own mean, and against the scene's. */
#define CONTRAST_TO_OWN 0.15f
#define CONTRAST_TO_TYPICAL 0.5f
/* Of a part's size. Rays keep this far from its edge and face, to miss walls that only bound it. */
#define WALL_CLEARANCE 1e-3f
/* Between normals. A hit that slopes more gently than this is the surface itself. */
#define CUTTING_WALL_COSINE 0.9f
/* Between normals. Hits on one wall differ only by rounding. */
#define SAME_WALL_COSINE 0.9999f
/* In the unit square. A patch's points avoid its edges, where they would lie in the next wall. */
#define POINT_INSET 0.01f
#define POINT_SPAN 0.98f
/* In its own widths. A patch that is shut in this closely sees only a few dozen others. */
#define SHUT_IN_WIDTHS 4
/* In its own widths. No point of a patch that is partly above a floor lies further below it. */
#define SUNKEN_WIDTHS 2
/* In patch widths. From nearer than this, it matters where on a patch the light falls. */
#define NEAR_WIDTHS 0.75f
/* Where the view makes patches finer, that distance is at most this many times their own. */
#define FOCUSED_NEAR_RATIO 2

/* ---- Openings */

/* For each patch indoors, and at most. They find a hole that is a
 * ten-thousandth of its room's walls. */
#define FEELER_BUNDLES_PER_PATCH 2
#define MOST_FEELER_BUNDLES 4096
/* Two sashes of double glazing have eight faces, and there may be a curtain. */
#define FEELER_MOST_LAYERS 12
/* Of a packet. A patch that sees more sky than this is out of doors. */
#define INDOOR_MOST_SKY_RAYS 2
/* Against the light of lamps on the rest of what its patch sees. */
#define FEELER_BRIGHT_RATIO 16
/* In patch widths. Patches that lie this near one plane are one wall. */
#define SAME_WALL_STEP 0.01f
/* The cosine to a wall below which a feeler only skims it. */
#define OPENING_LEAST_DESCENT 0.02f
/* Against its way to the wall: a feeler that goes on this far has passed it. */
#define OPENING_LEAST_DEPTH 0.002f
/* Likewise, how far short of a wall's plane its trim may stop a feeler. */
#define WALL_TRIM_DEPTH 0.03f
/* Of a wall's length and height. A hole at its very edge may reach this far past the rest. */
#define WALL_END_MARGIN 0.1f
/* Fewer crossings do not tell where a hole ends. */
#define OPENING_LEAST_CROSSINGS 6
/* A band in which so many would fall by chance, and none do, is solid. */
#define OPENING_GAP_CROSSINGS 8
/* In the mean steps between crossings. The edge of a hole lies further out once in fifty times. */
#define OPENING_MARGIN_GAPS 4
/* Of the feelers that point at a hole. With fewer bright ones, its own cells would be wasted. */
#define OPENING_LEAST_BRIGHT_SHARE 0.3f
/* Of all that is bright to those who see it. A smaller part of their light adds little noise. */
#define OPENING_LEAST_LIGHT_SHARE 0.2f
/* An opening of which less than this is open is cut apart. */
#define OPENING_LEAST_FILL 0.6f
/* From the mean distance of its viewers. Hemicubes have no trouble with a larger hole. */
#define OPENING_MOST_STERADIANS 0.6f
/* Of the length of the room that its feelers came from: how much further the room may go. */
#define OPENING_ROOM_MARGIN 0.3f
/* In its radii. A point that is nearer to its plane lies on the wall itself. */
#define OPENING_LEAST_HEIGHT 1e-3f
/* Form factors. Below half of each, an opening has only its own cells, as they are far finer than
 * the hemicube's: an element's, and a patch's. */
#define LARGEST_GATHERED_OPENING 0.15f
#define LARGEST_ROW_OPENING 0.04f

/* ---- Crowds and thickets */

/* Fewer small instances than this can each afford elements. */
#define CROWD_LEAST_MEMBERS 48
/* Of the picture's height. A member is smaller, from corner to corner. */
#define CROWD_MEMBER_SHARE 0.5f
/* Of the same, times the fourth root of the count of patches: the width of a member's patches. It
 * leaves their points about as far apart as the finest elements. */
#define CROWD_PATCH_SHARE 0.2f
/* A member that would need more patches than this along it comes close, and is cut as usual. */
#define CROWD_MOST_PATCHES_ALONG 16
/* To the octave. Copies whose proportions differ by less share a cut, with areas 1% off. */
#define CROWD_PROPORTION_STEPS 64
/* A thicket has so many parts of one material, each under this many patches in area. One mesh must
 * have some of them, or its copies are only a crowd. */
#define THICKET_LEAST_PARTS 4000
#define THICKET_LEAST_OWN_PARTS 100
#define THICKET_PART_AREA 0.25f
/* Only one in this many points of a coarse patch takes the lamps for the solve. */
#define COARSE_POINT_STEP 4
/* In the finest cells: the width of a patch as its points take over from elements. The outlines of
 * leaves hide far more. */
#define CROWD_CELLS_RAMP 14, 10
#define THICKET_CELLS_RAMP 48, 32
/* In pixels: the same, as its points take over from its mean. */
#define CROWD_POINTS_RAMP 0.6f, 1.1f
/* A point casts packets until this many points together have so many times the noise of a careful
 * gather, but at most so many. */
#define CROWD_POOLED_POINTS 4
#define CROWD_NOISE_RATIO 8.0f
#define THICKET_NOISE_RATIO 24.0f
#define CROWD_MOST_ROUNDS 16
/* Of the picture's height. A patch that is always narrower may be noisier in proportion. */
#define CROWD_CAREFUL_SHARE 0.02f
/* Against a pixel, a point takes this many times fewer shadow rays. */
#define CROWD_PROBE_DIVISOR 4
/* In spacings: the reach r of the kernel (1 + d^2 / r^2 + c t^2)^-4, and its cost c of turning the
 * normal by t radians. Gathered light is smoother and noisier. */
#define CROWD_GATHERED_REACH 2.5f
#define CROWD_DIRECT_REACH 1.5f
#define CROWD_TURN_COST 1.0f
/* The sine of a lamp's half angle, as its shadows become too sharp for points. */
#define CROWD_SHARP_SINE_RAMP 0.08f, 0.04f
/* The share of a patch's direct light that has such an edge on it, as pixels trace their own. */
#define CROWD_TRACED_RAMP 0.1f, 0.25f
/* In rays of a pixel's packet. A spot that counts for less traces no shadows. */
#define CROWD_FAINT_RAMP 0.1f, 0.3f
/* Against the mean of its patch: the light of a point that is not buried, and the weight of one
 * that is. */
#define CROWD_BURIED_RAMP 0.05f, 0.25f
#define CROWD_BURIED_WEIGHT 1e-3f

/* ---- Lamps */

/* Of the scene's area. Emitters of about one radiance that cover more are left to the hemicubes. */
#define BROAD_LAMP_SHARE 0.08
/* Of the area in view. Hemicubes find larger lamps well enough, in mirrors and behind glass. */
#define SMALL_LAMP_SHARE 0.015
/* A textured mesh is cut into up to this many lamps, so that each colour comes from its place. */
#define TEXTURED_LAMP_COUNT 512
/* Of such a lamp's edges: the filter of each of the four lookups that together cover it. */
#define EMISSION_FILTER_SHARE 0.35f
/* Relative. Rounding may spoil a parallelogram's diagonal, or a sphere's squared axes, by this. */
#define PARALLELOGRAM_SLACK 1e-5f
#define SPHERE_SLACK 1e-4f
/* So few lamps cost less to list than to cluster. */
#define FEW_LAMPS 6
/* Of the light at a point: the error that all the entries of a cut may have between them. */
#define CUT_ERROR_FRACTION 0.25f
/* In radii. A cluster is taken to be at least this far away, which keeps its bound finite. */
#define CLUSTER_LEAST_REACH 0.3f
/* Of that bound: the error per squared angular size, and where a horizon or silhouette cuts it. */
#define CLUSTER_SIZE_ERROR 0.5f
#define CLUSTER_CUT_ERROR 0.1f
/* Of the widest angle from its axis to a normal. A cluster is curved beyond this. */
#define CURVED_CLUSTER_COSINE 0.95f
/* Error over irradiance at which a cluster's estimate is useless, and rays alone measure it. */
#define ROUGH_CLUSTER_ERROR 0.5f
/* Of its error. Such a cluster gets rays as if this bright, since its estimate may be zero. */
#define ROUGH_CLUSTER_SCALE 0.2f

/* A cluster that seems to face away may yet have a lamp that does not, so it keeps this chance. */
#define LEAST_PICKED_PROJECTION 0.05f

/* ---- Shadows */

/* In radii: a mean width of a flat and of a round lamp, which sets that of its penumbra. */
#define FLAT_LAMP_WIDTH 1.5f
#define ROUND_LAMP_WIDTH 1.7f
/* Of a cell to a penumbra. Past 1 the error grows no more, but it turns into steps, which show. */
#define SHARPEST_RATIO 5
/* In the unit square. Probes are stretched past a lamp's rim, then held just inside it. */
#define RIM_ROUND_STRETCH 1.6f
#define RIM_FLAT_STRETCH 1.2f
#define RIM_FLAT_SHIFT 0.1f
#define RIM_INSET 0.005f
/* With fewer probes, the four corners would leave too few for the rest of the lamp. */
#define RIM_LEAST_PROBES 8
/* Interpolation errors per square of: cell over distance, a beam's change, cell over penumbra. */
#define FALLOFF_ERROR 0.75f
#define BEAM_ERROR 0.4f
#define PENUMBRA_ERROR 0.5f
/* Even one probe that differs from the rest means an edge, so this share of its error counts. */
#define PENUMBRA_LEAST_MIX 0.25f
/* Of the unshadowed light. It keeps a deep shadow in a black room from asking for endless care. */
#define SHADOW_FLOOR_SHARE 0.01f
/* A hidden lamp may dwarf the light that arrives; its error counts at most this many times. */
#define MOST_LAMP_SHARE 3
/* Of a lamp's light. Probes that agree this closely found no penumbra, and no more rays follow. */
#define SETTLED_SPREAD 0.02f
/* A point that lacks this share of its light, against its neighbours, looks again at the lamps that
 * seemed hidden and whose half angle has at least this sine. */
#define LACKING_SHARE 0.05f
#define LARGE_LAMP_SINE 0.03f
/* For such a lamp behind an opening: the floor, and the factor on its rays for each time that it
 * outshines the light that arrives. */
#define WINDOW_FLOOR_SHARE 0.002f
#define WINDOW_CARE_PER_EXCESS 0.5f
#define MOST_WINDOW_CARE 8
/* A smaller lamp gets the same if half of its penumbra spans this many cells or pixels. */
#define WINDOW_PENUMBRA_CELLS 1.5f
/* Of the width of the area in view: about a pixel. Shadow rays ignore a lesser shift by glass. */
#define BEND_SHARE 0.001

/* ---- Small lit spots */

/* Of the first bounce. The solve that tells how bright each room is may stop at this residual. */
#define ROUGH_SOLVE_RESIDUAL 0.02
/* Of white, at the movie's greatest exposure. A room that is darker than this counts as so bright.
 */
#define DARKEST_ROOM 0.005f
/* Of the flux in the room: what one ray may stand for. */
#define SPOT_RAY_SHARE 1e-3f
/* A lamp that needs fewer than this to twice this is left to the patch's points. */
#define SPOT_WORTHWHILE_RAYS 32
/* So is one that could not outshine the darkest of them by this ratio, */
#define SPOT_HIDDEN_RATIO 4
/* or whose half angle has a greater sine than this. */
#define SPOT_SOFT_SINE 0.1f
/* In the patch's radii. A nearer lamp is taken to be this near. */
#define SPOT_NEAREST_RADII 0.25f
/* The patch's sphere: against that of its points, and the gaps between points that are added. */
#define SPOT_BOUND_STRETCH 1.1f
#define SPOT_BOUND_GAPS 0.7f
/* About half of the rays into that sphere miss the patch. Each point needs several that do not. */
#define SPOT_RAYS_PER_HIT 2
#define SPOT_LEAST_RAYS 256
/* The first rays: over all the area in view, which finds a spot a millionth of its size, and for
 * one patch. */
#define SPOT_RAYS_IN_VIEW 2.5e6f
#define SPOT_MOST_FIRST_RAYS 4096
/* So many hits measure a spot to under 1%. The second rays are at most this many times the first.
 */
#define SPOT_ENOUGH_HITS 500
#define SPOT_MOST_GROWTH 64
/* In its own widths: how far the middle of a spot may rise above the rays that found it. */
#define SPOT_MOST_BULGE 0.25f
/* In squared radii of the patch. A spot that one ray found has at least this area. */
#define SPOT_LEAST_AREA 1e-5f

/* ---- Virtual lights and the solve */

/* Against the mean radiance of the first bounce, or that in its own room. A brighter spot would
 * alias in a hemicube. */
#define VIRTUAL_LIGHT_RATIO 24
/* Against the light in its own room. Hemicubes find anything dimmer than this with ease. */
#define PLAIN_SIGHT_RATIO 4
/* The share of the sky's radiance that surfaces are taken to send, for that mean. */
#define REFLECTED_SKY_SHARE 0.05f
/* Only a patch's mean of their light is kept, so one in this many of its points will do. */
#define VIRTUAL_LIGHT_POINT_STEP 4
/* A lamp shade is a hundred virtual lights, which a cut of a dozen reaches within so many levels.
 */
#define VIRTUAL_LIGHT_SUMMING_DEPTH 4
/* The length of a patch's mean normal. A curved one is seen at all angles, so its mean light holds.
 */
#define GLAZE_FLATNESS_RAMP 0.85f, 0.98f
/* Of the angle over which a coat throws a beam. The beam is itself wide, and a narrower one would
 * fall between a hemicube's cells. */
#define GLAZE_LEAST_VERSINE 0.2f
#define GLAZE_VERSINE_PER_ALPHA_SQUARED 8
/* Of the area in view: the most that a patch weighs in the residual. A vast ground is right after
 * one sweep, and would end the solve for all that stands on it. */
#define HEAVIEST_PATCH_SHARE (1.0 / 400)
/* Of the mean radiance. The change of a darker patch is judged against this, and not its own. */
#define FAINT_PATCH_SHARE 1e-3
/* Steps that Anderson's method blends. Each costs two more colours for every patch. */
#define ANDERSON_HISTORY 5
/* Of the diagonal, which is raised because the steps soon become nearly parallel. */
#define ANDERSON_DAMPING 1e-8
/* Light that takes more sweeps than this, or more bounces on average, is taken never to leave. */
#define MOST_SWEEPS 400
#define MOST_BOUNCES 2000.0
/* Reflectances are then scaled by this, which gives a closed white room a steady state. */
#define UNSTEADY_FADING 0.98f
/* A float's rounding, as a share of the solution, is a residual that no sweep can remove. */
#define SOLVE_ROUNDING 2e-7

/* ---- Photons */

/* Of its patch's area. A shard belongs to the patch at its centre, so it may reach beyond it. */
#define LARGEST_SHARD 0.125f
/* Halved down to this share of its caster, even a thin shard is stout. */
#define FINEST_CASTER_SHARE 0x1p-8
/* Caustics with this share of all the lamps' light get the most photons; fainter ones get fewer. */
#define FULL_CAUSTIC_SHARE 0.02f
/* Photons get finer in a room that is this many times dimmer than the scene, up to the second. Past
 * that, crevices would take them all. */
#define DIM_ROOM_RATIO 4
#define MOST_DIMNESS 32
/* The most by which photons count as too few. */
#define MOST_PHOTON_SHORTAGE 1024
/* From each caster: pilots to judge it, and the photons that it sends even if they find none. */
#define PILOT_COUNT 32
#define LEAST_PHOTON_COUNT 4
/* Pilots that find only shadow, or only sky, may have missed this much of a caster. */
#define PILOT_MISSED_SHARE 0.04f
/* Per unit of roughness. A rough caster throws no fine detail, so its photons are thinned. */
#define ROUGH_PHOTON_THINNING 40
/* Frost spreads light less than a third as far, and must fill in a sharp shadow. */
#define FROSTED_PHOTON_THINNING 5
/* A coat also scatters diffuse light, which hides the noise of so many fewer photons. */
#define COAT_PHOTON_SHARE 0.25f
/* So many photons at one point of a patch are as likely chance as not. */
#define LONE_PHOTON_COUNT 4
/* In cells: the radius of the kernel (1 - d^2 / r^2)^2, and how far from its plane it reaches. */
#define KERNEL_RADIUS 1.5f
#define KERNEL_DEPTH 0.2f
/* Between normals. A photon that landed on a steeper face belongs to another surface. */
#define KERNEL_LEAST_COSINE 0.5f
/* Against the other light. For so little, the kernel's coverage is not worth a ray. */
#define FAINT_CAUSTIC_SHARE 0.001f
/* Its rays may find this much on a thing that is far too thin for it. */
#define DOUBTFUL_COVERAGE 0.125f
/* The most variance that stratification removes, and the photon count that removes half of it. */
#define STRATIFIED_GAIN 0.85f
#define STRATIFIED_HALF_COUNT 6
/* In variances. Unevenness up to this is put down to chance, so noise asks for no finer cells. */
#define CHANCE_MARGIN 1.6f
/* The error of interpolation, per second difference of the density that is beyond that. */
#define CAUSTIC_BEND_ERROR 2
/* Of a probe, if photons fell at random. They are stratified, so it is several times less. */
#define PROBE_NOISE 0.02f
/* In squared near distances: a probe's first disc, wide enough to hold many photons. */
#define PROBE_WIDEST_SQUARE 4
/* In deviations. A smaller and noisier disc that differs by more has found a real focus. */
#define PROBE_DEVIATIONS 3

/* ---- Elements */

/* In cells. A pixel's plane crosses the middle 1 of the slab, so the search starts above that. */
#define SLAB_HALF_DEPTH 0.75f
/* The search's spiral: its radius in cells, to reach the next corners, and its inward crowding. */
#define SEARCH_RADIUS 1.15f
#define SEARCH_POWER 0.75f
/* Against its rest pose. A deformed triangle's cells follow its stretch within this factor. */
#define MOST_LATTICE_STRETCH 1024.0f
/* In cells. In a rest pose, the search goes on from this far behind a pane. */
#define SEARCH_STEP 1e-3f
/* Panes and other instances that the search looks past, at a packet each. */
#define MOST_SKIPPED_LAYERS 4
/* Every surface that may ask for a facing has more of its normal along that axis than this. */
#define LEAST_FACING_COSINE 0.4f
/* Between the normals of a round shell and of what lies beneath it, for there to be a crevice. */
#define CREVICE_COSINE 0.999f
/* In cells. Rays for walls go beyond any point that the element serves, and low, to find a sill. */
#define WALL_SURVEY_REACH 4.0f
#define WALL_SURVEY_HEIGHT 0.01f
/* Between normals. A gentler slope upward is the surface itself, curving. */
#define WALL_SURVEY_COSINE 0.8f
/* Per distance: a line of sight rises by this for each radian of curve, and by a slack if none. */
#define SIGHT_LIFT 0.6f
#define SIGHT_SLACK 0.03f
/* Shadow probes start from this many points, a few at the element, whose light they measure. */
#define SHADOW_ORIGIN_COUNT 32
#define CENTRAL_ORIGIN_COUNT 4
/* In cells. They spread most of the way to the next elements, lifted clear of a gentle hollow. */
#define ORIGIN_SPAN 1.6f
#define ORIGIN_LIFT 0.02f
/* In cells. That square's corners are nearer than this, so a farther wall needs no test. */
#define ORIGIN_CLEAR_RADIUS 1.3f
/* Of the way to a wall. They stop short, or they would see the next room's lamps. */
#define ORIGIN_WALL_SHARE 0.9f
/* Of its patch's direct light. Only this is counted on to hide noise, as it may be in the shade. */
#define ASSURED_DIRECT_SHARE 0.3f
/* What the few shadow rays to virtual lights leave, as a share of their light. */
#define VIRTUAL_LIGHT_NOISE 0.03f
/* Below this share of the near distance, a cell's quick gather may be noisier, up to this ratio. */
#define SMALL_CELL_SHARE 0.15f
#define SMALL_CELL_MOST_NOISE 3
/* Against the mean radiance that a patch sees. Missing anything dimmer adds little noise. */
#define GUIDE_BRIGHT_RATIO 4
/* In radians: how far beyond its bearing a bright thing may reach; and the share of its energy that
 * is expected there. */
#define GUIDE_REACH 0.1f
#define GUIDE_SPILL 0.25f
/* Against the farthest of a patch's points, the middles of the patches that share its guide. */
#define GUIDE_NEIGHBOUR_RADII 2.4f
/* The weights in that guide of what the patch saw itself, and of what each of those saw. */
#define GUIDE_OWN_SHARE 0.6f
#define GUIDE_NEIGHBOUR_SHARE 0.2f
/* The guide is coarse, so only energy beyond this multiple of that seen is taken as missed. */
#define GUIDE_MARGIN 2
/* A tilt divides by the cosine, which is held above this so that grazing light cannot rule it. */
#define TILT_LEAST_COSINE 0.1f
/* Likewise for the angle of the one beam that stands for uneven light. */
#define STEEPEST_BEAM_TANGENT 6
/* Of unit directions. Lamps that are closer together than this count as one. */
#define LEAST_BEARING_VARIANCE 0.003f
/* A cosine. A lamp just below the horizon still lights the elements around. */
#define BEARING_HORIZON_RAMP -0.3f, 0
/* Variance over its limit, as a block hands over to its children: by degrees, so nothing jumps. */
#define REFINEMENT_RAMP 1, 2
/* Errors of interpolation: for edges that cells saw, and for close things that they may miss. */
#define GATHER_EDGE_ERROR 0.1f
#define GATHER_NEARNESS_ERROR 0.05f
/* Per near distance. Contact darkening fades out at the inverse of this, where patches suffice. */
#define CONTACT_NEARNESS 1.5f
/* Of the gathered light. It bounds the rays that a deep crevice asks for. */
#define CONTACT_MOST_SHARE 0.6f
/* A difference whose square is this many variances is as likely real as not. */
#define EXPLAINED_VARIANCES 16
/* A neighbour is on another surface beyond this step, in half cells, or this cosine of normals. */
#define NEIGHBOUR_STEP 0.1f
#define NEIGHBOUR_COSINE 0.9f
/* In cells. A pair whose middle is farther off would not cancel a slope of the light. */
#define PAIR_OFF_CENTER 0.5f

/* ---- Interpolation */

/* An element fades out as the point leaves its surface: by a step in cells, or by 1 - cosine. */
#define STEP_RAMP 0.15f, 0.4f
#define BEND_RAMP 0.2f, 0.6f
/* A corner that weighs less cannot show, and is not worked out. */
#define LEAST_CORNER_WEIGHT 1e-6f
/* Step plus bend. Beyond this the point is off the plane in which the element found its walls. */
#define OFF_PLANE_MISMATCH 1e-3f
/* Patches whose light differs by this factor may have a wall between them, which is worth a ray. */
#define SUSPECT_RATIO 4
/* Of the normal's largest part. A second facing blends in from here, so that no seam shows. */
#define FACING_OVERLAP 0.88f
/* A smooth normal this near the face's chooses the facing, so that the choice ignores triangles. */
#define SMOOTH_FACING_COSINE 0.99f
/* Error over that allowed, as a level is trusted: by degrees, so that there is no seam. */
#define TRUST_RAMP 1.3f, 0.8f
/* In a picture of fewer pixels, a small cell is still much of what is seen. So the sizes in
 * pixels that the settings give for large cells shrink with the picture, down to this share. */
#define THUMBNAIL_PIXELS (192 * 108)
#define LEAST_THUMBNAIL_SHARE 0.35f
/* The weight of usable corners that earns trust. The finest gathered cells cannot hand on. */
#define SUPPORT_RAMP 0.15f, 0.3f
#define CAUSTIC_SUPPORT_RAMP 0, 0.3f
#define FINEST_SUPPORT_RAMP 0, 0.02f
/* Of a size in the settings: where a fade across it ends, below and above, so nothing pops. */
#define FADE_BELOW 0.85f
#define FADE_ABOVE 1.2f
/* Of the finest size. A thin part may have elements only below it, so gathering looks this far. */
#define LAST_RESORT_SIZE 0.3f
/* In the finest cells: the width of a cut-out patch as its own light takes over from elements. */
#define LEAF_CELLS_RAMP 4, 2.5f
/* Error per relative variance of the corners: if they differ widely, they are too far apart. */
#define CORNER_VARIANCE_ERROR 0.5f
/* Relative variance of the corners' direct light that a smooth slope explains. */
#define SMOOTH_VARIANCE 0.02f
/* Error per cell off centre. That is beside a wall, where light is steep, and a lamp's steeper. */
#define DIRECT_DRIFT_ERROR 1.8f
#define DRIFT_ERROR 2.5f
/* Error per step or bend, which may hold a shadow. Gathered light is softer, so it errs less. */
#define MISMATCH_ERROR 0.7f
#define GATHERED_MISMATCH_ERROR 0.25f
/* Of all the light. A step in shade may yet be lit where no element stands. */
#define UNSEEN_DIRECT_SHARE 0.1f
/* Of its patch's light: the least assumed, as the corners may be darker than the point. */
#define LEAST_GATHERED_SHARE 0.5f
/* The least visibility of error as cells shrink, in pixels: scallops show even on dark paint. */
#define SMALL_CELL_VISIBILITY 0.4f
#define SMALL_CELL_RAMP 12, 6
/* Noise beyond this many times a careful gather's calls for care in cells up to so much smaller. */
#define NOISY_GATHER_RATIO 1.6f
#define NOISY_MOST_EXCESS 2.8f
/* The careful share there. Nine smoothed hemicubes find narrow windows that one may miss. */
#define NOISY_CAREFUL_SHARE 0.5f
/* In near distances: the coarsest caustic cells, a few patches wide, so sparse photons pool. */
#define COARSEST_CAUSTIC_CELL 6
/* In a larger cell, a slight unevenness may be the whole flux of a small, bright caustic. */
#define CAUSTIC_HIDING_PIXELS 32
/* A finer caustic takes over by its noise against the coarser's, its deviation against what shows,
 * or its difference in deviations. So even light is clean, and a focus is sharp. */
#define CAUSTIC_NOISE_RAMP 1.5f, 0.7f
#define CAUSTIC_VISIBLE_RAMP 1.5f, 0.75f
#define CAUSTIC_DIFFERENCE_RAMP 2.3f, 4.5f
/* Of the noise that a coarser cell foresees. Its heaviest photons may lie elsewhere. */
#define FORESEEN_NOISE_SHARE 0.5f
/* Of a pixel. Lesser shares show less noise, and take a quarter or half of the shadow probes. */
#define QUARTER_PROBE_IMPORTANCE 0.2f
#define HALF_PROBE_IMPORTANCE 0.9f
/* Of the coordinates: 16 steps of a float, since cells cannot be finer than they are. */
#define LEAST_FOOTPRINT 0x1p-19f

/* ---- Micropolygons */

/* In cells. What hangs this low over one hides a part of it from the light. */
#define MICROPOLYGON_HEADROOM 0.5f
/* In ray offsets. Smaller cells would be lost in the rounding of their coordinates. */
#define MICROPOLYGON_LEAST_SIZE 16
/* In ray offsets. Rays across one stop short, so that a wall which only abuts does not count. */
#define MICROPOLYGON_WALL_GAP 4
/* The footprints that ask for one level span a factor of two; this is the middle one. */
#define MICROPOLYGON_FOOTPRINT 1.4f
/* Of a pixel. One is used only where several surfaces share the pixel. */
#define MICROPOLYGON_IMPORTANCE 0.5f

/* The change that movers make to the still set */

/* Of the picture for which the settings of movers and their change are given. */
#define USUAL_PIXEL_COUNT (640 * 360)
/* With more, testing their bounds costs about what finding the light afresh does. */
#define MOST_MOVERS_APART 64
/* How deep in the lamps' tree shadows are bounded. Below, a cluster counts as one wide lamp. */
#define SHADOWING_DEPTH 5
/* A block of pixels may take its light from its corners, so a shadow counts from this far away. */
#define SHADOWING_MARGIN_PIXELS 4
/* Lamps' light at stake, over the error allowed to the gathered light, as it is found afresh. */
#define FRESH_LAMPS_RAMP 0.2f, 0.4f
/* Errors per relative change in the light of photons: if a mover has a mirror or glass, whose light
 * may come to a focus between the elements, and if not. */
#define FOCUSED_CHANGE_ERROR 2.0f
#define SPREAD_CHANGE_ERROR 0.2f
/* How far a mover's radiance is taken to differ from the mean of what a point sees. */
#define MOVER_CONTRAST 0.5f
/* A patch's change over the error allowed, as it stands for all its points. Steps between patches
 * are sharp, so the first is strict. The second is for things too small for the coarse cells. */
#define PATCH_CHANGE_RAMP 0.5f, 0.25f
#define SMALL_THING_CHANGE_RAMP 16, 8
/* The darker of the light before and after over the brighter, as a gain comes to tell the change.
 */
#define KEPT_LIGHT_RAMP 0.35f, 0.55f
/* The weight of usable corners from which a surface is no small thing. */
#define BROAD_SURFACE_SUPPORT_RAMP 0.4f, 0.8f
/* The same from which they tell more of a small thing than its patch does. */
#define ANY_SUPPORT_RAMP 0, 0.2f
/* Of a pixel. A lesser part may err more, down to this. */
#define LEAST_CHANGE_IMPORTANCE 0.04f
/* Errors of interpolating a relative change: per variance among the corners; per change, for the
 * direction of light that it leaves out; and per change times the still set's own unevenness. */
#define CHANGE_VARIANCE_ERROR 1.0f
#define CHANGE_ERROR 0.02f
#define CHANGE_DETAIL_ERROR 0.5f
/* Of the mean. A channel that the still set nearly lacks cannot be scaled up to any light. */
#define LEAST_CHANNEL_SHARE 0.01f
/* Nor can light that the change's own rays found none of, although other rays found a trace. A
 * change that matters is found afresh long before this. */
#define MOST_GAIN 8.0f

#endif

/* The shot at one time, ready for rays. Any thread may read it, except during scene_set_time. */
#ifndef GEOMETRY_SCENE_SCENE_H
#define GEOMETRY_SCENE_SCENE_H
#include "geometry/scene/mirrors.h"
#include "geometry/scene/sky.h"
#include "geometry/scene/timing.h"
#include "geometry/scene/tracer.h"
#include "geometry/scene/view.h"
#include "geometry/scene/waterline.h"

/* Squares of areas must stay finite in single precision. */
#define FARTHEST_COORDINATE 1e9f

/* A light with no surface. */
struct point_light {
    vec3 position;   /* of a sun, the unit direction to it */
    vec3 strength;   /* radiant intensity; of a sun, irradiance; black while it is absent */
    float immersion; /* as a BSDF has it */
    bool is_sun, is_unreflected;
    float half_angle_radians;
    struct posed_beam beam;
};

struct scene {
    struct shot shot;
    struct timing timing;
    struct viewing viewing; /* at this time */
    double origin[3];       /* in world space: near the camera, where single precision is finest */
    vec3 sky;               /* the mean radiance, suns aside */
    struct sky dome;
    vec3 fog_color;
    float fog_density;
    struct instance *instances;
    uint32_t *moving_instances; /* indices into `instances` */
    struct point_light *point_lights;
    uint32_t instance_count, moving_count, point_light_count;
    bool has_specular, has_through, has_glass, has_moving_glass, has_absorption;
    bool is_swept;                           /* an instance moves during the timing's sweep */
    struct mirrors mirrors, planned_mirrors; /* the latter as mirrors_plan gives them */
    float first_span; /* the diagonal of the bounds of all that the first frame has */
    struct clearance *clearance;
    struct media *media; /* NULL until there is glass */
    struct waterlines waterlines;
    /* These count the times that scene_set_time changed where rays go, and anything at all. */
    uint32_t shape_version, light_version;
    uint32_t rest_version; /* grows when the rest mesh of an instance is replaced */
    struct tracer *tracer;
};

/* Shows the first frame. On failure fills err and returns NULL. */
struct scene *scene_create(struct shot shot, struct error *err);
void scene_destroy(struct scene *scene); /* accepts NULL */
/* After a failure the scene can only be destroyed. */
bool scene_set_timing(struct scene *scene, struct timing timing, struct error *err);
/* The same for one instant. */
bool scene_set_time(struct scene *scene, double time, struct error *err);
/* Sets the flags that say what the visible instances are made of. Those two do so themselves. */
void scene_survey_materials(struct scene *scene);
vec3 scene_from_world(const struct scene *scene, const double point[3]);
/* The camera at that time, in scene space. Places count right and up from the picture's middle,
 * in halves of its height. */
struct view scene_camera(const struct scene *scene, double time);

/* The share of what lies at this distance that shows through the fog. */
static inline float scene_clarity(const struct scene *scene, float distance) {
    return scene->fog_density > 0 ? expf(-scene->fog_density * distance) : 1;
}
#endif

#include "render/integrators/two_pass/staging.h"

#include "render/integrators/compositing/parts.h"

static struct staging staging_at(const struct scene *scene, const struct film *film, double time) {
    struct camera_pose camera = scene->shot.pose_camera(scene->shot.source, time);
    struct atmosphere atmosphere = scene->shot.atmosphere(scene->shot.source, time);
    return (struct staging){.camera = scene_camera(scene, time),
                            .focus_distance =
                                camera.aperture_radius > 0 ? (float)camera.focus_distance : 0,
                            .aperture_radius = (float)camera.aperture_radius,
                            .exposure_stops = atmosphere.exposure_stops,
                            .fog_density = atmosphere.fog_density,
                            .fog_color = atmosphere.fog_color,
                            .width = film->width,
                            .height = film->height,
                            .region = film->region,
                            .has_parts = film_parts(film)};
}

struct staging staging_of(const struct scene *scene, const struct film *film) {
    return staging_at(scene, film, scene->timing.time);
}

bool staging_equal(struct staging first, struct staging second) {
    return view_equal(&first.camera, &second.camera) &&
           first.aperture_radius == second.aperture_radius &&
           first.focus_distance == second.focus_distance &&
           first.exposure_stops == second.exposure_stops &&
           first.fog_density == second.fog_density &&
           vec3_equal(first.fog_color, second.fog_color) && first.width == second.width &&
           first.height == second.height &&
           !memcmp(&first.region, &second.region, sizeof first.region) &&
           first.has_parts == second.has_parts;
}

bool staging_rests(const struct scene *scene, const struct film *film) {
    const struct shot *shot = &scene->shot;
    if (shot->frame_count < 2)
        return false;
    double time = scene->timing.time, first = shot->frame_time(shot->source, 1),
           last = shot->frame_time(shot->source, shot->frame_count),
           step = (last - first) / (shot->frame_count - 1);
    for (int side = -1; side < 2; side += 2) {
        double between = time + side * step / 2;
        if ((between - first) * (between - last) <= 0 &&
            staging_equal(staging_of(scene, film), staging_at(scene, film, time + side * step)))
            return true;
    }
    return false;
}

bool kept_picture_begin(struct kept_picture *kept, const struct scene *scene,
                        const struct film *film, struct error *err) {
    kept_picture_clear(kept);
    struct image *image = image_create(film->width, film->height, err);
    if (!image)
        return false;
    *kept = (struct kept_picture){staging_of(scene, film), film_over(image)};
    kept->film.region = film->region;
    if (!film_parts(film) || FILM_CHANNEL(&kept->film, PARTS_CHANNEL, struct light_parts))
        return true;
    kept_picture_clear(kept);
    return error_out_of_memory(err);
}

bool kept_picture_fits(const struct kept_picture *kept, const struct scene *scene,
                       const struct film *film) {
    return kept->film.image && staging_equal(kept->staging, staging_of(scene, film));
}

void kept_picture_clear(struct kept_picture *kept) {
    if (!kept->film.image)
        return;
    film_drop_channels(&kept->film, 1);
    image_destroy(kept->film.image);
    *kept = (struct kept_picture){0};
}

void staging_copy_picture(const struct film *from, struct film *to) {
    memcpy(film_color(to), film_color(from), film_pixel_count(to) * sizeof(vec3));
    if (film_parts(to))
        memcpy(film_parts(to), film_parts(from), film_pixel_count(to) * sizeof(struct light_parts));
}

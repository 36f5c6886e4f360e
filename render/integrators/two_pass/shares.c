#include "render/integrators/two_pass/shares.h"

bool shares_prepare(struct shares *shares, struct scene *scene, struct renderer_options *options,
                    struct messages *messages, struct statistics *statistics, struct error *err) {
    shares->show = options->show;
    options->show = SHOW_PICTURE;
    options->memory_bytes /= 3;
    struct renderer_options own = *options;
    own.store = (struct lighting_store){0};
    own.show = SHOW_DIRECT;
    shares->direct = two_pass_create(scene, own, messages, statistics, err);
    own.show = SHOW_INDIRECT;
    shares->indirect =
        shares->direct ? two_pass_create(scene, own, messages, statistics, err) : NULL;
    return shares->indirect;
}

void shares_clear(struct shares *shares) {
    two_pass_destroy(shares->direct);
    two_pass_destroy(shares->indirect);
}

/* NULL on failure. */
static struct image *draw_alone(struct two_pass *passes, double time, const struct film *like,
                                struct error *err) {
    struct image *image = image_create(like->width, like->height, err);
    if (!image)
        return NULL;
    struct film film = film_over(image);
    film.region = like->region;
    if (two_pass_draw(passes, time, &film, err))
        return image;
    image_destroy(image);
    return NULL;
}

bool shares_apply(const struct shares *shares, double time, struct film *film, struct error *err) {
    struct image *direct = draw_alone(shares->direct, time, film, err),
                 *indirect = direct ? draw_alone(shares->indirect, time, film, err) : NULL;
    bool is_drawn = indirect;
    for (size_t index = 0; is_drawn && index < film_pixel_count(film); index++)
        for (int channel = 0; channel < 3; channel++) {
            float part = indirect->pixels[index].axis[channel],
                  sum = direct->pixels[index].axis[channel] + part,
                  share = sum > 0 ? float_clamp(part / sum, 0, 1) : 0;
            film_color(film)[index].axis[channel] *=
                shares->show == SHOW_INDIRECT ? share : 1 - share;
        }
    image_destroy(direct);
    image_destroy(indirect);
    return is_drawn;
}

#include "render/renderer.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/two_pass.h"

struct renderer {
    struct scene *scene;
    struct two_pass *passes;
    struct statistics statistics;
};

struct renderer_options renderer_default_options(void) {
    return (struct renderer_options){.quality = QUALITY_GOOD, .memory_bytes = (size_t)640 << 20};
}

struct renderer *renderer_create(const struct movie *movie, struct renderer_options options,
                                 struct messages *messages, struct error *err) {
    struct renderer *renderer = array_create(1, sizeof *renderer);
    if (!renderer) {
        error_out_of_memory(err);
        return NULL;
    }
    double start = statistics_clock();

    renderer->scene = scene_create(movie, err);
    renderer->statistics.seconds[STAGE_SCENE] = statistics_clock() - start;
    if (renderer->scene)
        renderer->passes =
            two_pass_create(renderer->scene, options, messages, &renderer->statistics, err);
    if (!renderer->passes) {
        renderer_destroy(renderer);
        return NULL;
    }
    for (uint32_t index = 0; index < renderer->scene->body_count; index++)
        renderer->statistics.triangle_count += renderer->scene->bodies[index].mesh->triangle_count;
    return renderer;
}

void renderer_destroy(struct renderer *renderer) {
    if (!renderer)
        return;
    two_pass_destroy(renderer->passes);
    scene_destroy(renderer->scene);
    free(renderer);
}

bool renderer_draw(struct renderer *renderer, double time, struct image *image, struct error *err) {
    return two_pass_draw(renderer->passes, time, image, err);
}

bool renderer_probe(struct renderer *renderer, double time, struct probe *probes,
                    size_t probe_count, struct error *err) {
    return two_pass_probe(renderer->passes, time, probes, probe_count, err);
}

struct statistics renderer_statistics(const struct renderer *renderer) {
    return renderer->statistics;
}

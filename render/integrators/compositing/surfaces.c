#include "render/integrators/compositing/surfaces.h"

#include <stdlib.h>

#include "geometry/base/array.h"
#include "render/integrators/compositing/glimpse.h"

enum {
    BLOCK_SIDE = 4,         /* a block of pixels fills a packet */
    BLURRED_FIRST_RAYS = 4, /* for each pixel */
    BLURRED_RAY_RATIO = 4,  /* at an edge, where the lens and the shutter add dimensions */
    BLURRED_REACH = 2,      /* in pixels: those rays may all miss the faint rim of a blur */
    MEAN_PASSES = 1 << PASS_NORMAL | 1 << PASS_ALBEDO | 1 << PASS_OBJECT_ID | 1 << PASS_MATERIAL_ID
};

/* What the first rays of a pixel met. Without a blur, one went through its middle and one through
 * its top left corner. */
struct sighting {
    uint32_t name, other_name; /* the second differs if any did */
    vec3 facing, corner_facing;
};

struct drawing {
    struct glimpser glimpser;
    struct image *image;
    unsigned passes;
    struct view view;
    uint32_t edge_ray_count;
    uint32_t columns, rows; /* of the sightings: whole blocks, with the picture's last corners */
    struct sighting *sightings;
};

static const struct pattern grid = {{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3},
                                    {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3}};

static void put(const struct drawing *drawing, enum pass pass, size_t index, const void *values,
                size_t size) {
    if (drawing->image->passes[pass])
        memcpy((char *)drawing->image->passes[pass] + index * size, values, size);
}

static void put_sums(const struct drawing *drawing, size_t index, const struct surface_sums *sums) {
    put(drawing, PASS_NORMAL, index, &sums->normal, sizeof sums->normal);
    put(drawing, PASS_ALBEDO, index, &sums->albedo, sizeof sums->albedo);
    put(drawing, PASS_OBJECT_ID, index, &sums->objects, sizeof sums->objects);
    put(drawing, PASS_MATERIAL_ID, index, &sums->materials, sizeof sums->materials);
}

/* Takes the rays of one pixel from `index` on, or that ray of each pixel of a block. */
static uint64_t take_samples(const struct drawing *drawing, struct glimpse *glimpse, uint32_t left,
                             uint32_t top, uint32_t index) {
    const struct glimpser *glimpser = &drawing->glimpser;
    float times[PACKET_SIZE];
    packet_clear(&glimpse->packet);
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        uint32_t place = glimpse->is_one_pixel ? 0 : lane, x = left + place % BLOCK_SIDE,
                 y = top + place / BLOCK_SIDE;
        struct lens_sample sample = lens_sample_at(index + lane - place, hash_combine(x, y));
        sample.x += (float)x;
        sample.y += (float)y;
        times[lane] = sample.time;
        lens_aim(glimpser->lens, sample, &glimpse->packet, (int)lane);
    }
    glimpse->packet.is_narrow = true;
    glimpse->packet.times = glimpser->scene->is_swept ? times : NULL;
    uint64_t ray_count = glimpse_take(glimpser, glimpse);
    glimpse->packet.times = NULL;
    return ray_count;
}

static struct sighting *sighting_at(const struct drawing *drawing, uint32_t x, uint32_t y) {
    return &drawing->sightings[(size_t)y * drawing->columns + x];
}

/* The rays after the one through the middle. */
static uint64_t look_again(const struct drawing *drawing, struct glimpse *glimpse, uint32_t left,
                           uint32_t top) {
    bool blurs = drawing->glimpser.lens->blurs;
    uint64_t ray_count = 0;
    for (uint32_t index = 0; index < (blurs ? BLURRED_FIRST_RAYS : 1); index++) {
        if (!blurs)
            eye_aim(&drawing->view, (float)left, (float)top, &grid, &glimpse->packet);
        ray_count += blurs ? take_samples(drawing, glimpse, left, top, index)
                           : glimpse_take(&drawing->glimpser, glimpse);
        for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
            struct sighting *sighting =
                sighting_at(drawing, left + lane % BLOCK_SIDE, top + lane / BLOCK_SIDE);
            sighting->corner_facing = glimpse->facings[lane];
            if (sighting->other_name == sighting->name)
                sighting->other_name = glimpse->names[lane];
        }
    }
    return ray_count;
}

static uint64_t draw_block(const struct drawing *drawing, uint32_t left, uint32_t top) {
    bool blurs = drawing->glimpser.lens->blurs;
    struct surface_sums sums[PACKET_SIZE] = {0};
    struct surface_place places[PACKET_SIZE];
    struct glimpse glimpse = {.cone = eye_pixel_cone(&drawing->view, left, top),
                              .weight = blurs ? 1.0f / BLURRED_FIRST_RAYS : 1,
                              .sums = blurs ? NULL : sums,
                              .places = places};
    eye_aim(&drawing->view, (float)left + 0.5f, (float)top + 0.5f, &grid, &glimpse.packet);
    uint64_t ray_count = glimpse_take(&drawing->glimpser, &glimpse);
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++)
        *sighting_at(drawing, left + lane % BLOCK_SIDE, top + lane / BLOCK_SIDE) =
            (struct sighting){glimpse.names[lane], glimpse.names[lane],
                              .facing = glimpse.facings[lane]};
    glimpse.sums = blurs ? sums : NULL;
    glimpse.places = NULL;
    if (drawing->passes & MEAN_PASSES)
        ray_count += look_again(drawing, &glimpse, left, top);
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        uint32_t x = left + lane % BLOCK_SIDE, y = top + lane / BLOCK_SIDE;
        size_t index = (size_t)y * drawing->image->width + x;
        if (x >= drawing->image->width || y >= drawing->image->height)
            continue;
        put_sums(drawing, index, &sums[lane]);
        put(drawing, PASS_DEPTH, index, &places[lane].depth, sizeof places->depth);
        put(drawing, PASS_MOTION, index, places[lane].motion, sizeof places->motion);
    }
    return ray_count;
}

static bool differ(const struct drawing *drawing, const struct sighting *own,
                   const struct sighting *other) {
    return other->other_name != own->name ||
           (own->name && drawing->image->passes[PASS_NORMAL] &&
            vec3_dot(own->facing, other->corner_facing) < CREASE_COSINE);
}

/* Alpha tells of a wire against the background that the first rays missed. */
static bool is_mixed(const struct drawing *drawing, uint32_t x, uint32_t y) {
    uint32_t name = sighting_at(drawing, x, y)->name,
             before = drawing->glimpser.lens->blurs ? BLURRED_REACH : 0,
             after = before ? before : 1;
    for (uint32_t row = y > before ? y - before : 0; row <= y + after && row < drawing->rows; row++)
        for (uint32_t column = x > before ? x - before : 0;
             column <= x + after && column < drawing->columns; column++)
            if (differ(drawing, sighting_at(drawing, x, y), sighting_at(drawing, column, row)))
                return true;
    const struct image *image = drawing->image;
    return !name && drawing->glimpser.scene->shot.is_background_transparent && image->alpha &&
           image->alpha[(size_t)y * image->width + x] > 0;
}

static uint64_t refine_pixel(const struct drawing *drawing, uint32_t x, uint32_t y) {
    struct surface_sums sums = {0};
    struct glimpse glimpse = {.cone = eye_pixel_cone(&drawing->view, x, y),
                              .weight = 1 / (float)drawing->edge_ray_count,
                              .sums = &sums,
                              .is_one_pixel = true};
    uint64_t ray_count = 0;
    for (uint32_t first = 0; first < drawing->edge_ray_count; first += PACKET_SIZE) {
        if (drawing->glimpser.lens->blurs) {
            ray_count += take_samples(drawing, &glimpse, x, y, first);
            continue;
        }
        struct pattern pattern = eye_pattern(first);
        eye_aim(&drawing->view, (float)x, (float)y, &pattern, &glimpse.packet);
        ray_count += glimpse_take(&drawing->glimpser, &glimpse);
    }
    put_sums(drawing, (size_t)y * drawing->image->width + x, &sums);
    return ray_count;
}

static uint64_t draw(const struct drawing *drawing, const struct film *film) {
    struct region wanted = film_region(film, 0), seen = film_region(film, BLURRED_REACH);
    seen.right += BLURRED_REACH; /* the corners of the last pixels lie beyond the film */
    seen.bottom += BLURRED_REACH;
    uint64_t ray_count = 0;
#pragma omp parallel reduction(+ : ray_count)
    {
#pragma omp for schedule(dynamic)
        for (uint32_t top = 0; top < drawing->rows; top += BLOCK_SIDE)
            for (uint32_t left = 0; left < drawing->columns; left += BLOCK_SIDE)
                ray_count +=
                    region_meets(seen, left, top, BLOCK_SIDE) ? draw_block(drawing, left, top) : 0;
#pragma omp for schedule(dynamic)
        for (uint32_t y = wanted.top; y < (drawing->passes & MEAN_PASSES ? wanted.bottom : 0); y++)
            for (uint32_t x = wanted.left; x < wanted.right; x++)
                ray_count += is_mixed(drawing, x, y) ? refine_pixel(drawing, x, y) : 0;
    }
    return ray_count;
}

/* False if memory runs out. */
static bool find_ids(struct glimpser *glimpser) {
    const struct scene *scene = glimpser->scene;
    glimpser->ids =
        (struct surface_ids **)array_create(scene->instance_count, sizeof(struct surface_ids *));
    for (uint32_t index = 0; glimpser->ids && index < scene->instance_count; index++) {
        const struct instance *instance = &scene->instances[index];
        struct surface_ids *ids = glimpser->ids[index] =
            array_create(instance->mesh->material_count, sizeof *ids);
        if (!ids)
            return false;
        for (uint32_t material = 0; material < instance->mesh->material_count; material++)
            ids[material] = (struct surface_ids){
                cryptomatte_id(cryptomatte_object_name(&scene->shot, instance->object_index)),
                cryptomatte_id(cryptomatte_material_name(&scene->shot, instance->object_index,
                                                         &instance->mesh->materials[material]))};
    }
    return glimpser->ids;
}

static unsigned passes_of(const struct image *image) {
    unsigned passes = 0;
    for (enum pass pass = 0; pass < PASS_COUNT; pass++)
        passes |= (unsigned)(image->passes[pass] != NULL) << pass;
    return passes;
}

bool surfaces_draw(const struct scene *scene, enum quality quality, const struct film *film,
                   uint64_t *ray_count, struct error *err) {
    static const uint32_t edge_ray_counts[] = {
        [QUALITY_DRAFT] = 16, [QUALITY_GOOD] = 16, [QUALITY_FINAL] = 64};
    struct lens lens = lens_at(scene, film);
    struct view camera = scene_camera(scene, scene->timing.time);
    struct motion_field motion = {0};
    struct image *image = film->image;
    struct drawing drawing = {
        {scene, &lens, vec3_normalize(vec3_cross(camera.map.column[1], camera.map.column[0])),
         image->passes[PASS_MOTION] ? &motion : NULL,
         .wants_looks = image->passes[PASS_NORMAL] || image->passes[PASS_ALBEDO]},
        image,
        passes_of(image),
        eye_view(&camera, film, 0, 0),
        edge_ray_counts[quality] * (lens.blurs ? BLURRED_RAY_RATIO : 1),
        .columns = (film->width / BLOCK_SIDE + 1) * BLOCK_SIDE,
        .rows = (film->height / BLOCK_SIDE + 1) * BLOCK_SIDE};
    drawing.sightings =
        array_create((size_t)drawing.columns * drawing.rows, sizeof *drawing.sightings);
    bool is_ready =
        ((drawing.sightings && find_ids(&drawing.glimpser)) || error_out_of_memory(err)) &&
        (!drawing.glimpser.motion || motion_field_prepare(&motion, scene, film, err));
    *ray_count += is_ready ? draw(&drawing, film) : 0;
    for (uint32_t index = 0; drawing.glimpser.ids && index < scene->instance_count; index++)
        free(drawing.glimpser.ids[index]);
    free((void *)drawing.glimpser.ids);
    free(drawing.sightings);
    motion_field_clear(&motion);
    return is_ready;
}

#include "radiosity/elements/cell.h"

#include "radiosity/elements/receive.h"

/* Each of this many successive levels has a shelf of its own. */
enum { SHELF_COUNT = 16, SHELF_SIZE = KEPT_CELL_COUNT / SHELF_COUNT };

static void set_corner(quad field[3], int corner, vec3 value) {
    for (int axis = 0; axis < 3; axis++)
        field[axis][corner] = value.axis[axis];
}

static void load_site(struct lighting_reader *reader, struct cell *cell, int corner) {
    static const struct element nothing;
    struct element_name name = cell->name;
    name.corner[0] += corner & 1;
    name.corner[1] += corner >> 1;
    name.slab = cell->slabs[corner];
    struct element *element = reader_get_element(reader, &name);
    if (element)
        element_need(reader, element, PART_SITE);

    cell->elements[corner] = element;
    const struct element *site = element && element->exists ? element : &nothing;
    cell->exists[corner] = site->exists;
    set_corner(cell->position, corner, site->position);
    set_corner(cell->normal, corner, site->normal);
    set_corner(cell->shading_normal, corner, site->shading_normal);
}

struct cell *cell_find(struct lighting_reader *reader, const struct element_name *name,
                       quad_mask slabs) {
    uint32_t place = (uint32_t)name->corner[0] + 4 * (uint32_t)name->corner[1] +
                     7 * (uint32_t)slabs[0] + 5u * name->facing + 3 * name->space;
    struct cell *cell =
        &reader->cells[reader->lighting->is_of_still_set]
                      [(uint32_t)name->level % SHELF_COUNT * SHELF_SIZE + place % SHELF_SIZE];
    if (cell->is_filled && element_same_square(&cell->name, name) &&
        !quad_bits(cell->slabs != slabs))
        return cell;
    cell->is_filled = true;
    cell->name = *name;
    cell->slabs = slabs;
    memset(cell->loaded, 0, sizeof cell->loaded);
    for (int corner = 0; corner < CORNER_COUNT; corner++)
        load_site(reader, cell, corner);
    return cell;
}

void cell_load(struct lighting_reader *reader, struct cell *cell, enum element_part part,
               unsigned corners) {
    cell->loaded[part] |= (uint8_t)corners;
    for (; corners; corners &= corners - 1) {
        int corner = __builtin_ctz(corners);
        struct element *element = cell->elements[corner];
        element_need(reader, element, part);
        if (part == PART_HORIZON) {
            cell->clear_square[corner] = element->clear_radius * element->clear_radius;
            continue;
        }
        if (part == PART_DIRECT)
            cell->ambient[corner] = element->ambient;
        const struct irradiance *light = element_light(element, part);
        struct cell_light *copy = &cell->lights[part - PART_DIRECT];
        set_corner(copy->value, corner, light->value);
        set_corner(copy->tilt, corner, light->tilt);
        copy->slant[corner] = light->slant;
        copy->error[corner] = light->error;
        copy->noise[corner] = light->noise;
    }
}

#include "render/film/cryptomatte.h"

#include <murmurhash.h>
#include <string.h>

uint32_t cryptomatte_hash(const char *name) {
    uint32_t hash = 0;
    lmmh_x86_32(name, (unsigned)strlen(name), 0, &hash);
    return hash;
}

uint32_t cryptomatte_id_bits(const char *name) {
    enum { FRACTION_BITS = 23, EXPONENT_MASK = 255 };
    uint32_t hash = cryptomatte_hash(name), exponent = hash >> FRACTION_BITS & EXPONENT_MASK;
    return exponent == 0 || exponent == EXPONENT_MASK ? hash ^ 1u << FRACTION_BITS : hash;
}

float cryptomatte_id(const char *name) {
    uint32_t bits = cryptomatte_id_bits(name);
    float id;
    memcpy(&id, &bits, sizeof id);
    return id;
}

const char *cryptomatte_object_name(const struct shot *shot, uint32_t object_index) {
    return shot_object(shot, shot_object(shot, object_index).whole_index).name;
}

const char *cryptomatte_material_name(const struct shot *shot, uint32_t object_index,
                                      const struct material *material) {
    return material->name && *material->name ? material->name
                                             : cryptomatte_object_name(shot, object_index);
}

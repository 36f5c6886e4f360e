#include "render/film/passes.h"

#include <string.h>
#include <strings.h>

#include "render/film/cryptomatte.h"

static const struct {
    const char *name;
    uint32_t component_count;
} traits[PASS_COUNT] = {[PASS_DEPTH] = {"depth", 1},
                        [PASS_NORMAL] = {"normal", 3},
                        [PASS_ALBEDO] = {"albedo", 3},
                        [PASS_MOTION] = {"motion", 2},
                        [PASS_OBJECT_ID] = {"id", 2 * ID_RANK_COUNT},
                        [PASS_MATERIAL_ID] = {"id", 2 * ID_RANK_COUNT},
                        [PASS_EMISSION] = {"emission", 3},
                        [PASS_DIRECT] = {"direct", 3},
                        [PASS_INDIRECT] = {"indirect", 3},
                        [PASS_SPECULAR] = {"specular", 3}};

uint32_t pass_component_count(enum pass pass) {
    return traits[pass].component_count;
}

const char *pass_name(enum pass pass) {
    return traits[pass].name;
}

static unsigned passes_named(const char *name, size_t length) {
    unsigned set = 0;
    for (enum pass pass = 0; pass < PASS_COUNT; pass++)
        if (strlen(traits[pass].name) == length &&
            strncasecmp(name, traits[pass].name, length) == 0)
            set |= 1u << pass;
    return set;
}

bool passes_parse(const char *list, unsigned *set) {
    static const char separators[] = ", ";
    *set = 0;
    while (*(list += strspn(list, separators))) {
        size_t length = strcspn(list, separators);
        unsigned named = passes_named(list, length);
        if (!named)
            return false;
        *set |= named;
        list += length;
    }
    return *set;
}

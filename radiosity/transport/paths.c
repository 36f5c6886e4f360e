#include "radiosity/transport/paths.h"

enum lamp_path lamp_path_extend(const struct scene *scene, enum lamp_path path,
                                const struct surface *surface, enum lobe lobe) {
    if (lobe == LOBE_THROUGH)
        return path;
    return path == PATH_STRAIGHT && lobe == LOBE_REFLECTION && rays_mirror_at(scene, surface)
               ? PATH_MIRRORED
               : PATH_SEES_LAMPS;
}

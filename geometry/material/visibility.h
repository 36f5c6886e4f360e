/* How a surface departs from being there for every ray, as compositors want it to. */
#ifndef GEOMETRY_MATERIAL_VISIBILITY_H
#define GEOMETRY_MATERIAL_VISIBILITY_H

/* Flags, which hold for a whole shot. */
enum visibility {
    HIDDEN_FROM_CAMERA = 1,     /* and from its rays that have gone straight through things */
    HIDDEN_FROM_SHADOW = 2,     /* it neither stops light nor bounces it, but may give its own */
    HIDDEN_FROM_REFLECTION = 4, /* and from refraction */
    HIDDEN_FROM_LIGHT = 8,      /* only of a BSDF: hidden from shadow, and no lamp */
    HIDDEN_FROM_ANY = 15,
    VISIBLE_AS_HOLDOUT = 16, /* the camera sees a hole */
    VISIBLE_AS_CATCHER = 32, /* the same, but for the shadows on it */
    VISIBLE_AS_HOLE = VISIBLE_AS_HOLDOUT | VISIBLE_AS_CATCHER,
    HIDDEN_UNLESS_CATCHER = 64 /* only of a material: from camera and shadow */
};
#endif

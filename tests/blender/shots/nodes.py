"""Shader trees as artists wire them, each on a card or a ball, before a transparent film."""

from typing import Any

import numpy as np
from kit import Look, camera, grid, lamp, matte, picture, plain, shape, start, turn

U, V = grid(64, 64)


def leaf() -> Any:
    look = Look("Leaf")
    image = picture("leaf.png", [0.2, 0.4 + 0.4 * V, 0.1, np.hypot(U - 0.5, V - 0.5) < 0.45])
    color = look("TexImage", image=image)
    sides = look(
        "MixShader",
        {0: 0.3, 1: look("BsdfDiffuse", {0: color}), 2: look("BsdfTranslucent", {0: color})},
    )
    return look.done(
        look("MixShader", {0: color.outputs["Alpha"], 1: look("BsdfTransparent"), 2: sides})
    )


def graded() -> Any:
    look = Look("Graded")
    places = look(
        "Mapping",
        {0: look("UVMap"), "Location": (0.2, 0.1, 0), "Rotation": turn(z=30), "Scale": (2, 1, 1)},
    )
    color = look("TexImage", {0: places}, image=picture("graded.tif", [U, V, 0.5]))
    return look.done(look("BsdfDiffuse", {0: look("HueSaturation", {"Hue": 0.3, "Color": color})}))


def decal() -> Any:
    look = Look("Decal")
    places = look(
        "Mapping",
        {0: look("TexCoord").outputs["UV"], "Scale": (0.6, 0.6, 1)},
        vector_type="TEXTURE",
    )
    image = look(
        "TexImage", {0: places}, image=picture("decal.png", [0.9, U, 0.1]), extension="CLIP"
    )
    color = look("MixRGB", {0: image.outputs["Alpha"], 1: (0.1, 0.1, 0.5), 2: image})
    return look.done(look("BsdfDiffuse", {0: color}))


def screen() -> Any:
    look = Look("Screen")
    image = look("TexImage", image=picture("screen.png", [V, 0.5, U]), interpolation="Closest")
    return look.done(
        look("Emission", {0: image, 1: look("Math", {0: 0.9, 1: 2}, operation="POWER")})
    )


def grille() -> Any:
    look = Look("Grille")
    holes = look("TexImage", image=picture("holes.png", 3 * [np.sin(19 * U) > 0], "Non-Color"))
    return look.done(look("BsdfPrincipled", {"Base Color": (0.7, 0.3, 0.1), "Alpha": holes}))


def varnished(has_fresnel: bool) -> Any:
    look = Look("Varnished")
    share = look("Fresnel") if has_fresnel else 0.25
    under, gloss = look("BsdfDiffuse", {0: (0.5, 0.05, 0.2)}), look(
        "BsdfGlossy", {0: (1, 1, 1), 1: 0.3}
    )
    return look.done(look("MixShader", {0: share, 1: under, 2: gloss}))


def build() -> None:
    scene = start(sky=(0.35, 0.35, 0.35))
    scene.cycles.samples = 256
    scene.render.film_transparent = True
    shape("plane", matte(0.5, 0.5, 0.5), scale=(3.4, 1.5, 1))
    for index, look in enumerate((leaf(), graded(), decal(), screen(), grille())):
        shape("plane", look, (1.2 * index - 2.4, 0.8, 1.3), size=1, rotation=turn(80))
    tinted = plain("BsdfTransparent", {0: (0.5, 0.8, 0.9)})
    satin = plain("BsdfGlossy", {0: (0.9, 0.6, 0.4), 1: 0.6})
    for index, look in enumerate((varnished(True), varnished(False), tinted, satin, None)):
        shape("uv_sphere", look, (1.2 * index - 2.4, -0.4, 0.45), radius=0.45)
    shape("plane", matte(0.7, 0.7, 0.7), (0, 0.6, 0.35), (0.6, 0.35, 1), rotation=turn(90))
    shape("cube", None, (0.6, -1.1, 0.2), size=0.35).is_holdout = True
    lamp("AREA", (-2, -3, 4), (0, 0, 0), 160, size=2)
    camera((0, -8, 3), (0, 0, 0.7), lens=44)

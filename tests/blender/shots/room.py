"""A room under area lamps, with a tiled floor, a mirror and a reading lamp."""

import numpy as np
from kit import Look, camera, grid, lamp, matte, modifier, paint, picture, plain, shape, start, turn


def build() -> None:
    scene = start()
    scene.cycles.samples = 512
    u, v = grid(128, 128)
    grain = 0.62 + 0.06 * np.sin(50 * u + 3 * np.sin(12.57 * v)) - 0.3 * (u % 0.25 < 0.02)
    look = Look("Boards")
    places = look(
        "Mapping", {0: look("TexCoord").outputs["UV"], "Scale": (3, 2, 1), "Rotation": turn(z=20)}
    )
    color = look(
        "TexImage", {0: places}, image=picture("boards.jpg", [grain, 0.75 * grain, 0.5 * grain])
    )
    shape(
        "plane", look.done(look("BsdfPrincipled", {"Base Color": color, "Roughness": 0.4})), size=6
    )
    shape("cube", paint((0.7, 0.68, 0.62), 0.8), (0, 0, 1.3), (2.6, 2.9, 1.4))
    shape("cube", paint((0.15, 0.3, 0.4), 0.6), (-2.55, 0, 1.3), (0.03, 2.8, 1.3))
    shape(
        "plane",
        plain("BsdfGlossy", {"Roughness": 0}),
        (0.9, 2.85, 1.4),
        (0.6, 0.5, 1),
        rotation=turn(90),
    )
    sofa = paint((0.45, 0.1, 0.08), 0.9)
    for at, scale in (((-1.2, 2.1, 0.25), (1, 0.45, 0.25)), ((-1.2, 2.6, 0.5), (1, 0.15, 0.5))):
        modifier(shape("cube", sofa, at, scale), "BEVEL", width=0.15, segments=3)
    shape("cylinder", paint((0.8, 0.8, 0.8), 0.3), (0.3, 0.8, 0.5), radius=0.6, depth=0.05)
    shape("cylinder", matte(0.05, 0.05, 0.05), (0.3, 0.8, 0.25), radius=0.06, depth=0.5)
    shape("uv_sphere", paint((0.1, 0.4, 0.15), 0.35), (0.3, 0.8, 0.7), radius=0.18)
    lamp("AREA", (0, 0.5, 2.6), (0, 0.5, 0), 30, shape="RECTANGLE", size=1.4, size_y=0.6)
    window = lamp("AREA", (2.5, 0, 1.5), (0, 0.5, 1), 22, shape="DISK", color=(0.7, 0.85, 1))
    window.scale = (1.5, 1, 1)
    lamp("POINT", (-2.1, 1.2, 1.7), (0, 0, 0), 10, shadow_soft_size=0.08, color=(1, 0.7, 0.4))
    camera((1.6, -2.5, 1.4), (-0.4, 2, 1.4), lens=24, shift_y=-0.06)

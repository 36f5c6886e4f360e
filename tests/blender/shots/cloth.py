"""A printed cloth falls over a ball, beside a pool with waves."""

import numpy as np
from kit import Look, camera, grid, lamp, matte, modifier, paint, picture, shape, start


def build() -> None:
    scene = start((1, 24), (0.2, 0.22, 0.26))
    scene.cycles.samples = 256
    modifier(shape("plane", matte(0.5, 0.45, 0.4), size=12), "COLLISION")
    modifier(shape("uv_sphere", paint((0.8, 0.8, 0.8)), (-0.6, 0, 0.5), radius=0.5), "COLLISION")
    u, v = grid(128, 128)
    plaid = (np.sin(38 * u) > 0) * 0.35 + (np.sin(38 * v) > 0) * 0.35
    look = Look("Plaid")
    color = look("TexImage", image=picture("plaid.png", [0.85, 0.85 - plaid, 0.8 - plaid]))
    fabric = look.done(look("BsdfPrincipled", {"Base Color": color, "Roughness": 0.9}))
    sheet = shape("grid", fabric, (-0.55, 0, 1.15), x_subdivisions=24, y_subdivisions=24, size=1.8)
    modifier(sheet, "CLOTH")
    modifier(sheet, "SUBSURF", render_levels=1)
    pool = shape(
        "grid",
        paint((0.05, 0.25, 0.4), 0.3),
        (1.3, 0.3, 0.02),
        x_subdivisions=40,
        y_subdivisions=40,
        size=1.5,
    )
    modifier(pool, "WAVE", height=0.1, width=0.2, narrowness=7, speed=0.04)
    lamp("AREA", (2, -2, 4), (0, 0, 0), 170, size=1.5)
    camera((0.6, -4.5, 2.4), (0.3, 0, 0.35), lens=42)
    scene.frame_set(22)

"""A bottle with a label, beside metal and glass, under a sky map that is turned."""

import numpy as np
from kit import Look, Tree, camera, feed, grid, modifier, paint, picture, plain, shape, start, turn


def sky(tree: Tree) -> None:
    u, v = grid(256, 128)
    boxes = 9 * np.exp(-((u - 0.3) ** 2 / 0.004 + (v - 0.75) ** 2 / 0.004))
    boxes += 2.5 * (abs(u - 0.75) < 0.05) * (abs(v - 0.62) < 0.1)
    image = picture(
        "studio.exr",
        [0.1 + 0.2 * v + boxes, 0.1 + 0.3 * v + 0.9 * boxes, 0.1 + 0.5 * v + 0.7 * boxes],
    )
    places = tree("Mapping", {0: tree("TexCoord").outputs["Generated"], "Rotation": turn(z=-130)})
    feed(tree.tree.nodes["Background"].inputs[0], tree("TexEnvironment", {0: places}, image=image))
    feed(tree.tree.nodes["Background"].inputs[1], 1.3)


def label() -> Look:
    u, v = grid(256, 256)
    ink = (np.sin(40 * u) * np.sin(40 * v) > 0.2) * (abs(v - 0.75) < 0.15)
    look = Look("Étiquette")
    color = look(
        "TexImage",
        image=picture(
            "label.png", [0.9 - 0.8 * ink, 0.5 - 0.2 * ink, 0.1 + 0.6 * ink], is_packed=True
        ),
    )
    rough = look("TexImage", image=picture("rough.png", 3 * [0.25 + 0.3 * ink], "Non-Color"))
    x, y = 0.25 * np.sin(63 * u), 0.15 * np.sin(31 * v)
    ribs = picture(
        "ribs.png", [0.5 + x / 2, 0.5 + y / 2, 0.5 + np.sqrt(1 - x * x - y * y) / 2], "Non-Color"
    )
    normal = look("NormalMap", {"Color": look("TexImage", image=ribs)})
    look.done(look("BsdfPrincipled", {"Base Color": color, "Roughness": rough, "Normal": normal}))
    return look


def build() -> None:
    scene = start()
    scene.cycles.samples = 256
    sky(Tree(scene.world.node_tree))
    shape(
        "cylinder",
        paint((0.5, 0.5, 0.52), 0.45),
        (0, 0, -0.02),
        vertices=64,
        radius=0.45,
        depth=0.04,
    )
    bottle = shape(
        "cylinder",
        label().material,
        (0, 0.05, 0.13),
        radius=0.07,
        depth=0.26,
        end_fill_type="TRIFAN",
    )
    bottle.data.polygons.foreach_set("use_smooth", [True] * len(bottle.data.polygons))
    modifier(bottle, "EDGE_SPLIT")
    shape(
        "torus",
        paint((1, 0.77, 0.34), 0.25, {"Metallic": 1}),
        (-0.18, -0.05, 0.025),
        major_radius=0.07,
        minor_radius=0.025,
    )
    shape(
        "uv_sphere", plain("BsdfGlass", {"Color": (0.85, 1, 0.9)}), (0.17, -0.08, 0.06), radius=0.06
    )
    lacquer = paint((0.5, 0.02, 0.02), 0.5, {"Coat Weight": 1})
    modifier(
        shape("monkey", lacquer, (0.22, 0.2, 0.07), size=0.14), "SUBSURF", levels=0, render_levels=2
    )
    dof = camera((0.1, -1.1, 0.42), (0, 0, 0.09), lens=55).data.dof
    dof.use_dof, dof.focus_object, dof.aperture_fstop = True, bottle, 2.8

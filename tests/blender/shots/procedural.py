"""Materials that must be baked, on a floor that runs far, under Blender's own sky."""

from typing import Any

import bpy
from kit import Look, Tree, assign, camera, feed, lamp, shape, start, turn


def floor() -> Any:
    look = Look("Paving")
    places = look("TexCoord").outputs["Object"]
    colors: dict[str | int, Any] = {"Color1": (0.4, 0.2, 0.12), "Color2": (0.3, 0.28, 0.25)}
    colors["Mortar"] = (0.12, 0.12, 0.1)
    bricks = look("TexBrick", {"Vector": places, "Scale": 0.6, **colors})
    return look.done(look("BsdfPrincipled", {"Base Color": bricks, "Roughness": 0.7}))


def marble() -> Any:
    group = Tree(bpy.data.node_groups.new("Veins", "ShaderNodeTree"))
    group.socket("INPUT", "Float", "Scale")
    group.socket("OUTPUT", "Color", "Color")
    waves = group("TexWave", {"Scale": group("NodeGroupInput"), "Distortion": 7})
    group("NodeGroupOutput", {0: group.ramp(waves, {0: (0.1, 0.2, 0.15), 0.6: (0.75, 0.75, 0.7)})})
    look = Look("Marble")
    color = look("Group", {0: 1.5}, node_tree=group.tree)
    return look.done(look("BsdfPrincipled", {"Base Color": color, "Roughness": 0.3}))


def rust() -> Any:
    look = Look("Rust")
    mask = look.ramp(look("TexNoise", {"Scale": 3}), {0.45: (0, 0, 0), 0.55: (1, 1, 1)})
    steel = look(
        "BsdfPrincipled", {"Base Color": (0.6, 0.6, 0.65), "Metallic": 1, "Roughness": 0.35}
    )
    scale = look("BsdfPrincipled", {"Base Color": (0.35, 0.1, 0.03), "Roughness": 0.8})
    return look.done(look("MixShader", {0: mask, 1: steel, 2: scale}))


def hammered() -> Any:
    look = Look("Hammered")
    cells = look("TexVoronoi", {"Vector": look("NewGeometry").outputs["Position"], "Scale": 3})
    normal = look("Bump", {"Height": cells, "Distance": 0.12})
    return look.done(look("BsdfPrincipled", {"Base Color": (0.15, 0.3, 0.6), "Normal": normal}))


def build() -> None:
    scene = start()
    scene.cycles.samples = 256
    world = Tree(scene.world.node_tree)
    sky = world(
        "TexSky", sky_type="NISHITA", sun_elevation=0.6, sun_rotation=2.2, sun_intensity=0.4
    )
    feed(world.tree.nodes["Background"].inputs[0], sky)
    feed(world.tree.nodes["Background"].inputs[1], 0.04)
    shape("plane", floor(), size=120)
    shape("uv_sphere", marble(), (-2.1, 0, 0.9), radius=0.9)
    shape("monkey", rust(), (0, 0.3, 0.8), size=1.6, rotation=turn(z=20))
    shape("cube", hammered(), (2.2, 0.3, 0.7), (0.7, 0.7, 0.7), rotation=turn(z=30))
    fill = Tree(
        assign(lamp("POINT", (0, -2.5, 2.5), (0, 0, 0), 120).data, use_nodes=True).node_tree
    )
    feed(fill.tree.nodes["Emission"].inputs[0], fill("Blackbody", {0: 3200}))
    camera((0.5, -7, 2.2), (0, 0, 1), lens=36, clip_end=1000)

"""Blender's own start-up scene, with what people add to it by habit."""

from typing import Any

import bpy
from kit import Look, Tree, assign, feed, matte, modifier, paint, place, shape, start, turn


def world(tree: Tree) -> None:
    """The camera sees a gradient, which gives no light."""
    height = tree("SeparateXYZ", {0: tree("TexCoord").outputs["Generated"]}).outputs["Z"]
    shades = tree.ramp(
        tree("Math", {0: height, 1: 0.3}), {0: (0.8, 0.6, 0.4), 0.3: (0.1, 0.3, 0.8)}
    )
    skies = tree("Background", {0: (0.2, 0.2, 0.2)}), tree("Background", {0: shades})
    both = tree("MixShader", {0: tree("LightPath"), 1: skies[0], 2: skies[1]})
    feed(tree.tree.nodes["World Output"].inputs[0], both)


def passed_by(ray: str, kind: str, inputs: dict[str | int, Any]) -> Any:
    look = Look(f"Not for {ray}")
    share = look("LightPath").outputs[f"Is {ray} Ray"]
    return look.done(
        look("MixShader", {0: share, 1: look(kind, inputs), 2: look("BsdfTransparent")})
    )


def pictured(image: Any) -> Any:
    look = Look(image.name)
    return look.done(look("BsdfPrincipled", {"Base Color": look("TexImage", image=image)}))


def sticker() -> Any:
    """Its alpha is not linked, so Cycles shows black where it is clear."""
    image = bpy.data.images.new("Sticker / 貼紙", 8, 8, alpha=True)
    image.pixels = [part for texel in range(64) for part in (0.9, 0.5, 0.1, texel % 8 < 5)]
    image.pack()
    return image


def scuffed() -> Any:
    look = Look("Scuffed")
    rough = look("Math", {0: look("TexNoise", {"Scale": 2}), 1: 1.8}, operation="MULTIPLY")
    return look.done(look("BsdfPrincipled", {"Metallic": 1, "Roughness": rough}))


def beads() -> Any:
    tree = Tree(bpy.data.node_groups.new("Beads", "GeometryNodeTree"))
    tree.socket("INPUT", "Geometry", "Geometry")
    tree.socket("OUTPUT", "Geometry", "Geometry")
    points = tree("GeometryNodeMeshToPoints", {0: tree("NodeGroupInput"), "Radius": 0.2})
    red = tree("GeometryNodeSetMaterial", {0: points, "Material": matte(0.7, 0.1, 0.1)})
    tree("NodeGroupOutput", {0: red})
    return tree.tree


def build() -> None:
    scene = start(is_empty=False)
    scene.cycles.samples = 128
    assign(scene.camera.data, lens=24, clip_end=30)
    world(Tree(scene.world.node_tree))
    shape("plane", paint((0.4, 0.4, 0.4)), (0, 0, -1), size=400)
    chart = assign(bpy.data.images.new("Chart", 64, 64), generated_type="UV_GRID")
    shape("plane", pictured(chart), (-3, -3, 0), (-1, 1, 1), rotation=turn(70, 0, 45))
    shape("plane", pictured(sticker()), (3, 3.5, 0), rotation=turn(70, 0, 45))
    shape("uv_sphere", scuffed(), (0.5, -3.5, -0.3), radius=0.7)
    shape("cube", passed_by("Camera", "Emission", {1: 12}), (3, -2, 1), size=0.5)
    shape("cube", passed_by("Shadow", "BsdfDiffuse", {0: (0, 0, 0)}), (3.5, 0.5, -0.5), size=0.8)
    modifier(
        shape("circle", None, (-3, 2, 0.5), vertices=9, radius=1.2), "NODES", node_group=beads()
    )
    blob = bpy.data.metaballs.new("Blob")
    for x in (0, 1):
        assign(blob.elements.new(), co=(x, 0, 0), radius=0.9)
    place("Blob", blob, (-6, -2, -0.3))
    bpy.ops.curve.primitive_bezier_circle_add(location=(0, 0, 1.3))
    bpy.context.object.data.bevel_depth = 0.12
    bpy.ops.curve.primitive_nurbs_path_add()

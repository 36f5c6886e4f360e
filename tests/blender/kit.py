"""What the shots are built from. It runs inside Blender, of version 3 or 4."""

import math
import os
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

Triple = Sequence[float]
# Blender 4's names for inputs of the Principled BSDF, as Blender 3 has them.
OLD_NAMES = {
    "Coat Weight": "Clearcoat",
    "Coat Roughness": "Clearcoat Roughness",
    "Emission Color": "Emission",
    "Sheen Weight": "Sheen",
    "Specular IOR Level": "Specular",
    "Subsurface Weight": "Subsurface",
    "Transmission Weight": "Transmission",
}


def assign(owner: Any, **values: Any) -> Any:
    for name, value in values.items():
        setattr(owner, name, value)
    return owner


def start(frames: tuple[int, int] = (1, 1), sky: Triple = (0, 0, 0), is_empty: bool = True) -> Any:
    """A scene in which Cycles takes no shortcuts."""
    bpy.ops.wm.read_factory_settings(use_empty=is_empty)
    scene = assign(bpy.context.scene, frame_start=frames[0], frame_end=frames[1])
    assign(scene.render, engine="CYCLES", resolution_x=384, resolution_y=216, dither_intensity=0)
    scene.render.resolution_percentage = 50
    scene.view_settings.view_transform = "Standard"
    assign(scene.cycles, sample_clamp_indirect=0, blur_glossy=0, light_sampling_threshold=0)
    for kind in ("max", "diffuse", "glossy", "transmission", "transparent_max"):
        setattr(scene.cycles, f"{kind}_bounces", 32)
    scene.world = assign(bpy.data.worlds.new("World"), use_nodes=True)
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (*sky, 1)
    return scene


def place(name: str, data: Any, at: Triple = (0, 0, 0), **values: Any) -> Any:
    thing = assign(bpy.data.objects.new(name, data), location=at, **values)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def aimed(thing: Any, target: Triple) -> Any:
    thing.rotation_euler = (Vector(target) - thing.location).to_track_quat("-Z", "Y").to_euler()
    return thing


def camera(at: Triple, target: Triple, name: str = "Camera", **values: Any) -> Any:
    thing = aimed(place(name, assign(bpy.data.cameras.new(name), **values), at), target)
    bpy.context.scene.camera = thing
    return thing


def lamp(kind: str, at: Triple, target: Triple, energy: float, **values: Any) -> Any:
    data = assign(bpy.data.lights.new(kind.title(), kind), energy=energy, **values)
    return aimed(place(data.name, data, at), target)


def shape(
    kind: str, look: Any, at: Triple = (0, 0, 0), scale: Triple = (1, 1, 1), **options: Any
) -> Any:
    """One of Blender's primitives. Round ones are smooth."""
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(location=at, **options)
    thing = assign(bpy.context.object, scale=scale)
    is_round = kind in ("uv_sphere", "ico_sphere", "torus", "monkey", "grid")
    thing.data.polygons.foreach_set("use_smooth", [is_round] * len(thing.data.polygons))
    thing.data.materials.append(look)
    return thing


def modifier(thing: Any, kind: str, **values: Any) -> Any:
    return assign(thing.modifiers.new(kind.title(), kind), **values)


def keys(owner: Any, path: str, values: dict[int, Any]) -> None:
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def feed(socket: Any, value: Any) -> None:
    """With a constant, an output, or a node's first output."""
    if isinstance(value, bpy.types.Node):
        value = next(each for each in value.outputs if each.enabled)
    if isinstance(value, bpy.types.NodeSocket):
        socket.id_data.links.new(value, socket)
    else:
        socket.default_value = (*value, 1) if socket.type == "RGBA" and len(value) == 3 else value


class Tree:
    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def __call__(self, kind: str, inputs: dict[str | int, Any] | None = None, **values: Any) -> Any:
        prefix = "" if "Node" in kind else "ShaderNode"
        node = assign(self.tree.nodes.new(prefix + kind), **values)
        for key, value in (inputs or {}).items():
            sockets = {each.name: each for each in node.inputs if each.enabled}
            feed(
                node.inputs[key]
                if isinstance(key, int)
                else sockets.get(key) or sockets[OLD_NAMES[key]],
                value,
            )
        return node

    def ramp(self, share: Any, stops: dict[float, Triple]) -> Any:
        node = self("ValToRGB", {0: share})
        elements = node.color_ramp.elements
        for index, (position, color) in enumerate(stops.items()):
            element = elements[index] if index < 2 else elements.new(position)
            assign(element, position=position, color=(*color, 1))
        return node

    def socket(self, way: str, kind: str, name: str) -> None:
        """Of a group. `way` is INPUT or OUTPUT."""
        if hasattr(self.tree, "interface"):
            self.tree.interface.new_socket(name, in_out=way, socket_type=f"NodeSocket{kind}")
        else:
            getattr(self.tree, f"{way.lower()}s").new(f"NodeSocket{kind}", name)


class Look(Tree):
    """A material's tree."""

    def __init__(self, name: str) -> None:
        self.material = assign(bpy.data.materials.new(name), use_nodes=True)
        super().__init__(self.material.node_tree)
        self.tree.nodes.clear()

    def done(self, surface: Any, **others: Any) -> Any:
        inputs: dict[Any, Any] = {"Surface": surface, **others}
        self("OutputMaterial", inputs)
        return self.material


def plain(kind: str, inputs: dict[str | int, Any], name: str = "Plain") -> Any:
    look = Look(name)
    return look.done(look(kind, inputs))


def matte(*color: float) -> Any:
    return plain("BsdfDiffuse", {"Color": color}, "Matte")


def paint(color: Triple, rough: float = 0.5, more: dict[str | int, Any] | None = None) -> Any:
    return plain(
        "BsdfPrincipled", {"Base Color": color, "Roughness": rough, **(more or {})}, "Paint"
    )


def grid(width: int, height: int) -> Any:
    """The u and v of each texel of a picture."""
    return np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)


def picture(
    name: str, channels: Sequence[Any], space: str = "sRGB", is_packed: bool = False
) -> Any:
    """Saved in a folder beside the shot, and named relative to that. The name gives the format."""
    pixels = np.stack(np.broadcast_arrays(*[*channels, 1.0][:4]), axis=-1).astype(np.float32)
    is_float = name.endswith(".exr")
    made = bpy.data.images.new(
        name, *pixels.shape[1::-1], alpha=len(channels) > 3, float_buffer=is_float
    )
    made.pixels.foreach_set(pixels.ravel())
    made.file_format = {"exr": "OPEN_EXR", "png": "PNG", "jpg": "JPEG", "tif": "TIFF"}[name[-3:]]
    made.filepath_raw = path = os.path.abspath(f"maps/{name}")
    made.save()
    bpy.data.images.remove(made)
    image = bpy.data.images.load(path)
    if not is_float:
        image.colorspace_settings.name = space
    if is_packed:
        image.pack()
    return image


def turn(x: float = 0, y: float = 0, z: float = 0) -> Triple:
    """From degrees."""
    return math.radians(x), math.radians(y), math.radians(z)

"""Has Cycles evaluate expressions over a mesh, in a scene of its own that is removed afterward."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from . import values
from .rebuilding import TreeBuilder
from .shapes import GENERATED, Array, Layer, Mesh, layer_of
from .shot import Matrix
from .values import Node, Value

TARGET: Layer = ("uv", "patchlight target")  # where each corner lies in the picture
LABEL = "Patchlight bake"
MARGIN_TEXELS = 8
UNTOUCHED = -1.0


def sheet(positions: Array, places: Array) -> Mesh:
    """Quads between the rows and columns of a grid of positions, and of places in the picture."""
    rows, columns = positions.shape[:2]
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    triangles = (first[:, None] + [0, 1, columns + 1, 0, columns + 1, columns]).reshape(-1, 3)
    points, uv = positions.reshape(-1, 3), places.reshape(-1, 2)
    layers = {TARGET: uv, ("uv", ""): uv, GENERATED: points}
    slots = np.zeros(len(triangles), int)
    return Mesh(points, np.arange(len(points)), triangles, slots, -points, layers)


def square(side: int = 1) -> Mesh:
    """That fills the picture, with `side` quads along each edge."""
    places = np.stack(np.meshgrid(*2 * [np.linspace(0, 1, side + 1)]), axis=-1)
    return sheet(np.pad(places, ((0, 0), (0, 0), (0, 1))), places)


def _flat(array: Array, type: Any = np.float32) -> Array:
    return np.ascontiguousarray(array, type).ravel()


def _with_own_layers(value: Value, names: dict[Layer, str]) -> Value:
    """The mesh that is baked has numbers for the names of its layers."""

    def rename(node: Node) -> Value | None:
        layer = layer_of(node)
        if layer is None or layer == GENERATED:
            return None
        setting = {"VertexColor": "layer_name", "Attribute": "attribute_name"}.get(
            node.kind, "uv_map"
        )
        inputs = {name: _with_own_layers(each, names) for name, each in node.inputs.items()}
        settings = {**node.settings, setting: names.get(layer, "none")}
        return values.node(node.kind, node.output, node.type, inputs, settings)

    return values.substitute(value, rename)


def _fill_mesh(made: Any, mesh: Mesh) -> dict[Layer, str]:
    corners, count = mesh.triangles.ravel(), len(mesh.triangles)
    made.vertices.add(len(mesh.positions))
    made.vertices.foreach_set("co", _flat(mesh.positions))
    made.loops.add(3 * count)
    made.loops.foreach_set("vertex_index", _flat(mesh.corners[corners], np.int32))
    made.polygons.add(count)
    made.polygons.foreach_set("loop_start", np.arange(0, 3 * count, 3, dtype=np.int32))
    if bpy.app.version < (3, 6):
        made.polygons.foreach_set("loop_total", np.full(count, 3, np.int32))
    made.polygons.foreach_set("material_index", _flat(mesh.slots, np.int32))
    made.polygons.foreach_set("use_smooth", np.ones(count, bool))
    made.update(calc_edges=True)
    names = {layer: f"layer {index}" for index, layer in enumerate(mesh.layers)}
    for layer, name in names.items():
        data = _flat(mesh.layers[layer][corners])
        if layer[0] == "uv":
            made.uv_layers.new(name=name, do_init=False).data.foreach_set("uv", data)
        elif layer[0] == "attribute":
            made.attributes.new(name, "FLOAT_COLOR", "CORNER").data.foreach_set("color", data)
    made.uv_layers.active = made.uv_layers[names[TARGET]]
    if hasattr(made, "use_auto_smooth"):
        made.use_auto_smooth = True
    made.normals_split_custom_set(mesh.normals[corners].tolist())
    return names


def _set_generated(thing: Any, mesh: Mesh) -> None:
    """Cycles takes them from the mesh at rest. So they become that, and the true shape a key."""
    rest = np.zeros_like(mesh.positions)
    rest[mesh.corners] = mesh.layers[GENERATED]
    thing.data.vertices.foreach_set("co", _flat(rest))
    thing.shape_key_add()
    key = thing.shape_key_add()
    key.data.foreach_set("co", _flat(mesh.positions))
    key.value = 1
    thing.data.use_auto_texspace = False
    thing.data.texspace_location = thing.data.texspace_size = (0.5, 0.5, 0.5)


def remove_scene(scene: Any) -> None:
    """`scenes.remove` asks for the current window, and crashes on the thread of a render."""
    bpy.data.batch_remove([scene])


class Oven:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._scene: Any = None

    def __enter__(self) -> "Oven":
        return self

    def __exit__(self, *_: Any) -> None:
        if self._scene:
            remove_scene(self._scene)

    def _prepare(self, sample_count: int) -> Any:
        if not self._scene:
            self._scene = bpy.data.scenes.new(LABEL)
            self._scene.render.engine = "CYCLES"
        cycles = self._scene.cycles
        cycles.device, cycles.samples = "CPU", sample_count
        cycles.use_denoising = cycles.use_adaptive_sampling = cycles.use_auto_tile = False
        return self._scene

    def _material(self, undo: ExitStack, value: Value, image: Any) -> Any:
        material = bpy.data.materials.new(LABEL)
        undo.callback(bpy.data.materials.remove, material)
        material.use_nodes = True
        if hasattr(material.cycles, "emission_sampling"):
            material.cycles.emission_sampling = "NONE"
        else:
            material.cycles.sample_as_light = False
        tree = material.node_tree
        tree.nodes.clear()
        shader = values.node("Emission", "Emission", "SHADER", {"Color": value, "Strength": 1.0})
        TreeBuilder(tree).feed(tree.nodes.new("ShaderNodeOutputMaterial").inputs[0], shader)
        target = tree.nodes.new("ShaderNodeTexImage")
        target.image, tree.nodes.active = image, target
        return material

    def bake(
        self,
        mesh: Mesh,
        passes: Sequence[Sequence[Value]],
        size: tuple[int, int],
        sample_count: int,
        matrix: Matrix = None,
    ) -> list[Array]:
        """A pass has a value for each of the mesh's slots. It gives linear colours, by rows from the
        bottom. Texels that no triangle is near hold the mean of the rest."""
        scene, pictures = self._prepare(sample_count), []
        with ExitStack() as undo:
            data = bpy.data.meshes.new(LABEL)
            undo.callback(bpy.data.meshes.remove, data)
            for _ in passes[0]:
                data.materials.append(None)
            names = _fill_mesh(data, mesh)
            thing = bpy.data.objects.new(LABEL, data)
            undo.callback(bpy.data.objects.remove, thing)
            scene.collection.objects.link(thing)
            if matrix is not None:
                thing.matrix_world = matrix
            if GENERATED in mesh.layers:
                _set_generated(thing, mesh)
            image = bpy.data.images.new(LABEL, *size, alpha=True, float_buffer=True, is_data=True)
            undo.callback(bpy.data.images.remove, image)
            for slots in passes:
                for slot, value in enumerate(slots):
                    data.materials[slot] = self._material(
                        undo, _with_own_layers(value, names), image
                    )
                pictures.append(self._run(thing, image))
        return pictures

    def _run(self, thing: Any, image: Any) -> Array:
        width, height = image.size
        texels = np.full(width * height * 4, UNTOUCHED, np.float32)
        image.pixels.foreach_set(texels)
        with bpy.context.temp_override(
            scene=self._scene,
            view_layer=self._scene.view_layers[0],
            active_object=thing,
            object=thing,
            selected_objects=[thing],
            selected_editable_objects=[thing],
        ):
            bpy.ops.object.bake(
                type="EMIT", margin=MARGIN_TEXELS, margin_type="EXTEND", use_clear=False
            )
        image.pixels.foreach_get(texels)
        colors = np.nan_to_num(texels.reshape(height, width, 4)[..., :3], posinf=0, neginf=0)
        is_baked = colors[..., 0] != UNTOUCHED
        colors[~is_baked] = colors[is_baked].mean(axis=0, dtype=np.float64) if is_baked.any() else 0
        result: Array = np.maximum(colors, 0)
        return result

    def probe(self, uniform: list[Node]) -> list[Value]:
        """Light cannot be negative, so each value takes a quad for either sign."""
        if not uniform:
            return []
        signed = [values.multiply(value, sign) for value in uniform for sign in (1.0, -1.0)]
        slots = [values.vector_math("MAXIMUM", value, 0.0) for value in signed]
        side = math.isqrt(len(slots) - 1) + 1
        mesh = square(side)
        mesh.slots[:] = np.minimum(np.arange(2 * side * side) // 2, len(slots) - 1)
        texels = self.bake(mesh, [slots], (3 * side, 3 * side), 1)[0][1::3, 1::3].reshape(-1, 3)
        colors = (texels[0 : len(slots) : 2] - texels[1 : len(slots) : 2]).tolist()
        return [
            red if value.type == "VALUE" else (red, green, blue)
            for value, (red, green, blue) in zip(uniform, colors)
        ]

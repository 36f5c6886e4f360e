"""Evaluated meshes as arrays. Those wait on disk, since a long simulation would not fit in memory."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .values import Node, walk

Array = NDArray[Any]
Layer = tuple[str, str]  # a kind, and the name that a shader gives it; "" is the mesh's choice
GENERATED: Layer = ("generated", "")
ATTRIBUTE_FORMS = {
    "FLOAT": ("value", 1), "INT": ("value", 1), "BOOLEAN": ("value", 1),
    "FLOAT2": ("vector", 2), "FLOAT_VECTOR": ("vector", 3),
    "FLOAT_COLOR": ("color", 4), "BYTE_COLOR": ("color", 4),
}  # fmt: skip


@dataclass(frozen=True)
class Mesh:
    positions: Array
    corners: Array  # the vertex of each
    triangles: Array  # of corners
    slots: Array  # of each triangle's material
    normals: Array  # this and the layers are for each corner
    layers: dict[Layer, Array]

    def points(self) -> Array:
        """Three for each triangle."""
        return self.positions[self.corners[self.triangles]]

    def only(self, slot: int) -> "Mesh":
        chosen = self.slots == slot
        return replace(self, triangles=self.triangles[chosen], slots=self.slots[chosen])


@dataclass(frozen=True)
class Shape:
    """A mesh by the digests of its arrays, so equal meshes are equal shapes."""

    positions: str
    corners: str
    triangles: str
    slots: str
    normals: str
    layers: tuple[tuple[Layer, str], ...]
    triangle_count: int

    @property
    def topology(self) -> tuple[str, str, str]:
        return self.corners, self.triangles, self.slots


class Spool:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, array: Array) -> str:
        name = hashlib.sha1(np.ascontiguousarray(array).data).hexdigest() + f"{array.shape}.npy"
        if not (self._folder / name).exists():
            np.save(self._folder / name, array)
        return name

    def get(self, name: str) -> Array:
        array: Array = np.load(self._folder / name)
        return array

    def shape(self, mesh: Mesh) -> Shape:
        arrays = mesh.positions, mesh.corners, mesh.triangles, mesh.slots, mesh.normals
        positions, corners, triangles, slots, normals = map(self.put, arrays)
        layers = tuple((layer, self.put(array)) for layer, array in mesh.layers.items())
        return Shape(positions, corners, triangles, slots, normals, layers, len(mesh.triangles))

    def mesh(self, shape: Shape) -> Mesh:
        names = shape.positions, shape.corners, shape.triangles, shape.slots, shape.normals
        positions, corners, triangles, slots, normals = map(self.get, names)
        layers = {layer: self.get(name) for layer, name in shape.layers}
        return Mesh(positions, corners, triangles, slots, normals, layers)


def layer_of(node: Node) -> Layer | None:
    """The one that it reads."""
    if node.kind in ("UVMap", "NormalMap", "Tangent"):
        return "uv", node.settings["uv_map"]
    if node.kind == "VertexColor":
        return "attribute", node.settings["layer_name"]
    if node.kind == "Attribute" and node.settings["attribute_type"] == "GEOMETRY":
        return "attribute", node.settings["attribute_name"]
    is_texture = node.kind.startswith("Tex") and node.kind != "TexCoord"
    if node.output == "Generated" or (is_texture and "Vector" not in node.inputs):
        return GENERATED
    return None


@cache
def layers_of(shaders: tuple[Node, ...]) -> tuple[Layer, ...]:
    nodes = list(walk(*shaders))
    tangents = [("tangent", each.settings["uv_map"]) for each in nodes if each.kind == "NormalMap"]
    return tuple(sorted({*filter(None, map(layer_of, nodes)), *tangents}))


def _read(items: Any, name: str, width: int = 1, type: Any = np.float32) -> Array:
    array = np.empty(len(items) * width, type)
    items.foreach_get(name, array)
    if type == np.float32:
        array = np.nan_to_num(array, copy=False, posinf=0, neginf=0)
    return array.reshape(-1, width) if width > 1 else array


def read_attribute(mesh: Any, attribute: Any, corners: Array) -> Array | None:
    """As a colour with alpha."""
    if not attribute or attribute.data_type not in ATTRIBUTE_FORMS or attribute.domain == "EDGE":
        return None
    name, width = ATTRIBUTE_FORMS[attribute.data_type]
    type = {"INT": np.int32, "BOOLEAN": bool}.get(attribute.data_type, np.float32)
    given = _read(attribute.data, name, width, type).reshape(-1, width)
    colors = np.tile(np.array([0, 0, 0, 1], np.float32), (len(given), 1))
    colors[:, : 3 if width == 1 else width] = given
    if attribute.domain == "FACE":
        return np.repeat(colors, _read(mesh.polygons, "loop_total", 1, np.int32), axis=0)
    return colors[corners] if attribute.domain == "POINT" else colors


def _uv_layer(mesh: Any, name: str) -> Any:
    chosen = (each for each in mesh.uv_layers if each.active_render)
    return mesh.uv_layers.get(name) if name else next(chosen, mesh.uv_layers.active)


def _read_layer(mesh: Any, layer: Layer, corners: Array) -> Array | None:
    kind, name = layer
    uv = _uv_layer(mesh, name) if kind == "uv" or name else None
    if kind == "uv" and uv:
        return _read(uv.data, "uv", 2)
    if kind == "uv":  # geometry nodes keep coordinates in any attribute
        found = read_attribute(mesh, mesh.attributes.get(name), corners)
        return None if found is None else found[:, :2]
    if uv:
        return np.pad(_read(uv.data, "uv", 2), ((0, 0), (0, 2)))
    colors, chosen = mesh.color_attributes, mesh.color_attributes.render_color_index
    default = colors[chosen] if 0 <= chosen < len(colors) else None
    return read_attribute(mesh, mesh.attributes.get(name) if name else default, corners)


def _read_generated(mesh: Any, corners: Array) -> Array:
    middle, size = np.array(mesh.texspace_location), np.array(mesh.texspace_size)
    places = _read(mesh.vertices, "undeformed_co", 3)[corners]
    generated: Array = 0.5 + 0.5 * (places - middle) / np.where(size == 0, np.inf, size)
    return generated.astype(np.float32)


def _read_tangents(mesh: Any, name: str) -> Array | None:
    """Blender has none for faces of over four corners. The renderer then makes its own."""
    uv = _uv_layer(mesh, name)
    if not uv or _read(mesh.polygons, "loop_total", 1, np.int32).max() > 4:
        return None
    mesh.calc_tangents(uvmap=uv.name)
    return np.column_stack([_read(mesh.loops, "tangent", 3), _read(mesh.loops, "bitangent_sign")])


def _read_normals(mesh: Any, corners: Array) -> Array:
    if hasattr(mesh, "calc_normals_split"):
        mesh.calc_normals_split()
        return _read(mesh.loops, "normal", 3)
    normals, edges = _read(mesh.corner_normals, "vector", 3), mesh.attributes.get("sharp_edge")
    is_split = mesh.has_custom_normals or (edges and _read(edges.data, "value", 1, bool).any())
    if is_split or bpy.app.version >= (4, 4):
        return normals
    # Cycles then lets flat faces bend the normals of their smooth neighbours.
    sizes = _read(mesh.polygons, "loop_total", 1, np.int32)
    is_smooth = np.repeat(_read(mesh.polygons, "use_smooth", 1, bool), sizes)
    return np.where(is_smooth[:, None], _read(mesh.vertex_normals, "vector", 3)[corners], normals)


class ShapeReader:
    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._known: dict[tuple[Any, ...], Shape] = {}
        self._cuts: dict[tuple[Any, ...], tuple[str, str]] = {}

    def _triangulate(self, mesh: Any, owner: Any, faces: tuple[str, str]) -> tuple[Array, Array]:
        """Blender's way follows the vertices, but a mesh that deforms should keep its triangles."""
        if (owner, faces) not in self._cuts:
            mesh.calc_loop_triangles()
            self._cuts[owner, faces] = (
                self._spool.put(_read(mesh.loop_triangles, "loops", 3, np.int32)),
                self._spool.put(_read(mesh.loop_triangles, "polygon_index", 1, np.int32)),
            )
        triangles, polygons = map(self._spool.get, self._cuts[owner, faces])
        return triangles, polygons

    def read(self, mesh: Any, owner: Any, shaders: tuple[Node, ...]) -> Shape | None:
        """`owner` is the same for one mesh at different times. None if it has no faces."""
        if not mesh.polygons:
            return None
        put, wanted = self._spool.put, layers_of(shaders)
        corners = _read(mesh.loops, "vertex_index", 1, np.int32)
        faces = put(corners), put(_read(mesh.polygons, "loop_start", 1, np.int32))
        slots = _read(mesh.polygons, "material_index", 1, np.int32).clip(0, len(shaders) - 1)
        positions = put(_read(mesh.vertices, "co", 3))
        given = [layer for layer in wanted if layer[0] in ("uv", "attribute")]
        arrays = {layer: _read_layer(mesh, layer, corners) for layer in given}
        layers = [(layer, put(array)) for layer, array in arrays.items() if array is not None]
        key = (owner, positions, faces, put(slots), wanted, *layers)
        if key not in self._known:
            triangles, polygons = self._triangulate(mesh, owner, faces)
            normals = put(_read_normals(mesh, corners))
            arrays = {
                each: _read_tangents(mesh, each[1]) for each in wanted if each[0] == "tangent"
            }
            arrays[GENERATED] = _read_generated(mesh, corners) if GENERATED in wanted else None
            layers += [(layer, put(array)) for layer, array in arrays.items() if array is not None]
            cut = put(triangles), put(slots[polygons])
            self._known[key] = Shape(positions, faces[0], *cut, normals, (*layers,), len(triangles))
        return self._known[key]

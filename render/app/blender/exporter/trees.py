"""Reads Blender's shader trees as expressions."""

from functools import cache
from typing import Any

import bpy

from . import values
from .values import Node, Value, node

SCALAR_SOCKETS = ("VALUE", "INT", "BOOLEAN")
PLAIN_PROPERTIES = ("BOOLEAN", "INT", "FLOAT", "STRING", "ENUM")
ARITHMETIC = ("MULTIPLY", "ADD", "SUBTRACT", "DIVIDE")


def _plain(value: Any) -> Any:
    return value if isinstance(value, (str, int, float)) else tuple(value)


@cache
def _setting_names(kind: str) -> list[str]:
    common = bpy.types.ShaderNode.bl_rna.properties
    return [
        each.identifier
        for each in getattr(bpy.types, kind).bl_rna.properties
        if each.type in PLAIN_PROPERTIES and not each.is_readonly and each.identifier not in common
    ]


def _settings(source: Any) -> dict[str, Any]:
    settings = {name: _plain(getattr(source, name)) for name in _setting_names(source.bl_idname)}
    if hasattr(source, "color_ramp"):
        ramp = source.color_ramp
        stops = tuple((stop.position, tuple(stop.color)) for stop in ramp.elements)
        settings["color_ramp"] = ramp.color_mode, ramp.interpolation, ramp.hue_interpolation, stops
    if hasattr(source, "mapping"):
        settings["mapping"] = source.mapping.extend, tuple(
            tuple((*point.location, point.handle_type) for point in curve.points)
            for curve in source.mapping.curves
        )
    if hasattr(source, "image"):
        settings["image"] = source.image and source.image.original
        settings["has_used_alpha"] = len(source.outputs) > 1 and source.outputs[1].is_linked
    if getattr(source, "ies", None):
        settings["ies"] = source.ies.original
    return settings


def _constant(socket: Any) -> Value:
    value: Any = getattr(socket, "default_value", 0.0)
    if socket.type in SCALAR_SOCKETS:
        return float(value)
    return (value[0], value[1], value[2]) if socket.type in ("RGBA", "VECTOR") else 0.0


def emission(color: Value) -> Node:
    return node("Emission", "Emission", "SHADER", {"Color": color, "Strength": 1.0})


def _convert(value: Value | None, source: str, target: str) -> Value | None:
    if value is None:
        return None
    if target == "SHADER":
        return value if source == "SHADER" else emission(value)
    if source == "SHADER":
        return 0.0
    if target in SCALAR_SOCKETS:
        return values.luminance(value) if source == "RGBA" else values.mean(value)
    return value


def _as_arithmetic(kind: str, settings: dict[str, Any], inputs: list[Value]) -> Value | None:
    """These are common around pictures, which can be carried as they are if only scaled."""
    if settings.get("use_clamp") or settings.get("clamp_result"):
        return None
    if kind == "Math" and settings["operation"] in ARITHMETIC:
        return values.FUNCTIONS[settings["operation"].lower()](*inputs[:2])
    if kind == "MixRGB" or (kind == "Mix" and settings["clamp_factor"]):
        blend = settings["blend_type"] if settings.get("data_type", "RGBA") == "RGBA" else "MIX"
        share, a, b = inputs
        if blend == "MIX" and values.is_scalar(share):
            return values.mix(share, a, b)
        if blend == "MULTIPLY":
            return values.multiply(a, values.mix(share, 1.0, b))
    return None


def _in_space_of(thing: Any) -> Value:
    rows = thing.matrix_world.inverted_safe()[:3]
    parts = (values.vector_math("DOT_PRODUCT", values.POSITION, row[:3]) for row in rows)
    return values.add(values.combine(*parts), (rows[0][3], rows[1][3], rows[2][3]))


def _own_mapping(source: Any, vector: Value | None) -> Value | None:
    """A texture has a mapping of its own, in the sidebar, which older files use."""
    own = source.texture_mapping
    inputs = {"Location": own.translation[:], "Rotation": own.rotation[:], "Scale": own.scale[:]}
    if list(inputs.values()) == [(0, 0, 0), (0, 0, 0), (1, 1, 1)]:
        return vector
    inputs["Vector"] = vector or node("TexCoord", "Generated", "VECTOR")
    return node("Mapping", "Vector", "VECTOR", inputs, {"vector_type": own.vector_type})


class _Tree:
    """One use of a tree. That of a group has its group node, and the tree which that is in."""

    def __init__(self, tree: Any, group: Any = None, outer: "_Tree | None" = None) -> None:
        self._group, self._outer = group, outer
        self._links = {
            link.to_socket: link
            for link in tree.links
            if link.is_valid and not link.is_muted and link.from_socket.enabled
        }
        self._inner: dict[Any, _Tree] = {}
        self._read: dict[Any, Value | None] = {}

    def input(self, socket: Any) -> Value | None:
        """None for no shader, and for a normal or coordinates that are left to Cycles."""
        link = self._links.get(socket)
        if not link:
            is_implied = socket.type == "SHADER" or (socket.type == "VECTOR" and socket.hide_value)
            return None if is_implied else _constant(socket)
        source = link.from_socket
        if source not in self._read:
            self._read[source] = self._output(link.from_node, source)
        return _convert(self._read[source], source.type, socket.type)

    def _named(self, sockets: Any, like: Any) -> Value | None:
        socket = next((each for each in sockets if each.identifier == like.identifier), None)
        return self.input(socket) if socket else None

    def _output(self, source: Any, socket: Any) -> Value | None:
        if source.mute:
            ways = [way.from_socket for way in source.internal_links if way.to_socket == socket]
            is_fed = ways and ways[0] in self._links
            return _convert(self.input(ways[0]), ways[0].type, socket.type) if is_fed else None
        if source.type == "REROUTE":
            return self.input(source.inputs[0]) if source.inputs[0] in self._links else None
        if source.type == "GROUP_INPUT":
            return self._outer._named(self._group.inputs, socket) if self._outer else None
        if getattr(source, "node_tree", None):
            if source not in self._inner:
                self._inner[source] = _Tree(source.node_tree, source, self)
            ends = (each for each in source.node_tree.nodes if each.type == "GROUP_OUTPUT")
            end = next((each for each in ends if each.is_active_output), None)
            return self._inner[source]._named(end.inputs, socket) if end else None
        if source.type in ("RGB", "VALUE"):
            return _constant(socket)
        is_known = source.type != "GROUP" and source.bl_idname.startswith("ShaderNode")
        return self._expression(source, socket) if is_known else None

    def _expression(self, source: Any, socket: Any) -> Value:
        kind = source.bl_idname.removeprefix("ShaderNode")
        if kind == "TexCoord":
            if socket.identifier == "Object" and source.object:
                return _in_space_of(source.object)
            return (
                values.UV if socket.identifier == "UV" else node(kind, socket.identifier, "VECTOR")
            )
        if kind == "UVMap":
            return node(kind, "UV", "VECTOR", settings={"uv_map": source.uv_map})
        inputs: dict[str, Value] = {}
        for each in (each for each in source.inputs if each.enabled):
            value = self.input(each)
            if value is None and kind == "TexImage":
                value = values.UV
            if each.identifier == "Vector" and hasattr(source, "texture_mapping"):
                value = _own_mapping(source, value)
            if value is None and each.type != "SHADER" and not each.hide_value:
                value = _constant(each)
            if value is not None:
                inputs[each.identifier] = value
        settings = _settings(source)
        simple = _as_arithmetic(kind, settings, list(inputs.values()))
        type = "VALUE" if socket.type in SCALAR_SOCKETS else socket.type
        return node(kind, socket.identifier, type, inputs, settings) if simple is None else simple


def _without_nodes(material: Any) -> Node:
    inputs = {"Color": material.diffuse_color[:3], "Roughness": 0.0}
    return node("BsdfDiffuse", "BSDF", "SHADER", inputs)


def read_shader(owner: Any) -> Node:
    """Of a material, a lamp or a world. Its inputs are those of the output node that are linked."""
    inputs: dict[str, Value] = {}
    settings = {"name": owner.name}
    if isinstance(owner, bpy.types.Material):
        holder = owner if hasattr(owner, "displacement_method") else owner.cycles
        settings["displacement"] = holder.displacement_method
    if owner.use_nodes and owner.node_tree:
        end, tree = owner.node_tree.get_output_node("CYCLES"), _Tree(owner.node_tree)
        for socket in end.inputs if end else ():
            value = tree.input(socket) if socket.is_linked else None
            if value is not None:
                inputs[socket.identifier] = value
    elif isinstance(owner, bpy.types.Material):
        inputs["Surface"] = _without_nodes(owner)
    else:
        inputs["Surface"] = emission(owner.color[:] if isinstance(owner, bpy.types.World) else 1.0)
    return node("Output", "", "SHADER", inputs, settings)


def default_shader() -> Node:
    """What Cycles gives a face that has no material."""
    inputs: dict[str, Value] = {"Color": 0.8, "Roughness": 0.0}
    surface = node("BsdfDiffuse", "BSDF", "SHADER", inputs)
    if bpy.app.version >= (4, 0):
        surface = node("BsdfPrincipled", "BSDF", "SHADER", {"Base Color": 0.8, "Roughness": 0.5})
    return node("Output", "", "SHADER", {"Surface": surface}, {"name": "default"})


def may_change(owner: Any) -> bool:
    """Whether it, or any tree within it, has keys or drivers."""
    tree = getattr(owner, "node_tree", None)
    groups = [each for each in tree.nodes if each.type == "GROUP"] if tree else []
    return any(getattr(each, "animation_data", None) for each in (owner, tree)) or any(
        map(may_change, groups)
    )

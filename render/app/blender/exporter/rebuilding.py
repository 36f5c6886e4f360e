"""Turns an expression back into nodes, for Cycles to evaluate."""

from typing import Any

from . import values
from .values import Node, Value


def _set_ramp(ramp: Any, setting: Any) -> None:
    ramp.color_mode, ramp.interpolation, ramp.hue_interpolation, stops = setting
    ramp.elements.remove(ramp.elements[1])
    for index, (position, color) in enumerate(stops):
        stop = ramp.elements.new(position) if index else ramp.elements[0]
        stop.position, stop.color = position, color


def _set_curves(mapping: Any, setting: Any) -> None:
    mapping.extend, curves = setting
    mapping.use_clip = False
    for curve, points in zip(mapping.curves, curves):
        while len(curve.points) < len(points):
            curve.points.new(0.5, 0.5)
        for point, (x, y, handle) in zip(curve.points, points):
            point.location, point.handle_type = (x, y), handle
    mapping.update()


def _in_blender_terms(value: Node) -> Value:
    """Of one of the functions in `values`."""
    given, kind = list(value.inputs.values()), value.kind
    if kind == "mix":
        inputs = dict(zip(("Fac", "Color1", "Color2"), given))
        mixed = values.node("MixRGB", "Color", "RGBA", inputs)
        return values.mean(mixed) if value.type == "VALUE" else mixed
    if kind in ("luminance", "mean"):
        weights: Value = values.LUMINANCE if kind == "luminance" else 1 / 3
        return values.vector_math("DOT_PRODUCT", given[0], weights)
    if kind == "largest":
        x, y, z = (
            values.node("SeparateXYZ", axis, "VALUE", {"Vector": given[0]}) for axis in "XYZ"
        )
        return values.mean(values.vector_math("MAXIMUM", values.vector_math("MAXIMUM", x, y), z))
    result = values.vector_math(kind.upper(), *given)
    return values.mean(result) if value.type == "VALUE" else result


class TreeBuilder:
    def __init__(self, tree: Any) -> None:
        self._tree = tree
        self._made: dict[tuple[Any, ...], Any] = {}

    def feed(self, socket: Any, value: Value) -> None:
        if isinstance(value, Node):
            self._tree.links.new(self._socket(value), socket)
        elif socket.type == "VALUE":
            socket.default_value = values.triple(value)[0]
        elif socket.type == "RGBA":  # whose own value cannot be negative
            self.feed(socket, values.combine(*values.triple(value)))
        elif socket.type == "VECTOR" and socket.hide_value:  # whose own value does not count
            self.feed(socket, values.combine(*values.triple(value)))
        elif socket.type == "VECTOR":
            socket.default_value = values.triple(value)

    def _socket(self, value: Node) -> Any:
        if value.kind in values.FUNCTIONS:
            plain = _in_blender_terms(value)
            assert isinstance(plain, Node)
            return self._socket(plain)
        key = value.kind, tuple(value.settings.items()), tuple(value.inputs.items())
        if key not in self._made:
            self._made[key] = self._make(value)
        made = self._made[key]
        socket = next(each for each in made.outputs if each.identifier == value.output)
        if value.settings.get("has_used_alpha") and value.output == "Color":
            return self._with_straight_alpha(made)
        return socket

    def _with_straight_alpha(self, picture: Any) -> Any:
        """Cycles leaves a picture's colour multiplied by its alpha, unless that is used too."""
        trace = self._tree.nodes.new("ShaderNodeVectorMath")
        trace.operation = "MULTIPLY_ADD"
        trace.inputs[1].default_value = (1e-12, 1e-12, 1e-12)
        self._tree.links.new(picture.outputs["Alpha"], trace.inputs[0])
        self._tree.links.new(picture.outputs["Color"], trace.inputs[2])
        return trace.outputs[0]

    def _make(self, value: Node) -> Any:
        made = self._tree.nodes.new(f"ShaderNode{value.kind}")
        for name, setting in value.settings.items():
            if name == "color_ramp":
                _set_ramp(made.color_ramp, setting)
            elif name == "mapping":
                _set_curves(made.mapping, setting)
            elif name != "has_used_alpha" and getattr(made, name) != setting:
                setattr(made, name, setting)
        for socket in made.inputs:
            if socket.identifier in value.inputs:
                self.feed(socket, value.inputs[socket.identifier])
        return made

"""Shader nodes as expressions, with no groups or reroutes, and arithmetic that folds constants."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Union
from weakref import WeakValueDictionary

Color = tuple[float, float, float]
Value = Union[float, Color, "Node"]

LUMINANCE = (0.2126, 0.7152, 0.0722)
# Besides the textures, these differ over a surface whatever their inputs are.
VARYING_KINDS = {
    "AmbientOcclusion", "Attribute", "Bevel", "Bump", "CameraData", "Displacement", "Fresnel",
    "HairInfo", "LayerWeight", "LightFalloff", "LightPath", "NewGeometry", "NormalMap",
    "ObjectInfo", "ParticleInfo", "PointInfo", "Tangent", "UVMap", "VectorDisplacement",
    "VectorTransform", "VertexColor", "Wireframe",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Node:
    """One output of a node. Equal ones are the same object; make them with `node`.

    A kind is Blender's name for it less "ShaderNode", or in lower case one of the functions below.
    """

    kind: str
    output: str
    type: str  # VALUE, RGBA, VECTOR or SHADER
    settings: dict[str, Any] = field(repr=False)
    inputs: dict[str, Value] = field(repr=False)  # without those that Cycles links by itself
    is_uniform: bool


_nodes: "WeakValueDictionary[tuple[Any, ...], Node]" = WeakValueDictionary()


def node(
    kind: str,
    output: str,
    type: str,
    inputs: dict[str, Value] | None = None,
    settings: dict[str, Any] | None = None,
) -> Node:
    inputs, settings = inputs or {}, settings or {}
    varies = type == "SHADER" or kind in VARYING_KINDS or kind.startswith("Tex")
    varies |= any(isinstance(each, Node) and not each.is_uniform for each in inputs.values())
    key = (kind, output, type, tuple(inputs.items()), tuple(settings.items()))
    return _nodes.setdefault(key, Node(kind, output, type, settings, inputs, not varies))


UV = node("UVMap", "UV", "VECTOR", settings={"uv_map": ""})
NORMAL = node("NewGeometry", "Normal", "VECTOR")
POSITION = node("NewGeometry", "Position", "VECTOR")


def is_scalar(value: Value) -> bool:
    return value.type == "VALUE" if isinstance(value, Node) else not isinstance(value, tuple)


def triple(value: Value) -> Color:
    """Of a constant."""
    assert not isinstance(value, Node)
    return value if isinstance(value, tuple) else (value, value, value)


def equals(value: Value, number: float) -> bool:
    return not isinstance(value, Node) and triple(value) == (number, number, number)


def _apply(kind: str, function: Callable[..., float], *values: Value) -> Value:
    is_one_number = all(map(is_scalar, values))
    if any(isinstance(value, Node) for value in values):
        return node(kind, "", "VALUE" if is_one_number else "RGBA", dict(zip("abc", values)))
    red, green, blue = (float(function(*parts)) for parts in zip(*map(triple, values)))
    return red if is_one_number else (red, green, blue)


def multiply(a: Value, b: Value) -> Value:
    if equals(a, 0) or equals(b, 1):
        return a
    if equals(b, 0) or equals(a, 1):
        return b
    return _apply("multiply", lambda x, y: x * y, a, b)


def add(a: Value, b: Value) -> Value:
    return a if equals(b, 0) else b if equals(a, 0) else _apply("add", lambda x, y: x + y, a, b)


def subtract(a: Value, b: Value) -> Value:
    if isinstance(b, Node) and b.kind == "subtract" and b.inputs["a"] == a:
        return b.inputs["b"]
    return a if equals(b, 0) else _apply("subtract", lambda x, y: x - y, a, b)


def divide(a: Value, b: Value) -> Value:
    """By zero it gives zero, as in Blender."""
    if not isinstance(b, Node):
        return multiply(a, _apply("", lambda y: 1 / y if y else 0, b))
    return a if equals(a, 0) else _apply("divide", lambda x, y: 0, a, b)


def mix(share: Value, a: Value, b: Value) -> Value:
    """The share of b is held between 0 and 1."""
    if isinstance(share, float):
        share = min(max(share, 0.0), 1.0)
    if a == b or equals(share, 0):
        return a
    if equals(share, 1):
        return b
    if equals(a, 0) and (isinstance(share, float) or is_picture(share)):
        return multiply(share, b)
    if equals(b, 0) and isinstance(share, float):
        return multiply(1 - share, a)
    return _apply("mix", lambda s, x, y: x + (y - x) * s, share, a, b)


def is_picture(value: Value) -> bool:
    return isinstance(value, Node) and value.kind == "TexImage"


def _reduce(kind: str, function: Callable[[Color], float], value: Value) -> Value:
    if is_scalar(value):
        return value
    if isinstance(value, Node):
        return node(kind, "", "VALUE", {"a": value})
    return function(triple(value))


def luminance(value: Value) -> Value:
    return _reduce("luminance", lambda color: sum(x * y for x, y in zip(color, LUMINANCE)), value)


def mean(value: Value) -> Value:
    return _reduce("mean", lambda color: sum(color) / 3, value)


def largest(value: Value) -> Value:
    return _reduce("largest", max, value)


def vector_math(operation: str, a: Value, b: Value = 0.0) -> Node:
    output, type = ("Value", "VALUE") if operation == "DOT_PRODUCT" else ("Vector", "VECTOR")
    return node(
        "VectorMath", output, type, {"Vector": a, "Vector_001": b}, {"operation": operation}
    )


def combine(x: Value, y: Value, z: Value) -> Node:
    return node("CombineXYZ", "Vector", "VECTOR", {"X": x, "Y": y, "Z": z})


_FUNCTIONS: list[Callable[..., Value]]
_FUNCTIONS = [multiply, add, subtract, divide, mix, luminance, mean, largest]
FUNCTIONS = {function.__name__: function for function in _FUNCTIONS}


def walk(*values: Value | None) -> Iterator[Node]:
    """Every node that they depend on, once."""
    seen, waiting = set(), list(reversed(values))
    while waiting:
        value = waiting.pop()
        if isinstance(value, Node) and value not in seen:
            seen.add(value)
            yield value
            waiting.extend(value.inputs.values())


def substitute(value: Value, replace: Callable[[Node], Value | None]) -> Value:
    """From the top down. Where `replace` gives None, the node stays and its inputs are tried."""
    done: dict[Node, Value] = {}

    def visit(each: Value) -> Value:
        if not isinstance(each, Node):
            return each
        if each not in done:
            other = replace(each)
            done[each] = rebuild(each) if other is None else other
        return done[each]

    def rebuild(each: Node) -> Value:
        inputs = {name: visit(given) for name, given in each.inputs.items()}
        if each.kind in FUNCTIONS:
            return FUNCTIONS[each.kind](*inputs.values())
        return node(each.kind, each.output, each.type, inputs, each.settings)

    return visit(value)


def factors(value: Value) -> tuple[Value, list[Node]]:
    """As a constant times some nodes."""
    if not isinstance(value, Node):
        return value, []
    if value.kind != "multiply":
        return 1.0, [value]
    (a, first), (b, second) = (factors(each) for each in value.inputs.values())
    return multiply(a, b), first + second

"""Finds the picture that gives a value: an artist's own as it is, or one tile that is baked."""

from dataclasses import dataclass, replace
from typing import Any

import mathutils
import numpy as np

from . import pictures, values
from .output import Output
from .oven import Oven, square
from .shapes import Array, Layer, layer_of
from .values import Node, Value

WRAPS = {"REPEAT": 10497, "EXTEND": 33071, "MIRROR": 33648}  # in glTF
CHANNELS = {"Red": 0, "Green": 1, "Blue": 2, "R": 0, "G": 1, "B": 2, "X": 0, "Y": 1, "Z": 2}
ALPHA = 3
TILE_SIDES = (256, 4096)
EVEN_SLACK = 1e-4  # a baked picture with no more contrast is a constant


@dataclass(frozen=True)
class Map:
    file: str
    layer: Layer
    transform: tuple[float, ...] = (1, 0, 0, 0, 1, 0)  # of the coordinates, by rows
    wrap: int = WRAPS["EXTEND"]
    is_blocky: bool = False
    channel: int = 0


@dataclass(frozen=True)
class Term:
    """One of a material's values: a constant, perhaps times a map and the mesh's colours."""

    factor: Value
    map: Map | None = None
    colors: Layer | None = None


def linear_map(vector: Value) -> tuple[Value, Array]:
    """As some other vector, and the matrix by which Mapping nodes and constant scales turn it."""
    gain, parts = values.factors(vector)
    if len(parts) == 1 and parts[0] is not vector:
        source, inner = linear_map(parts[0])
        return source, np.diag([*values.triple(gain), 1]) @ inner
    if not isinstance(vector, Node) or vector.kind != "Mapping":
        return vector, np.identity(4)
    given = [vector.inputs.get(name, 0.0) for name in ("Location", "Rotation", "Scale")]
    kind = vector.settings["vector_type"]
    if kind == "NORMAL" or any(isinstance(each, Node) for each in given):
        return vector, np.identity(4)
    location, rotation, scale = map(values.triple, given)
    matrix = mathutils.Matrix.LocRotScale(location, mathutils.Euler(rotation), scale)
    source, inner = linear_map(vector.inputs.get("Vector", 0.0))
    return source, np.array(matrix.inverted_safe() if kind == "TEXTURE" else matrix) @ inner


def _placed(picture: Node) -> Map | None:
    """How an Image node lies on the mesh, if glTF can say so: scaled, then turned, then moved."""
    settings = picture.settings
    source, matrix = linear_map(picture.inputs["Vector"])
    if (
        not isinstance(source, Node)
        or source.kind != "UVMap"
        or pictures.is_missing(settings["image"])
    ):
        return None
    if settings["projection"] != "FLAT" or settings["extension"] not in WRAPS:
        return None
    across, up = matrix[:2, 0], matrix[:2, 1]
    if settings["image"].source == "TILED" or abs(across @ up) > 1e-5 * np.hypot(
        *across
    ) * np.hypot(*up):
        return None
    transform = tuple(matrix[:2, [0, 1, 3]].ravel().tolist())
    wrap, is_blocky = WRAPS[settings["extension"]], settings["interpolation"] == "Closest"
    return Map("", ("uv", source.settings["uv_map"]), transform, wrap, is_blocky)


def _channel_of(value: Node) -> tuple[Node, int | None]:
    """What one number is taken from. A picture that is used as a number is nearly always grey."""
    inner = next(iter(value.inputs.values()), None)
    is_split = value.kind in ("SeparateRGB", "SeparateXYZ") or (
        value.kind == "SeparateColor" and value.settings["mode"] == "RGB"
    )
    if isinstance(inner, Node) and (is_split or value.kind in ("luminance", "mean", "RGBToBW")):
        return inner, CHANNELS.get(value.output, 1)
    return value, ALPHA if value.output == "Alpha" else None


def split_vertex_colors(value: Value) -> tuple[Value, Layer | None]:
    """The rest of a product, and the colour attribute that is one of its factors."""
    rest, parts = values.factors(value)
    colors = [
        part
        for part in parts
        if part.kind in ("VertexColor", "Attribute") and part.output == "Color"
    ]
    if len(colors) != 1 or not layer_of(colors[0]):
        return value, None
    for part in parts:
        rest = rest if part is colors[0] else values.multiply(rest, part)
    return rest, layer_of(colors[0])


def save_baked(output: Output, label: str, picture: Array, kind: str, place: Map) -> Term:
    """`kind` is "color", "number", "alpha" or "normal"; the last is already encoded."""
    picture = picture if kind == "color" else np.minimum(picture, 1)
    low, high = picture.min(axis=(0, 1)), picture.max(axis=(0, 1))
    if kind == "normal":
        return Term(1.0, replace(place, file=output.save(label, ".png", pictures.png(picture, 16))))
    if (high - low).max() <= EVEN_SLACK * high.max():
        color: Any = tuple(high.tolist())
        return Term(values.triple(color) if kind == "color" else float(high[0]))
    peak = float(high.max())
    shown = pictures.encode_srgb(picture / peak) if kind == "color" else picture[..., :1] / peak
    return Term(peak, replace(place, file=output.save(label, ".png", pictures.png(shown))))


class Tiles:
    """Maps that hold for any mesh."""

    def __init__(self, output: Output, oven: Oven) -> None:
        self._output, self._oven = output, oven
        self._files: dict[Any, str] = {}
        self._baked: dict[tuple[Value, str], Term | None] = {}

    def _as_it_is(self, value: Node, kind: str) -> Map | None:
        picture, channel = _channel_of(value)
        place = _placed(picture) if values.is_picture(picture) else None
        if not place or (channel is None) != (kind in ("color", "normal")):
            return None
        image = picture.settings["image"]
        if channel == ALPHA:
            is_fit = kind == "alpha" and pictures.has_alpha(image)
            is_fit = is_fit and (
                pictures.is_readable(image, True) or pictures.is_readable(image, False)
            )
        else:
            is_fit = kind != "alpha" and pictures.is_readable(image, kind == "color")
            is_fit = is_fit and (
                picture.settings["has_used_alpha"] or not pictures.is_veiled(image)
            )
        if not is_fit:
            return None
        if image not in self._files:
            self._files[image] = pictures.copy_image(image, self._output)
        return replace(place, file=self._files[image], channel=channel or 0)

    def _bake(self, value: Value, kind: str, label: str) -> Term | None:
        """If all that varies in it is pictures that lie alike."""
        images = [node for node in values.walk(value) if values.is_picture(node)]
        places = {_placed(image) for image in images}
        place = places.pop() if len(places) == 1 else None
        rest = values.substitute(value, lambda node: 0.5 if values.is_picture(node) else None)
        if not place or (isinstance(rest, Node) and not rest.is_uniform):
            return None

        def on_square(node: Node) -> Value | None:
            inputs: dict[str, Value] = {"Vector": values.UV}
            is_image = values.is_picture(node)
            return (
                values.node(node.kind, node.output, node.type, inputs, node.settings)
                if is_image
                else None
            )

        sides = np.max([image.settings["image"].size[:] for image in images], axis=0)
        width, height = np.minimum(sides * -(-TILE_SIDES[0] // sides), TILE_SIDES[1]).tolist()
        passes = [[values.substitute(value, on_square)]]
        picture = self._oven.bake(square(), passes, (width, height), 1)[0]
        return save_baked(self._output, label, picture, kind, place)

    def find(self, value: Value, kind: str, label: str) -> Term | None:
        """None if it can only be baked over a mesh."""
        gain, parts = values.factors(value)
        if not parts:
            return Term(gain)
        found = self._as_it_is(parts[0], kind) if len(parts) == 1 else None
        if found and (kind == "color" or values.equals(gain, 1)):
            return Term(gain, found)
        if (value, kind) not in self._baked:
            self._baked[value, kind] = self._bake(value, kind, label)
        return self._baked[value, kind]

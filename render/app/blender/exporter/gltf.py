"""Writes GLB files. They hold Blender's own coordinates, under a root that stands them up."""

import json
import math
import struct
from typing import Any

import numpy as np

from .output import Output
from .shapes import Array

Json = dict[str, Any]
COMPONENTS = {"float32": 5126, "uint32": 5125, "uint8": 5121}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}
Z_UP_TO_Y_UP = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1]


def _extension_names(item: Any) -> set[str]:
    inner = item.values() if isinstance(item, dict) else item if isinstance(item, list) else ()
    own = item.get("extensions", ()) if isinstance(item, dict) else ()
    return set(own).union(
        *(_extension_names(each) for each in inner if isinstance(each, (dict, list)))
    )


class Document:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = {}
        self.root = self.add("nodes", {"matrix": Z_UP_TO_Y_UP})
        self._known: dict[tuple[str, str], int] = {}
        self._buffers = bytearray(), bytearray()
        self._times: dict[tuple[float, ...], int] = {}
        self._clip: Json = {"name": "shot", "samplers": [], "channels": []}

    def add(self, kind: str, item: Json) -> int:
        self.lists.setdefault(kind, []).append(item)
        return len(self.lists[kind]) - 1

    def share(self, kind: str, item: Json) -> int:
        """Adds it unless it is there."""
        key = kind, json.dumps(item)
        if key not in self._known:
            self._known[key] = self.add(kind, item)
        return self._known[key]

    def add_child(self, parent: int, node: Json) -> int:
        index = self.add("nodes", node)
        self.lists["nodes"][parent].setdefault("children", []).append(index)
        return index

    def accessor(self, array: Array, type: Any = np.float32, is_apart: bool = False) -> int:
        """What is apart goes into a second file, which the steps of a sequence can share."""
        array = np.ascontiguousarray(array, type).reshape(len(array), -1)
        buffer = self._buffers[is_apart]
        view = {"buffer": int(is_apart), "byteOffset": len(buffer), "byteLength": array.nbytes}
        buffer += array.tobytes() + bytes(-array.nbytes % 4)
        accessor = {
            "bufferView": self.add("bufferViews", view),
            "componentType": COMPONENTS[array.dtype.name],
            "count": len(array),
            "type": TYPES[array.shape[1]],
            "min": array.min(axis=0).tolist(),
            "max": array.max(axis=0).tolist(),
        }
        return self.add("accessors", accessor)

    def animate(
        self, pointer: str, keys: list[tuple[float, Any]], is_stepped: bool = False
    ) -> None:
        """Times are in seconds. Only visibility is stepped."""
        times = tuple(time for time, _ in keys)
        if times not in self._times:
            self._times[times] = self.accessor(np.array(times))
        numbers = np.nan_to_num(np.array([value for _, value in keys], np.float32))
        sampler = {
            "input": self._times[times],
            "output": self.accessor(numbers, np.uint8 if is_stepped else np.float32),
            "interpolation": "STEP" if is_stepped else "LINEAR",
        }
        _, kind, index, path = pointer.split("/", 3)
        target: Json = {
            "path": "pointer",
            "extensions": {"KHR_animation_pointer": {"pointer": pointer}},
        }
        if kind == "nodes" and "/" not in path:
            target = {"node": int(index), "path": path}
        self._clip["channels"].append({"sampler": len(self._clip["samplers"]), "target": target})
        self._clip["samplers"].append(sampler)

    @property
    def is_animated(self) -> bool:
        return bool(self._clip["channels"])

    def save(self, output: Output, label: str) -> str:
        own, apart = self._buffers
        content: Json = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [self.root]}],
        }
        content |= self.lists
        if own:
            content["buffers"] = [{"byteLength": len(own)}]
        if apart:
            uri = output.save(f"{label}_faces", ".bin", bytes(apart))
            content["buffers"].append({"byteLength": len(apart), "uri": uri})
        if self.is_animated:
            content["animations"] = [self._clip]
        if names := _extension_names(content):
            content["extensionsUsed"] = sorted(names)
        text = json.dumps(content, separators=(",", ":"), allow_nan=False).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(own))]
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks if data)
        return output.save(label, ".glb", b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body)


def texture_transform(rows: tuple[float, ...]) -> Json:
    """From a map of coordinates whose v runs up, to KHR_texture_transform, whose v runs down."""
    a, b, c, d, e, f = rows
    angle = math.atan2(d, a)
    cosine, sine = math.cos(angle), math.sin(angle)
    scale = [math.hypot(a, d), e * cosine - b * sine]
    return {"offset": [c + b, 1 - f - e], "rotation": angle, "scale": scale}

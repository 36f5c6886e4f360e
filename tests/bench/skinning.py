"""The part of the benchmark that times the loading and posing of a large skinned mesh."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
from loading import TRIANGLE_COUNT, measure, ring
from numpy.typing import NDArray
from parts import Bench
from table import Table, verdict

JOINT_COUNT = 64
WEIGHTS_PER_VERTEX = 4
LOADING_LIMIT = 2.0  # seconds
POSING_LIMIT = 0.1
FRAME_COUNT = 16  # the most at which the default camera looks at a deforming mesh
COMPONENT_CODES = {"uint8": 5121, "uint32": 5125, "float32": 5126}
ACCESSOR_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def write_glb(path: Path, members: dict[str, Any], arrays: list[NDArray[Any]]) -> None:
    """Each array becomes the accessor of its place, with a row for each element."""
    starts = np.cumsum([0] + [array.nbytes for array in arrays]).tolist()
    members["asset"] = {"version": "2.0"}
    members["buffers"] = [{"byteLength": starts[-1]}]
    members["bufferViews"] = [
        {"buffer": 0, "byteOffset": start, "byteLength": array.nbytes}
        for start, array in zip(starts, arrays)
    ]
    members["accessors"] = [
        {
            "bufferView": index,
            "componentType": COMPONENT_CODES[array.dtype.name],
            "count": len(array),
            "type": ACCESSOR_TYPES[array[0].size],
        }
        for index, array in enumerate(arrays)
    ]
    text = json.dumps(members).encode()
    text += b" " * (-len(text) % 4)
    chunks = [struct.pack("<I4s", len(text), b"JSON"), text]
    chunks += [struct.pack("<I4s", starts[-1], b"BIN"), *(array.tobytes() for array in arrays)]
    body = b"".join(chunks)
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


def write_skinned_ring(path: Path) -> None:
    """A chain of joints, each of which turns a little, shares out the vertices in their order."""
    points, triangles = ring(TRIANGLE_COUNT)
    first = np.arange(len(points)) * (JOINT_COUNT - WEIGHTS_PER_VERTEX) // len(points)
    arrays: list[NDArray[Any]] = [
        points.astype("<f4"),
        (points / np.linalg.norm(points, axis=1)[:, None]).astype("<f4"),
        (first[:, None] + np.arange(WEIGHTS_PER_VERTEX)).astype("u1"),
        np.full((len(points), WEIGHTS_PER_VERTEX), 1 / WEIGHTS_PER_VERTEX, "<f4"),
        triangles.ravel().astype("<u4"),
        np.array([0, 1], "<f4"),
        np.array([[0, 0, 0, 1], [0, 0.004, 0, 1]], "<f4"),
    ]
    joints = list(range(JOINT_COUNT))
    attributes = {"POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}
    channels = [{"sampler": 0, "target": {"node": joint, "path": "rotation"}} for joint in joints]
    members = {
        "nodes": [*({"children": [joint]} for joint in joints[1:]), {}, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": joints}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 4}]}],
        "animations": [{"samplers": [{"input": 5, "output": 6}], "channels": channels}],
    }
    write_glb(path, members, arrays)


def measure_skinning(bench: Bench) -> list[Table]:
    """To frame the mesh, the default camera poses it once for each frame."""
    model, script = (bench.runner.scratch / name for name in ("skinned.glb", "skinned.movie"))
    write_skinned_ring(model)
    costs = []
    for count in 1, FRAME_COUNT:
        script.write_text(f"Skinning\n{count}\nobject ring {model.name}\nplay 1\n", "utf-8")
        costs.append(measure(bench, [bench.runner.program, "inspect", script, "--time", "0.5"]))
    model.unlink()
    table = Table(f"{TRIANGLE_COUNT:,} triangles on {JOINT_COUNT} joints")
    for step, seconds, limit in (
        ("Loading", costs[0].seconds, LOADING_LIMIT),
        ("Posing", (costs[1].seconds - costs[0].seconds) / (FRAME_COUNT - 1), POSING_LIMIT),
    ):
        table.rows.append(
            {"Step": step, "s": seconds, "Limit": limit, "Met": verdict(seconds < limit)}
        )
    return [table]

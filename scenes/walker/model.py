"""Makes a small character, as a modeller would export it: a skin on bones, a morph and two clips.

    python3 model.py walker.glb
"""

import json
import math
import struct
import sys
from pathlib import Path
from typing import Any

Vector = tuple[float, ...]
Json = dict[str, Any]

# Each bone's parent, and where it begins. Y is up and the character faces +Z, as glTF has it.
BONES: dict[str, tuple[str, Vector]] = {
    "hips": ("", (0, 0.62, 0)),
    "chest": ("hips", (0, 0.85, 0)),
    "head": ("chest", (0, 1.15, 0)),
}
for SIDE, X in ("left", 1), ("right", -1):
    BONES[f"{SIDE} thigh"] = ("hips", (0.12 * X, 0.62, 0))
    BONES[f"{SIDE} shin"] = (f"{SIDE} thigh", (0.12 * X, 0.33, 0))
    BONES[f"{SIDE} arm"] = ("chest", (0.28 * X, 1.05, 0))
    BONES[f"{SIDE} forearm"] = (f"{SIDE} arm", (0.28 * X, 0.81, 0))
JOINTS = list(BONES)
AROUND, ALONG = 24, 33  # vertices of a limb
KEY_COUNT = 25
BEND = 0.16  # the length over which one bone hands over to the next
FLOAT, UNSIGNED_SHORT = 5126, 5123

DOCUMENT: Json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
DATA = bytearray()


def accessor(rows: list[Vector], component: int = FLOAT) -> int:
    width = len(rows[0])
    numbers = [number for row in rows for number in row]
    raw = struct.pack(f"<{len(numbers)}{'f' if component == FLOAT else 'H'}", *numbers)
    stored = struct.unpack(f"<{len(numbers)}{'f' if component == FLOAT else 'H'}", raw)
    DOCUMENT["bufferViews"].append({"buffer": 0, "byteOffset": len(DATA), "byteLength": len(raw)})
    DATA.extend(raw + bytes(-len(raw) % 4))
    DOCUMENT["accessors"].append(
        {
            "bufferView": len(DOCUMENT["bufferViews"]) - 1,
            "componentType": component,
            "count": len(rows),
            "type": {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"),
            "min": [min(stored[part::width]) for part in range(width)],
            "max": [max(stored[part::width]) for part in range(width)],
        }
    )
    return len(DOCUMENT["accessors"]) - 1


def capsule(
    top: Vector, length: float, radius: float, bones: list[str], material: int, swell: float = 0
) -> Json:
    """It hangs from `top`, and bends where its last bone begins. Its morph widens its middle."""
    positions: list[Vector] = []
    normals: list[Vector] = []
    weights: list[Vector] = []
    shifts: list[Vector] = []
    upper, lower = sorted([bones[0], bones[-1]], key=lambda bone: -BONES[bone][1][1])
    for ring in range(ALONG):
        step = ring / (ALONG - 1)
        slope = math.pi / 2 * (min(4 * step, 1) + max(4 * step - 3, 0))
        height = top[1] + radius * math.cos(slope) - length * min(max(2 * step - 0.5, 0), 1)
        share = min(max(0.5 + (height - BONES[bones[-1]][1][1]) / BEND, 0), 1)
        for turn in (2 * math.pi * index / AROUND for index in range(AROUND)):
            x, z = math.sin(slope) * math.sin(turn), math.sin(slope) * math.cos(turn)
            positions.append((top[0] + radius * x, height, top[2] + radius * z))
            normals.append((x, math.cos(slope), z))
            weights.append((share, 1 - share, 0, 0))
            widening = swell * math.sin(math.pi * step) ** 2
            shifts.append((widening * x, 0, widening * z))
    corners: list[Vector] = []
    for first in range(AROUND * (ALONG - 1)):
        beside = first - first % AROUND + (first + 1) % AROUND
        below, across = first + AROUND, beside + AROUND
        corners += [(first,), (below,), (beside,), (beside,), (below,), (across,)]
    joints = [(JOINTS.index(upper), JOINTS.index(lower), 0, 0)]
    return {
        "attributes": {
            "POSITION": accessor(positions),
            "NORMAL": accessor(normals),
            "JOINTS_0": accessor(list(joints * len(positions)), UNSIGNED_SHORT),
            "WEIGHTS_0": accessor(weights),
        },
        "indices": accessor(corners, UNSIGNED_SHORT),
        "targets": [{"POSITION": accessor(shifts)}],
        "material": material,
    }


def body() -> list[Json]:
    parts = [
        capsule((0, 0.98, 0), 0.28, 0.2, ["hips", "chest"], 0, swell=0.07),
        capsule((0, 1.36, 0), 0.04, 0.17, ["head"], 1),
    ]
    for side, x in ("left", 1), ("right", -1):
        parts += [
            capsule((0.12 * x, 0.6, 0), 0.52, 0.08, [f"{side} thigh", f"{side} shin"], 2),
            capsule((0.28 * x, 1.05, 0), 0.46, 0.06, [f"{side} arm", f"{side} forearm"], 1),
            capsule((0.065 * x, 1.39, 0.15), 0.02, 0.022, ["head"], 2),
        ]
    return parts


def turn(axis: int, radians: float) -> Vector:
    return (*(math.sin(radians / 2) * (part == axis) for part in range(3)), math.cos(radians / 2))


def walk(phase: float) -> dict[tuple[str, str], Vector]:
    pose: dict[tuple[str, str], Vector] = {
        ("hips", "translation"): (0, 0.62 * math.cos(0.45 * math.sin(phase)), 0),
        ("chest", "rotation"): turn(1, 0.15 * math.sin(phase)),
    }
    for side, own in ("left", phase), ("right", phase + math.pi):
        pose[f"{side} thigh", "rotation"] = turn(0, -0.5 * math.sin(own))
        pose[f"{side} shin", "rotation"] = turn(0, 0.9 * max(math.cos(own + 0.4), 0) ** 2)
        pose[f"{side} arm", "rotation"] = turn(0, 0.5 * math.sin(own))
        pose[f"{side} forearm", "rotation"] = turn(0, 0.3 * math.sin(own) - 0.6)
    return pose


def wave(phase: float) -> dict[tuple[str, str], Vector]:
    return {
        ("right arm", "rotation"): turn(2, -2.0),
        ("right forearm", "rotation"): turn(2, 0.5 * math.sin(phase) - 0.7),
        ("head", "rotation"): turn(2, 0.1 * math.sin(phase)),
    }


def clip(name: str, poses: list[dict[tuple[str, str], Vector]]) -> Json:
    """It lasts a second, and ends as it began."""
    times = accessor([(key / (KEY_COUNT - 1),) for key in range(KEY_COUNT)])
    return {
        "name": name,
        "samplers": [{"input": times, "output": accessor([p[k] for p in poses])} for k in poses[0]],
        "channels": [
            {"sampler": index, "target": {"node": JOINTS.index(bone), "path": path}}
            for index, (bone, path) in enumerate(poses[0])
        ],
    }


def bone_node(name: str) -> Json:
    parent, place = BONES[name]
    origin = BONES[parent][1] if parent else (0, 0, 0)
    children = [JOINTS.index(other) for other in JOINTS if BONES[other][0] == name]
    node = {"name": name, "translation": [own - outer for own, outer in zip(place, origin)]}
    return {**node, "children": children} if children else node


def paint(name: str, color: Vector, rough: float) -> Json:
    values = {"baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": rough}
    return {"name": name, "pbrMetallicRoughness": values}


def main(path: Path) -> None:
    phases = [2 * math.pi * key / (KEY_COUNT - 1) for key in range(KEY_COUNT)]
    unbinds: list[Vector] = [
        (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, (x, y, z) in BONES.values()
    ]
    DOCUMENT.update(
        scenes=[{"nodes": [0, len(JOINTS)]}],
        nodes=[*map(bone_node, JOINTS), {"name": "body", "mesh": 0, "skin": 0}],
        meshes=[{"primitives": body(), "extras": {"targetNames": ["stout"]}}],
        skins=[{"joints": list(range(len(JOINTS))), "inverseBindMatrices": accessor(unbinds)}],
        materials=[
            paint("shirt", (0.75, 0.12, 0.05), 0.7),
            paint("skin", (0.8, 0.55, 0.35), 0.5),
            paint("dark", (0.03, 0.06, 0.15), 0.6),
        ],
        animations=[clip("walk", list(map(walk, phases))), clip("wave", list(map(wave, phases)))],
    )
    text = json.dumps({**DOCUMENT, "buffers": [{"byteLength": len(DATA)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(DATA), b"BIN") + DATA
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

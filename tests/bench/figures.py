"""Generated models for the scenes of many things: a character that runs, and a tree."""

from pathlib import Path
from typing import Any

import generated
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skinning import write_glb

Points = NDArray[np.float64]

STRIDE_SECONDS = 0.7
STRIDE_KEY_COUNT = 17
# For each limb: where it starts, its length downward, its radius, its swing and its phase.
LIMBS = [
    ((0.0, 1.5, 0.0), 0.7, 0.18, 0.05, 0.0),
    ((0.0, 1.75, 0.0), 0.3, 0.11, 0.05, 0.5),
    ((-0.23, 1.45, 0.0), 0.7, 0.055, 0.8, 0.0),
    ((0.23, 1.45, 0.0), 0.7, 0.055, 0.8, 0.5),
    ((-0.1, 0.95, 0.0), 0.95, 0.085, 0.7, 0.5),
    ((0.1, 0.95, 0.0), 0.95, 0.085, 0.7, 0.0),
]


def turns_about_x(angles: Points) -> NDArray[np.float32]:
    zero = np.zeros_like(angles)
    return np.asarray(np.stack([np.sin(angles / 2), zero, zero, np.cos(angles / 2)], -1), "<f4")


def write_runner(path: Path, triangle_count: int) -> str:
    """Six limbs of two joints each, under a coat of paint. It is 1.75 tall, with y up."""
    around, down = generated.unit_grid(triangle_count // len(LIMBS))
    side = len(around)
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = (first + [0, 1, side + 1, 0, side + 1, side]).ravel()
    around, along = 2 * np.pi * around.ravel(), (1 - np.cos(np.pi * down.ravel())) / 2
    girth, bend = np.sqrt(1 - (2 * along - 1) ** 4), np.clip(5 * along - 2, 0, 1)
    shape = np.stack([girth * np.cos(around), -along, girth * np.sin(around)], axis=-1)
    slope = (1 - 2 * along) ** 3
    phases = np.linspace(0, 2 * np.pi, STRIDE_KEY_COUNT)
    points, normals, joints, binds, turns = [], [], [], [], []
    nodes: list[dict[str, Any]] = []
    for limb, (start, length, radius, swing, phase) in enumerate(LIMBS):
        points.append(start + shape * (radius, length, radius))
        normals.append(np.stack([shape[:, 0], 4 * slope * radius / length, shape[:, 2]], axis=-1))
        joints.append(np.tile([2 * limb, 2 * limb + 1, 0, 0], (len(shape), 1)))
        nodes.append({"translation": start, "children": [2 * limb + 1]})
        nodes.append({"translation": [0, -length / 2, 0]})
        for drop in 0, length / 2:
            binds.append([*np.eye(4)[:3].ravel(), -start[0], drop - start[1], -start[2], 1])
        beat = phases + 2 * np.pi * phase
        turns += [turns_about_x(swing * np.sin(beat)), turns_about_x(swing * (1 - np.cos(beat)))]
    weights = np.stack([1 - bend, bend, 0 * bend, 0 * bend], axis=-1)
    outward = np.concatenate(normals)
    arrays: list[NDArray[Any]] = [
        np.concatenate(points).astype("<f4"),
        (outward / np.linalg.norm(outward, axis=1)[:, None]).astype("<f4"),
        np.concatenate(joints).astype("u1"),
        np.tile(weights, (len(LIMBS), 1)).astype("<f4"),
        np.concatenate([faces + limb * len(shape) for limb in range(len(LIMBS))]).astype("<u4"),
        np.array(binds, "<f4"),
        np.linspace(0, STRIDE_SECONDS, STRIDE_KEY_COUNT).astype("<f4"),
        *turns,
    ]
    attributes = {"POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3}
    paint = {"baseColorFactor": [0.1, 0.3, 0.6, 1], "metallicFactor": 0, "roughnessFactor": 0.5}
    each = list(range(len(nodes)))
    clip = {
        "samplers": [{"input": 6, "output": 7 + joint} for joint in each],
        "channels": [{"sampler": at, "target": {"node": at, "path": "rotation"}} for at in each],
    }
    members = {
        "nodes": [*nodes, {"mesh": 0, "skin": 0}],
        "skins": [{"joints": each, "inverseBindMatrices": 5}],
        "materials": [{"pbrMetallicRoughness": paint}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 4, "material": 0}]}],
        "animations": [clip],
    }
    write_glb(path, members, arrays)
    return path.name


def write_leaf(path: Path) -> str:
    """Green, and pointed at both ends. It covers about half of its square."""
    across, along = np.meshgrid(*[np.linspace(-1, 1, 64)] * 2)
    alpha = np.clip(32 * (0.75 * (1 - along**2) - np.abs(across)), 0, 1)
    green = np.array([90, 150, 50]) * (1 - 0.25 * np.exp(-100 * across**2))[..., None]
    Image.fromarray(np.dstack([green, 255 * alpha]).astype(np.uint8)).save(path)
    return path.name


def write_foliage(path: Path, leaf_count: int, leaf_size: float) -> str:
    """Squares that face every way, in a hundred clumps over a crown 2 in radius."""
    random = np.random.default_rng(1)

    def directions(count: int) -> Points:
        vectors = random.normal(size=(count, 3))
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1)[:, None])

    clumps = directions(100) * 1.7 * random.random((100, 1)) ** 0.25
    centers = clumps[np.arange(leaf_count) % 100] + random.normal(0, 0.2, (leaf_count, 3))
    along = directions(leaf_count)
    across = np.cross(along, directions(leaf_count))
    across /= np.linalg.norm(across, axis=1)[:, None]
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    corners = centers[:, None] + leaf_size * (square - 0.5) @ np.stack([across, along], axis=1)
    with path.open("w") as file:
        np.savetxt(file, corners.reshape(-1, 3), "v %.5f %.5f %.5f")
        np.savetxt(file, square, "vt %d %d")
        np.savetxt(file, np.arange(4 * leaf_count).reshape(-1, 4) + 1, "f %d/1 %d/2 %d/3 %d/4")
    return path.name

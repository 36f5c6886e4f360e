"""Lays a mesh out flat for baking, with texels about as fine as the shot's pixels are there."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from mathutils.bvhtree import BVHTree

from .oven import TARGET
from .shapes import Array, Mesh

# From spheres in the mesh's own space, and perhaps their normals, to texels in a unit of length.
Density = Callable[[Array, Array, Array | None], Array]

MOST_SIDE = 4096
LONGEST_EDGE = 80  # in texels; over a longer one the density would vary too much
CELL_SIDE = 192  # in texels; the boxes of whole rings of one density would be mostly empty
LEAST_CHART_SIDE = 3
PADDING = (2, 8)  # of small and large charts, so that a wide footprint reaches no other chart
MOST_ROUNDS = 60


def _lengths(vectors: Array) -> Array:
    lengths: Array = np.linalg.norm(vectors, axis=-1)
    return lengths


def _with_middles(array: Array, first: Array, second: Array) -> Array:
    return np.concatenate([array, (array[first] + array[second]) / 2])


def refine(mesh: Mesh, density: Density) -> Mesh:
    """Halves long edges. Only an edge's ends decide that, so neighbours agree and leave no cracks."""
    done, open_ones = [], np.column_stack([mesh.triangles, mesh.slots])
    for _ in range(MOST_ROUNDS):
        points = mesh.positions[mesh.corners[open_ones[:, :3]]].astype(np.float64)
        ends = np.roll(points, -1, axis=1)
        lengths = _lengths(ends - points)
        texels = lengths * density(
            (points + ends).reshape(-1, 3) / 2, lengths.ravel() / 2, None
        ).reshape(-1, 3)
        lengths[texels <= LONGEST_EDGE] = 0
        is_long = lengths.max(axis=1) > 0
        done.append(open_ones[~is_long])
        open_ones, sides = open_ones[is_long], lengths[is_long].argmax(axis=1)
        if not len(open_ones):
            break
        rows = np.arange(len(open_ones))
        a, b, c = (open_ones[rows, (sides + turn) % 3] for turn in range(3))
        middles, slots = len(mesh.corners) + rows, open_ones[:, 3]
        mesh = replace(
            mesh,
            positions=_with_middles(mesh.positions, mesh.corners[a], mesh.corners[b]),
            corners=np.concatenate([mesh.corners, len(mesh.positions) + rows]),
            normals=_with_middles(mesh.normals, a, b),
            layers={layer: _with_middles(array, a, b) for layer, array in mesh.layers.items()},
        )
        open_ones = np.concatenate(
            [np.column_stack([a, middles, c, slots]), np.column_stack([middles, b, c, slots])]
        )
    rows = np.concatenate([*done, open_ones])
    return replace(mesh, triangles=rows[:, :3], slots=rows[:, 3])


def _components(points: Array, classes: Array) -> Array:
    """Numbers the groups of triangles that are of one class, and joined at their corners."""
    keys = (
        np.column_stack([points.reshape(-1, 3), np.repeat(classes, 3, axis=0)]).astype(np.float64)
        + 0.0
    )
    joints = np.unique(keys.view(f"V{8 * keys.shape[1]}").ravel(), return_inverse=True)[1].reshape(
        -1, 3
    )
    roots = np.arange(joints.max() + 1)
    while True:
        found = roots[joints]
        least = found.min(axis=1, keepdims=True)
        if (found == least).all():
            numbers: Array = np.unique(least.ravel(), return_inverse=True)[1]
            return numbers
        np.minimum.at(roots, found.ravel(), np.repeat(least, 3))
        while (roots[roots] != roots).any():
            roots = roots[roots]


def _shelve(sizes: Array) -> tuple[Array, int, int]:
    """The corner of each box, tallest first in rows, and the size of the whole."""
    width = int(max(math.sqrt(1.1 * sizes.prod(axis=1).sum()), sizes[:, 0].max()))
    corners, x, y, top = np.zeros_like(sizes), 0, 0, 0
    for index in np.argsort(-sizes[:, 1], kind="stable").tolist():
        across, up = sizes[index].tolist()
        if x + across > width:
            x, y = 0, top
        corners[index] = x, y
        x, top = x + across, max(top, y + up)
    return corners, width, top


def _pack(flat: Array, charts: Array) -> tuple[Array, int, int]:
    """From texels about any origin, to texels in one picture."""
    order = np.argsort(charts, kind="stable")
    starts = np.flatnonzero(np.diff(charts[order], prepend=-1))
    low = np.minimum.reduceat(flat.min(axis=1)[order], starts)
    spans = np.maximum(np.maximum.reduceat(flat.max(axis=1)[order], starts) - low, 1e-9)
    scale = 1.0
    while True:
        sides = np.maximum(np.ceil(spans * scale), LEAST_CHART_SIDE)
        padding = np.clip(sides.max(axis=1, keepdims=True) // 8, *PADDING)
        corners, width, height = _shelve((sides + 2 * padding).astype(np.int64))
        if max(width, height) <= MOST_SIDE or sides.max() == LEAST_CHART_SIDE:
            break
        scale *= 0.95 * MOST_SIDE / max(width, height)
    texels = (flat - low[charts, None]) * (sides / spans)[charts, None] + (corners + padding)[
        charts, None
    ]
    return texels, width, height


def _overlaps(texels: Array, depths: Array) -> Array:
    """Which triangles lie over or under another, as the turns of a screw's thread do."""
    points = np.dstack([texels, depths * (MOST_SIDE / max(np.ptp(depths), 1e-20))])
    tree = BVHTree.FromPolygons(
        points.reshape(-1, 3).tolist(), np.arange(depths.size).reshape(-1, 3).tolist()
    )
    is_hidden = np.zeros(len(points), bool)
    for index, start in enumerate((points.mean(axis=1) + (0, 0, 1)).tolist()):
        other = tree.ray_cast(start, (0, 0, 1))[2]
        if other is not None and other != index:
            is_hidden[[index, other]] = True
    return is_hidden


def lay_out(mesh: Mesh, density: Density) -> tuple[Array, tuple[int, int]]:
    """Three places from 0 to 1 for each triangle, and the picture's size. A chart is a joined piece
    of the mesh that faces along one axis and needs one density, seen along that axis."""
    points = mesh.points().astype(np.float64)
    normals = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
    rows, axes = np.arange(len(points)), np.abs(normals).argmax(axis=1)
    middles = points.mean(axis=1)
    wanted = density(middles, _lengths(points - middles[:, None]).max(axis=1), normals)
    levels = np.round(2 * np.log2(np.maximum(wanted, 1e-12)))
    turned = np.stack([points[rows, :, (axes + step) % 3] for step in (1, 2, 0)], axis=-1)
    flat = turned[..., :2] * np.exp2(levels / 2)[:, None, None]
    cells = np.floor((flat.mean(axis=1) - flat.min(axis=(0, 1))) / CELL_SIDE)
    kinds = 6 * levels + 2 * axes + (normals[rows, axes] < 0)
    charts = _components(points, np.column_stack([kinds, cells]))
    texels, width, height = _pack(flat, charts)
    is_hidden = _overlaps(texels, turned[..., 2])
    if is_hidden.any():
        charts = np.unique(np.where(is_hidden, -1 - rows, charts), return_inverse=True)[1]
        texels, width, height = _pack(flat, charts)
    return texels / (width, height), (width, height)


def with_places(mesh: Mesh, places: Array) -> Mesh:
    """Each triangle gets corners of its own."""
    old = mesh.triangles.ravel()
    layers = {layer: array[old] for layer, array in mesh.layers.items()}
    layers[TARGET] = places.reshape(-1, 2).astype(np.float32)
    triangles = np.arange(len(old)).reshape(-1, 3)
    return Mesh(mesh.positions, mesh.corners[old], triangles, mesh.slots, mesh.normals[old], layers)

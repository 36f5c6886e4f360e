"""Bakes over one mesh the values of a material that no tile can hold."""

from dataclasses import replace

import numpy as np

from . import atlas, values
from .maps import Map, save_baked
from .materials import KINDS, Material
from .output import Output
from .oven import TARGET, Oven
from .shapes import Array, Layer, Mesh
from .shot import Body, Matrix, Shot, View
from .values import Value

TEXELS_PER_PIXEL = 1.5
UNSEEN_SHARE = 1 / 6  # of the density, where only a reflection could show the surface
LEAST_SLANT = 0.03  # the cosine below which a grazing surface gets no fewer texels
MOST_VIEWS, MOST_TIMES = 24, 64  # pairs of a camera and a copy; and of those, how many are weighed
UNFRAMED_TEXELS = 1024  # along the mesh, in a shot that has no camera
SAMPLE_COUNTS, SAMPLE_BUDGET = (2, 4), 12_000_000  # for each texel, and for each picture
UPWARD: Layer = ("attribute", "patchlight upward")


def _density_from(view: View, matrix: Matrix, shot: Shot, least_distance: float) -> atlas.Density:
    to_view = np.array(view.matrix.normalized().inverted_safe() @ matrix)
    stretch = np.linalg.norm(to_view[:3, :3], axis=0).max()
    half = view.height * (np.array([shot.width / shot.height, 1]) / 2 + np.abs(view.shift))
    eye = np.array(matrix.inverted_safe() @ view.matrix.translation)

    def density(middles: Array, radii: Array, normals: Array | None) -> Array:
        places, radii = middles @ to_view[:3, :3].T + to_view[:3, 3], radii * stretch
        distances = np.maximum(np.linalg.norm(places, axis=1), least_distance * stretch)
        depths = np.ones(len(places)) if view.is_parallel else radii - places[:, 2]
        is_seen = (np.abs(places[:, :2]) - radii[:, None] < depths[:, None] * half).all(axis=1)
        result: Array = np.where(is_seen, 1, UNSEEN_SHARE) * (stretch * shot.height / view.height)
        if view.is_parallel:
            return TEXELS_PER_PIXEL * result
        if normals is not None:
            ways = middles - eye
            lengths = np.linalg.norm(ways, axis=1) * np.linalg.norm(normals, axis=1) + 1e-30
            result *= np.sqrt(
                np.clip(2 * np.abs((ways * normals).sum(axis=1)) / lengths, LEAST_SLANT, 1)
            )
        return np.asarray(TEXELS_PER_PIXEL * result / distances)

    return density


def find_density(shot: Shot, bodies: list[Body], mesh: Mesh, is_rigid: bool) -> atlas.Density:
    """The most that any of these copies needs at any time. A mesh that deforms may go anywhere in
    the picture, so all of it gets what its middle would."""
    low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
    size, middle = max(float(np.linalg.norm(high - low)), 1e-9), (low + high) / 2
    if not shot.views.values:
        return lambda middles, radii, normals: np.full(len(middles), UNFRAMED_TEXELS / size)
    times = sorted(
        {*shot.views.samples, *(sample for body in bodies for sample in body.matrix.samples)}
    )
    chosen = [
        times[index] for index in sorted(set(np.linspace(0, len(times) - 1, MOST_VIEWS, dtype=int)))
    ]
    nearest = []
    for sample in chosen:
        view = shot.views.at(sample)
        matrices = sorted(
            (body.matrix.at(sample) for body in bodies),
            key=lambda each: (each.translation - view.matrix.translation).length
            / (each.median_scale + 1e-20),
        )
        nearest += [(view, matrix) for matrix in matrices[: max(MOST_TIMES // len(chosen), 1)]]
    each_view = [
        _density_from(view, matrix, shot, size * (1e-4 if is_rigid else 0.5))
        for view, matrix in nearest
    ]

    def density(middles: Array, radii: Array, normals: Array | None) -> Array:
        most = np.zeros(len(middles))
        for each in each_view:
            np.maximum(most, each(middles, radii, normals), out=most)
        return most

    if is_rigid and len(bodies) <= max(MOST_TIMES // len(chosen), 1):
        return density
    even = density(middle[None], np.array([np.inf]), None)[0]
    return lambda middles, radii, normals: np.full(len(middles), min(even, atlas.MOST_SIDE / size))


def _upward(mesh: Mesh, matrix: Matrix) -> Array:
    """For each corner, the way in which the picture's v rises, in the world."""
    points = mesh.points().astype(np.float64) @ np.array(matrix.to_3x3()).T
    rises = mesh.layers[TARGET][mesh.triangles][..., 1].astype(np.float64)
    first, second = points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]
    level = (rises[:, 1:2] - rises[:, :1]) * second - (rises[:, 2:] - rises[:, :1]) * first
    upward = np.cross(level, np.cross(first, second))
    upward /= np.linalg.norm(upward, axis=1, keepdims=True) + 1e-300
    places = mesh.layers[TARGET][mesh.triangles].astype(np.float64)
    (a, b), (c, d) = (places[:, 1] - places[:, 0]).T, (places[:, 2] - places[:, 0]).T
    hand = np.where((a * d - b * c < 0) != matrix.is_negative, -1, 1)
    return np.repeat(np.column_stack([upward, hand]), 3, axis=0)


def _encoded(normal: Value) -> Value:
    """In the frame that the renderer makes for a mesh without tangents."""
    settings = {"attribute_type": "GEOMETRY", "attribute_name": UPWARD[1]}
    upward, hand = (
        values.node("Attribute", output, type, settings=settings)
        for output, type in (("Vector", "VECTOR"), ("Alpha", "VALUE"))
    )
    right = values.vector_math(
        "NORMALIZE", values.vector_math("CROSS_PRODUCT", upward, values.NORMAL)
    )
    axes = (
        values.multiply(right, hand),
        values.vector_math("CROSS_PRODUCT", values.NORMAL, right),
        values.NORMAL,
    )
    unit = values.vector_math("NORMALIZE", normal)
    parts = values.combine(*(values.vector_math("DOT_PRODUCT", unit, axis) for axis in axes))
    return values.add(values.multiply(parts, 0.5), 0.5)


def bake_material(
    material: Material,
    mesh: Mesh,
    size: tuple[int, int],
    matrix: Matrix,
    oven: Oven,
    output: Output,
    label: str,
) -> Material:
    """For a mesh from `atlas.with_places`. Numbers are baked three at a time."""
    unbaked = material.unbaked
    numbers = [name for name in unbaked if KINDS[name] in ("number", "alpha")]
    groups = [[name] for name in unbaked if name not in numbers]
    groups += [numbers[start : start + 3] for start in range(0, len(numbers), 3)]

    def pass_of(names: list[str]) -> Value:
        if names[0] in numbers:
            return values.combine(*[*(unbaked[name] for name in names), 0.0, 0.0][:3])
        return _encoded(unbaked[names[0]]) if KINDS[names[0]] == "normal" else unbaked[names[0]]

    mesh = replace(
        mesh, slots=np.zeros_like(mesh.slots), layers={**mesh.layers, UPWARD: _upward(mesh, matrix)}
    )
    sample_count = int(np.clip(SAMPLE_BUDGET // (size[0] * size[1]), *SAMPLE_COUNTS))
    baked = oven.bake(mesh, [[pass_of(names)] for names in groups], size, sample_count, matrix)
    terms = dict(material.terms)
    for names, picture in zip(groups, baked):
        for channel, name in enumerate(names):
            own = picture[..., channel : channel + 1] if name in numbers else picture
            term = save_baked(output, f"{label} {name}", own, KINDS[name], Map("", TARGET))
            terms[name] = replace(term, colors=terms[name].colors)
    return replace(material, terms=terms, unbaked={})

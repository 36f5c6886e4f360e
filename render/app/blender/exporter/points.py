"""A cloud of points, which Cycles draws as balls, as one mesh."""

from functools import cache
from typing import Any

import bmesh
import numpy as np

from .shapes import Array, Layer, Mesh, read_attribute

USUAL_RADIUS = 0.01
MOST_FINE_POINTS = 200, 20_000  # for each of the two finer balls


@cache
def _ball(subdivisions: int) -> tuple[Array, Array]:
    """Its vertices and triangles. It has the area, and so the mean outline, of a radius of 1."""
    made = bmesh.new()
    bmesh.ops.create_icosphere(made, subdivisions=subdivisions, radius=1)
    gain = (4 * np.pi / sum(face.calc_area() for face in made.faces)) ** 0.5
    vertices = gain * np.array([vertex.co[:] for vertex in made.verts], np.float32)
    triangles = np.array([[vertex.index for vertex in face.verts] for face in made.faces])
    made.free()
    return vertices, triangles


def mesh_of_points(cloud: Any, wanted: tuple[Layer, ...]) -> Mesh | None:
    """None if it is empty."""
    count = len(cloud.points)
    middles, radii = (
        read_attribute(cloud, cloud.attributes.get(name), np.arange(count))
        for name in ("position", "radius")
    )
    if not count or middles is None:
        return None
    vertices, triangles = _ball(1 + sum(count <= most for most in MOST_FINE_POINTS))
    owners = np.repeat(np.arange(count), len(vertices))
    normals = np.tile(vertices, (count, 1))
    positions = middles[owners, :3] + normals * (
        USUAL_RADIUS if radii is None else radii[owners, :1]
    )
    triangles = (triangles + len(vertices) * np.arange(count)[:, None, None]).reshape(-1, 3)
    given = {each: read_attribute(cloud, cloud.attributes.get(each[1]), owners) for each in wanted}
    layers = {
        key: array for key, array in given.items() if key[0] == "attribute" and array is not None
    }
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    slots = np.zeros(len(triangles), int)
    return Mesh(positions, np.arange(len(owners)), triangles, slots, normals, layers)

"""A mesh's triangles of one material, as a glTF primitive."""

import numpy as np

from .gltf import Document, Json
from .gltf_materials import coordinate_sets
from .materials import Material
from .oven import TARGET
from .shapes import Array, Mesh

MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio


def attributes_of(mesh: Mesh, material: Material) -> dict[str, Array]:
    """For each corner, but for its position. A layer that the mesh lacks is zero, as in Cycles."""
    found = {"NORMAL": mesh.normals}
    for index, layer in enumerate(coordinate_sets(material)):
        places = mesh.layers.get(layer, np.zeros((len(mesh.corners), 2)))
        found[f"TEXCOORD_{index}"] = places * (1, -1) + (0, 1)
    colors = material.terms["color"].colors
    if colors:
        found["COLOR_0"] = mesh.layers.get(colors, np.zeros((len(mesh.corners), 4)))[:, :3]
    relief = [material.terms[name].map for name in ("normal", "clearcoat_normal")]
    layers = [place.layer for place in relief if place]
    if layers and TARGET not in layers and ("tangent", layers[0][1]) in mesh.layers:
        found["TANGENT"] = mesh.layers["tangent", layers[0][1]]
    return {name: array.astype(np.float32) for name, array in found.items()}


def mark_corners(mesh: Mesh, material: Material, earlier: Array | None = None) -> Array:
    """A hash of each triangle's corners, which is equal where they can be one vertex. Given the marks
    of earlier poses, that holds for all of them."""
    used = mesh.triangles.ravel()
    marks = mesh.corners[used].astype(np.uint64) * MIXER if earlier is None else earlier
    for array in attributes_of(mesh, material).values():
        for column in array[used].view(np.uint32).T:
            marks = (marks ^ column) * MIXER
            marks ^= marks >> np.uint64(29)
    return marks


def add_primitive(
    document: Document, mesh: Mesh, material: Material, marks: Array, is_step: bool = False
) -> Json:
    """Vertices come in the order of their first use. In a step of a sequence, what is the same in
    the others is kept apart."""
    _, firsts, numbers = np.unique(marks, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    corners = mesh.triangles.ravel()[firsts[order]]
    attributes = {"POSITION": document.accessor(mesh.positions[mesh.corners[corners]])}
    for name, array in attributes_of(mesh, material).items():
        if not (is_step and name == "TANGENT"):  # which would stay as in the first step
            attributes[name] = document.accessor(array[corners])
    indices = document.accessor(np.argsort(order)[numbers], np.uint32, is_step)
    return {"attributes": attributes, "indices": indices}

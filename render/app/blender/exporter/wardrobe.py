"""Cuts meshes by their materials, and bakes what each piece needs."""

from dataclasses import dataclass

import numpy as np

from . import atlas
from .baking import bake_material, find_density
from .maps import Tiles
from .materials import Material, is_clear_air, read_material
from .output import Output
from .oven import Oven
from .shapes import Array, Mesh
from .shot import Body, Shot
from .timeline import History
from .values import Node


@dataclass(frozen=True)
class Piece:
    """The triangles of one slot."""

    slot: int
    material: Material
    places: Array | None  # in its baked pictures

    def cut_from(self, mesh: Mesh) -> Mesh:
        own = mesh.only(self.slot)
        return own if self.places is None else atlas.with_places(own, self.places)


class Wardrobe:
    def __init__(self, shot: Shot, oven: Oven, output: Output) -> None:
        self._shot, self._oven, self._output = shot, oven, output
        self._tiles = Tiles(output, oven)
        self._materials: dict[object, tuple[Material, list[str]]] = {}

    def _material(self, shaders: History[Node], wearer: str) -> Material:
        if shaders.identity not in self._materials:
            warnings: list[str] = []
            material = read_material(shaders, self._tiles, warnings.append)
            self._materials[shaders.identity] = material, list(dict.fromkeys(warnings))
        material, warnings = self._materials[shaders.identity]
        for text in warnings:
            self._output.warn(wearer, text)
        return material

    def dress(self, bodies: list[Body], mesh: Mesh, is_rigid: bool) -> tuple[Mesh, list[Piece]]:
        """For copies that look alike. A rigid mesh may come back with more triangles."""
        body, materials = bodies[0], {}
        for slot in np.unique(mesh.slots).tolist():
            shaders = body.shaders.map(lambda each: each[min(slot, len(each) - 1)])
            material = self._material(shaders, body.name)
            if not is_clear_air(shaders.first):
                materials[slot] = material
        if not any(material.unbaked for material in materials.values()):
            return mesh, [Piece(slot, material, None) for slot, material in materials.items()]
        density = find_density(self._shot, bodies, mesh, is_rigid)
        mesh = atlas.refine(mesh, density) if is_rigid else mesh
        largest = max(body.matrix.values, key=lambda each: abs(each.determinant()))
        matrix = (body.bake_matrix or largest).copy()
        pieces = []
        for slot, material in materials.items():
            places = None
            if material.unbaked:
                places, size = atlas.lay_out(mesh.only(slot), density)
                flat, label = (
                    atlas.with_places(mesh.only(slot), places),
                    f"{body.name} {material.name}",
                )
                material = bake_material(
                    material, flat, size, matrix, self._oven, self._output, label
                )
            pieces.append(Piece(slot, material, places))
        return mesh, pieces

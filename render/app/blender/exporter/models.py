"""Meshes. All that are rigid go into one GLB file, with a clip if any moves."""

import math
from functools import cache
from typing import Any

import numpy as np

from .gltf import Document, Json
from .gltf_materials import add_material
from .oven import Oven
from .placement import is_sheared, placements
from .primitives import add_primitive, mark_corners
from .script import Script, line, quoted
from .sequences import write_sequence
from .shot import Body, Shot
from .timeline import History, Timeline
from .values import Node, walk
from .wardrobe import Wardrobe

LEAST_BULK_COPIES = 64  # so many still ones are a table, and not a node each
BUMP_STEPS = 2  # of size, for each doubling
PATHS = ("translation", "rotation", "scale")


def _numbers(part: Any) -> list[float]:
    """Of a vector, or of a quaternion, whose real part glTF puts last."""
    return [*part[1:], part[0]] if len(part) == 4 else [*part]


class _Set:
    def __init__(self, script: Script, shot: Shot, wardrobe: Wardrobe) -> None:
        self._script, self._shot, self._wardrobe = script, shot, wardrobe
        self._timeline: Timeline = script.timeline
        self._document = Document()
        self._materials: dict[int, tuple[Any, int]] = {}
        self._parts: dict[tuple[str, ...], int] = {(): self._document.root}

    def _add_mesh(self, bodies: list[Body]) -> int | None:
        document, primitives = self._document, []
        mesh, pieces = self._wardrobe.dress(
            bodies, self._shot.spool.mesh(bodies[0].shape.first), True
        )
        for piece in pieces:
            material, own = piece.material, piece.cut_from(mesh)
            if id(material) not in self._materials:
                index, is_whole = add_material(document, material, self._timeline)
                self._materials[id(material)] = material, index
                if not is_whole:
                    text = (
                        f"in the material '{material.name}', the animation of its mix is left out"
                    )
                    self._script.output.warn(bodies[0].name, text)
            primitive = add_primitive(document, own, material, mark_corners(own, material))
            primitives.append(primitive | {"material": self._materials[id(material)][1]})
        return document.add("meshes", {"primitives": primitives}) if primitives else None

    def _part(self, visibility: tuple[str, ...]) -> int:
        if visibility not in self._parts:
            node = {"name": f"({', '.join(visibility)})"}
            self._parts[visibility] = self._document.add_child(self._document.root, node)
        return self._parts[visibility]

    def _add_node(self, body: Body, mesh: int) -> None:
        document, timeline, index = self._document, self._timeline, self._part(body.visibility)
        if body.matrix.is_still and not is_sheared(body.matrix.first):
            cells = [cell for column in body.matrix.first.col for cell in column]
            index = document.add_child(index, {"matrix": cells})
        else:
            for placement in placements(body.matrix):
                index = document.add_child(index, dict(zip(PATHS, map(_numbers, placement.first))))
                for place, path in enumerate(PATHS):
                    track = placement.map(lambda each: _numbers(each[place]))
                    if not track.is_still:
                        document.animate(
                            f"/nodes/{index}/{path}", timeline.seconds(timeline.keys(track))
                        )
        node = document.lists["nodes"][index]
        node |= {"name": body.name, "mesh": mesh}
        if not body.presence.is_still:
            node["extensions"] = {"KHR_node_visibility": {"visible": body.presence.first}}
            keys = list(zip(map(timeline.switch_time, body.presence.samples), body.presence.values))
            pointer = f"/nodes/{index}/extensions/KHR_node_visibility/visible"
            document.animate(pointer, timeline.seconds(keys), is_stepped=True)

    def _add_table(self, bodies: list[Body], mesh: int) -> None:
        columns = zip(*(map(_numbers, body.matrix.first.decompose()) for body in bodies))
        attributes = {
            path.upper(): self._document.accessor(np.array(each))
            for path, each in zip(PATHS, columns)
        }
        node: Json = {"name": bodies[0].name, "mesh": mesh}
        node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
        self._document.add_child(self._part(bodies[0].visibility), node)

    def add(self, bodies: list[Body]) -> None:
        mesh = self._add_mesh(bodies)
        tables: dict[tuple[str, ...] | None, list[Body]] = {}
        for body in bodies:
            is_plain = (
                body.matrix.is_still
                and body.presence.is_still
                and not is_sheared(body.matrix.first)
            )
            tables.setdefault(body.visibility if is_plain else None, []).append(body)
        for key, copies in tables.items() if mesh is not None else ():
            assert mesh is not None
            if key is not None and len(copies) >= LEAST_BULK_COPIES:
                self._add_table(copies, mesh)
            else:
                for body in copies:
                    self._add_node(body, mesh)

    def write(self) -> None:
        script, timeline, document = self._script, self._timeline, self._document
        if "meshes" not in document.lists:
            return
        lines = []
        if document.is_animated:
            lines.append(f"play all once start {timeline.times[0]:.10g} speed (1/{timeline.fps!r})")
        for visibility, index in self._parts.items():
            if visibility:
                lines += [line(["part", quoted(document.lists["nodes"][index]["name"])])]
                lines += [f"  {statement}" for statement in visibility]
        script.add(script.name("set"), script.file(document.save(script.output, "set")), lines)


def _is_sound(body: Body) -> bool:
    """It has a size at some time, and no number that is not finite."""
    sizes = [sum(column.length for column in each.col) for each in body.matrix.values]
    scales = [each.to_scale() for each in body.matrix.values]
    has_area = any(sum(abs(side) > 0 for side in scale) >= 2 for scale in scales)
    return has_area and all(map(math.isfinite, sizes))


@cache
def _has_bump(shaders: tuple[Node, ...]) -> bool:
    return any(node.kind in ("Bump", "Displacement", "Bevel") for node in walk(*shaders))


def _stretch(body: Body) -> tuple[int, ...]:
    """A bump is as steep as its object is small, so only copies of about one size can share it."""
    if not _has_bump(body.shaders.first):
        return ()
    sides = body.matrix.first.to_scale()
    return tuple(round(BUMP_STEPS * math.log2(abs(side) or 1)) for side in sides)


def write(script: Script, shot: Shot, oven: Oven, done_share: float) -> None:
    families: dict[object, list[Body]] = {}
    for body in filter(_is_sound, shot.bodies):
        presence: History[bool] = History() if body.shape.is_still else body.presence
        key = body.shape.identity, body.shaders.identity, body.bake_matrix, presence.identity
        families.setdefault((key, _stretch(body)), []).append(body)
    wardrobe = Wardrobe(shot, oven, script.output)
    rigid = _Set(script, shot, wardrobe)
    for count, bodies in enumerate(families.values()):
        script.output.advance(done_share + (1 - done_share) * count / len(families))
        if bodies[0].shape.is_still:
            rigid.add(bodies)
        else:
            write_sequence(script, shot, wardrobe, bodies)
    rigid.write()

"""A mesh that deforms, by whatever means, as a file for each of its shapes."""

import json
from itertools import groupby

from .gltf import Document
from .gltf_materials import add_still_material
from .placement import place
from .primitives import add_primitive, mark_corners
from .script import Script
from .shapes import Array, Shape
from .shot import Body, Shot
from .timeline import History, Timeline
from .wardrobe import Wardrobe

Step = tuple[Shape, int]  # with the sample from which its materials hold


def _steps(body: Body, timeline: Timeline) -> History[Step | None]:
    """Within one shutter there is one topology, that of the frame's middle."""
    steps = History[Step | None]()
    looks = History((sample, sample) for sample in body.shaders.samples)
    for sample in range(len(timeline.times)):
        shape, middle = body.shape.at(sample), body.shape.at(timeline.middle(sample))
        shown = shape if shape.topology == middle.topology else middle
        steps.note(sample, (shown, looks.at(sample)) if body.presence.at(sample) else None)
    return steps


def _write_run(
    script: Script, shot: Shot, wardrobe: Wardrobe, bodies: list[Body], run: list[tuple[int, Step]]
) -> list[str]:
    """Steps of one topology share their baked pictures and the numbering of their vertices."""
    pieces = wardrobe.dress(bodies, shot.spool.mesh(run[0][1][0]), False)[1]
    marks: dict[int, Array] = {}
    for _, (shape, _) in run:
        mesh = shot.spool.mesh(shape)
        for piece in pieces:
            marks[piece.slot] = mark_corners(
                piece.cut_from(mesh), piece.material, marks.get(piece.slot)
            )
    names = []
    for sample, (shape, look) in run:
        document, mesh = Document(), shot.spool.mesh(shape)
        primitives = [
            add_primitive(
                document, piece.cut_from(mesh), piece.material, marks[piece.slot], len(run) > 1
            )
            | {"material": add_still_material(document, piece.material, look)}
            for piece in pieces
        ]
        if primitives:
            document.add_child(
                document.root, {"mesh": document.add("meshes", {"primitives": primitives})}
            )
        names.append(
            document.save(script.output, f"{bodies[0].name}_{script.timeline.frame(sample):04}")
        )
    return names


def write_sequence(script: Script, shot: Shot, wardrobe: Wardrobe, bodies: list[Body]) -> None:
    """For copies that deform alike. Each is an object of the script."""
    steps, files = _steps(bodies[0], script.timeline), History[str]()
    changes = zip(steps.samples, steps.values)
    for _, group in groupby(changes, lambda change: change[1] and change[1][0].topology):
        samples, run = zip(*group)
        if run[0]:
            names = _write_run(script, shot, wardrobe, bodies, list(zip(samples, run)))
        else:
            names = [Document().save(script.output, "nothing")]
        for sample, name in zip(samples, names):
            files.note(sample, name)
    listed = [{"name": name, "time": time} for time, name in script.timeline.keys(files)]
    text = json.dumps({"file-series-version": "1.0", "files": listed}, indent=1)
    series = script.file(script.output.save(bodies[0].name, ".series", text.encode()))
    for body in bodies:
        lines = place(script, body.name, body.matrix) + list(body.visibility)
        script.add(script.name(body.name), series, lines)

"""Settles what shaders ask about their object and their ray, and folds what is then constant."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from . import values
from .oven import Oven
from .shot import Body, Facts, Shot
from .timeline import History
from .values import Node, Value, substitute, walk

# Objects whose shaders differ cannot share a mesh, so there is a limit to how many ways they do.
VARIANT_COUNTS = (8, 256)
VARIANT_TRIANGLES = 4_000_000
RAYS = {  # and the outputs of a Light Path node that are 1 for each
    "Camera": ("Is Camera Ray",),
    "Shadow": ("Is Shadow Ray", "Ray Depth"),
    "Bounce": ("Is Diffuse Ray", "Is Reflection Ray", "Ray Depth", "Diffuse Depth"),
}
BACKFACING = values.node("NewGeometry", "Backfacing", "VALUE")


@cache
def _depends_on_place(shaders: tuple[Node, ...]) -> bool:
    """The normal of a Fresnel node is not in the tree, but that of Geometry is."""
    outputs = ("Position", "Normal", "True Normal")
    return any(node.kind == "NewGeometry" and node.output in outputs for node in walk(*shaders))


def _traits(body: Body) -> list[float]:
    numbers = [part for _, answer in body.facts.first for part in values.triple(answer)]
    return numbers + (
        []
        if body.bake_matrix is None
        else [cell for row in body.bake_matrix.copy() for cell in row]
    )


def _limit_variants(bodies: list[Body]) -> None:
    """Past the limit, a copy looks like the most similar one before it."""
    families: dict[Any, list[Body]] = {}
    for body in bodies:
        if _depends_on_place(body.shaders.first):
            body.bake_matrix = body.matrix.first.copy().freeze()
        if body.facts.first or body.bake_matrix is not None:
            asked = tuple(node for node, _ in body.facts.first)
            families.setdefault((body.shape.first, body.shaders.first, asked), []).append(body)
    for (shape, _, _), family in families.items():
        limit = int(np.clip(VARIANT_TRIANGLES // shape.triangle_count, *VARIANT_COUNTS))
        models: dict[tuple[float, ...], Body] = {}
        for body in family:
            if len(models) < limit:
                models.setdefault(tuple(_traits(body)), body)
        known, kept = np.array(list(models)), list(models.values())
        for body in family[limit:] if len(models) == limit else ():
            model = kept[int(np.abs(known - _traits(body)).sum(axis=1).argmin())]
            body.facts, body.bake_matrix = model.facts, model.bake_matrix


def _answered(shader: Node, facts: Facts, ray: str) -> Node:
    """For one kind of ray."""
    answers: dict[Node, Value] = dict(facts)

    def answer(node: Node) -> Value | None:
        if node.kind == "LightPath":
            return float(node.output in (*RAYS[ray], "Ray Length"))
        return answers.get(node)

    result = substitute(shader, answer)
    assert isinstance(result, Node)
    return result


def seen_from(shader: Node, is_behind: bool) -> Node:
    result = substitute(shader, lambda node: float(is_behind) if node is BACKFACING else None)
    assert isinstance(result, Node)
    return result


def _uniform_parts(shaders: list[Node]) -> list[Node]:
    inputs = (
        each for node in walk(*shaders) if not node.is_uniform for each in node.inputs.values()
    )
    return list({each: None for each in inputs if isinstance(each, Node) and each.is_uniform})


def _with_others(shader: Node, others: dict[str, Node]) -> Node:
    """Those that differ from it become inputs."""
    inputs = {name: other for name, other in others.items() if other is not shader}
    return values.node("Output", "", "SHADER", {**shader.inputs, **inputs}, shader.settings)


def _with_sides(shader: Node, facts: Facts) -> Node:
    """As the camera sees its front, with the inputs "Back", "Shadow" and "Bounce" for the rest."""
    others = {ray: seen_from(_answered(shader, facts, ray), False) for ray in RAYS}
    others["Back"] = seen_from(_answered(shader, facts, "Camera"), True)
    return _with_others(others.pop("Camera"), others)


def _with_backdrop(world: Node, is_seen: bool, gives_light: bool) -> Node:
    """What only the camera sees becomes the input "Backdrop"."""
    black = values.node("Output", "", "SHADER", {}, world.settings)
    seen = _answered(world, (), "Camera") if is_seen else black
    return _with_others(
        _answered(world, (), "Bounce") if gives_light else black, {"Backdrop": seen}
    )


def settle(shot: Shot, oven: Oven) -> Shot:
    """Cycles itself works out the constants, all at once, so every node that it has is understood."""
    _limit_variants(shot.bodies)
    dress = cache(lambda shaders, facts: tuple(_with_sides(each, facts) for each in shaders))
    for body in shot.bodies:
        body.shaders = body.shaders.join(body.facts).map(lambda both: dress(*both))
    for lamp in shot.lamps:
        lamp.glow = lamp.glow.map(
            lambda glow: replace(glow, shader=_answered(glow.shader, (), "Shadow"))
        )
    shot.world = shot.world.map(lambda world: _with_backdrop(world, *shot.world_rays))

    worn = {shaders: None for body in shot.bodies for shaders in body.shaders.values}
    shaders = [shader for each in worn for shader in each] + shot.world.values
    shaders += [glow.shader for lamp in shot.lamps for glow in lamp.glow.values]
    parts = _uniform_parts(shaders)
    constants = dict(zip(parts, oven.probe(parts)))
    fold: Any = cache(lambda shader: substitute(shader, constants.get))
    for body in shot.bodies if parts else ():
        body.shaders = body.shaders.map(lambda each: tuple(map(fold, each)))
    for lamp in shot.lamps:
        lamp.glow = lamp.glow.map(lambda glow: replace(glow, shader=fold(glow.shader)))
    shot.world = History(zip(shot.world.samples, map(fold, shot.world.values)))
    return shot

"""Lamps, in the units of Cycles."""

import math
import os
from functools import cache
from pathlib import Path
from typing import Any

import bpy
import mathutils
import numpy as np

from . import values
from .closures import IS_VERSION_3, find_surface
from .output import Output
from .placement import place, tidy
from .script import Script, Words, line
from .shot import Glow, Lamp, Matrix, Shot
from .values import Node, Value

# The radiance of one watt on a unit of area. Blender 4 made it exact.
AREA_RADIANCE = 1 / 4 if IS_VERSION_3 else 1 / math.pi
IES_STRENGTH = 4 * math.pi / 177.83 * 683  # what Cycles makes of the script's unit of intensity
DISC_SIDES = 16
SMALLEST_RADIUS = 1e-4  # a smaller lamp is a point
SMALLEST_DISC = 1e-3  # in radius
ABOUT_FACE = mathutils.Matrix.Diagonal((1, -1, -1, 1))  # Blender's lamps shine along -Z


def read_glow(lamp: Any, shader: Node, output: Output) -> Glow:
    data = lamp.data
    power = values.triple(values.multiply(data.color[:], data.energy))
    if min(power) < 0:
        output.warn(lamp.name, "negative light is left out")
    if not getattr(data.cycles, "cast_shadow", data.use_shadow):
        output.warn(lamp.name, "it casts shadows, as all lamps do")
    if data.type == "AREA":
        size = data.size, data.size_y if data.shape in ("RECTANGLE", "ELLIPSE") else data.size
        kind = "RECTANGLE" if data.shape in ("SQUARE", "RECTANGLE") else "ELLIPSE"
        return Glow(kind, power, size, data.spread, 0, False, shader)
    radius = data.angle if data.type == "SUN" else data.shadow_soft_size
    cone = (data.spot_size, data.spot_blend) if data.type == "SPOT" else (2 * math.pi, 0)
    return Glow(
        data.type,
        power,
        (radius, radius),
        *cone,
        getattr(data, "use_soft_falloff", IS_VERSION_3),
        shader,
    )


def _smoothstep(share: Any) -> Any:
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)


@cache
def _fit_beam(is_area: bool, half_angle: float, blend: float) -> tuple[float, float, float]:
    """The radius and edge of the `spot` that is most like Cycles' beam, and a gain on its light.

    Cycles' spot fades by the cosine, and its area by the tangent; `spot` fades by the angle.
    """
    angles = (np.arange(256) + 0.5) / 256 * min(1.25 * half_angle, math.pi / (1 + is_area))
    weights = np.sin(angles) * (np.cos(angles) if is_area else 1) * (angles[1] - angles[0])
    if is_area:  # it keeps its flux
        wanted = np.maximum(math.tan(half_angle) - np.tan(angles), 0)
        wanted *= 0.5 / (wanted @ weights)
    elif blend > 0:
        rim = math.cos(half_angle)
        wanted = _smoothstep((np.cos(angles) - rim) / ((1 - rim) * blend))
    else:
        return math.degrees(half_angle), 0, 1
    radii = half_angle * np.linspace(0.95, 1.25, 31)[:, None, None]
    edges = radii * np.geomspace(0.004, 1, 120)[None, :, None]
    shapes = _smoothstep((radii - angles) / edges)
    gains = (wanted @ weights) / (shapes @ weights) if is_area else np.ones(shapes.shape[:2])
    errors = (shapes * gains[..., None] - wanted) ** 2 @ weights
    best = np.unravel_index(errors.argmin(), errors.shape)
    radius, edge = np.degrees([radii[best[0], 0, 0], edges[best][0]])
    return round(float(radius), 3), round(float(edge), 3), float(gains[best])


def _beam(glow: Glow, matrix: Matrix) -> tuple[float, float, float]:
    if glow.kind == "SPOT":  # a scale widens or narrows the cone
        x, y, z = (abs(side) for side in matrix.to_scale())
        half_angle = math.atan2(
            math.sin(glow.cone / 2) * math.sqrt(x * y), math.cos(glow.cone / 2) * z
        )
        return _fit_beam(False, round(max(half_angle, 1e-3), 4), glow.blend)
    if glow.cone < math.pi * 0.999:
        return _fit_beam(True, max(glow.cone / 2, 1e-3), 0)
    return 180, 0, 1


def _profile(glow: Glow) -> Node | None:
    """The IES node that scales its light."""
    parts = values.factors(find_surface(glow.shader, lambda text: None).emission)[1]
    found = [part for part in parts if part.kind == "TexIES"]
    return found[0] if found and glow.kind in ("POINT", "SPOT") else None


def _save_profile(script: Script, name: str, profile: Node) -> list[str]:
    settings = profile.settings
    path = Path(bpy.path.abspath(settings["filepath"]))
    if settings["mode"] == "INTERNAL" and "ies" in settings:
        content = settings["ies"].as_string().encode()
    elif settings["mode"] == "EXTERNAL" and path.is_file():
        script.output.inputs.add(os.path.abspath(path))
        content = path.read_bytes()
    else:
        script.output.warn(name, "its IES file is missing, and it shines evenly")
        return []
    return [f"ies {script.file(script.output.save(name, '.ies', content))}"]


def _color(script: Script, name: str, glow: Glow, has_profile: bool) -> Value:
    def warn(text: str) -> None:
        script.output.warn(name, text)

    color, parts = values.factors(find_surface(glow.shader, warn).emission)
    for part in parts:
        is_plain = part.kind == "TexIES" or (part.kind, part.output) == (
            "LightFalloff",
            "Quadratic",
        )
        strength = part.inputs.get("Strength", 1.0)
        if not is_plain or isinstance(strength, Node):
            warn("the textures and falloff in the lamp's nodes are left out, and it shines evenly")
        color = values.multiply(color, 1.0 if isinstance(strength, Node) else strength)
    return values.multiply(values.multiply(color, glow.power), IES_STRENGTH if has_profile else 1.0)


def _frame(glow: Glow, matrix: Matrix) -> Matrix:
    """Of the lamp's prototype. Only an area is scaled with its object."""
    if glow.kind in ("RECTANGLE", "ELLIPSE"):
        x, y, z = (matrix.col[axis].xyz for axis in range(3))
        normal = x.cross(y).normalized()
        columns = x * glow.size[0], y * glow.size[1], normal if normal @ z > 0 else -normal
        frame = mathutils.Matrix(columns).transposed().to_4x4()
        frame.translation = matrix.translation
        return frame @ ABOUT_FACE
    back = matrix.col[2].xyz.normalized()
    turn = back.to_track_quat("Z", "Y") if matrix.is_negative else matrix.to_quaternion()
    return mathutils.Matrix.LocRotScale(matrix.translation, turn, None) @ ABOUT_FACE


def _prototype(lamp: Lamp, has_profile: bool) -> str:
    """A spot of Blender 3 dims by the cosine to its axis, as a flat disc does."""
    kind = lamp.glow.first.kind
    if kind == "SUN" or has_profile:
        return "point"
    if kind == "POINT" or (kind == "SPOT" and not IS_VERSION_3):
        is_round = any(glow.size[0] > SMALLEST_RADIUS for glow in lamp.glow.values)
        return "sphere" if is_round else "point"
    return "quad" if kind == "RECTANGLE" else "polygon"


def _radius(glow: Glow, prototype: str) -> float:
    return max(glow.size[0], SMALLEST_RADIUS if prototype == "sphere" else SMALLEST_DISC)


def _gain(glow: Glow, matrix: Matrix, prototype: str) -> float:
    """From Blender's strength to the script's `light`."""
    if glow.kind == "SUN":
        return 1
    if glow.kind in ("POINT", "SPOT"):
        disc = 1 if prototype == "point" else math.pi * _radius(glow, prototype) ** 2
        return 1 / (4 * math.pi * disc)
    frame = _frame(glow, matrix)
    area: float = frame.col[0].xyz.cross(frame.col[1].xyz).length
    area *= math.pi / 4 if glow.kind == "ELLIPSE" else 1
    return AREA_RADIANCE / area if area > 1e-12 else 0


def _disc() -> str:
    """With the area of a circle 1 wide."""
    step = 2 * math.pi / DISC_SIDES
    radius = 0.5 * math.sqrt(step / math.sin(step))
    corners = ((math.cos(step * side), math.sin(step * side), 0) for side in range(DISC_SIDES))
    return line(["points", *tidy((radius * each for corner in corners for each in corner), 4)])


def _placement(script: Script, lamp: Lamp, prototype: str, is_aimed: bool) -> list[str]:
    states = lamp.glow.join(lamp.matrix)
    if lamp.glow.first.kind == "SUN":
        toward = lamp.matrix.map(lambda matrix: ("at", *tidy(matrix.col[2].xyz.normalized()), 0))
        sizes = lamp.glow.map(lambda glow: ("size", round(math.degrees(glow.size[0]), 4)))
        return script.animated(toward) + script.animated(sizes)
    frames = states.map(lambda state: _frame(*state))
    if not is_aimed:
        frames = lamp.matrix.map(lambda matrix: mathutils.Matrix.Translation(matrix.translation))
    lines = place(script, lamp.name, frames)
    if lamp.glow.first.kind in ("POINT", "SPOT") and prototype != "point":
        radii = lamp.glow.map(lambda glow: _radius(glow, prototype))
        lines += script.animated(radii.map(lambda radius: ("size", 2 * radius)))
        if prototype == "sphere" and lamp.glow.first.is_soft:
            lines += script.animated(radii.map(lambda radius: ("soften", radius)))
    return lines


def _write_lamp(script: Script, lamp: Lamp) -> None:
    kind, profile = lamp.glow.first.kind, _profile(lamp.glow.first)
    lines = _save_profile(script, lamp.name, profile) if profile else []
    has_profile = bool(lines)
    prototype = _prototype(lamp, has_profile)
    states = lamp.glow.join(lamp.matrix)
    beams = states.map(lambda state: _beam(*state))

    def light(moment: tuple[tuple[Glow, Matrix], bool]) -> Words:
        (glow, matrix), is_present = moment
        gain = _gain(glow, matrix, prototype) * _beam(glow, matrix)[2] * is_present
        color = values.triple(_color(script, lamp.name, glow, has_profile))
        return "light", *(float(f"{max(gain * channel, 0):.5g}") for channel in color)

    lights = states.join(lamp.presence).map(light)
    if lights.values == [("light", 0, 0, 0)]:
        return
    has_cone = any(beam[0] < 180 for beam in beams.values)
    lines += [_disc()] if prototype == "polygon" else []
    is_aimed = has_cone or has_profile or kind != "POINT"
    lines += _placement(script, lamp, prototype, is_aimed) + script.animated(lights)
    lines += script.animated(beams.map(lambda beam: ("spot", *beam[:2]))) if has_cone else []
    if prototype == "point":
        lines += [each for each in lamp.visibility if each == "hide reflection"]
    else:
        rays = (each.split()[1] for each in lamp.visibility)
        lines += ["color 0 0 0", "filter 1 1 1", line(["hide", *rays])]
    script.add(script.name(lamp.name), prototype, lines)


def write(script: Script, shot: Shot) -> None:
    for lamp in shot.lamps:
        _write_lamp(script, lamp)

"""The world as the script's sky: a colour, its own map, or a map that is baked from its nodes."""

import math
from typing import Any

import numpy as np

from . import pictures, values
from .closures import find_surface
from .maps import linear_map
from .oven import Oven, sheet
from .script import Script, Words, line
from .shapes import Array
from .shot import Shot
from .timeline import History
from .values import Node, Value

PLAIN_WIDTH, FINE_WIDTH, MOST_WIDTH = 512, 2048, 4096  # of a baked map
SUN_WINDOW = 12  # texels on each side of the brightest
SUN_FINENESS = 16  # along each of those; a bake's own samples do not fill a texel evenly
GRID_TEXELS = 8  # along a quad of the sphere that is baked
DIRECTION = values.node("TexCoord", "Generated", "VECTOR")


def _turn_of(picture: Node) -> float | None:
    """In degrees, if its coordinates are only turned about Z."""
    source, matrix = linear_map(picture.inputs.get("Vector", DIRECTION))
    is_direction = source is values.POSITION or (
        isinstance(source, Node)
        and source.kind == "TexCoord"
        and source.output in ("Generated", "Object")
    )
    angle = math.atan2(matrix[1, 0], matrix[0, 0])
    cosine, sine = math.cos(angle), math.sin(angle)
    turn = abs(matrix[2, 2]) * np.array([[cosine, -sine, 0, 0], [sine, cosine, 0, 0], [0, 0, 1, 0]])
    return (
        -math.degrees(angle) if is_direction and np.allclose(matrix[:3], turn, atol=1e-5) else None
    )


def _as_own_map(radiance: Value) -> tuple[Node, float, float] | None:
    """Its Environment node, strength and turn."""
    gain, parts = values.factors(radiance)
    if len(parts) != 1 or parts[0].kind != "TexEnvironment" or len(set(values.triple(gain))) > 1:
        return None
    settings, turn = parts[0].settings, _turn_of(parts[0])
    is_plain = settings["projection"] == "EQUIRECTANGULAR" and pictures.is_readable(
        settings["image"], True
    )
    return (parts[0], values.triple(gain)[0], turn) if is_plain and turn is not None else None


def _bake_window(
    oven: Oven, radiance: Value, width: int, box: tuple[int, int, int, int], fineness: int
) -> Array:
    """On a sphere whose positions, and so its generated coordinates, are the directions."""
    left, bottom, right, top = box
    across, up = (
        np.linspace(0, 1, -(-side // GRID_TEXELS) + 1) for side in (right - left, top - bottom)
    )
    places = np.stack(np.meshgrid(across, up), axis=-1)
    longitudes = (0.5 - (left + places[..., 0] * (right - left)) / width) * 2 * math.pi
    latitudes = ((bottom + places[..., 1] * (top - bottom)) / width - 0.25) * 2 * math.pi
    level = np.cos(latitudes)
    ways = np.stack(
        [level * np.cos(longitudes), level * np.sin(longitudes), np.sin(latitudes)], axis=-1
    )
    size = (right - left) * fineness, (top - bottom) * fineness
    fine = oven.bake(sheet(ways, places), [[radiance]], size, 1)[0]
    return np.asarray(fine.reshape(top - bottom, fineness, -1, fineness, 3).mean(axis=(1, 3)))


def _bake(oven: Oven, radiance: Value) -> Array:
    """A sun is a few texels wide, so the brightest place is baked again with care."""
    nodes = [node for node in values.walk(radiance) if node.kind.startswith("Tex")]
    widths = [node.settings["image"].size[0] for node in nodes if node.settings.get("image")]
    is_smooth = all(
        node.kind in ("TexCoord", "TexGradient", "TexEnvironment")
        or (node.kind == "TexSky" and not node.settings.get("sun_disc"))
        for node in nodes
    )
    width = min(max([PLAIN_WIDTH if is_smooth else FINE_WIDTH, *widths]), MOST_WIDTH) // 2 * 2
    picture = _bake_window(oven, radiance, width, (0, 0, width, width // 2), 1)
    if not is_smooth:
        row, column = map(int, np.unravel_index(picture.sum(axis=2).argmax(), picture.shape[:2]))
        reach = int(min(SUN_WINDOW / math.sin(math.pi * (row + 0.5) / (width // 2)), width // 2))
        bottom, top = max(row - SUN_WINDOW, 0), min(row + SUN_WINDOW, width // 2)
        box = column - reach, bottom, column + reach, top
        columns = np.arange(column - reach, column + reach) % width
        picture[bottom:top, columns] = _bake_window(oven, radiance, width, box, SUN_FINENESS)
    return picture


def _write_map(script: Script, name: str, states: History[tuple[float, float]]) -> None:
    if states.is_still:
        strength, turn = states.first
        script.set(line(["sky", script.file(name), "intensity", strength, "angle", round(turn, 4)]))
        return
    keys, turn = History[Words](), states.first[1]
    for sample, (strength, wrapped) in zip(states.samples, states.values):
        turn = wrapped + 360 * round((turn - wrapped) / 360)
        keys.note(sample, ("sky", "intensity", strength, "angle", round(turn, 4)))
    script.set(f"sky {script.file(name)}", *script.animated(keys))


def write(script: Script, shot: Shot, oven: Oven) -> None:
    if not shot.world.values:
        script.set("sky 0 0 0")
        return
    output, first = script.output, shot.world.first

    def warn(text: str) -> None:
        output.warn(first.settings["name"], text)

    if "Volume" in first.inputs:
        warn("the world's volume is left out")
    for node in values.walk(first):
        if node.kind == "TexCoord" and node.output in ("Window", "Camera"):
            warn(f"{node.output} coordinates are baked, and do not follow the camera")
        if node.settings.get("image") and pictures.is_missing(node.settings["image"]):
            warn(f"the picture '{node.settings['image'].name}' is missing, and shows as pink")
    radiances = script.timeline.held(shot.world).map(lambda each: find_surface(each, warn).emission)
    if not any(isinstance(each, Node) for each in radiances.values):
        colors = radiances.map(lambda each: ("sky", *(max(x, 0) for x in values.triple(each))))
        script.set(*script.animated(colors))
        return
    varying = next(each for each in radiances.values if isinstance(each, Node))
    own = _as_own_map(varying)
    if own and all(values.equals(each, 0) or _as_own_map(each) for each in radiances.values):
        name = pictures.copy_image(own[0].settings["image"], output)
        dark = (own[0], 0.0, own[2])
        _write_map(script, name, radiances.map(lambda each: (_as_own_map(each) or dark)[1:]))
        return
    gain, parts = values.factors(varying)
    if any(
        values.factors(each)[1] != parts for each in radiances.values if not values.equals(each, 0)
    ):
        warn("of the world's animation, only that of its strength is carried")
    strength = max(values.triple(gain))
    name = output.save("sky", ".hdr", pictures.hdr(_bake(oven, values.divide(varying, strength))))
    _write_map(
        script,
        name,
        radiances.map(lambda each: (max(*values.triple(values.factors(each)[0]), 0), 0)),
    )


def _backdrop(script: Script, shot: Shot, oven: Oven) -> Words:
    """What the camera sees, if that is not the sky which gives the light."""
    seen = shot.world.map(lambda world: world.inputs.get("Backdrop"))
    if not any(seen.values):
        return ()
    name, shader = shot.world.first.settings["name"], next(filter(None, seen.values))
    assert isinstance(shader, Node)
    if not seen.is_still:
        script.output.warn(name, "the sky that only the camera sees stays as it is at the start")
    radiance = find_surface(shader, lambda text: script.output.warn(name, text)).emission
    if not isinstance(radiance, Node):
        return tuple(max(channel, 0) for channel in values.triple(radiance))
    picture = pictures.hdr(_bake(oven, radiance))
    return (script.file(script.output.save("background", ".hdr", picture)),)


def write_background(script: Script, scene: Any, shot: Shot, oven: Oven, is_clipped: bool) -> None:
    """On an opaque film the world shows through a catcher, and past the camera's far plane."""
    if scene.render.film_transparent:
        script.set(
            "background transparent" + ("" if scene.cycles.film_transparent_glass else " straight")
        )
        return
    own = _backdrop(script, shot, oven)
    if own or is_clipped or any("catcher" in body.visibility for body in shot.bodies):
        script.set(line(["background opaque", *own]))
        for body in (body for body in shot.bodies if "holdout" in body.visibility):
            script.output.warn(body.name, "the holdout shows the world, and cuts no hole in it")

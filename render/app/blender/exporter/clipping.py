"""The renderer's cameras see without end. Where Blender's would not, a holdout hides the rest."""

import itertools

import numpy as np

from .placement import tidy
from .script import Script, line
from .shapes import Array, Shape
from .shot import Shot, View

MARGIN = 1.5  # on the size of the view, for the blur of its rim
MOST_VIEWS = 16
RAYS = 24, 96  # across and up; what they all miss is too thin to matter
MOST_STRAY = 0.25  # of the reach: how far a camera may go from the middle of a screen that is still
LOOKS = ["holdout", "hide shadow reflection", "unlit", "color 0 0 0"]


def find_boxes(shot: Shot) -> Array:
    """Matrices that take the cube from -1 to 1 around each body, where it starts and ends."""
    fitted: dict[Shape, Array] = {}
    boxes = []
    for body, end in itertools.product(shot.bodies, (0, -1)):
        shape = body.shape.values[end]
        if shape not in fitted:
            positions = shot.spool.get(shape.positions)
            low, high = positions.min(axis=0), positions.max(axis=0)
            fitted[shape] = np.diag([*np.maximum(high - low, 1e-6 * (high - low).max()) / 2, 1])
            fitted[shape][:3, 3] = (low + high) / 2
        if end == 0 or not (body.matrix.is_still and body.shape.is_still):
            boxes.append(np.array(body.matrix.values[end]) @ fitted[shape])
    return np.array(boxes).reshape(-1, 4, 4)


def _half_sides(view: View, aspect: float) -> Array:
    """At the far plane."""
    halves = np.array([aspect, 1]) / 2 + np.abs(view.shift)
    return np.asarray(halves * view.height * (1 if view.is_parallel else view.reach))


def _is_met(box: Array, starts: Array, ways: Array) -> bool:
    """By any of these rays."""
    if not np.isfinite(box).all() or np.linalg.det(box) == 0:
        return False
    inverse = np.linalg.inv(box)
    starts, ways = starts @ inverse[:3, :3].T + inverse[:3, 3], ways @ inverse[:3, :3].T + 1e-30
    times = np.sort([(-1 - starts) / ways, (1 - starts) / ways], axis=0)
    return bool((np.maximum(times[0].max(axis=1), 0) <= times[1].min(axis=1)).any())


def cuts_any(views: list[View], boxes: Array, aspect: float) -> bool:
    """Whether the view, past its far plane, meets a box."""
    places = np.array([*itertools.product(*(np.linspace(-1, 1, count) for count in RAYS))])
    for view in views[:: -(-len(views) // MOST_VIEWS)]:
        own = np.array(view.matrix.normalized().inverted_safe()) @ boxes
        starts = np.column_stack([places * _half_sides(view, aspect), [-view.reach] * len(places)])
        ways = starts * (0, 0, 1) if view.is_parallel else starts
        depths = np.abs(own[:, 2, :3]).sum(axis=1) - own[:, 2, 3]
        if any(_is_met(box, starts, ways) for box in own[depths > view.reach]):
            return True
    return False


def add_screen(
    script: Script, camera: str, views: list[View], aspect: float, lines: list[str]
) -> None:
    """One that moves would have the light worked out for each frame. So around a camera that goes
    only a little way, a ball stands still."""
    view = max(views, key=lambda each: each.height)
    across, up = _half_sides(view, aspect)
    eyes = np.array([each.matrix.translation for each in views])
    middle = (eyes.min(axis=0) + eyes.max(axis=0)) / 2
    is_near = np.linalg.norm(eyes - middle, axis=1).max() < MOST_STRAY * view.reach
    if is_near and not view.is_parallel and any(each.matrix != view.matrix for each in views):
        radius = (view.reach**2 + across**2 / 3) ** 0.5  # the mean distance of the far plane
        prototype, placing = "sphere", [line(["at", *tidy(middle)]), line(["size", 2 * radius])]
    else:
        size = line(["size", 2 * MARGIN * across, 2 * MARGIN * up, 1])
        prototype, placing = "quad", [f"parent {camera}", line(["at", 0, 0, -view.reach]), size]
    script.add(script.name("Clip End"), prototype, lines + placing + LOOKS)

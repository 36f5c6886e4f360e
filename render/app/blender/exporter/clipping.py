"""The renderer's cameras see without end. Where Blender's would not, a holdout hides the rest."""

import itertools

import numpy as np

from .script import Script, line
from .shapes import Array, Shape
from .shot import Shot, View

MARGIN = 1.5  # on the size of the view, for the blur of its rim
MOST_VIEWS = 32


def _box(shot: Shot, shape: Shape) -> Array:
    positions = shot.spool.get(shape.positions)
    return np.array([*itertools.product(*zip(positions.min(0), positions.max(0)), [1])])


def find_corners(shot: Shot) -> Array:
    """Of the box of each body, where it starts and where it ends. One for each row, as x y z 1."""
    boxes: dict[Shape, Array] = {}
    corners = [np.zeros((0, 8, 4))]
    for body, end in itertools.product(shot.bodies, (0, -1)):
        shape = body.shape.values[end]
        if shape not in boxes:
            boxes[shape] = _box(shot, shape)
        if end == 0 or not (body.matrix.is_still and body.shape.is_still):
            corners.append((boxes[shape] @ np.array(body.matrix.values[end]).T)[None])
    return np.concatenate(corners)


def _half_sides(view: View, aspect: float) -> Array:
    """At the far plane."""
    halves = np.array([aspect, 1]) / 2 + np.abs(view.shift)
    return np.asarray(halves * view.height * (1 if view.is_parallel else view.reach))


def cuts_any(views: list[View], corners: Array, aspect: float) -> bool:
    """Whether a box reaches past the far plane, and is not all to one side of the view."""
    for view in views[:: -(-len(views) // MOST_VIEWS)]:
        places = corners @ np.array(view.matrix.normalized().inverted_safe()).T
        depths = -places[..., 2:3] / view.reach
        limits = _half_sides(view, aspect) * (1 if view.is_parallel else depths)
        is_aside = (places[..., :2] > limits).all(1) | (places[..., :2] < -limits).all(1)
        if ((depths > 1).any(axis=(1, 2)) & ~is_aside.any(1)).any():
            return True
    return False


def add_screen(script: Script, camera: str, view: View, aspect: float, lines: list[str]) -> None:
    across, up = 2 * MARGIN * _half_sides(view, aspect)
    placing = [f"parent {camera}", line(["at", 0, 0, -view.reach]), line(["size", across, up, 1])]
    looks = ["holdout", "hide shadow reflection"]
    script.add(script.name("Clip End"), "quad", lines + placing + looks)

"""Matrices as a place, a turn and a scale."""

import math
from typing import Any

import mathutils
import numpy as np

from .script import Script, Words
from .shot import Matrix
from .timeline import History

SHEAR_SLACK = 1e-4  # the cosine between two axes that still counts as square
Placement = tuple[Any, Any, Any]  # a Vector, a Quaternion and a Vector


def is_sheared(matrix: Matrix) -> bool:
    x, y, z = (column.normalized() for column in matrix.to_3x3().col)
    return bool(max(abs(x @ y), abs(y @ z), abs(z @ x)) > SHEAR_SLACK)


def _factor(matrix: Matrix, earlier: Any) -> tuple[Placement, Placement]:
    """By its singular values. Their axes keep the order and signs that they had before."""
    outer, scales, inner = np.linalg.svd(np.array(matrix.to_3x3()))
    likeness = np.array(earlier.to_matrix()) @ inner.T
    order = np.abs(likeness).argmax(axis=1)
    order = order if len(set(order)) == 3 else np.arange(3)
    signs = np.where(likeness[range(3), order] < 0, -1, 1)
    outer, scales, inner = outer[:, order] * signs, scales[order], inner[order] * signs[:, None]
    for turn in (outer.T, inner):
        if np.linalg.det(turn) < 0:
            turn[2] *= -1
            scales[2] *= -1
    first, second = (mathutils.Matrix(turn.tolist()).to_quaternion() for turn in (outer, inner))
    still = mathutils.Vector((0, 0, 0)), second, mathutils.Vector((1, 1, 1))
    return (matrix.translation, first, mathutils.Vector(scales)), still


def placements(matrices: History[Matrix]) -> list[History[Placement]]:
    """The outermost first. There are two if it shears, as a turned child of a stretched parent does."""
    if not any(map(is_sheared, matrices.values)):
        return [matrices.map(lambda matrix: matrix.decompose())]
    outer, inner = History[Placement](), History[Placement]()
    for sample, matrix in zip(matrices.samples, matrices.values):
        parts = _factor(matrix, inner.values[-1][1] if inner.values else mathutils.Quaternion())
        outer.note(sample, parts[0])
        inner.note(sample, parts[1])
    return [outer, inner]


def tidy(values: Any, decimals: int = 6) -> tuple[float, ...]:
    """Without the noise that turning leaves around zero."""
    return tuple(round(value, decimals) for value in values)


def _angles(placement: History[Placement]) -> History[Words]:
    angles, euler = History[Words](), mathutils.Euler((0, 0, 0), "YXZ")
    for sample, (_, turn, _) in zip(placement.samples, placement.values):
        euler = turn.to_euler("YXZ", euler)
        angles.note(sample, ("angle", *tidy(map(math.degrees, euler), 4)))
    return angles


def place(script: Script, label: str, matrices: History[Matrix]) -> list[str]:
    """The statements that put an object there. A parent that they need is added to the script."""
    lines: list[str] = []
    for placement in placements(matrices):
        if lines:
            parent = script.name(f"{label} frame")
            script.add(parent, "point", lines)
            lines = [f"parent {parent}"]
        lines += script.animated(placement.map(lambda each: ("at", *tidy(each[0]))))
        lines += script.animated(_angles(placement))
        sizes = placement.map(lambda each: ("size", *(float(f"{side:.5g}") for side in each[2])))
        lines += script.animated(sizes)
        lines = [each for each in lines if each not in ("angle 0 0 0", "size 1 1 1")]
    return lines

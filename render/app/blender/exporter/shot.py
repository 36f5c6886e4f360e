"""All that was recorded of a scene, as plain data."""

from dataclasses import dataclass, field
from typing import Any

from .shapes import Shape, Spool
from .timeline import History
from .values import Color, Node

Matrix = Any  # of mathutils
Facts = tuple[tuple[Node, float | Color], ...]  # what nodes such as Object Info give for one object


@dataclass(slots=True)
class Thing:
    """An object or one instance of it."""

    name: str
    visibility: tuple[str, ...]  # statements, such as "holdout"
    is_blurred: bool
    matrix: History[Matrix] = field(default_factory=History)
    presence: History[bool] = field(default_factory=History)
    last_sample: int = -1

    def appear(self, sample: int, matrix: Matrix) -> None:
        self.end_before(sample)
        self.presence.note(sample, True)
        self.matrix.note(sample, matrix)
        self.last_sample = sample

    def end_before(self, sample: int) -> None:
        if self.last_sample + 1 < sample:
            self.presence.note(self.last_sample + 1, False)


@dataclass(slots=True)
class Body(Thing):
    shape: History[Shape] = field(default_factory=History)
    shaders: History[tuple[Node, ...]] = field(default_factory=History)  # one for each slot
    facts: History[Facts] = field(default_factory=History)
    bake_matrix: Matrix = None  # set if its shaders depend on where it stands


@dataclass(frozen=True)
class Glow:
    """A lamp at one time. Angles are whole ones, in radians."""

    kind: str  # POINT, SPOT, SUN, RECTANGLE or ELLIPSE
    power: Color
    size: tuple[float, float]  # the sides of an area; or the radius, or a sun's angle, twice
    cone: float  # of a spot, or the spread of an area
    blend: float
    is_soft: bool  # in its falloff, as a disc that faces each point that it lights
    shader: Node


@dataclass(slots=True)
class Lamp(Thing):
    glow: History[Glow] = field(default_factory=History)


@dataclass(frozen=True)
class View:
    """A camera at one time."""

    name: str
    matrix: Matrix
    is_parallel: bool
    height: float  # of a parallel view, or of another at a distance of 1
    shift: tuple[float, float]  # in heights
    focus: tuple[float, float]  # the distance, and the aperture's radius
    reach: float  # the depth of its far plane


@dataclass
class Shot:
    spool: Spool
    width: int
    height: int
    bodies: list[Body] = field(default_factory=list)
    lamps: list[Lamp] = field(default_factory=list)
    views: History[View] = field(default_factory=History)  # empty if there is no camera
    world: History[Node] = field(default_factory=History)  # empty if there is none
    world_rays: tuple[bool, bool] = True, True  # whether the camera sees it, and diffuse rays do
    exposure: History[float] = field(default_factory=History)

"""Cameras, and the cuts between them."""

import math
from itertools import groupby
from typing import Any

import mathutils

from . import clipping
from .output import ExportError, Output
from .placement import tidy
from .script import Script, Words, line
from .shot import Shot, View
from .timeline import History

FILM_WIDTH_MM = 36  # of the script's `lens`
VERTICAL_SLOPE = 1e-6  # a view that is steeper has Y up, in the script
AIM_DISTANCE = 10  # at least; far enough that rounding does not turn the view


def choose_camera(scene: Any, frame: int) -> Any:
    """That of the latest marker, or else of the first. None if no marker has one."""
    markers = [
        each for each in scene.timeline_markers if each.camera and not each.camera.hide_render
    ]
    passed = [each for each in markers if each.frame <= frame]
    if passed:
        return max(passed, key=lambda each: each.frame).camera
    return min(markers, key=lambda each: each.frame).camera if markers else None


def _read_focus(camera: Any, output: Output) -> tuple[float, float]:
    lens, dof = camera.data, camera.data.dof
    if not dof.use_dof:
        return 0, 0
    if dof.aperture_blades >= 3 or dof.aperture_ratio != 1:
        output.warn(camera.name, "the aperture's blades and ratio are left out, and it is round")
    distance, target = dof.focus_distance, dof.focus_object
    if target:
        bone = target.pose and target.pose.bones.get(getattr(dof, "focus_subtarget", ""))
        point = (target.matrix_world @ bone.matrix if bone else target.matrix_world).translation
        own = camera.matrix_world
        distance = abs((point - own.translation) @ own.col[2].xyz.normalized())
    focal_length = 1 if lens.type == "ORTHO" else lens.lens / 1000
    return distance, focal_length / (2 * max(dof.aperture_fstop, 1e-5))


def read_view(camera: Any, aspect: float, output: Output) -> View:
    if camera.type != "CAMERA":
        raise ExportError(f"the scene's camera, '{camera.name}', is not a camera")
    lens = camera.data
    if lens.type not in ("PERSP", "ORTHO"):
        output.warn(camera.name, "the panorama is replaced by a perspective view")
    fits_width = lens.sensor_fit == "HORIZONTAL" or (lens.sensor_fit == "AUTO" and aspect > 1)
    fitted = aspect if fits_width else 1  # the side that the sensor spans, in heights
    sensor = lens.sensor_height if lens.sensor_fit == "VERTICAL" else lens.sensor_width
    span = lens.ortho_scale if lens.type == "ORTHO" else sensor / lens.lens
    return View(
        camera.name,
        camera.matrix_world.copy(),
        lens.type == "ORTHO",
        span / fitted,
        (lens.shift_x * fitted, lens.shift_y * fitted),
        _read_focus(camera, output),
        lens.clip_end,
    )


def _aim(view: View) -> tuple[tuple[float, ...], tuple[float, ...], float]:
    """Where it stands, a point ahead, and its roll from the upright that those two imply."""
    eye, back = view.matrix.translation, view.matrix.col[2].xyz.normalized()
    reach = max(AIM_DISTANCE, round(eye.length))
    at = tuple(float(line([each])) for each in tidy(eye))
    way = tidy((-reach * each for each in back), 4)
    is_vertical = math.hypot(*way[:2]) < VERTICAL_SLOPE * reach
    back = -mathutils.Vector(way).normalized()
    right = mathutils.Vector((0, 1, 0) if is_vertical else (0, 0, 1)).cross(back).normalized()
    up = view.matrix.col[1].xyz
    roll = math.degrees(math.atan2(-(up @ right), up @ back.cross(right)))
    return at, tuple(a + b for a, b in zip(at, way)), round(roll, 3)


def _statements(script: Script, views: History[View], aspect: float) -> list[str]:
    aims, rolls, roll = views.map(_aim), History[Words](), 0.0
    for sample, (_, _, wrapped) in zip(aims.samples, aims.values):
        roll = wrapped + 360 * round((roll - wrapped) / 360)
        rolls.note(sample, ("angle", 0, 0, roll))

    def lens(view: View) -> Words:
        if view.is_parallel:
            return "ortho", view.height
        return "lens", FILM_WIDTH_MM / (view.height * aspect), "mm"

    tracks: list[History[Words]] = [
        aims.map(lambda aim: ("at", *aim[0])),
        aims.map(lambda aim: ("lookat", *aim[1])),
        rolls,
        views.map(lens),
        views.map(lambda view: ("shift", *view.shift)),
        views.map(lambda view: ("focus", *view.focus)),
    ]
    lines = [each for track in tracks for each in script.animated(track)]
    return [each for each in lines if each not in ("angle 0 0 0", "shift 0 0", "focus 0 0")]


def write(script: Script, shot: Shot) -> bool:
    """Each run of frames from one camera is an object. Returns whether any has a far plane."""
    if not shot.views.values:
        return False
    timeline, views, aspect = script.timeline, shot.views, shot.width / shot.height
    boxes, is_clipped = clipping.find_boxes(shot), False

    def camera_of(sample: int) -> tuple[str, bool]:
        view = views.at(timeline.middle(sample))
        return view.name, view.is_parallel

    for (name, _), group in groupby(range(len(timeline.times)), camera_of):
        samples, camera, presence = list(group), script.name(name), []
        run = History((sample, views.at(sample)) for sample in samples)
        if len(samples) < len(timeline.times):
            start, end = timeline.switch_time(samples[0]), timeline.switch_time(samples[-1])
            presence.append(f"visible {start:.10g} {end + timeline.frames.step:.10g}")
        script.add(camera, "camera", presence + _statements(script, run, aspect))
        if clipping.cuts_any(run.values, boxes, aspect):
            clipping.add_screen(script, camera, run.values, aspect, presence)
            is_clipped = True
    return is_clipped

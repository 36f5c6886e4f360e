"""The settings of the whole movie: its frames, its film and its view transform."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from .oven import Oven, remove_scene
from .script import Script, line
from .shot import Shot

TONEMAPS = {"Standard": "clip", "AgX": "agx", "Khronos PBR Neutral": "neutral"}
TABLE_SIDE, TABLE_TOE, TABLE_STOPS = 65, 2.0**-12, 22  # as docs/script.md has a table of tones
# The deviation of each of Cycles' filters, for a width of one pixel.
FILTER_DEVIATIONS = {"BLACKMAN_HARRIS": 0.278, "GAUSSIAN": 0.25}
BOX_DEVIATION, MOST_DEVIATION = 12**-0.5, 0.8


def _tabulate(scene: Any, oven: Oven) -> bytes:
    """Blender itself shows a lattice of colours, so any transform, look or curve is carried."""
    steps = TABLE_TOE * (np.exp2(np.linspace(0, TABLE_STOPS, TABLE_SIDE)) - 1)
    blue, green, red = np.meshgrid(steps, steps, steps, indexing="ij")
    rows = np.stack([red, green, blue, np.ones_like(red)], axis=-1).reshape(-1, TABLE_SIDE, 4)
    with ExitStack() as undo:
        image = bpy.data.images.new("tones", TABLE_SIDE, TABLE_SIDE**2, float_buffer=True)
        undo.callback(bpy.data.images.remove, image)
        image.pixels.foreach_set(rows[::-1].astype(np.float32).ravel())
        shown = scene.copy()
        undo.callback(remove_scene, shown)
        shown.view_settings.exposure = shown.render.dither_intensity = 0
        form = shown.render.image_settings
        form.file_format, form.color_mode, form.color_depth = "PNG", "RGB", "16"
        form.color_management = "FOLLOW_SCENE"
        image.save_render(str(oven.scratch / "tones.png"), scene=shown)
    return (oven.scratch / "tones.png").read_bytes()


def _tonemap(script: Script, scene: Any, oven: Oven) -> str:
    view = scene.view_settings
    is_graded = view.look != "None" or view.gamma != 1 or view.use_curve_mapping
    is_graded |= getattr(view, "use_white_balance", False)
    is_graded |= scene.display_settings.display_device != "sRGB"
    if view.view_transform in TONEMAPS and not is_graded:
        return TONEMAPS[view.view_transform]
    return script.file(script.output.save(view.view_transform, ".png", _tabulate(scene, oven)))


def _has_compositing(scene: Any) -> bool:
    nodes = scene.node_tree.nodes if scene.use_nodes and scene.node_tree else ()
    idle = ("R_LAYERS", "COMPOSITE", "VIEWER", "DENOISE", "REROUTE", "FRAME")
    return scene.render.use_compositing and any(node.type not in idle for node in nodes)


def warn(script: Script, scene: Any, is_in_render: bool) -> None:
    """Within a render, Blender itself sees to the region, the compositor and the view layers."""
    render = scene.render
    cases = {
        "pixels are square, and not of its aspect": render.pixel_aspect_x != render.pixel_aspect_y,
        "Freestyle's lines are left out": render.use_freestyle,
        "stereoscopy is left out, and there is one view": render.use_multiview,
    }
    if not is_in_render:
        cases |= {
            "the render region is left out; --region gives one": render.use_border,
            "the compositor's nodes are left out": _has_compositing(scene),
            "only one view layer is exported": sum(layer.use for layer in scene.view_layers) > 1,
        }
    for text in (text for text, holds in cases.items() if holds):
        script.output.warn(scene.name, text)


def write(script: Script, scene: Any, shot: Shot, oven: Oven) -> None:
    timeline, frames = script.timeline, script.timeline.frames
    script.set(f"image {shot.width} {shot.height}", line(["fps", timeline.fps]))
    if len(frames) == 1 and timeline.shutter > 0:  # a shutter needs the time between frames
        script.set(f"time {frames[0]} {frames[0] + frames.step} loop")
    else:
        script.set(f"time {frames[0]} {frames[-1]}")
    if timeline.shutter > 0:
        script.set(line(["shutter", timeline.shutter / frames.step]))
    if shot.exposure.values != [0]:
        script.set(*script.animated(timeline.held(shot.exposure).map(lambda x: ("exposure", x))))
    script.set(f"tonemap {_tonemap(script, scene, oven)}")
    deviation = FILTER_DEVIATIONS.get(scene.cycles.pixel_filter_type, 0) * scene.cycles.filter_width
    if deviation > BOX_DEVIATION:
        script.set(line(["antialias", round(min(deviation, MOST_DEVIATION), 3)]))
    if scene.render.dither_intensity > 0:
        script.set("dither")

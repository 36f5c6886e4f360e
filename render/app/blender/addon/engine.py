"""The render engine. Blender makes one for each frame, so an animation's job is kept outside it."""

import time
from typing import Any

import bpy
import numpy as np

from . import passes
from .exporter import Cancelled, ExportError, export_scene
from .exr import Picture
from .job import Failure, Job
from .turns import Turns

NAME = "PATCHLIGHT"
EXPORT_SHARE = 0.2  # of the progress of a first frame

_jobs: dict[tuple[str, str], Job] = {}  # by scene and view layer


def end_jobs(*_: object) -> None:
    while _jobs:
        _jobs.popitem()[1].close()


bpy.app.handlers.persistent(end_jobs)


def _frames(scene: Any, is_animation: bool) -> range:
    """`blender -f N` is an animation too, whose frame may lie outside the scene's."""
    frames = range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    frame = scene.frame_current
    return frames if is_animation and frame in frames else range(frame, frame + 1, frames.step)


class Engine(bpy.types.RenderEngine):  # type: ignore[misc]
    bl_idname = NAME
    bl_label = "Patchlight"
    bl_use_eevee_viewport = True
    bl_use_postprocess = True
    bl_use_shading_nodes_custom = False

    def update_render_passes(self, scene: Any, layer: Any) -> None:
        for each in [passes.COMBINED, *passes.chosen(layer)]:
            self.register_pass(scene, layer, each.name, len(each.letters), each.letters, each.kind)

    def render(self, depsgraph: Any) -> None:
        scene, layer = depsgraph.scene, depsgraph.view_layer
        frame, key = scene.frame_current, (scene.name_full, layer.name)
        is_shown = False
        try:
            for each in passes.chosen(layer):
                self.add_pass(each.name, len(each.letters), each.letters, layer=layer.name)
            is_first = key not in _jobs or not _jobs[key].covers(frame)
            if is_first:
                self._start(key, depsgraph)
            picture = self._await(_jobs[key], frame, EXPORT_SHARE * is_first)
            self._show(picture, depsgraph.scene_eval, layer)
            is_shown = True
        except Cancelled:
            pass
        except (Failure, ExportError, OSError, ValueError) as error:
            self.report({"ERROR"}, f"Patchlight: {error}")
            self.error_set(str(error))
        finally:
            if not (is_shown and self.is_animation):
                end_jobs()

    def _start(self, key: tuple[str, str], depsgraph: Any) -> None:
        scene, chosen = depsgraph.scene, passes.chosen(depsgraph.view_layer)
        if not hasattr(scene, "cycles"):
            raise Failure("a shot is read as Cycles has it, so the add-on Cycles must be on")
        frames = _frames(scene, self.is_animation)
        reach = frames.step * (passes.VECTOR in chosen)  # motion is toward the next frame
        if key in _jobs:
            _jobs.pop(key).close()
        job = _jobs[key] = Job(range(frames.start, frames.stop + reach, frames.step), frames[-1])
        job.arguments += [f"--quality={scene.patchlight_quality}"]
        job.arguments += [f"--threads={scene.render.threads}"]
        if chosen:
            job.arguments.append(f"--passes={','.join(each.option for each in chosen)}")
        if scene.render.use_border:
            job.arguments.append(f"--region={self._region(scene.render)}")
        job.arguments.append(self._export(job, depsgraph))

    def _region(self, render: Any) -> str:
        """Blender rounds down, in single precision, and counts rows from the bottom."""
        width, height = self.resolution_x, self.resolution_y
        shares = [getattr(render, f"border_{end}_{axis}") for end in ("min", "max") for axis in "xy"]
        sides = np.array(shares, np.float32) * np.array(2 * [width, height], np.float32)
        left, bottom, right, top = sides.astype(int)
        return f"{left},{height - top},{right},{height - bottom}"

    def _export(self, job: Job, depsgraph: Any) -> str:
        """Gives the script's path."""
        self.update_stats("", "Exporting")
        with Turns(self.test_break) as turns:

            def advance(share: float) -> bool:
                self._advance(EXPORT_SHARE * share)
                turns.offer()
                return not self.test_break()

            output = export_scene(
                depsgraph, job.folder, "shot", engine=self, frames=job.exported, progress=advance
            )
        self._warn(output.warnings)
        return str(output.script_path)

    def _advance(self, share: float) -> None:
        self.update_progress(share)

    def _warn(self, warnings: list[str]) -> None:
        for warning in warnings:
            self.report({"WARNING"}, f"Patchlight: {warning}")

    def _await(self, job: Job, frame: int, done_share: float) -> Picture:
        """Within a frame, the bar goes by the time that the one before took."""
        self.update_stats("", "Rendering")
        job.ask_for(frame)
        start = time.monotonic()
        while not self.test_break():
            is_there = job.has(frame)
            self._warn(job.listen(frame))
            seconds = time.monotonic() - start
            if is_there:
                job.frame_seconds = seconds
                return job.take(frame)
            share = min(seconds / job.frame_seconds, 1) if job.frame_seconds else 0
            self._advance(done_share + (1 - done_share) * share)
        raise Cancelled()

    def _show(self, picture: Picture, scene: Any, layer: Any) -> None:
        """Blender applies the view's exposure itself, and leaves the film's to the engine."""
        height, width = picture.channels["R"].shape
        result = self.begin_result(0, 0, width, height, layer=layer.name)
        made = {each.name: each for each in [passes.COMBINED, *passes.chosen(layer)]}
        targets = result.layers[0].passes
        values = [
            passes.pixels(picture, made[target.name], scene.cycles.film_exposure).ravel()
            if target.name in made
            else np.zeros(height * width * target.channels, np.float32)
            for target in targets
        ]
        targets.foreach_set("rect", np.concatenate(values))  # one pass alone takes only lists
        self.end_result(result)
        for key, text in passes.matte_notes(picture, layer.name).items():
            self.get_result().stamp_data_add_field(key, text)
        self._advance(1)

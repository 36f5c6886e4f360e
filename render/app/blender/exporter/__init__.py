"""Writes a Blender scene as a movie script, with glTF files, pictures and sequences beside it.

`recorder` steps through the frames and notes what Cycles would be given. The other modules turn
that into files. docs/blender.md says what is carried, and how.
"""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import cameras, lamps, models, sources, view, world
from .evaluation import evaluate
from .output import Cancelled, ExportError, Output, record_failure
from .oven import Oven
from .recorder import Recorder
from .script import Script
from .shaders import settle
from .shapes import Spool
from .sources import open_shot
from .timeline import Timeline

__all__ = ["Cancelled", "ExportError", "Output", "export_scene", "open_shot", "record_failure"]

RECORDING_SHARE = 0.6  # of the progress


def export_scene(
    source: Any,
    folder: Path | str,
    name: str,
    *,
    engine: Any = None,
    frames: range | None = None,
    progress: Callable[[float], bool] | None = None,
) -> Output:
    """Writes folder/name.movie and folder/name_files/, and leaves Blender's data as it was.

    Outside a render, `source` is a context. Within RenderEngine.render it is the depsgraph, and
    `engine` is that engine. Baking makes data for a while and calls an operator, so in a Blender
    that has windows, call this from the main thread or with the interface locked.

    `frames` are the scene's by default; frame 1 of the movie is the first of them. `progress` gets
    the share that is done, and returns False to end the export with Cancelled. A shot that cannot
    be exported raises ExportError. The result has `script_path`, `warnings` and `inputs`.
    """
    scene = source.scene.original
    output = Output(Path(folder), name, progress)
    timeline = Timeline(scene, frames, output)
    with tempfile.TemporaryDirectory(prefix="patchlight-") as scratch:
        recorder = Recorder(scene, timeline, Spool(Path(scratch)), output)

        def record(depsgraph: Any, sample: int) -> None:
            output.advance(RECORDING_SHARE * sample / len(timeline.times))
            recorder.record(depsgraph, sample)

        evaluate(source, engine, timeline, record)
        script = Script(output, timeline)
        with Oven(Path(scratch)) as oven:
            shot = settle(recorder.finish(), oven)
            view.warn(script, scene, is_in_render=engine is not None)
            view.write(script, scene, shot, oven)
            world.write(script, shot, oven)
            is_clipped = cameras.write(script, shot)
            world.write_background(script, scene, shot, oven, is_clipped)
            lamps.write(script, shot)
            models.write(script, shot, oven, RECORDING_SHARE)
    sources.note_inputs(output)
    script.save()
    output.finish()
    return output

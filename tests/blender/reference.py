"""Renders a shot's current frame with Cycles, and notes its number in the movie and the seconds.

    blender -b SHOT.blend --python reference.py -- OUTPUT.png
"""

import json
import sys
import time
from pathlib import Path

import bpy


def render(path: Path, sample_count: int) -> dict[str, float]:
    scene = bpy.context.scene
    frame = scene.frame_current
    for earlier in range(scene.frame_start, frame + 2):  # so that simulations run
        scene.frame_set(earlier)
    scene.frame_set(frame)
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.samples = sample_count
    scene.render.filepath = str(path.absolute())
    scene.render.image_settings.color_mode = "RGBA" if scene.render.film_transparent else "RGB"
    start = time.process_time()
    bpy.ops.render.render(write_still=True)
    return {
        "frame": frame - scene.frame_start + 1,
        "samples": scene.cycles.samples,
        "seconds": time.process_time() - start,
    }


def main() -> None:
    path = Path(sys.argv[-1])
    notes = render(path, bpy.context.scene.cycles.samples)
    path.with_suffix(".json").write_text(json.dumps(notes))


if __name__ == "__main__":
    main()

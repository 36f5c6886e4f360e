"""The part of the benchmark that checks the path tracer against the references."""

import math

import numpy as np

import pictures
from catalog import Scene
from parts import Bench
from pictures import Pixels
from table import Cell, Table, verdict

GRID_SIDE = 4
LIMIT_PERCENT = 2
# A pixel spans at most this many of the reference's each way, so that few touch a clipped one.
MOST_SHRINKING = 5


def block_sums(picture: Pixels) -> Pixels:
    """Of all three channels."""
    rows = np.array_split(picture, GRID_SIDE)
    return np.array([[block.sum() for block in np.array_split(row, GRID_SIDE, 1)] for row in rows])


def truth_row(bench: Bench, scene: Scene) -> dict[str, Cell]:
    """In linear light, without the pixels in which the reference is clipped."""
    frame = max(scene.references)
    reference = pictures.read_png(scene.references[frame])
    common = math.gcd(*reference.shape[:2])
    factor = max(number for number in range(1, MOST_SHRINKING + 1) if common % number == 0)
    height, width = (side // factor for side in reference.shape[:2])
    groups = reference.reshape(height, factor, width, factor, 3)
    is_kept = groups.max(axis=(1, 3, 4))[..., np.newaxis] < 1
    sample_count = bench.path_sample_count
    flags = ["--level", "path", "--spp", str(sample_count), "--size", f"{width}x{height}"]
    run = bench.runner.render(scene.movie, *flags, "--frames", str(frame), "--format", "pfm")
    actual = block_sums(pictures.read_radiance(run.frame_path(frame, "pfm")) * is_kept)
    expected = block_sums(pictures.to_linear(groups).mean(axis=(1, 3)) * is_kept)
    errors = 100 * (actual[expected > 0] / expected[expected > 0] - 1)
    worst = float(max(errors, key=abs)) if errors.size else None
    return {
        "Scene": scene.name,
        "Frame": frame,
        "Samples": sample_count,
        "Left out, %": 100 * float(1 - is_kept.mean()),
        "Mean block, %": float(errors.mean()) if errors.size else None,
        "Worst block, %": worst,
        "Limit": LIMIT_PERCENT,
        "Met": None if worst is None else verdict(abs(worst) <= LIMIT_PERCENT),
    }


def measure_truth(bench: Bench) -> list[Table]:
    rows = [truth_row(bench, scene) for scene in bench.timed_scenes() if scene.references]
    return [Table(f"The path tracer against the references, in {GRID_SIDE**2} blocks", rows)]

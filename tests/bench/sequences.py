"""The part of the benchmark that measures what the length of a sequence of files costs."""

import os
import tempfile
from pathlib import Path

from loading import measure, write_ply
from parts import Bench
from table import Table, verdict

TRIANGLE_COUNT = 20_000
FILE_COUNTS = [10, 1000]
FRAME_COUNT = 10
GROWTH_LIMIT = 1.1


def write_sequence(folder: Path, file_count: int) -> Path:
    """Two meshes take turns, so that every frame replaces the one before."""
    for index in range(file_count):
        path = folder / f"step_{index:04}.ply"
        if index < 2:
            write_ply(path, TRIANGLE_COUNT + 1000 * index, is_binary=True)
        else:
            os.link(folder / f"step_{index % 2:04}.ply", path)
    script = folder / "steps.movie"
    script.write_text(f"Steps\n{FRAME_COUNT}\nimage 64 48\nobject ring step_####.ply\n", "utf-8")
    return script


def measure_sequences(bench: Bench) -> list[Table]:
    table = Table(f"{FRAME_COUNT} flat frames across files of {TRIANGLE_COUNT:,} triangles")
    costs = []
    for file_count in FILE_COUNTS:
        with tempfile.TemporaryDirectory(dir=bench.runner.scratch) as folder:
            script = write_sequence(Path(folder), file_count)
            costs.append(
                measure(bench, [bench.runner.program, "render", script, "--level=flat", "-o", folder])
            )
        table.rows.append(
            {
                "Files": file_count,
                "s": costs[-1].seconds,
                "MiB": costs[-1].mebibytes,
                "Met": verdict(costs[-1].mebibytes <= GROWTH_LIMIT * costs[0].mebibytes),
            }
        )
    return [table]

"""The part of the benchmark that finds how much of a movie's work only one thread can do."""

import os
import subprocess
import sys
from pathlib import Path

from loading import write_ply
from parts import Bench
from runner import children_processor_seconds
from table import Cell, Table, verdict

LIMIT_PERCENT = 1
TRIANGLE_COUNT, FRAME_COUNT = 100_000, 24
SCRIPT = f"""A sequence with a file for each frame
{FRAME_COUNT}
image 640 360
sky 1 1 1
object floor quad
  size 9
  at 0 0 -1
object ring step_##.ply
object view camera
  at 0 -4 2
  lookat 0 0 0
"""


def write_sequence(folder: Path) -> Path:
    """Each ring is a little wider than the one before."""
    folder.mkdir()
    for index in range(FRAME_COUNT):
        write_ply(folder / f"step_{index:02}.ply", TRIANGLE_COUNT, True, scale=1 + index / 100)
    (folder / "sequence.movie").write_text(SCRIPT, "utf-8")
    return folder / "sequence.movie"


def measure_movie(bench: Bench, movie: Path, flags: list[str]) -> dict[str, Cell]:
    """A copy of the program clocks its first thread. Threads that wait must sleep, or they would
    add to the whole."""
    program = bench.runner.program.parent / "tests/bench/serial_clock"
    command = [str(program), "render", str(movie), *flags, "--threads", "2", "--quiet"]
    command += ["-o", f"{bench.runner.scratch}/serial/"]
    print(*command, file=sys.stderr, flush=True)
    start = children_processor_seconds()
    serial = float(subprocess.check_output(command, env={**os.environ, "OMP_WAIT_POLICY": "passive"}))
    whole = children_processor_seconds() - start
    return {
        "Scene": movie.stem,
        "Serial, s": serial,
        "All threads, s": whole,
        "Serial, %": 100 * serial / whole,
        "Target": LIMIT_PERCENT,
        "Met": verdict(100 * serial / whole < LIMIT_PERCENT),
    }


def measure_serial(bench: Bench) -> list[Table]:
    scenes = [scene for scene in bench.timed_scenes() if scene.frame_count > 1]
    rows = [measure_movie(bench, scene.movie, bench.frame_flags(scene)) for scene in scenes]
    rows.append(measure_movie(bench, write_sequence(bench.runner.scratch / "sequence"), []))
    return [Table("Processor time outside parallel work", rows)]

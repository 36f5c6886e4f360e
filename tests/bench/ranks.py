"""The part of the benchmark that shares a movie among MPI ranks of one thread each."""

import math
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import generated
from parts import Bench
from runner import Run
from table import Cell, Table, verdict

SPEEDUP_TARGET = 1.8
MODEL_FRAME_COUNT = 10_000


def render_on_ranks(bench: Bench, movie: Path, rank_count: int, *flags: str) -> tuple[float, Path]:
    """The fastest wall time of the whole mpirun, and the folder of frames."""
    folder = bench.runner.scratch / f"ranks-{movie.stem}-{rank_count}"
    command = ["mpirun", "-n", str(rank_count), "--bind-to", "none", "--oversubscribe"]
    command += ["--allow-run-as-root"] if os.geteuid() == 0 else []
    command += [str(bench.runner.program), "render", str(movie), "--mpi", "--threads", "1", *flags]
    command += ["--quiet", "-o", f"{folder}/"]
    print(*command, file=sys.stderr, flush=True)
    seconds = math.inf
    for _ in range(bench.runner.repeat_count):
        start = time.perf_counter()
        result = subprocess.run(command, capture_output=True, errors="replace", check=False)
        seconds = min(seconds, time.perf_counter() - start)
        if result.returncode != 0:
            raise RuntimeError(f"mpirun ended with {result.returncode}:\n{result.stderr}")
    return seconds, folder


def has_same_frames(run: Run, folder: Path) -> bool:
    frames = run.folder.glob("frame_*.png")
    return all((folder / frame.name).read_bytes() == frame.read_bytes() for frame in frames)


def model_row(alone: Run, launch_seconds: float, rank_count: int) -> dict[str, Cell]:
    """Every rank starts MPI and pays for one frame from nothing; the rest cost what later ones do.

    Left out: a slower launch on more machines, the file server, and runs that change hands.
    """
    first, later = alone.frame_ends[0], alone.later_frame_seconds or alone.frame_ends[0]
    seconds = launch_seconds + first + (math.ceil(MODEL_FRAME_COUNT / rank_count) - 1) * later
    frame_bytes = [frame.stat().st_size for frame in alone.folder.glob("frame_*.png")]
    frames_per_second = rank_count / later
    return {
        "Ranks": rank_count,
        "Seconds": seconds,
        "Times one process": (first + (MODEL_FRAME_COUNT - 1) * later) / seconds,
        "Questions to rank 0 per s": frames_per_second,
        "MB written per s": frames_per_second * sum(frame_bytes) / len(frame_bytes) / 1e6,
    }


def measure_ranks(bench: Bench) -> list[Table]:
    """On `ballet` if it is among the scenes, and else on a generated movie."""
    if shutil.which("mpirun") is None:
        return []
    named = [scene.movie for scene in bench.scenes if scene.name == "ballet"]
    movie = named[0] if named else generated.plain(bench.runner.scratch, frame_count=48)
    alone = bench.runner.render(movie, threads=1)
    one, _ = render_on_ranks(bench, movie, 1)
    two, shared_folder = render_on_ranks(bench, movie, 2)
    launch, _ = render_on_ranks(bench, movie, 3, "--frames", "1", "--level", "flat")
    result: dict[str, Cell] = {
        "Movie": movie.stem,
        "No MPI, s": alone.wall_seconds,
        "One rank, s": one,
        "Two ranks, s": two,
        "Ratio": one / two,
        "Target": SPEEDUP_TARGET,
        "Met": verdict(one / two >= SPEEDUP_TARGET),
        "Same bytes": verdict(has_same_frames(alone, shared_folder)),
    }
    model = [model_row(alone, launch, rank_count) for rank_count in (2, 64, 1000)]
    return [
        Table("A movie on MPI ranks of one thread", [result]),
        Table(f"A model, not a measurement: {MODEL_FRAME_COUNT:,} such frames", model),
    ]

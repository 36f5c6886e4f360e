"""The part of the benchmark that shares a movie, or one frame, among MPI ranks of one thread each."""

import json
import math
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import generated
import pictures
from parts import Bench
from runner import Run
from table import Cell, Table, verdict

SPEEDUP_TARGET = 1.8
FRAME_SPEEDUP_TARGET = 1.6
# What ranks merge: for each patch once, for each patch in each sweep, and for each pixel.
PATCH_BYTES, SWEEP_BYTES, PIXEL_BYTES = 640, 48, 12
CUT_BYTES = 288  # and each patch as it is cut
PLOT_PIXELS = 64 * 64
# Assumed, not measured: ten-gigabit Ethernet.
BYTES_PER_SECOND, LATENCY_SECONDS = 1e9, 50e-6
MODEL_FRAME_COUNT = 10_000


def render_on_ranks(bench: Bench, movie: Path, rank_count: int, *flags: str) -> tuple[float, Path]:
    """The fastest wall time of the whole mpirun, and the folder of frames."""
    folder = bench.runner.scratch / f"ranks-{movie.stem}-{rank_count}-{len(flags)}"
    command = ["mpirun", "-n", str(rank_count), "--bind-to", "none", "--oversubscribe"]
    command += ["--allow-run-as-root"] if os.geteuid() == 0 else []
    command += [str(bench.runner.program), "render", str(movie), "--mpi", "--threads", "1", *flags]
    command += ["--quiet", "-o", f"{folder}/", "--stats", f"{folder}.json"]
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


def chosen_movie(bench: Bench, name: str) -> Path:
    """That scene if it is in the folder, and else a generated movie."""
    named = bench.loadable(scene for scene in bench.scenes if scene.name == name)
    return named[0].movie if named else generated.plain(bench.runner.scratch, frame_count=48)


def team_model_row(alone: Run, launch_seconds: float, pair: Any, count: int) -> dict[str, Cell]:
    """Every rank loads the scene. `pair` has the stages of two ranks, added up: what the second adds
    to the cutting of patches is what every rank repeats. Elements on the borders between ranks are
    worked out twice, and borders grow with the root of the count. A merge sends its bytes twice, in
    about log2(count) steps each way."""
    stats, stages = alone.stats, alone.stats["stages"]
    overlap = pair["elements"]["rays"] / stages["elements"]["rays"] - 1
    cutting = stages["patches"]["seconds"]
    shared_cutting = min(max(2 * cutting - pair["patches"]["seconds"], 0), cutting)
    height, width = pictures.read_png(alone.frame_path(1)).shape[:2]
    drawer_count = min(count, math.ceil(width * height / PLOT_PIXELS))
    lighting = sum(stages[name]["seconds"] for name in ("form_factors", "lamps", "solve"))
    lighting += shared_cutting
    drawing = sum(stages[name]["seconds"] for name in ("elements", "shadows", "pixels", "gloss"))
    repeated = alone.wall_seconds - lighting - drawing
    drawing *= 1 + overlap * (math.sqrt(drawer_count) - 1) / (math.sqrt(2) - 1)
    merged = stats["patches"] * (CUT_BYTES + PATCH_BYTES + SWEEP_BYTES * stats["sweeps"])
    merged += width * height * PIXEL_BYTES
    steps = (3 * stats["sweeps"] + 8) * math.log2(count)
    talking = 2 * (merged / BYTES_PER_SECOND + steps * LATENCY_SECONDS)
    seconds = launch_seconds + repeated + lighting / count + drawing / drawer_count + talking
    return {
        "Ranks": count,
        "Seconds": seconds,
        "Times one process": alone.wall_seconds / seconds,
        "Repeated on each, s": launch_seconds + repeated,
        "MB merged": merged / 1e6,
        "Merging, s": talking,
    }


def measure_one_frame(bench: Bench, launch_seconds: float) -> list[Table]:
    movie = chosen_movie(bench, "staircase")
    alone = bench.runner.render(movie, "--frames", "1", threads=1)
    one, _ = render_on_ranks(bench, movie, 1, "--frames", "1")
    two, folder = render_on_ranks(bench, movie, 2, "--frames", "1")
    stats = json.loads(Path(f"{folder}.json").read_text())
    result: dict[str, Cell] = {
        "Movie": movie.stem,
        "One rank, s": one,
        "Two ranks, s": two,
        "Ratio": one / two,
        "Target": FRAME_SPEEDUP_TARGET,
        "Met": verdict(one / two >= FRAME_SPEEDUP_TARGET),
        "Share of form factors on the fuller rank": stats["form_factors"] / alone.stats["form_factors"],
        "Same bytes": verdict(has_same_frames(alone, folder)),
    }
    model = [team_model_row(alone, launch_seconds, stats["stages"], count) for count in (2, 64, 1000)]
    return [
        Table("One frame on MPI ranks of one thread", [result]),
        Table("A model, not a measurement: that frame on more ranks", model),
    ]


def measure_ranks(bench: Bench) -> list[Table]:
    if shutil.which("mpirun") is None:
        return []
    movie = chosen_movie(bench, "ballet")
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
        *measure_one_frame(bench, launch),
    ]

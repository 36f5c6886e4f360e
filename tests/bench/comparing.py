"""The part of the benchmark that times `patchlight compare` beside ImageMagick's `compare`."""

import re
import shutil
import subprocess
import time
from pathlib import Path

import generated
from parts import Bench
from table import Cell, Table, verdict

LEAST_REPEAT_COUNT = 3  # a run takes a fraction of a second


def time_command(bench: Bench, command: list[str | Path]) -> tuple[float, float]:
    """The seconds of the fastest run, and the PSNR, which both programs print first."""
    environment = {"OMP_NUM_THREADS": str(bench.runner.thread_count)}
    seconds = []
    for _ in range(max(bench.runner.repeat_count, LEAST_REPEAT_COUNT)):
        start = time.perf_counter()
        result = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
        seconds.append(time.perf_counter() - start)
    found = re.search(r"\d+\.\d+", result.stdout + result.stderr)
    # ImageMagick ends with 1 whenever the pictures differ.
    if found is None or result.returncode > 1:
        raise RuntimeError(f"{command[0]} ended with {result.returncode}:\n{result.stderr}")
    return min(seconds), float(found[0])


def compare_row(bench: Bench, frames: list[Path], heat_map: Path | None) -> dict[str, Cell]:
    command: list[str | Path] = [bench.runner.program, "compare", *frames]
    seconds, decibels = time_command(bench, [*command, "--diff", heat_map] if heat_map else command)
    peer_seconds = peer_decibels = None
    if peer := shutil.which("compare"):
        command = [peer, "-metric", "PSNR", *frames, heat_map or "null:"]
        peer_seconds, peer_decibels = time_command(bench, command)
    return {
        "Work": "with a difference image" if heat_map else "numbers only",
        "Patchlight, every measure, s": seconds,
        "ImageMagick, PSNR alone, s": peer_seconds,
        "Times faster": peer_seconds / seconds if peer_seconds else None,
        "Met": verdict(seconds <= peer_seconds) if peer_seconds else None,
        "PSNR, dB": decibels,
        "ImageMagick's": peer_decibels,
    }


def measure_comparing(bench: Bench, size: str = "1920x1080") -> list[Table]:
    runner = bench.runner
    movie = generated.plain(runner.scratch)
    flags = ("--frames", "1", "--size", size)
    frames = [runner.render(movie, *flags, quality=name).frame_path(1) for name in ("draft", "good")]
    rows = [compare_row(bench, frames, path) for path in (None, runner.scratch / "heat.png")]
    return [Table(f"Comparing two PNG frames of {size}", rows)]

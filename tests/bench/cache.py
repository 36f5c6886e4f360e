"""The part of the benchmark that runs farm jobs of one frame each, with and without --cache."""

import shutil

from parts import Bench
from ranks import chosen_movie, has_same_frames
from runner import Runner
from table import Cell, Table, verdict

SPEEDUP_TARGET = 3
FRAMES = (2, 3, 4, 12)


def measure_cache(bench: Bench) -> list[Table]:
    """One job fills the cache with frame 1. Each later one draws a frame that none has drawn."""
    movie = chosen_movie(bench, "staircase")
    scratch = bench.runner.scratch / "cached"
    once = Runner(bench.runner.program, scratch, bench.runner.thread_count, 1)
    table = Table("Jobs of one frame, through a cache that frame 1 has filled")
    for frame in (1, *FRAMES):
        plain = bench.runner.render(movie, "--frames", str(frame))
        cached = once.render(movie, "--frames", str(frame), "--cache", str(scratch / "cache"))
        gain = plain.wall_seconds / cached.wall_seconds
        size = sum(path.stat().st_size for path in scratch.glob("cache/*/*"))
        row: dict[str, Cell] = {
            "Movie": movie.stem,
            "Frame": frame,
            "From nothing, s": plain.wall_seconds,
            "Cached, s": cached.wall_seconds,
            "Times faster": gain,
            "Met": verdict(gain >= SPEEDUP_TARGET) if frame in FRAMES else None,
            "Cache, MB": size / 1e6,
            "Same bytes": verdict(has_same_frames(plain, cached.folder)),
        }
        table.rows.append(row)
    shutil.rmtree(scratch)
    return [table]

"""The part of the benchmark that shows what large scripts cost to read and to evaluate."""

import math
from pathlib import Path

import generated
from parts import Bench
from table import Table, verdict

OBJECT_COUNT = 10_000
KEY_COUNT = 100_000
SHARE_LIMIT_PERCENT = 5.0


def many_objects(folder: Path, count: int) -> Path:
    """Every block moves, by a formula and an action on a nested clock, under a turning parent."""
    body = generated.ROOM + generated.LAMP + generated.WALK
    body += "clock beat modulus 0.5 scale 2\nclock slow from beat scale 0.5\n"
    body += "object stage point\nturn by 0 0 5 time 1\n"
    for index, (x, y) in enumerate(generated.grid_places(count, 6)):
        body += f"object block{index} cube\nparent stage\nclock slow\nsize 0.04\n"
        body += f"at {x:.4f} {y:.4f} (0.1 + 0.05*sin(720*t + {index}))\n"
        body += f"color hsv {index % 360} 0.6 0.8\nturn by 0 0 90 time 0.5 vary ease\n"
    return generated.write_movie(folder / f"objects{count}.movie", body)


def many_keys(folder: Path, count: int) -> Path:
    """One block on a smooth path, with a position and angles in each key."""
    body = generated.ROOM + generated.LAMP + generated.WALK + generated.BLOCK + "curve smooth\n"
    for index in range(count):
        time = index / (count - 1)
        x, y = math.cos(6 * time), math.sin(6 * time)
        body += f"key {time:.7f} at {x:.6f} {y:.6f} 0.5 angle 0 0 {90 * time:.6f}\n"
    return generated.write_movie(folder / f"keys{count}.movie", body)


def measure_scripts(bench: Bench) -> list[Table]:
    table = Table("Large scripts (posing includes building the ray trees)")
    movies = {
        f"{OBJECT_COUNT:,} moving objects": many_objects(bench.runner.scratch, OBJECT_COUNT),
        f"{KEY_COUNT:,} keys": many_keys(bench.runner.scratch, KEY_COUNT),
    }
    for name, movie in movies.items():
        run = bench.runner.render(movie)
        reading, posing = run.stats["seconds"]["load"], run.stats["stages"]["scene"]["seconds"]
        percent = 100 * (reading + posing) / run.wall_seconds
        table.rows.append(
            {
                "Script": name,
                "Reading, s": reading,
                "Posing all frames, s": posing,
                "Whole render, s": run.wall_seconds,
                "Share, %": percent,
                "Limit": SHARE_LIMIT_PERCENT,
                "Met": verdict(percent < SHARE_LIMIT_PERCENT),
            }
        )
    return [table]

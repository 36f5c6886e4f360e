"""The part of the benchmark with many small things."""

import math
from pathlib import Path

import figures
import generated
import pictures
from parts import Bench
from runner import Run
from scale import time_row
from table import Cell, Table, verdict

BLOCK_COUNT = 10_000
RUNNER_COUNT = 100
RUNNER_TRIANGLE_COUNT = 14_000
LEAF_COUNT = 100_000
FRAME = 12
FEW_FRAMES = ("--frames", f"{FRAME}-{FRAME + 3}")
REFERENCE_SAMPLE_COUNT = 256
# Left, top, right and bottom of a part of the picture that the many things fill.
Window = tuple[int, int, int, int]
FLOOR_WINDOW = (240, 250, 368, 314)
CROWN_WINDOW = (260, 130, 388, 194)


def blocks(folder: Path, count: int) -> Path:
    """They cover the floor of the plain room, and tumble as a wave lifts them."""
    body = generated.ROOM + generated.LAMP + generated.WALK
    for index, (x, y) in enumerate(generated.grid_places(count, 7)):
        body += f"object block{index} cube\nsize {4 / math.sqrt(count):.4f}\n"
        body += f"color {0.5 + x / 10:.2f} 0.4 {0.5 + y / 10:.2f}\n"
        for key in 0, 1:
            height = 0.4 + 0.3 * math.sin(2 * x + y + 1.5 * key)
            body += f"key {key} at {x:.4f} {y:.4f} {height:.4f}\n"
            body += f"key {key} angle {index * 37 % 360 + 90 * key} {index * 11 % 360} 0\n"
    return generated.write_movie(folder / f"blocks{count}.movie", body)


def runners(folder: Path, count: int) -> Path:
    """They cross the plain room in rows, each out of step with the others."""
    model = figures.write_runner(folder / "runner.glb", RUNNER_TRIANGLE_COUNT)
    body = generated.ROOM + generated.LAMP + generated.WALK
    for index, (x, y) in enumerate(generated.grid_places(count, 5)):
        body += f"object runner{index} {model}\nsize 0.4\nangle 0 0 90\n"
        body += f"play 1 start {-0.137 * index:.3f}\n"
        body += f"key 0 at {x - 0.5} {y + 1} 0\nkey 1 at {x + 0.5} {y + 1} 0\n"
    return generated.write_movie(folder / f"runners{count}.movie", body)


def tree(folder: Path, leaf_count: int) -> Path:
    """The camera passes a tree in the sun. Its leaves let some light through."""
    foliage = figures.write_foliage(folder / "foliage.obj", leaf_count, 0.06)
    body = "sky 0.4 0.5 0.7\nobject sun point\nat 0.6 -0.4 0.7 0\nlight 3 2.8 2.4\n"
    body += "object ground quad\nsize 40\ncolor 0.35 0.3 0.2\n"
    body += "object trunk cylinder\nsize 0.3 3 0.3\nangle 90 0 0\nat 0 0 1.5\ncolor 0.3 0.2 0.1\n"
    body += f"object crown {foliage}\nat 0 0 3.6\ntranslucent 0.3\n"
    body += f"map image {figures.write_leaf(folder / 'leaf.png')}\n"
    body += "object view camera\nlens 40\nlookat 0 0 2.7\nkey 0 at -1 -10 2\nkey 1 at 1 -10 2\n"
    return generated.write_movie(folder / f"tree{leaf_count}.movie", body)


def trace_paths(bench: Bench, movie: Path, sample_count: int, *flags: str) -> Run:
    level = ("--level", "path", "--spp", str(sample_count))
    return bench.runner.render(movie, "--frames", str(FRAME), *level, *flags)


def window_psnr(bench: Bench, movie: Path, window: Window, run: Run) -> float:
    left, top, right, bottom = window
    region = ("--region", ",".join(map(str, window)))
    reference = trace_paths(bench, movie, REFERENCE_SAMPLE_COUNT, *region)
    picture = pictures.read_png(run.frame_path(FRAME))[top:bottom, left:right]
    return pictures.psnr(picture, pictures.read_png(reference.frame_path(FRAME)))


def race_row(bench: Bench, case: str, movie: Path, window: Window, samples: int) -> dict[str, Cell]:
    """One frame from nothing, which must be both quicker and cleaner than the path tracer's."""
    ours = bench.runner.render(movie, "--frames", str(FRAME))
    path = trace_paths(bench, movie, samples)
    decibels, path_decibels = (window_psnr(bench, movie, window, run) for run in (ours, path))
    return {
        "Case": case,
        "s": ours.wall_seconds,
        "Later frame, s": bench.runner.render(movie, *FEW_FRAMES).later_frame_seconds,
        "PSNR, dB": decibels,
        "Path samples": samples,
        "Path, s": path.wall_seconds,
        "Path, dB": path_decibels,
        "Met": verdict(ours.wall_seconds <= path.wall_seconds and decibels > path_decibels),
    }


def measure_crowds(bench: Bench) -> list[Table]:
    folder = bench.runner.scratch
    races = Table("Many things, against the path tracer")
    for case, movie, window, sample_count in (
        (f"{BLOCK_COUNT:,} moving blocks", blocks(folder, BLOCK_COUNT), FLOOR_WINDOW, 16),
        (f"A tree of {LEAF_COUNT:,} leaves", tree(folder, LEAF_COUNT), CROWN_WINDOW, 32),
    ):
        races.rows.append(race_row(bench, case, movie, window, sample_count))
    one, all_ = (bench.runner.render(runners(folder, count)) for count in (1, RUNNER_COUNT))
    growth = time_row(f"1 to {RUNNER_COUNT} running characters", one, all_, 10)
    return [races, Table("Many things, against one", [growth])]

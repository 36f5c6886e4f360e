"""The parts of the benchmark that measure a folder's movies."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import pictures
from catalog import Scene
from plot import Curve, plot_error_against_time
from runner import Run, Runner
from table import Cell, Table, verdict

FLICKER_SCENE = "flicker"
FLICKER_FRAMES = range(40, 48)
FLICKER_LIMIT = 0.10
TWO_THREAD_TARGET = 1.85
QUALITIES = ("draft", "good", "final")


@dataclass(frozen=True)
class Bench:
    runner: Runner
    scenes: list[Scene]
    uses_cycles: bool
    output: Path

    def timed_scenes(self) -> list[Scene]:
        return [scene for scene in self.scenes if scene.name != FLICKER_SCENE]

    def cycles_seconds(self, scene: Scene) -> float | None:
        if not (self.uses_cycles and scene.target and scene.references):
            return None
        return self.runner.cycles(scene.movie, max(scene.references), scene.target.cycles_spp)


def score(scene: Scene, run: Run) -> dict[int, float]:
    return {
        frame: pictures.psnr(pictures.read_png(run.frame_path(frame)), pictures.read_png(path))
        for frame, path in scene.references.items()
    }


def error_rows(scene: Scene, run: Run) -> list[dict[str, Cell]]:
    target = scene.target
    return [
        {
            "Scene": scene.name,
            "Frame": frame,
            "PSNR, dB": decibels,
            "Target": target.good_db if target else None,
            "Met": verdict(decibels >= target.good_db) if target else None,
        }
        for frame, decibels in score(scene, run).items()
    ]


def speed_row(bench: Bench, scene: Scene, run: Run) -> dict[str, Cell]:
    is_still = len(run.frame_ends) == 1
    first = run if is_still else bench.runner.render(scene.movie, "--frames", "1")
    cycles = bench.cycles_seconds(scene)
    ratio = cycles / run.frame_seconds if cycles else None
    target = scene.target
    return {
        "Scene": scene.name,
        "Frames": len(run.frame_ends),
        "Per frame, s": run.frame_seconds,
        "First frame, s": first.wall_seconds,
        "Peak, MiB": run.peak_mebibytes,
        "Cycles samples": target.cycles_spp if target and cycles else None,
        "Cycles, s": cycles,
        "Times faster": ratio,
        "Target": target.times_faster if target and ratio else None,
        "Met": verdict(ratio >= target.times_faster) if target and ratio else None,
    }


def measure_scenes(bench: Bench) -> list[Table]:
    errors, speeds = Table("Error"), Table("Speed")
    stages = Table("Milliseconds per frame in each stage (writing overlaps the others)")
    for scene in bench.timed_scenes():
        run = bench.runner.render(scene.movie)
        errors.rows += error_rows(scene, run)
        speeds.rows.append(speed_row(bench, scene, run))
        times: dict[str, Cell] = {"Scene": scene.name}
        per_frame = 1000 / len(run.frame_ends)
        times["load"] = run.stats["seconds"]["load"] * per_frame
        for name, stage in run.stats["stages"].items():
            times[name] = stage["seconds"] * per_frame
        times["write"] = run.stats["seconds"]["write"] * per_frame
        stages.rows.append(times)
    return [errors, speeds, stages]


def measure_flicker(bench: Bench) -> list[Table]:
    table = Table("Flicker, in sRGB levels")
    span = f"{FLICKER_FRAMES[0]}-{FLICKER_FRAMES[-1]}"
    for scene in bench.scenes:
        if scene.name != FLICKER_SCENE:
            continue
        run = bench.runner.render(scene.movie, "--frames", span, "--format", "pfm")
        frames = [pictures.read_pfm(run.frame_path(frame, "pfm")) for frame in FLICKER_FRAMES]
        flicker = pictures.flicker(frames)
        table.rows.append(
            {
                "Frames": span,
                "Change of light": pictures.change(frames),
                "Flicker": flicker,
                "Limit": FLICKER_LIMIT,
                "Met": verdict(flicker <= FLICKER_LIMIT),
            }
        )
    return [table]


def measure_quality(bench: Bench) -> list[Table]:
    table = Table("Quality (the lowest PSNR among a scene's references)")
    curves = []
    for scene in bench.timed_scenes():
        runs = {name: bench.runner.render(scene.movie, quality=name) for name in QUALITIES}
        points = {}
        for name, run in runs.items():
            decibels = min(score(scene, run).values(), default=None)
            table.rows.append(
                {
                    "Scene": scene.name,
                    "Quality": name,
                    "Per frame, s": run.frame_seconds,
                    "Time against good": run.wall_seconds / runs["good"].wall_seconds,
                    "PSNR, dB": decibels,
                }
            )
            if decibels is not None:
                points[name] = (run.frame_seconds, decibels)
        cycles = bench.cycles_seconds(scene)
        peer = (cycles, scene.target.good_db) if cycles and scene.target else None
        if points:
            curves.append(Curve(scene.name, points, peer))
    if curves:
        plot_error_against_time(curves, bench.output / "error_against_time.png")
    return [table]


def measure_threads(bench: Bench) -> list[Table]:
    """Threads sleep rather than spin here, so 2 wall - processor is the time that one ran alone."""
    table = Table("One thread against two")
    runner = replace(bench.runner, scratch=bench.runner.scratch / "threads", runs={})
    runner.environment = {**os.environ, "OMP_WAIT_POLICY": "passive"}
    for scene in bench.timed_scenes():
        one, two = (runner.render(scene.movie, threads=count) for count in (1, 2))
        gain = one.wall_seconds / two.wall_seconds
        table.rows.append(
            {
                "Scene": scene.name,
                "One, s per frame": one.frame_seconds,
                "Two, s per frame": two.frame_seconds,
                "Times faster": gain,
                "Target": TWO_THREAD_TARGET,
                "Met": verdict(gain >= TWO_THREAD_TARGET),
                "Serial, %": 100 * (2 * two.wall_seconds / two.processor_seconds - 1),
            }
        )
    return [table]

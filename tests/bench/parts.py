"""The parts of the benchmark that measure a folder's movies."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pictures
from catalog import Scene
from peer import Peer
from plot import Curve, plot_error_against_time
from runner import MEBIBYTE, Run, Runner
from table import Cell, Table, verdict

FLICKER_FRAMES = range(40, 48)
FLICKER_LIMIT = 0.10
MATTE_FLICKER_LIMIT = 0.05  # of the scene that is called just flicker
TWO_THREAD_TARGET = 1.85
DRAFT_TARGET = 3
SINGLE_FRAME_LIMIT = 0.5  # of the peer's time
MEMORY_LIMIT_MEBIBYTES = 1e9 / MEBIBYTE
QUALITIES = ("draft", "good", "final")


@dataclass(frozen=True)
class Bench:
    runner: Runner
    peer: Peer | None
    scenes: list[Scene]
    frame_limit: int | None
    path_sample_count: int
    output: Path

    def loadable(self, scenes: Iterable[Scene]) -> list[Scene]:
        return [scene for scene in scenes if not self.runner.refusal(scene.movie)]

    def timed_scenes(self) -> list[Scene]:
        return self.loadable(scene for scene in self.scenes if not scene.is_for_flicker)

    def cycles_seconds(self, scene: Scene) -> float | None:
        return self.peer.seconds(scene) if self.peer else None

    def is_cut_short(self, scene: Scene) -> bool:
        return self.frame_limit is not None and self.frame_limit < scene.frame_count

    def frame_flags(self, scene: Scene) -> list[str]:
        """A movie that is cut short keeps its last reference."""
        if not (self.frame_limit and self.is_cut_short(scene)):
            return []
        last = max([self.frame_limit, *scene.references])
        first = last - self.frame_limit + 1
        return ["--frames", f"{first}-{last}" if first < last else str(last)]

    def render(self, scene: Scene, quality: str = "good") -> Run:
        return self.runner.render(scene.movie, *self.frame_flags(scene), quality=quality)

    def render_frame(self, scene: Scene, frame: int) -> Run:
        flags = ["--frames", str(frame)] if scene.frame_count > 1 else []
        return self.runner.render(scene.movie, *flags)

    def skipped(self) -> Table:
        table = Table("Skipped")
        for scene in self.scenes:
            reasons = {
                "Patchlight": self.runner.refusals.get(scene.movie),
                "Cycles": self.peer.failures.get(scene.name) if self.peer else None,
            }
            table.rows += [
                {"Scene": scene.name, "By": by, "Why": why} for by, why in reasons.items() if why
            ]
        return table


def score(scene: Scene, run: Run) -> dict[int, float]:
    """Of the frames that the run drew and that have a reference."""
    return {
        frame: pictures.psnr(pictures.read_png(run.frame_path(frame)), pictures.read_png(path))
        for frame, path in scene.references.items()
        if run.frame_path(frame).exists()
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
    cycles, target = bench.cycles_seconds(scene), scene.target
    ratio = cycles / run.frame_seconds if cycles else None
    goal = target.times_faster if target and ratio and not bench.is_cut_short(scene) else None
    return {
        "Scene": scene.name,
        "Frames": len(run.frame_ends),
        "Per frame, s": run.frame_seconds,
        "Later frame, s": run.later_frame_seconds,
        "Peak, MiB": run.peak_mebibytes,
        "Under 1 GB": verdict(run.peak_mebibytes < MEMORY_LIMIT_MEBIBYTES),
        "Blender": target.blender if target and cycles else None,
        "Cycles samples": target.cycles_spp if target and cycles else None,
        "Cycles, s": cycles,
        "Times faster": ratio,
        "Target": goal,
        "Met": verdict(ratio >= goal) if goal and ratio else None,
    }


def measure_scenes(bench: Bench) -> list[Table]:
    errors, speeds = Table("Error"), Table("Speed")
    stages = Table("Milliseconds per frame in each stage (writing overlaps the others)")
    for scene in bench.timed_scenes():
        run = bench.render(scene)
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


def single_row(bench: Bench, scene: Scene) -> dict[str, Cell]:
    """The peer's time is for the target's PSNR, so a frame that falls short of that cannot win."""
    frame = max(scene.references, default=1)
    run, cycles, target = bench.render_frame(scene, frame), bench.cycles_seconds(scene), scene.target
    decibels = score(scene, run).get(frame)
    share = run.wall_seconds / cycles if cycles else None
    is_as_good = bool(target and decibels and decibels >= target.good_db)
    return {
        "Scene": scene.name,
        "Frame": frame,
        "PSNR, dB": decibels,
        "Target": target.good_db if target else None,
        "Peak, MiB": run.peak_mebibytes,
        "From nothing, s": run.wall_seconds,
        "Cycles, s": cycles,
        "Share": share,
        "Limit": SINGLE_FRAME_LIMIT if share else None,
        "Met": verdict(is_as_good and share <= SINGLE_FRAME_LIMIT) if share else None,
    }


def measure_single(bench: Bench) -> list[Table]:
    rows = [single_row(bench, scene) for scene in bench.timed_scenes()]
    return [Table("One frame from nothing", rows)]


def draft_row(bench: Bench, scene: Scene) -> dict[str, Cell]:
    draft, good = bench.render(scene, "draft"), bench.render(scene)
    gain = good.wall_seconds / draft.wall_seconds
    return {
        "Scene": scene.name,
        "Frames": len(good.frame_ends),
        "Draft, dB": min(score(scene, draft).values(), default=None),
        "Draft, s per frame": draft.frame_seconds,
        "Good, s per frame": good.frame_seconds,
        "Times faster": gain,
        "Target": DRAFT_TARGET,
        "Met": None if bench.is_cut_short(scene) else verdict(gain >= DRAFT_TARGET),
    }


def measure_draft(bench: Bench) -> list[Table]:
    rows = [draft_row(bench, scene) for scene in bench.timed_scenes()]
    return [Table("Draft against good", rows)]


def measure_flicker(bench: Bench) -> list[Table]:
    table = Table("Flicker, in sRGB levels")
    span = f"{FLICKER_FRAMES[0]}-{FLICKER_FRAMES[-1]}"
    for scene in bench.loadable(scene for scene in bench.scenes if scene.is_for_flicker):
        run = bench.runner.render(scene.movie, "--frames", span, "--format", "pfm")
        frames = [pictures.read_pfm(run.frame_path(frame, "pfm")) for frame in FLICKER_FRAMES]
        flicker = pictures.flicker(frames)
        limit = MATTE_FLICKER_LIMIT if scene.name == "flicker" else FLICKER_LIMIT
        table.rows.append(
            {
                "Scene": scene.name,
                "Frames": span,
                "Change of light": pictures.change(frames),
                "Flicker": flicker,
                "Limit": limit,
                "Met": verdict(flicker <= limit),
            }
        )
    return [table]


def measure_quality(bench: Bench) -> list[Table]:
    table = Table("Quality (the lowest PSNR among a scene's references)")
    curves = []
    for scene in bench.timed_scenes():
        runs = {name: bench.render(scene, name) for name in QUALITIES}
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
        flags = bench.frame_flags(scene)
        one, two = (runner.render(scene.movie, *flags, threads=count) for count in (1, 2))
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

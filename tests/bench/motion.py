"""The parts of the benchmark that show what motion and a larger picture cost."""

import json
import subprocess
from pathlib import Path

import generated
import numpy as np
import pictures
from catalog import Scene
from parts import Bench
from runner import MEBIBYTE, Run
from scale import capped_memory_row, row
from table import Table

BALL_SCENES = ("lounge",)
DELIVERY_SCENES = ("kitchen", "breakfast")
STEADINESS_SCENES = ("breakfast", "turntable")
BALL_FRAME_COUNT = 8  # while it rolls, and as many once it has stopped
DELIVERY_FRAME_COUNT = 4
STEADINESS_FRAME_COUNT = 5
BLOCK_PIXELS = 20
PATH_SAMPLE_COUNT = 8192  # for each block


def named(bench: Bench, names: tuple[str, ...]) -> list[Scene]:
    return bench.loadable(scene for scene in bench.scenes if scene.name in names)


def frames_up_to(scene: Scene, count: int) -> range:
    """They end at its last reference."""
    last = max([count, *scene.references])
    return range(last - count + 1, last + 1)


def span(frames: range) -> list[str]:
    return ["--frames", f"{frames[0]}-{frames[-1]}"]


def median_seconds(run: Run, first: int, end: int) -> float:
    """Of the frames at those places in the run, which counts from 0."""
    return float(np.median(np.diff(run.frame_ends)[first - 1 : end - 1]))


def with_ball(bench: Bench, scene: Scene) -> Path:
    """It rolls across the floor 2.5 m before the first camera, and stops in mid-movie."""
    command = [str(bench.runner.program), "inspect", str(scene.movie)]
    camera = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["camera"]
    ahead = np.array(camera["direction"][:2])
    middle, aside = camera["position"][:2] + 2.5 * ahead, 0.8 * np.array([ahead[1], -ahead[0]])
    keys = {0: middle - aside, 0.5: middle + aside, 1: middle + aside}
    link = bench.runner.scratch / f"set-{scene.name}"
    link.symlink_to(scene.movie.parent)
    body = f"include {link.name}/{scene.movie.name}\n"
    body += "object rolling_ball sphere\nsize 0.2\ncolor 0.8 0.1 0.1\n"
    body += "".join(f"key {time} at {x} {y} 0.1\n" for time, (x, y) in keys.items())
    return generated.write_movie(link.with_suffix(".movie"), body, scene.frame_count)


def measure_ball(bench: Bench) -> Table:
    table = Table("A ball of 20 cm in a still room")
    for scene in named(bench, BALL_SCENES):
        count, middle = BALL_FRAME_COUNT, scene.frame_count // 2
        flags = span(range(middle - count + 1, middle + count + 1))
        runs = [bench.runner.render(movie, *flags) for movie in (scene.movie, with_ball(bench, scene))]
        for case, first, end, limit in ("rolls", 2, count, 1.5), ("rests", count + 1, 2 * count, 1.1):
            before, after = (median_seconds(run, first, end) for run in runs)
            table.rows.append(row(f"It {case} in {scene.name}", "s per frame", before, after, limit))
    return table


def hemicube_ray_count(run: Run) -> int:
    return sum(run.stats["stages"][stage]["rays"] for stage in ("form_factors", "elements"))


def measure_relighting(bench: Bench) -> Table:
    table = Table("Hemicube rays when nothing moves")
    camera = "object view camera\nlens 55\nlookat 0 0 1\nat -1 -3.6 1.7\n"
    changes = {
        "A lamp dims": "object lamp\nkey 0 light 30 30 30\nkey 1 light 6 6 6\n",
        "A colour changes": "object block\nkey 0 color 0.7 0.2 0.1\nkey 1 color 0.1 0.2 0.7\n",
    }
    for index, (case, change) in enumerate(changes.items()):
        body = generated.ROOM + generated.BLOCK + generated.LAMP + camera + change
        movie = generated.write_movie(bench.runner.scratch / f"relit{index}.movie", body)
        first = hemicube_ray_count(bench.runner.render(movie, "--frames", "1"))
        later = hemicube_ray_count(bench.runner.render(movie)) - first
        table.rows.append(
            {
                "Case": case,
                "First frame": first,
                "Each later frame": later // (generated.WALK_FRAME_COUNT - 1),
            }
        )
    return table


def measure_motion(bench: Bench) -> list[Table]:
    return [measure_ball(bench), measure_relighting(bench)]


def measure_delivery(bench: Bench) -> list[Table]:
    table = Table("640x360 to 1920x1080")
    for scene in named(bench, DELIVERY_SCENES):
        flags = span(frames_up_to(scene, DELIVERY_FRAME_COUNT))
        before, after = (
            bench.runner.render(scene.movie, *flags, "--size", size)
            for size in ("640x360", "1920x1080")
        )
        later = before.later_frame_seconds, after.later_frame_seconds
        table.rows += [
            row(scene.name, "s for the first frame", before.frame_ends[0], after.frame_ends[0], 6),
            row(scene.name, "s per later frame", *later, 6),
            capped_memory_row(scene.name, before, after, 2e9 / MEBIBYTE),
        ]
    return [table]


def block_means(radiance: pictures.Pixels) -> pictures.Pixels:
    rows, columns = (side // BLOCK_PIXELS for side in radiance.shape[:2])
    blocks = radiance.reshape(rows, BLOCK_PIXELS, columns, BLOCK_PIXELS, 3)
    return np.asarray(blocks.mean(axis=(1, 3)))


def measure_steadiness(bench: Bench) -> list[Table]:
    """The path tracer draws one pixel for each block. Its own noise is part of the result."""
    table = Table("Second difference in time, in sRGB levels, of the means of blocks")
    for scene in named(bench, STEADINESS_SCENES):
        frames = frames_up_to(scene, STEADINESS_FRAME_COUNT)
        flags = [*span(frames), "--format", "pfm", "--size"]
        ours = bench.runner.render(scene.movie, *flags, "640x360")
        flags += [f"{640 // BLOCK_PIXELS}x{360 // BLOCK_PIXELS}", "--level", "path"]
        path = bench.runner.render(scene.movie, *flags, "--spp", str(PATH_SAMPLE_COUNT))
        drawn = [
            pictures.to_srgb(block_means(pictures.read_radiance(ours.frame_path(frame, "pfm"))))
            for frame in frames
        ]
        truth = [pictures.read_pfm(path.frame_path(frame, "pfm")) for frame in frames]
        table.rows.append(
            {
                "Scene": scene.name,
                "Of the path tracer": pictures.flicker(truth),
                "Of our error": pictures.flicker([one - other for one, other in zip(drawn, truth)]),
            }
        )
    return [table]

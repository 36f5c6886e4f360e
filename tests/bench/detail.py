"""The part of the benchmark that shows what --detail saves and what it costs."""

from pathlib import Path

import generated
import pictures
from parts import Bench
from table import Table

PIXEL_STEPS = (0.0, 0.25, 0.5, 1.0, 2.0, 4.0)
FRAME_COUNT = 12


def crowd(folder: Path, shape_count: int, triangle_count: int, copy_count: int) -> Path:
    """A walk toward a field of smooth rings, of which no two shapes have the same mesh."""
    counts = (round(triangle_count * (1 + index / 20)) for index in range(shape_count))
    shapes = [generated.write_ornament(folder, count) for count in counts]
    body = "sky 0.35 0.42 0.55\nobject sun point\nat 2 -1.5 3 0\nsize 4\nlight 2.2 2 1.6\n"
    body += "object ground quad\nsize 400\ncolor 0.5 0.5 0.45\n"
    for index, (x, y) in enumerate(generated.grid_places(copy_count, 2.5 * copy_count**0.5)):
        body += f"object ring{index} {shapes[index % shape_count]}\nsmooth\nat {x} {y} 1\n"
        body += f"angle 0 0 {37 * index}\ncolor hsv {47 * index % 360} 0.5 0.8\n"
    edge = 1.25 * copy_count**0.5
    body += f"object view camera\nlens 45\nlookat 0 {-edge / 3} 0\n"
    body += f"key 0 at -1 {-edge - 7} 6\nkey 1 at 1 {-edge - 5} 6\n"
    return generated.write_movie(folder / "crowd.movie", body, FRAME_COUNT)


def measure_detail(
    bench: Bench, shape_count: int = 12, triangle_count: int = 150_000, copy_count: int = 144
) -> list[Table]:
    movie = crowd(bench.runner.scratch, shape_count, triangle_count, copy_count)
    table = Table(f"Geometric detail: {copy_count} rings, {shape_count} meshes (crowd_*.png)")
    full = bench.runner.render(movie, "--detail", "0")
    for pixels in PIXEL_STEPS:
        run = bench.runner.render(movie, "--detail", f"{pixels:g}")
        (bench.output / f"crowd_{pixels:g}.png").write_bytes(run.frame_path(1).read_bytes())
        decibels = min(
            pictures.psnr(*(pictures.read_png(each.frame_path(frame)) for each in (run, full)))
            for frame in range(1, FRAME_COUNT + 1)
        )
        table.rows.append(
            {
                "--detail": f"{pixels:g}",
                "Triangles": int(run.stats["triangles"]),
                "s to the first frame": run.frame_ends[0],
                "s per later frame": run.later_frame_seconds,
                "Times faster": full.wall_seconds / run.wall_seconds,
                "Peak MiB": run.peak_mebibytes,
                "Worst PSNR against full detail, dB": decibels if pixels else None,
            }
        )
    return [table]

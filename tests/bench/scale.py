"""The part of the benchmark that shows how cost grows with a scene."""

import generated
import pictures
from parts import Bench
from runner import MEBIBYTE, Run
from table import Cell, Table, verdict

COPY_COUNT = 1000
COPY_TRIANGLE_COUNT = 20_000
GROUND_FLOOR_DB = 40.0


def row(
    case: str, measure: str, before: float | None, after: float | None, ratio_limit: float | None
) -> dict[str, Cell]:
    ratio = after / before if before and after else None
    return {
        "Case": case,
        "Measure": measure,
        "Before": before,
        "After": after,
        "Ratio": ratio,
        "Limit": f"{ratio_limit:g}x" if ratio_limit else None,
        "Met": verdict(ratio <= ratio_limit) if ratio and ratio_limit else None,
    }


def time_row(case: str, before: Run, after: Run, ratio_limit: float | None) -> dict[str, Cell]:
    return row(case, "s per frame", before.frame_seconds, after.frame_seconds, ratio_limit)


def memory_row(case: str, before: Run, after: Run, ratio_limit: float | None) -> dict[str, Cell]:
    return row(case, "peak MiB", before.peak_mebibytes, after.peak_mebibytes, ratio_limit)


def capped_memory_row(case: str, before: Run, after: Run, mebibytes: float) -> dict[str, Cell]:
    limit = {"Limit": f"{mebibytes:,.0f} MiB", "Met": verdict(after.peak_mebibytes <= mebibytes)}
    return {**memory_row(case, before, after, None), **limit}


def measure_scale(bench: Bench) -> list[Table]:
    render, folder = bench.runner.render, bench.runner.scratch
    table = Table("Scale, with generated scenes")

    case = "300,000 to 3,000,000 triangles"
    before, after = (render(generated.triangles(folder, count)) for count in (300_000, 3_000_000))
    later = before.later_frame_seconds, after.later_frame_seconds
    table.rows.append(row(case, "s per later frame", *later, 2))
    table.rows.append(capped_memory_row(case, before, after, 2e9 / MEBIBYTE))

    case = "4 to 40 rooms"
    before, after = (render(generated.rooms(folder, count)) for count in (4, 40))
    table.rows += [time_row(case, before, after, 12), memory_row(case, before, after, 12)]

    before, after = render(generated.plain(folder)), render(generated.lamps(folder, 1000))
    table.rows.append(time_row("1 to 1,000 lamps", before, after, 4))
    after = render(generated.lamp_triangles(folder, 10_000))
    table.rows.append(time_row("A lamp of 2 to 10,000 triangles", before, after, 4))

    case = f"1 to {COPY_COUNT:,} copies of {COPY_TRIANGLE_COUNT:,} triangles"
    movies = [generated.copies(folder, count, COPY_TRIANGLE_COUNT) for count in (1, COPY_COUNT)]
    before, after = (render(movie) for movie in movies)
    table.rows.append(time_row(case, before, after, 15))
    table.rows.append(capped_memory_row(case, before, after, 200))
    before, after = (render(movie, "--level", "flat", "--frames", "1") for movie in movies)
    table.rows.append(memory_row("The same without light, at --level flat", before, after, None))

    movie = generated.plain(folder, frame_count=4)
    before, after = (render(movie, "--size", size) for size in ("960x540", "3840x2160"))
    table.rows.append(time_row("960x540 to 3840x2160", before, after, 16))
    return [table, measure_ground(bench)]


def measure_ground(bench: Bench) -> Table:
    """Ground beyond 100 widths adds almost no light, so the two pictures should agree."""
    runner = bench.runner
    runs = [runner.render(generated.ground(runner.scratch, width)) for width in (100, 10_000)]
    near, far = (run.frame_path(1) for run in runs)
    (bench.output / "ground.png").write_bytes(far.read_bytes())
    decibels = pictures.psnr(pictures.read_png(far), pictures.read_png(near))
    result: dict[str, Cell] = {
        "Time against 100 times": runs[1].wall_seconds / runs[0].wall_seconds,
        "PSNR against 100 times, dB": decibels,
        "Target": GROUND_FLOOR_DB,
        "Met": verdict(decibels >= GROUND_FLOOR_DB),
    }
    return Table("A block on ground 10,000 times its size (ground.png)", [result])

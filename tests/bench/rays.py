"""The part of the benchmark that sets each stage's rays a second beside Embree's own."""

import json
import subprocess

from parts import Bench
from table import Cell, Table

FRAME_COUNT = 4


def measure_rays(bench: Bench) -> list[Table]:
    """A copy of the program clocks its calls to Embree, so both rates are for the very same rays."""
    table = Table("Million rays a second on one thread, whole stage / inside Embree alone")
    program = bench.runner.program.parent / "tests/bench/embree_clock"
    folder = bench.runner.scratch / "rays"
    for scene in bench.timed_scenes():
        frame_count = min(scene.frame_count, FRAME_COUNT)
        command = [str(program), "render", str(scene.movie), "--frames", f"1-{frame_count}"]
        command += ["--threads", "1", "--quiet", "-o", f"{folder}/", "--stats", f"{folder}.json"]
        result = subprocess.run(command, capture_output=True, errors="replace", check=False)
        if result.returncode != 0:
            raise RuntimeError(f"{program} ended with {result.returncode}:\n{result.stderr}")
        inside = json.loads(result.stdout)
        row: dict[str, Cell] = {"Scene": scene.name}
        stages = json.loads(folder.with_suffix(".json").read_text())["stages"]
        for name in ("form_factors", "lamps", "elements", "shadows", "pixels", "gloss"):
            millions = stages[name]["rays"] / 1e6
            rates = (millions / (time or 1) for time in (stages[name]["seconds"], inside[name]))
            row[name] = " / ".join(f"{rate:.1f}" for rate in rates) if millions else None
        table.rows.append(row)
    return [table]

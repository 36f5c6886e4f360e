"""Measures Patchlight's error, time and memory, beside Cycles where Blender is installed.

A scene is a folder with NAME.movie and any number of reference_NNNN.png. A targets.tsv beside those
folders has the columns scene, good_db, cycles_spp and times_faster. Prints Markdown tables, and
writes them with results.json and a plot into the output folder. A missed target is not a failure.
"""

import argparse
import json
import os
import platform
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from cache import measure_cache
from catalog import find_scenes
from comparing import measure_comparing
from detail import measure_detail
from loading import measure_loading
from parts import Bench, measure_flicker, measure_quality, measure_scenes, measure_threads
from ranks import measure_ranks
from rays import measure_rays
from runner import Runner
from scale import measure_scale
from scripts import measure_scripts
from table import Table

PARTS: dict[str, Callable[[Bench], list[Table]]] = {
    "scenes": measure_scenes,
    "rays": measure_rays,
    "flicker": measure_flicker,
    "quality": measure_quality,
    "threads": measure_threads,
    "scale": measure_scale,
    "loading": measure_loading,
    "scripts": measure_scripts,
    "detail": measure_detail,
    "comparing": measure_comparing,
    "ranks": measure_ranks,
    "cache": measure_cache,
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--program", type=Path, default=Path("build/patchlight"))
    add("--scenes", type=Path, default=Path("scenes"), help="a folder of scenes (scenes)")
    add("--output", type=Path, default=Path("out/bench"), help="a folder (out/bench)")
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="what to measure (all)")
    add("--only", nargs="+", default=[], metavar="NAME", help="these scenes alone")
    add("--threads", type=positive, default=len(os.sched_getaffinity(0)), help="for both renderers")
    add("--repeat", type=positive, default=1, metavar="N", help="keep the fastest of N runs (1)")
    add("--no-cycles", action="store_true", help="leave the peer out")
    return parser.parse_args()


def describe_machine(thread_count: int) -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}; threads: {thread_count}"


def run_parts(bench: Bench, names: list[str]) -> None:
    """Saves after each part, so that a long run which is cut short keeps what it has."""
    machine = describe_machine(bench.runner.thread_count)
    print(machine, end="\n\n", flush=True)
    tables: list[Table] = []
    for name in names:
        for table in PARTS[name](bench):
            if table.rows:
                tables.append(table)
                print(table.markdown(), flush=True)
        results = {"machine": machine, "tables": {table.title: table.rows for table in tables}}
        (bench.output / "results.json").write_text(json.dumps(results, indent=2) + "\n")
        sections = [machine + "\n", *(table.markdown() for table in tables)]
        (bench.output / "results.md").write_text("\n".join(sections))


def main() -> None:
    arguments = parse_arguments()
    try:
        scenes = find_scenes(arguments.scenes.resolve(), arguments.only)
        arguments.output.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="patchlight-bench-") as scratch:
            program = arguments.program.resolve()
            runner = Runner(program, Path(scratch), arguments.threads, arguments.repeat)
            bench = Bench(runner, scenes, not arguments.no_cycles, arguments.output)
            run_parts(bench, arguments.parts)
    except (OSError, RuntimeError, ValueError) as error:
        sys.exit(f"bench: error: {error}")


if __name__ == "__main__":
    main()

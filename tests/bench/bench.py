"""Measures Patchlight's error, time and memory, beside Cycles where Blender is installed.

A scene is a folder with NAME.movie and any number of reference_NNNN.png. A targets.tsv beside those
folders has the columns scene, good_db, cycles_spp and times_faster, and may have blender, the peer's
version. Prints Markdown tables, and writes them with results.json and a plot into the output folder.
Neither a missed target nor a scene that cannot be loaded is a failure.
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
from crowds import measure_crowds
from detail import measure_detail
from loading import measure_loading
from motion import measure_delivery, measure_motion, measure_steadiness
from parts import (
    Bench,
    measure_draft,
    measure_flicker,
    measure_quality,
    measure_scenes,
    measure_single,
    measure_threads,
)
from peer import Peer
from ranks import measure_ranks
from rays import measure_rays
from runner import Runner
from scale import measure_scale
from scripts import measure_scripts
from sequences import measure_sequences
from serial_work import measure_serial
from skinning import measure_skinning
from table import Table
from truth import measure_truth

PARTS: dict[str, Callable[[Bench], list[Table]]] = {
    "scenes": measure_scenes,
    "single": measure_single,
    "draft": measure_draft,
    "truth": measure_truth,
    "rays": measure_rays,
    "flicker": measure_flicker,
    "motion": measure_motion,
    "steadiness": measure_steadiness,
    "delivery": measure_delivery,
    "quality": measure_quality,
    "threads": measure_threads,
    "serial": measure_serial,
    "scale": measure_scale,
    "crowds": measure_crowds,
    "loading": measure_loading,
    "skinning": measure_skinning,
    "sequences": measure_sequences,
    "scripts": measure_scripts,
    "detail": measure_detail,
    "comparing": measure_comparing,
    "ranks": measure_ranks,
    "cache": measure_cache,
}
# The path tracer takes minutes for each scene.
USUAL_PARTS = [name for name in PARTS if name != "truth"]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def version_and_command(text: str) -> tuple[str, str]:
    found = re.fullmatch(r"(\d+\.\d+)=(.*\S.*)", text)
    if found is None:
        raise argparse.ArgumentTypeError(f"'{text}' is not like 4.3=/opt/blender/blender")
    return found[1], found[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--program", type=Path, default=Path("build/patchlight"))
    add("--scenes", type=Path, default=Path("scenes"), help="a folder of scenes (scenes)")
    add("--output", type=Path, default=Path("out/bench"), help="a folder (out/bench)")
    add("--parts", nargs="+", choices=PARTS, default=USUAL_PARTS, help="to measure (all but truth)")
    add("--only", nargs="+", default=[], metavar="NAME", help="these scenes alone")
    add("--threads", type=positive, default=len(os.sched_getaffinity(0)), help="for both renderers")
    add("--repeat", type=positive, default=1, metavar="N", help="keep the fastest of N runs (1)")
    add("--frames", type=positive, metavar="N", help="only N frames of each movie, for a quick look")
    add("--spp", type=positive, default=4096, metavar="N", help="samples for the part truth (4096)")
    add(
        "--blender",
        type=version_and_command,
        action="append",
        default=[],
        metavar="VERSION=COMMAND",
        help="how to run that version of the peer; once for each (blender)",
    )
    add("--no-cycles", action="store_true", help="leave the peer out")
    return parser.parse_args()


def describe_machine(thread_count: int) -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}; threads: {thread_count}"


def save(folder: Path, machine: str, tables: list[Table]) -> None:
    tables = [table for table in tables if table.rows]
    results = {"machine": machine, "tables": {table.title: table.rows for table in tables}}
    (folder / "results.json").write_text(json.dumps(results, indent=2) + "\n")
    sections = [machine + "\n", *(table.markdown() for table in tables)]
    (folder / "results.md").write_text("\n".join(sections))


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
        save(bench.output, machine, [*tables, bench.skipped()])
    if bench.skipped().rows:
        print(bench.skipped().markdown())


def main() -> None:
    arguments = parse_arguments()
    try:
        scenes = find_scenes(arguments.scenes.resolve(), arguments.only)
        arguments.output.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="patchlight-bench-") as scratch:
            program = arguments.program.resolve()
            runner = Runner(program, Path(scratch), arguments.threads, arguments.repeat)
            peer = Peer(dict(arguments.blender), Path(scratch), arguments.threads, arguments.repeat)
            chosen_peer = None if arguments.no_cycles else peer
            bench = Bench(
                runner, chosen_peer, scenes, arguments.frames, arguments.spp, arguments.output
            )
            run_parts(bench, arguments.parts)
    except (OSError, RuntimeError, ValueError) as error:
        sys.exit(f"bench: error: {error}")


if __name__ == "__main__":
    main()

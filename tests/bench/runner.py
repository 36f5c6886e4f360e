"""Runs and times Patchlight, in a process of its own."""

import json
import re
import resource
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MEBIBYTE = 1 << 20
BAD_INPUT_STATUS = 2


@dataclass(frozen=True)
class Run:
    folder: Path
    wall_seconds: float  # of the whole process: start-up, lighting and files
    processor_seconds: float
    frame_ends: list[float]  # when each frame was reported, from the start
    stats: dict[str, Any]  # the file of --stats

    @property
    def frame_seconds(self) -> float:
        return self.wall_seconds / len(self.frame_ends)

    @property
    def later_frame_seconds(self) -> float | None:
        later_count = len(self.frame_ends) - 1
        return (self.wall_seconds - self.frame_ends[0]) / later_count if later_count else None

    @property
    def peak_mebibytes(self) -> float:
        return float(self.stats["peak_memory_bytes"]) / MEBIBYTE

    def frame_path(self, frame: int, extension: str = "png") -> Path:
        return self.folder / f"frame_{frame:04}.{extension}"


@dataclass
class Runner:
    """Remembers its runs, so that parts of the benchmark which need the same one share it."""

    program: Path
    scratch: Path
    thread_count: int
    repeat_count: int
    environment: dict[str, str] | None = None
    runs: dict[tuple[str, ...], Run] = field(default_factory=dict)
    refusals: dict[Path, str | None] = field(default_factory=dict)

    def render(self, movie: Path, *flags: str, quality: str = "good", threads: int = 0) -> Run:
        """The fastest of the repeats."""
        threads = threads or self.thread_count
        arguments = (str(movie), "--quality", quality, "--threads", str(threads), *flags)
        if arguments not in self.runs:
            print("patchlight render", *arguments, file=sys.stderr, flush=True)
            folder = self.scratch / f"run{len(self.runs)}"
            repeats = [self._render_once(arguments, folder) for _ in range(self.repeat_count)]
            self.runs[arguments] = min(repeats, key=lambda run: run.wall_seconds)
        return self.runs[arguments]

    def _render_once(self, arguments: tuple[str, ...], folder: Path) -> Run:
        stats = folder / "stats.json"
        command = [str(self.program), "render", *arguments]
        command += ["-o", f"{folder}/", "--stats", str(stats)]
        frame_ends, messages = [], []
        start, processor_start = time.perf_counter(), children_processor_seconds()
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, errors="replace", env=self.environment
        ) as process:
            for line in process.stderr or []:
                if re.match(r"frame \d+ \(", line):
                    frame_ends.append(time.perf_counter() - start)
                else:
                    messages.append(line)
        wall_seconds = time.perf_counter() - start
        if process.returncode != 0:
            raise RuntimeError(f"patchlight ended with {process.returncode}:\n{''.join(messages)}")
        processor_seconds = children_processor_seconds() - processor_start
        return Run(folder, wall_seconds, processor_seconds, frame_ends, json.loads(stats.read_text()))

    def refusal(self, movie: Path) -> str | None:
        """The first error of a movie that cannot be loaded. A crash is not a refusal."""
        if movie not in self.refusals:
            command = [str(self.program), "inspect", str(movie)]
            result = subprocess.run(command, capture_output=True, errors="replace", check=False)
            if result.returncode not in (0, BAD_INPUT_STATUS):
                raise RuntimeError(f"patchlight ended with {result.returncode}:\n{result.stderr}")
            errors = [line for line in result.stderr.splitlines() if "error" in line]
            self.refusals[movie] = (errors or ["refused"])[0] if result.returncode else None
        return self.refusals[movie]


def children_processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

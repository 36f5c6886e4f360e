"""Runs and times Cycles, in the version of Blender that a scene asks for."""

import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from catalog import Scene, Target

SCRIPT = Path(__file__).with_name("cycles_peer.py")


class PeerError(Exception):
    pass


def run_blender(command: str, arguments: list[str], pattern: str) -> str:
    """The pattern's group, from a line that Blender prints."""
    try:
        words = [*shlex.split(command), *arguments]
        result = subprocess.run(words, capture_output=True, errors="replace", check=False)
    except OSError as error:
        raise PeerError(f"cannot run {command}: {error.strerror}") from error
    found = re.search(pattern, result.stdout, re.MULTILINE)
    if found is None:
        print(result.stderr[-2000:], file=sys.stderr)
        raise PeerError(f"{command} failed, with status {result.returncode}")
    return found[1]


@cache
def version_of(command: str) -> str:
    return run_blender(command, ["--version"], r"^Blender (\d+\.\d+)")


@dataclass
class Peer:
    """Remembers its times, and why it has none for a scene."""

    commands: dict[str, str]  # by version; any other is looked for as `blender`
    scratch: Path
    thread_count: int
    repeat_count: int
    times: dict[str, float] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def seconds(self, scene: Scene) -> float | None:
        """For the scene's last reference, at the samples that reach its target."""
        is_known = scene.name in self.times or scene.name in self.failures
        if scene.target and scene.references and not is_known:
            try:
                self.times[scene.name] = self._measure(scene, scene.target)
            except PeerError as error:
                self.failures[scene.name] = str(error)
        return self.times.get(scene.name)

    def _command(self, version: str) -> str:
        command = self.commands.get(version, "blender")
        if version and version_of(command) != version:
            raise PeerError(f"{command} is {version_of(command)}; give --blender {version}=COMMAND")
        return command

    def _measure(self, scene: Scene, target: Target) -> float:
        command = self._command(target.blender)
        print(f"cycles {scene.movie}, {target.cycles_spp} samples", file=sys.stderr, flush=True)
        arguments = ["--background", "--threads", str(self.thread_count), "--python-exit-code", "1"]
        arguments += ["--python", str(SCRIPT), "--", str(scene.movie), str(self.scratch / "cycles")]
        arguments += [str(max(scene.references)), str(target.cycles_spp), str(self.repeat_count)]
        return float(run_blender(command, arguments, r"^render seconds (\S+)$"))

"""One process of patchlight, which renders the frames of an export in order and so reuses its
light. It knows nothing of Blender."""

import os
import re
import select
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import exr

LOOK_SECONDS = 0.02
# A desktop may start Blender with less on PATH than a terminal has.
USUAL_FOLDERS = ("~/.local/bin", "/usr/local/bin", "/usr/bin")
MESSAGE = re.compile(r": (warning|error): (.*)")


class Failure(Exception):
    pass


def find_program() -> str:
    folders = [*os.get_exec_path(), *(os.path.expanduser(folder) for folder in USUAL_FOLDERS)]
    program = shutil.which("patchlight", path=os.pathsep.join(folders))
    if program is None:
        raise Failure("the program patchlight is not on PATH; install it with `make install`")
    return program


class Job:
    """Frames go by Blender's numbers. Those of the script count from 1."""

    def __init__(self, exported: range, last: int) -> None:
        self.exported, self._last = exported, last
        self._program = find_program()
        self._scratch = tempfile.TemporaryDirectory(prefix="patchlight-")
        self.folder = Path(self._scratch.name)
        self.arguments: list[str] = []
        self.frame_seconds = 0.0  # that the last frame took
        self._process: subprocess.Popen[bytes] | None = None
        self._due = range(0)  # from the frame last taken
        self._unread = b""
        self._errors: list[str] = []

    def covers(self, frame: int) -> bool:
        return frame in self.exported and frame <= self._last

    def _number(self, frame: int) -> int:
        return self.exported.index(frame) + 1

    def _path(self, frame: int) -> Path:
        return self.folder / f"frame_{self._number(frame)}.exr"

    def ask_for(self, frame: int) -> None:
        """Blender skips the frames whose files it is told to keep. The process then skips too."""
        if self.has(frame) or frame in self._due[:2]:
            return
        self._stop()
        self._due = range(frame, self._last + 1, self.exported.step)
        frames = f"--frames={self._number(frame)}-{self._number(self._due[-1])}"
        self._process = subprocess.Popen(
            [self._program, "render", frames, f"-o={self.folder}/frame_#.exr", *self.arguments],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )

    def listen(self, frame: int) -> list[str]:
        """Waits a moment unless the frame is there, and gives the warnings that came."""
        assert self._process and self._process.stderr
        stream = self._process.stderr
        if not select.select([stream], [], [], 0 if self.has(frame) else LOOK_SECONDS)[0]:
            return []
        said = os.read(stream.fileno(), 1 << 16)
        if not said and not self.has(frame):
            status = self._process.wait()
            raise Failure("; ".join(self._errors[:3]) or f"patchlight ended with status {status}")
        *lines, self._unread = (self._unread + said).split(b"\n")
        found = [MESSAGE.search(line.decode(errors="replace")) for line in lines]
        self._errors += [match[2] for match in found if match and match[1] == "error"]
        return [match[2] for match in found if match and match[1] == "warning"]

    def has(self, frame: int) -> bool:
        """A frame appears whole or not at all."""
        return self._path(frame).exists()

    def take(self, frame: int) -> exr.Picture:
        """Its file stays until the next is taken, since Blender asks once for each view."""
        for earlier in self._due:
            if earlier >= frame:
                break
            self._path(earlier).unlink(missing_ok=True)
        self._due = range(frame, self._last + 1, self.exported.step)
        return exr.read(self._path(frame))

    def _stop(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
        self._process, self._unread, self._errors = None, b"", []

    def close(self) -> None:
        self._stop()
        self._scratch.cleanup()

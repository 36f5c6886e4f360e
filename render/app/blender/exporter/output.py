"""The files of one export, and what it has to tell."""

import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

RECORD_NAME = "export.json"
LONGEST_STEM = 40


class ExportError(Exception):
    """The shot cannot be exported, for a reason that its author can mend."""


class Cancelled(Exception):
    pass


class Names:
    """Hands out names that differ in more than their case."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def claim(self, wanted: str) -> str:
        name = wanted
        while name.lower() in self._counts:
            self._counts[wanted.lower()] += 1
            name = f"{wanted}-{self._counts[wanted.lower()]}"
        self._counts[name.lower()] = 1
        return name


def _read_record(files: Path) -> dict[str, Any]:
    try:
        record = json.loads((files / RECORD_NAME).read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def _write_record(files: Path, /, **record: Any) -> None:
    files.mkdir(parents=True, exist_ok=True)
    (files / RECORD_NAME).write_text(json.dumps(record, indent=1) + "\n")


def record_failure(folder: Path, name: str, cause: str) -> None:
    files = folder / f"{name}_files"
    earlier = _read_record(files).get("files", [])
    _write_record(files, inputs=[], warnings=[], error=cause, files=earlier)


class Output:
    def __init__(self, folder: Path, name: str, progress: Callable[[float], bool] | None) -> None:
        self.name = name
        self.script_path = folder / f"{name}.movie"
        self.files = folder / f"{name}_files"
        self.inputs: set[str] = set()
        self._progress = progress
        self._subjects: dict[str, dict[str, None]] = {}
        self._stems = Names()
        self._written: dict[bytes, str] = {}
        self.files.mkdir(parents=True, exist_ok=True)

    def advance(self, share: float) -> None:
        if self._progress and self._progress(share) is False:
            raise Cancelled()

    def warn(self, subject: str, text: str) -> None:
        """Subjects with the same text share one warning."""
        self._subjects.setdefault(text, {})[subject] = None

    @property
    def warnings(self) -> list[str]:
        lines = []
        for text, subjects in self._subjects.items():
            named = [f"'{subject}'" for subject in subjects]
            rest = f" and {len(named) - 5} more" if len(named) > 5 else ""
            lines.append(f"{', '.join(named[:5])}{rest}: {text}")
        return lines

    def save(self, label: str, extension: str, content: bytes) -> str:
        """Gives the name of a file with that content, in letters that any farm can take."""
        digest = hashlib.sha256(content).digest()
        if digest not in self._written:
            stem = re.sub(r"[^A-Za-z0-9_-]+", "_", label)[-LONGEST_STEM:].strip("_-") or "item"
            self._written[digest] = self._stems.claim(stem) + extension
            (self.files / self._written[digest]).write_bytes(content)
        return self._written[digest]

    def finish(self) -> None:
        """Of the other files in the folder, only those of an earlier export are removed."""
        written = sorted(self._written.values())
        stale = set(_read_record(self.files).get("files", [])) - set(written)
        for path in list(self.files.iterdir()):
            if path.name in stale:
                path.unlink()
        _write_record(
            self.files,
            inputs=sorted(self.inputs),
            warnings=self.warnings,
            error=None,
            files=written,
        )

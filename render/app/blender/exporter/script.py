"""The text of the movie script."""

import re
from collections.abc import Sequence
from typing import Any

from .output import ExportError, Names, Output
from .timeline import History, Timeline

Words = tuple[str | float, ...]  # of one statement
MOST_INLINE_LINES = 12  # an object's other lines go into a file of their own
LONGEST_NAME = 60  # in letters, each of up to four bytes
KEY_SLACK = 2e-7  # as a share of the value: the rounding of Blender's floats


def number(value: float) -> str:
    return f"{value + 0.0:.7g}"


def line(words: Sequence[str | float]) -> str:
    return " ".join(word if isinstance(word, str) else number(word) for word in words)


def quoted(name: str) -> str:
    if re.fullmatch(r"[A-Za-z][\w./-]*", name, re.ASCII):
        return name
    if ('"' in name and "'" in name) or re.search(r"[\x00-\x1f]", name):
        raise ExportError(f"a script cannot name {name!r}; rename the shot")
    return f"'{name}'" if '"' in name else f'"{name}"'


def _lies_between(
    before: tuple[float, Words], key: tuple[float, Words], after: tuple[float, Words]
) -> bool:
    share = (key[0] - before[0]) / (after[0] - before[0])
    return all(
        isinstance(a, str) or isinstance(b, str) or isinstance(c, str)
        or abs(a + (c - a) * share - b) <= KEY_SLACK * max(abs(a), abs(c))
        for a, b, c in zip(before[1], key[1], after[1])
    )  # fmt: skip


class Script:
    def __init__(self, output: Output, timeline: Timeline) -> None:
        self.output, self.timeline = output, timeline
        self._names = Names()
        self._settings: list[str] = []
        self._objects: list[tuple[str, str, list[str]]] = []

    def file(self, name: str) -> str:
        return quoted(f"{self.output.files.name}/{name}")

    def name(self, wanted: str) -> str:
        plain = re.sub(r'["\x00-\x1f\x7f\ud800-\udfff]', "_", wanted)[:LONGEST_NAME].strip()
        return quoted(self._names.claim(plain or "object"))

    def animated(self, history: History[Any]) -> list[str]:
        """Of Words: a plain statement if they never change, else the keys not on a line."""
        if history.is_still:
            return [line(history.first)]
        keys = self.timeline.keys(history)
        kept = keys[:1]
        for key, after in zip(keys[1:], keys[2:]):
            if not _lies_between(kept[-1], key, after):
                kept.append(key)
        return [f"key {time:.10g} {line(words)}" for time, words in kept + keys[1:][-1:]]

    def _shortened(self, label: str, lines: list[str]) -> list[str]:
        keys = [each for each in lines if each.startswith("key ")]
        if len(keys) <= MOST_INLINE_LINES:
            return lines
        name = self.output.save(label, ".keys", "\n".join([*keys, ""]).encode())
        return [
            *(each for each in lines if not each.startswith("key ")),
            f"include {self.file(name)}",
        ]

    def set(self, *lines: str) -> None:
        self._settings += self._shortened("movie", list(lines))

    def add(self, name: str, prototype: str, lines: list[str]) -> None:
        self._objects.append((name, prototype, self._shortened(name, lines)))

    def save(self) -> None:
        title = re.sub(r"\s+", " ", self.output.name)
        lines = [
            f"{title}, from Blender. Times are its frame numbers.",
            str(len(self.timeline.frames)),
        ]
        lines += self._settings
        for name, prototype, statements in self._objects:
            lines += ["", f"object {name} {prototype}", *(f"  {each}" for each in statements)]
        text = "\n".join([*lines, ""])
        self.output.script_path.write_bytes(text.encode(errors="surrogateescape"))

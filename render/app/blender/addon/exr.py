"""Reads the EXR files that patchlight writes: scan lines of 32-bit floats, in ZIP. Blender opens
them too, but gives a script only their first layer."""

import struct
import zlib
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.float32]
MAGIC = b"v/1\x01"
ZIP, ZIP_ROWS = b"\x03", 16
FLOAT = 2


@dataclass(frozen=True)
class Picture:
    channels: dict[str, Plane]  # by rows from the top
    texts: dict[str, str]


def _read_name(stream: BytesIO) -> str:
    return b"".join(iter(lambda: stream.read(1).strip(b"\0"), b"")).decode()


def _read_header(stream: BytesIO) -> dict[str, tuple[str, bytes]]:
    if not stream.read(8).startswith(MAGIC):
        raise ValueError("a frame is not an EXR file")
    attributes = {}
    while name := _read_name(stream):
        kind = _read_name(stream)
        (size,) = struct.unpack("<i", stream.read(4))
        attributes[name] = kind, stream.read(size)
    return attributes


def _read_channels(stream: BytesIO) -> dict[str, int]:
    kinds = {}
    while name := _read_name(stream):
        (kinds[name],) = struct.unpack("<i12x", stream.read(16))
    return kinds


def _unpack(packed: bytes) -> bytes:
    """The even bytes come first and then the odd ones, each as its step from the last, plus 128."""
    steps = np.frombuffer(zlib.decompress(packed), np.uint8).copy()
    steps[1:] -= 128
    return np.cumsum(steps, dtype=np.uint8).reshape(2, -1).T.tobytes()


def read(path: Path) -> Picture:
    stream = BytesIO(path.read_bytes())
    header = _read_header(stream)
    kinds = _read_channels(BytesIO(header["channels"][1]))
    if header["compression"][1] != ZIP or set(kinds.values()) != {FLOAT}:
        raise ValueError("a frame is not as expected; install the add-on that came with patchlight")
    left, top, right, bottom = struct.unpack("<4i", header["dataWindow"][1])
    rows = np.empty((bottom - top + 1, len(kinds), right - left + 1), np.float32)
    block_count = -(-len(rows) // ZIP_ROWS)
    stream.read(8 * block_count)  # where each starts
    for _ in range(block_count):
        first, size = struct.unpack("<ii", stream.read(8))
        block, data = rows[first - top :][:ZIP_ROWS], stream.read(size)
        plain = data if size == block.nbytes else _unpack(data)
        block[:] = np.frombuffer(plain, "<f4").reshape(block.shape)
    return Picture(
        {name: rows[:, index] for index, name in enumerate(kinds)},
        {name: value.decode() for name, (kind, value) in header.items() if kind == "string"},
    )

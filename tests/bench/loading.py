"""The part of the benchmark that times the reading of meshes, beside Assimp."""

import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import generated
import numpy as np
from numpy.typing import NDArray
from parts import Bench
from table import Cell, Table, verdict

TRIANGLE_COUNT = 1_000_000
GROWTH = 10
GROWTH_LIMIT = 12  # larger files have longer numbers, and fit no cache
LEAST_REPEAT_COUNT = 3


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


def ring(triangle_count: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    points = generated.ornament_points(triangle_count)
    side = len(points)
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = first + [0, 1, side + 1, 0, side + 1, side]
    return points.reshape(-1, 3), triangles.reshape(-1, 3)


def write_obj(path: Path, triangle_count: int, is_dressed: bool) -> None:
    points, triangles = ring(triangle_count)
    with path.open("w") as file:
        np.savetxt(file, points, "v %.6f %.6f %.6f")
        if is_dressed:
            np.savetxt(file, points / np.linalg.norm(points, axis=1)[:, None], "vn %.4f %.4f %.4f")
            np.savetxt(file, points[:, :2], "vt %.6f %.6f")
            np.savetxt(file, np.repeat(triangles + 1, 3, axis=1), "f" + " %d/%d/%d" * 3)
        else:
            np.savetxt(file, triangles + 1, "f %d %d %d")


def write_ply(path: Path, triangle_count: int, is_binary: bool, scale: float = 1) -> None:
    points, triangles = ring(triangle_count)
    points *= scale
    header = f"ply\nformat {'binary_little_endian' if is_binary else 'ascii'} 1.0\n"
    header += f"element vertex {len(points)}\n" + "".join(f"property float {a}\n" for a in "xyz")
    header += f"element face {len(triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    with path.open("wb") as file:
        file.write(header.encode())
        if is_binary:
            faces = np.empty(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
            faces["count"], faces["corners"] = 3, triangles
            file.write(points.astype("<f4").tobytes() + faces.tobytes())
        else:
            np.savetxt(file, points, "%.6f")
            np.savetxt(file, triangles, "3 %d %d %d")


FILES: list[tuple[str, str, Callable[[Path, int], None]]] = [
    ("OBJ", "obj", partial(write_obj, is_dressed=False)),
    ("OBJ with vn and vt", "obj", partial(write_obj, is_dressed=True)),
    ("ASCII PLY", "ply", partial(write_ply, is_binary=False)),
    ("Binary PLY", "ply", partial(write_ply, is_binary=True)),
]


def measure(bench: Bench, command: list[str | Path]) -> Cost:
    """The fastest run of a whole process. A child of ours would start with our own peak of memory,
    so GNU time stands between."""
    costs = []
    for _ in range(max(bench.runner.repeat_count, LEAST_REPEAT_COUNT)):
        start = time.perf_counter()
        result = subprocess.run(["time", "-f", "%M", *command], capture_output=True, check=False)
        seconds = time.perf_counter() - start
        if result.returncode != 0:
            raise RuntimeError(f"{command[0]} failed:\n{result.stderr.decode(errors='replace')}")
        costs.append(Cost(seconds, int(result.stderr.split()[-1]) / 1024))
    return min(costs, key=lambda cost: cost.seconds)


def peer_row(bench: Bench, name: str, path: Path, own: Cost) -> dict[str, Cell]:
    """Assimp only parses: --raw leaves out its joining of vertices and all its other steps."""
    program = shutil.which("assimp")
    peer = measure(bench, [program, "info", path, "--raw", "--silent"]) if program else None
    return {
        "File": name,
        "Patchlight, s": own.seconds,
        "Assimp, s": peer.seconds if peer else None,
        "Patchlight, MiB": own.mebibytes,
        "Assimp, MiB": peer.mebibytes if peer else None,
        "Met": verdict(own.seconds <= peer.seconds and own.mebibytes <= peer.mebibytes)
        if peer
        else None,
    }


def growth_row(name: str, small: Cost, large: Cost) -> dict[str, Cell]:
    return {
        "File": name,
        "s": large.seconds,
        "MiB": large.mebibytes,
        "Times as long": large.seconds / small.seconds,
        "Limit": GROWTH_LIMIT,
        "Met": verdict(large.seconds <= GROWTH_LIMIT * small.seconds),
    }


def measure_loading(bench: Bench) -> list[Table]:
    beside_peer = Table(f"Loading {TRIANGLE_COUNT:,} triangles")
    growth = Table(f"Loading {GROWTH} times as many")
    for name, extension, write in FILES:
        path = bench.runner.scratch / f"loading.{extension}"
        command: list[str | Path] = [bench.runner.program, "inspect", path]
        write(path, TRIANGLE_COUNT)
        small = measure(bench, command)
        beside_peer.rows.append(peer_row(bench, name, path, small))
        write(path, GROWTH * TRIANGLE_COUNT)
        growth.rows.append(growth_row(name, small, measure(bench, command)))
        path.unlink()
    return [beside_peer, growth]

"""Scenes made to order, each of which grows in one way only. Every function returns its script."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOM = "object room cube\nsize 8 8 3\nat 0 0 1.5\ncolor 0.7 0.7 0.7\n"
BLOCK = "object block cube\nat 0 0 0.5\nangle 0 0 30\ncolor 0.7 0.2 0.1\n"
LAMP_PLACE = "at 0 0 2.9\nangle 180 0 0\nlight 30 30 30\n"
LAMP = "object lamp quad\n" + LAMP_PLACE
WALK = "object view camera\nlens 55\nlookat 0 0 1\nkey 0 at -1 -3.6 1.7\nkey 1 at 1 -3.6 1.7\n"
WALK_FRAME_COUNT = 24


def write_movie(path: Path, body: str, frame_count: int = WALK_FRAME_COUNT) -> Path:
    path.write_text(f"Generated for the benchmark\n{frame_count}\nimage 640 360\n{body}")
    return path


def unit_grid(triangle_count: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The two coordinates, 0 to 1, of a square grid with about that many triangles."""
    steps = np.linspace(0, 1, round(math.sqrt(triangle_count / 2)) + 1)
    u, v = np.meshgrid(steps, steps)
    return u, v


def write_grid(path: Path, points: NDArray[np.float64]) -> str:
    """Writes a square array of points as an OBJ file of quadrilaterals, and returns its name."""
    side = len(points)
    first = np.arange(1, side * side + 1).reshape(side, side)[:-1, :-1].ravel()
    with path.open("w") as file:
        np.savetxt(file, points.reshape(-1, 3), "v %.6f %.6f %.6f")
        np.savetxt(file, first[:, None] + [0, 1, side + 1, side], "f %d %d %d %d")
    return path.name


def ornament_points(triangle_count: int) -> NDArray[np.float64]:
    """A fluted ring, 2 wide and upright. Its shape is the same at any count."""
    u, v = (2 * np.pi * coordinate for coordinate in unit_grid(triangle_count))
    tube = 0.27 + 0.03 * np.sin(9 * u + 4 * v)
    reach = 0.7 + tube * np.cos(v)
    return np.stack([reach * np.cos(u), -tube * np.sin(v), reach * np.sin(u)], axis=-1)


def write_ornament(folder: Path, triangle_count: int) -> str:
    return write_grid(folder / f"ornament{triangle_count}.obj", ornament_points(triangle_count))


def grid_places(count: int, width: float) -> list[tuple[float, float]]:
    """The centres of the first `count` cells of a square grid about the origin."""
    side = math.ceil(math.sqrt(count))
    steps = [((index + 0.5) / side - 0.5) * width for index in range(side)]
    return [(x, y) for y in steps for x in steps][:count]


def plain(folder: Path, frame_count: int = WALK_FRAME_COUNT) -> Path:
    body = ROOM + BLOCK + LAMP + WALK
    return write_movie(folder / f"plain{frame_count}.movie", body, frame_count)


def triangles(folder: Path, count: int) -> Path:
    ornament = f"object ornament {write_ornament(folder, count)}\nat 0 0 1\n"
    return write_movie(folder / f"triangles{count}.movie", ROOM + ornament + LAMP + WALK)


def rooms(folder: Path, count: int) -> Path:
    """Rooms in a row under one roof, each with a lamp and a block, joined by doorways."""
    body = f"object shell cube\nsize {8 * count} 8 3\nat {4 * (count - 1)} 0 1.5\n"
    for index in range(count):
        x = 8 * index
        body += f"object block{index} cube\nat {x} 0 0.5\nangle 0 0 30\n"
        body += f"object lamp{index} quad\nat {x} 0 2.9\nangle 180 0 0\nlight 30 30 30\n"
        if index > 0:
            y = 0.6 if index % 2 else -0.6
            body += f"object wall{index} cube\nsize 0.1 6.8 3\nat {x - 4} {y} 1.5\n"
    return write_movie(folder / f"rooms{count}.movie", body + WALK)


def lamps(folder: Path, count: int) -> Path:
    """Small lamps all over the ceiling, with the area and power of the plain room's one."""
    body = ROOM + BLOCK
    for index, (x, y) in enumerate(grid_places(count, 7)):
        body += f"object lamp{index} quad\nsize {count ** -0.5}\nat {x} {y} 2.9\n"
        body += "angle 180 0 0\nlight 30 30 30\n"
    return write_movie(folder / f"lamps{count}.movie", body + WALK)


def lamp_triangles(folder: Path, count: int) -> Path:
    """The plain room's lamp as a shallow dome, so that no two triangles share a plane."""
    x, y = (coordinate - 0.5 for coordinate in unit_grid(count))
    dome = write_grid(folder / "dome.obj", np.stack([x, y, 0.4 * (0.5 - x * x - y * y)], axis=-1))
    body = f"{ROOM}{BLOCK}object lamp {dome}\n{LAMP_PLACE}{WALK}"
    return write_movie(folder / f"lamp_triangles{count}.movie", body)


def copies(folder: Path, count: int, triangle_count: int) -> Path:
    ornament = write_ornament(folder, triangle_count)
    body = ROOM + LAMP
    for index, (x, y) in enumerate(grid_places(count, 7)):
        body += f"object copy{index} {ornament}\nsize 0.1\nat {x} {y} 0.1\nangle 0 0 {37 * index}\n"
    return write_movie(folder / f"copies{count}.movie", body + WALK)


def ground(folder: Path, width: int) -> Path:
    """A still of a unit block from above, where the ground's edge is out of view."""
    body = f"sky 0.4 0.5 0.6\nobject ground quad\nsize {width}\n{BLOCK}"
    body += "object lamp quad\nat 2 1 5\nangle 180 0 0\nlight 40 40 40\n"
    body += "object view camera\nat 0 -4 4\nlookat 0 0 0.4\n"
    return write_movie(folder / f"ground{width}.movie", body, 1)

"""Solves for the waves that a drop makes in a basin, and writes them as a solver would.

    python3 simulate.py FOLDER

FOLDER gets water.pvd, which lists a grid for each step of time, and corks_####.vtp.
"""

import base64
import math
import struct
import sys
import zlib
from pathlib import Path

SIDE = 97  # points along each side
WIDTH = 2.0  # metres, about the origin
GAP = WIDTH / (SIDE - 1)
WAVE_SPEED = 0.7  # metres a second
WEIGHT = 9810.0  # of water: pascals for each metre of height
FILE_COUNT = 49
FILES_PER_SECOND = 12
STEPS_PER_FILE = 6  # a wave must cross less than 0.7 of a cell in a step
CORKS = [(-0.6, 0.5), (0.1, 0.6), (0.6, -0.1), (0.45, -0.6), (-0.1, 0.1)]

PLACES = [(x * GAP - WIDTH / 2, y * GAP - WIDTH / 2) for y in range(SIDE) for x in range(SIDE)]


def data_array(name: str, components: int, values: list[float]) -> str:
    raw = struct.pack(f"<{len(values)}f", *values)
    packed = zlib.compress(raw)
    header = struct.pack("<4I", 1, len(raw), len(raw), len(packed))
    text = (base64.b64encode(header) + base64.b64encode(packed)).decode()
    return (
        f'<DataArray type="Float32" Name="{name}" NumberOfComponents="{components}" '
        f'format="binary">{text}</DataArray>'
    )


def write_file(path: Path, kind: str, attributes: str, body: str) -> None:
    path.write_text(
        f'<VTKFile type="{kind}" byte_order="LittleEndian" compressor="vtkZLibDataCompressor">\n'
        f"<{kind} {attributes}>\n{body}\n</{kind}>\n</VTKFile>\n",
        "utf-8",
    )


def write_water(path: Path, heights: list[float]) -> None:
    extent = f"0 {SIDE - 1} 0 {SIDE - 1} 0 0"
    points = data_array("Points", 3, [n for xy, z in zip(PLACES, heights) for n in (*xy, z)])
    pressure = data_array("pressure", 1, [WEIGHT * height for height in heights])
    body = f"<Points>{points}</Points>\n<PointData>{pressure}</PointData>"
    piece = f'<Piece Extent="{extent}">\n{body}\n</Piece>'
    write_file(path, "StructuredGrid", f'WholeExtent="{extent}"', piece)


def write_corks(path: Path, heights: list[float]) -> None:
    cells = [round(x / GAP + SIDE // 2) + SIDE * round(y / GAP + SIDE // 2) for x, y in CORKS]
    points = data_array("Points", 3, [n for cell in cells for n in (*PLACES[cell], heights[cell])])
    piece = f'<Piece NumberOfPoints="{len(CORKS)}"><Points>{points}</Points></Piece>'
    write_file(path, "PolyData", "", piece)


def advance(before: list[float], now: list[float]) -> list[float]:
    """One leapfrog step of the wave equation. The walls reflect."""
    share = (WAVE_SPEED / (FILES_PER_SECOND * STEPS_PER_FILE * GAP)) ** 2
    after = []
    for cell, height in enumerate(now):
        y, x = divmod(cell, SIDE)
        around = now[cell - (x > 0)] + now[cell + (x < SIDE - 1)]
        around += now[cell - SIDE * (y > 0)] + now[cell + SIDE * (y < SIDE - 1)]
        after.append(2 * height - before[cell] + share * (around - 4 * height))
    return after


def simulate(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    squares = [((x + 0.3) ** 2 + (y + 0.2) ** 2) / 0.16**2 for x, y in PLACES]
    before = now = [0.2 * (1 - square) * math.exp(-square) for square in squares]
    entries = []
    for number in range(FILE_COUNT):
        name = f"water_{number:04}.vts"
        write_water(folder / name, now)
        write_corks(folder / f"corks_{number:04}.vtp", now)
        entries.append(f'<DataSet timestep="{number / FILES_PER_SECOND}" file="{name}"/>')
        for _ in range(STEPS_PER_FILE):
            before, now = now, advance(before, now)
    write_file(folder / "water.pvd", "Collection", "", "\n".join(entries))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    simulate(Path(sys.argv[1]))

"""Builds each shot, renders one frame of it with Cycles and with Patchlight, and compares the two.

Times are seconds of CPU. Cycles' pictures are kept until the shot's source changes.
"""

import argparse
import hashlib
import json
import math
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).absolute().parent
EXPORT = HERE.parents[1] / "render/app/blender/export.py"
SHOTS = sorted(path.stem for path in (HERE / "shots").glob("[a-z]*.py"))
LEAST_DB, MOST_BIAS = 34, 0.02


def run(*words: str | Path) -> float:
    """Gives the time that it took."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    result = subprocess.run(words, capture_output=True, errors="replace", check=False)
    if result.returncode != 0:
        sys.exit(f"{result.stdout[-1500:]}{result.stderr[-3000:]}{words[0]} failed")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def in_blender(blender: str, shot: list[Path], script: Path, *arguments: str | Path) -> float:
    options = ["-b", "--factory-startup", "--disable-autoexec", *map(str, shot)]
    return run(blender, *options, "--python-exit-code", "1", "--python", script, "--", *arguments)


def measure(ours: Path, theirs: Path, sheet: Path) -> tuple[float, float]:
    """The PSNR, and the ratio of the means. The sheet shows both, and their difference times 4."""
    a, b = (np.asarray(Image.open(path).convert("RGBA"), float) / 255 for path in (ours, theirs))
    a, b = (picture[..., :3] * picture[..., 3:] + (1 - picture[..., 3:]) / 2 for picture in (a, b))
    row = np.hstack([a, b, 0.5 + 4 * (a - b)]).clip(0, 1)
    Image.fromarray(np.rint(255 * row).astype(np.uint8)).save(sheet)
    return -10 * math.log10(max(np.mean((a - b) ** 2), 1e-12)), a.mean() / b.mean()


def prove(name: str, options: argparse.Namespace, folder: Path) -> bool:
    sources = (HERE / "kit.py").read_bytes() + (HERE / f"shots/{name}.py").read_bytes()
    shot, reference = (
        folder / f"{name}.blend",
        folder / f"cycles-{hashlib.sha1(sources).hexdigest()[:8]}.png",
    )
    if not reference.with_suffix(".json").exists():
        in_blender(options.blender, [], HERE / "build.py", name, shot)
        in_blender(options.blender, [shot], HERE / "reference.py", reference)
    notes = json.loads(reference.with_suffix(".json").read_text())
    exporting = in_blender(options.blender, [shot], EXPORT, shot, folder, name)
    ours, frame = folder / "patchlight.png", str(notes["frame"])
    drawing = run(
        options.program,
        "render",
        folder / f"{name}.movie",
        "--frames",
        frame,
        "-o",
        ours,
        "--strict",
    )
    psnr, ratio = measure(ours, reference, folder.parent / f"{name}.png")
    is_met = psnr >= LEAST_DB and abs(ratio - 1) <= MOST_BIAS
    print(
        f"{name:<11}{psnr:6.1f}{ratio:8.3f}{exporting:8.1f}{drawing:8.1f}{notes['seconds']:8.1f}"
        f"{notes['samples']:9}{'' if is_met else '  FAILED'}",
        flush=True,
    )
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shots", nargs="*", default=SHOTS)
    parser.add_argument("--program", default="build/patchlight")
    parser.add_argument("--blender", default="blender")
    options = parser.parse_args()
    version = subprocess.check_output([options.blender, "--version"], text=True).split()[1]
    print(f"Blender {version}\nshot           dB    mean  export  render  Cycles  samples")
    out = Path("out/blender").absolute() / version
    return int(not all([prove(name, options, out / name) for name in options.shots]))


if __name__ == "__main__":
    sys.exit(main())

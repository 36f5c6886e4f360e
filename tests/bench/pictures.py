"""Reading frames, and the measures of their error. Pixels are sRGB from 0 to 1, unless said."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.float64]


def read_radiance(path: Path) -> Pixels:
    """Linear, from a PFM file."""
    with path.open("rb") as file:
        file.readline()
        width, height = (int(word) for word in file.readline().split())
        order = "<" if float(file.readline()) < 0 else ">"
        rows = np.frombuffer(file.read(), order + "f4").reshape(height, width, 3)
    return rows[::-1].astype(np.float64)


def to_srgb(radiance: Pixels) -> Pixels:
    """Clips and encodes it as a PNG would, but does not round it."""
    linear = radiance.clip(0, 1)
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def read_pfm(path: Path) -> Pixels:
    return to_srgb(read_radiance(path))


def read_png(path: Path) -> Pixels:
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"), np.float64) / 255


def to_linear(picture: Pixels) -> Pixels:
    return np.where(picture <= 0.04045, picture / 12.92, ((picture + 0.055) / 1.055) ** 2.4)


def psnr(picture: Pixels, reference: Pixels) -> float:
    """In dB, and at most 120."""
    if picture.shape != reference.shape:
        raise ValueError(f"a frame of {picture.shape} has a reference of {reference.shape}")
    return -10 * math.log10(max(float(np.mean((picture - reference) ** 2)), 1e-12))


def flicker(frames: list[Pixels]) -> float:
    """The standard deviation of the second difference in time, in levels from 0 to 255."""
    return 255 * float(np.std(np.diff(np.stack(frames), n=2, axis=0)))


def change(frames: list[Pixels]) -> float:
    """The mean difference in levels from the first frame to the last: frozen light has none."""
    return 255 * float(np.mean(np.abs(frames[-1] - frames[0])))

"""Blender's images as files, and files for baked ones. Arrays are by rows from the bottom."""

import os
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from .output import Output
from .shapes import Array
from .sources import path_of

EXTENSIONS = {
    "PNG": ".png", "JPEG": ".jpg", "WEBP": ".webp", "HDR": ".hdr", "OPEN_EXR": ".exr",
    "TARGA": ".tga", "TARGA_RAW": ".tga", "BMP": ".bmp",
}  # fmt: skip
FLOAT_FORMATS = ("HDR", "OPEN_EXR")
LINEAR_SPACES = ("Linear", "Linear Rec.709", "Non-Color", "Raw")
DEPTHS_WITH_ALPHA = (16, 32, 64, 128)


def is_missing(image: Any) -> bool:
    """Asking for its size loads it."""
    return not image or not image.size[0]


def has_alpha(image: Any) -> bool:
    return image.depth in DEPTHS_WITH_ALPHA and image.alpha_mode != "NONE"


def is_veiled(image: Any) -> bool:
    """Whether Cycles darkens its colours by its alpha, as it does unless that is used too."""
    if (
        not has_alpha(image)
        or image.alpha_mode == "CHANNEL_PACKED"
        or image.colorspace_settings.is_data
    ):
        return False
    texels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(texels)
    return bool(texels[image.channels - 1 :: image.channels].min() < 1)


def is_readable(image: Any, is_color: bool) -> bool:
    """Whether the renderer makes of its file what Cycles does. It takes whole numbers as sRGB if
    they are colours, and all else as linear."""
    if is_missing(image) or image.source != "FILE" or image.is_dirty:
        return False
    space = image.colorspace_settings.name
    is_encoded = is_color and image.file_format not in FLOAT_FORMATS
    return image.file_format in EXTENSIONS and (
        space == "sRGB" if is_encoded else space in LINEAR_SPACES
    )


def copy_image(image: Any, output: Output) -> str:
    content = image.packed_file.data if image.packed_file else Path(path_of(image)).read_bytes()
    return output.save(os.path.splitext(image.name)[0], EXTENSIONS[image.file_format], content)


def encode_srgb(linear: Array) -> Array:
    return np.where(
        linear <= 0.0031308, 12.92 * linear, 1.055 * np.abs(linear) ** (1 / 2.4) - 0.055
    )


def png(picture: Array, bits: int = 8) -> bytes:
    """Of one channel or three, from 0 to 1. Each row is stored as its difference from the last."""
    height, width, channels = picture.shape
    levels = np.rint(picture[::-1].clip(0, 1) * (2**bits - 1)).astype(f">u{bits // 8}")
    rows = np.ascontiguousarray(levels).view(np.uint8).reshape(height, -1)
    changes = np.diff(rows, axis=0, prepend=np.zeros_like(rows[:1]))
    chunks = {
        b"IHDR": struct.pack(">IIBBxxx", width, height, bits, 0 if channels == 1 else 2),
        b"IDAT": zlib.compress(np.pad(changes, ((0, 0), (1, 0)), constant_values=2).tobytes(), 3),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks.items()
    )


def hdr(picture: Array) -> bytes:
    """Ward's RGBE, without runs. Blender's own writers would add the date."""
    height, width, _ = picture.shape
    rows = picture[::-1].astype(np.float64)
    exponents = np.frexp(np.maximum(rows.max(axis=2, keepdims=True), 1e-30) * (256 / 255.5))[1]
    mantissas = np.rint(np.ldexp(rows, 8 - exponents)).clip(0, 255)
    texels = np.concatenate([mantissas, exponents + 128], axis=2).astype(np.uint8)
    return (
        f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode()
        + texels.tobytes()
    )

"""The passes of a view layer, and how each is made of the channels of a frame."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .exr import Picture, Plane


@dataclass(frozen=True)
class Pass:
    name: str  # in Blender
    switch: str  # the view layer's own property
    option: str  # in --passes
    kind: str  # of its socket in the compositor
    letters: str
    channels: tuple[str, ...]  # of the frame; a minus negates one
    is_light: bool = False


def _channels(layer: str, letters: str) -> tuple[str, ...]:
    return tuple(f"{layer}.{letter}" for letter in letters)


def _light(option: str, switch: str) -> Pass:
    """Cycles' passes of light are divided by a colour. Ours are not, so they have other names."""
    return Pass(option.title(), switch, option, "COLOR", "RGB", _channels(option, "RGB"), True)


def _mattes(subject: str) -> list[Pass]:
    names = [f"Crypto{subject.title()}{rank:02}" for rank in range(2)]
    switch = f"use_pass_cryptomatte_{subject}"
    return [Pass(name, switch, "id", "COLOR", "rgba", _channels(name, "RGBA")) for name in names]


COMBINED = Pass("Combined", "", "", "COLOR", "RGBA", tuple("RGBA"), True)
# Blender has the way back to the last frame, and the way back from the next, with y up. Ours is the
# way to the next, with y down, and stands in for both.
WAY_BACK = ("-motion.X", "motion.Y")
VECTOR = Pass("Vector", "use_pass_vector", "motion", "VECTOR", "XYZW", 2 * WAY_BACK)
OPTIONAL = [
    Pass("Depth", "use_pass_z", "depth", "VALUE", "Z", ("Z",)),
    Pass("Normal", "use_pass_normal", "normal", "VECTOR", "XYZ", _channels("normal", "XYZ")),
    VECTOR,
    Pass("DiffCol", "use_pass_diffuse_color", "albedo", "COLOR", "RGB", _channels("albedo", "RGB")),
    _light("emission", "use_pass_emit"),
    _light("direct", "use_pass_diffuse_direct"),
    _light("indirect", "use_pass_diffuse_indirect"),
    _light("specular", "use_pass_glossy_direct"),
    *_mattes("object"),
    *_mattes("material"),
]


def chosen(layer: Any) -> list[Pass]:
    return [each for each in OPTIONAL if getattr(layer, each.switch)]


def pixels(picture: Picture, made: Pass, gain: float) -> Plane:
    """By rows from the bottom. An opaque frame has no alpha of its own."""
    result = np.ones((*picture.channels["R"].shape, len(made.channels)), np.float32)
    for index, channel in enumerate(made.channels):
        if channel != "A" or "A" in picture.channels:
            scale = -1 if channel[0] == "-" else gain if made.is_light and channel != "A" else 1
            result[::-1, :, index] = scale * picture.channels[channel.lstrip("-")]
    return result.reshape(-1, len(made.channels))


def matte_notes(picture: Picture, layer_name: str) -> dict[str, str]:
    """Cryptomatte's metadata, for the names that the channels have in Blender's EXR files."""
    return {
        key: f"{layer_name}.{text}" if key.endswith("/name") else text
        for key, text in picture.texts.items()
        if key.startswith("cryptomatte/")
    }

"""Reduces a tree of BSDFs to the renderer's one material, whose values are still expressions."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

import bpy
import numpy as np

from . import values
from .values import Node, Value, add, divide, equals, mix, multiply, subtract

Warn = Callable[[str], None]
IS_VERSION_3 = bpy.app.version < (4, 0)
MEAN_COAT_ALBEDO = 0.1  # against that of a metal
# What one bounce among GGX facets leaves of white light, at roughnesses from 0 to 1 by eighths.
SINGLE_BOUNCE_ALBEDOS = (1, 0.999, 0.99, 0.96, 0.9, 0.8, 0.67, 0.52, 0.38)
# The albedo of Cycles' sheen over that of glTF's, by roughness, as measured on a ball.
SHEEN_GAINS = {0.15: 0.35, 0.3: 0.4, 0.5: 0.6, 0.7: 1.1, 1.0: 1.7}
OREN_NAYAR_LOSS = 0.11  # at a roughness of 1, measured in the same way


@dataclass(frozen=True)
class Surface:
    """What is not `alpha` passes straight through. Of the rest, `mirror_share` is a Glossy BSDF, and
    the body is glTF's material."""

    alpha: Value = 1.0
    filter: Value = 1.0
    emission: Value = 0.0
    normal: Value = values.NORMAL
    rough: Value = 0.0
    mirror_share: Value = 0.0
    mirror: Value = 0.0
    color: Value = 0.0
    metal: Value = 0.0
    specular: Value = 0.0
    specular_color: Value = 1.0
    ior: Value = 1.5
    transmission: Value = 0.0
    thin: Value = 0.0
    burley: Value = 0.0
    single_bounce: Value = 0.0
    holdout: Value = 0.0
    translucent: Value = 0.0
    clearcoat: Value = 0.0
    clearcoat_rough: Value = 0.0
    clearcoat_normal: Value = values.NORMAL
    sheen: Value = 0.0
    sheen_rough: Value = 0.5

    @property
    def is_clear(self) -> bool:
        return equals(self.alpha, 0) and equals(self.filter, 1)

    def weight_of(self, name: str) -> Value:
        """How much of the surface that value bears on."""
        body = multiply(self.alpha, subtract(1.0, self.mirror_share))
        gloss = add(add(self.metal, self.transmission), multiply(self.specular, MEAN_COAT_ALBEDO))
        needs = {
            "specular_color": self.specular, "thin": self.transmission, "sheen_rough": self.sheen,
            "clearcoat_rough": self.clearcoat, "clearcoat_normal": self.clearcoat,
            "ior": add(self.specular, self.transmission), "burley": self.specular,
        }  # fmt: skip
        if name in needs and equals(needs[name], 0):
            return 0.0
        weights: dict[str, Value] = {
            "alpha": 1.0,
            "filter": subtract(1.0, self.alpha),
            "single_bounce": multiply(self.alpha, mix(self.mirror_share, self.metal, 1.0)),
            "mirror": multiply(self.alpha, self.mirror_share),
            "rough": multiply(self.alpha, mix(self.mirror_share, gloss, 1.0)),
            **dict.fromkeys(("emission", "normal", "mirror_share"), self.alpha),
        }
        return weights.get(name, body)


def _beside(own: Surface, other: Surface) -> Surface:
    """Metal and paint share one colour. As a mirror, metal keeps its own."""
    is_paint = (
        equals(other.metal, 0) and equals(other.mirror_share, 0) and not equals(other.color, 0)
    )
    if not (is_paint and equals(own.metal, 1) and equals(own.mirror_share, 0)):
        return own
    mirror = own.color if equals(own.single_bounce, 1) else _mirror_of(own.color, own.rough)
    return replace(own, mirror_share=1.0, mirror=mirror, metal=0.0, color=0.0)


def _mixed(share: Value, first: Surface, second: Surface) -> Surface:
    first, second = _beside(first, second), _beside(second, first)

    def blend(name: str) -> Value:
        a, b = getattr(first, name), getattr(second, name)
        weights = first.weight_of(name), second.weight_of(name)
        is_plain = name == "normal" and values.NORMAL in (a, b) and not isinstance(share, Node)
        if equals(weights[0], 0) or equals(weights[1], 0) or is_plain:
            chosen: Value = b if equals(weights[0], 0) or (is_plain and a is values.NORMAL) else a
            return chosen
        if weights[0] == weights[1]:
            return mix(share, a, b)
        return mix(divide(mix(share, 0.0, weights[1]), mix(share, *weights)), a, b)

    return Surface(**{each.name: blend(each.name) for each in fields(Surface)})


def _added(first: Surface, second: Surface) -> Surface:
    emission = add(multiply(first.emission, first.alpha), multiply(second.emission, second.alpha))
    for glow, other in ((first, second), (second, first)):
        if glow == Surface(emission=glow.emission):
            return replace(other, emission=emission)
    half = _mixed(0.5, first, second)
    doubled = ("color", "mirror", "specular", "clearcoat", "sheen", "filter", "emission")
    return replace(half, **{name: multiply(getattr(half, name), 2.0) for name in doubled})


def _coated(base: Surface, coat: Surface, ior: Value) -> Surface:
    """A Fresnel node that mixes in a Glossy BSDF."""
    if equals(base.alpha, 0):
        base = Surface(color=base.filter, transmission=1.0, thin=1.0)
    normal = coat.normal if base.normal is values.NORMAL else base.normal
    if not equals(base.specular, 0) and equals(base.transmission, 0) or not equals(base.metal, 0):
        strength = values.luminance(coat.mirror)
        return replace(
            base, clearcoat=strength, clearcoat_rough=coat.rough, clearcoat_normal=coat.normal
        )
    strength = values.luminance(coat.mirror)
    return replace(base, specular=strength, ior=ior, rough=coat.rough, normal=normal, burley=0.0)


def _typical(value: Value, usual: float) -> float:
    return usual if isinstance(value, Node) else values.triple(values.mean(value))[0]


def _mirror_of(color: Value, rough: Value) -> Value:
    """Rough gloss darkens as light bounces among its facets (Kulla and Conty 2017). The renderer's
    metal does that by itself, and its mirror not."""
    single = np.interp(_typical(rough, 0.4), np.linspace(0, 1, 9), SINGLE_BOUNCE_ALBEDOS)
    parts = np.clip(values.triple(0.6 if isinstance(color, Node) else color), 0, 1)
    red, green, blue = (single / (1 - parts * (1 - single))).tolist()
    return multiply(color, (red, green, blue))


def _coat_of(reflectance: Value, ior: Value, is_glass: bool) -> dict[str, Any]:
    """`reflectance` is head on. Cycles gives the coat the index which has that."""
    if not isinstance(reflectance, Node) and not is_glass:
        root = math.sqrt(min(max(_typical(reflectance, 0), 0), 0.66))
        return {"specular": float(root > 0), "ior": (1 + root) / (1 - root) if root > 0 else 1.5}
    index = _typical(ior, 1.5) if is_glass else 1.5
    own = ((index - 1) / (index + 1)) ** 2
    return {"specular": 1.0, "ior": index, "specular_color": divide(reflectance, own)}


def _sheen(color: Value, rough: Value) -> dict[str, Any]:
    gain = np.interp(_typical(rough, 0.5), list(SHEEN_GAINS), list(SHEEN_GAINS.values()))
    return {"sheen": multiply(color, float(gain)), "sheen_rough": rough}


def _principled_3(bsdf: Node) -> Surface:
    given = bsdf.inputs
    color = mix(given["Subsurface"], given["Base Color"], given["Subsurface Color"])
    is_glass = equals(given["Transmission"], 1) and equals(given["Metallic"], 0)
    color = multiply(color, color) if is_glass else color  # it tints at each face
    return Surface(
        color=color,
        emission=multiply(given["Emission"], given["Emission Strength"]),
        transmission=given["Transmission"],
        clearcoat=multiply(given["Clearcoat"], 0.25),
        clearcoat_rough=given["Clearcoat Roughness"],
        clearcoat_normal=given.get("Clearcoat Normal", values.NORMAL),
        sheen=multiply(given["Sheen"], 0.1),
        burley=1.0,
        **_coat_of(
            multiply(given["Specular"], 0.08), given["IOR"], not equals(given["Transmission"], 0)
        ),
    )


def _principled_4(bsdf: Node, warn: Warn) -> Surface:
    given = bsdf.inputs.get
    color, index = bsdf.inputs["Base Color"], _typical(given("IOR", 1.5), 1.5)
    index = 1 / index if 0 < index < 1 else index
    reflectance = multiply(given("Specular IOR Level", 0.5), 2 * ((index - 1) / (index + 1)) ** 2)
    coat = _coat_of(reflectance, index, not equals(given("Transmission Weight", 0.0), 0))
    coat["specular_color"] = multiply(coat.get("specular_color", 1.0), given("Specular Tint", 1.0))
    tint = mix(given("Coat Weight", 0.0), 1.0, given("Coat Tint", 1.0))
    if not equals(given("Thin Film Thickness", 0.0), 0):
        warn("the thin film is left out")
    return Surface(
        color=multiply(color, tint),
        emission=multiply(given("Emission Color", 0.0), given("Emission Strength", 0.0)),
        transmission=given("Transmission Weight", 0.0),
        clearcoat=given("Coat Weight", 0.0),
        clearcoat_rough=given("Coat Roughness", 0.0),
        clearcoat_normal=given("Coat Normal", values.NORMAL),
        **_sheen(
            multiply(given("Sheen Weight", 0.0), given("Sheen Tint", 1.0)),
            given("Sheen Roughness", 0.5),
        ),
        **coat,
    )


def _principled(bsdf: Node, warn: Warn) -> Surface:
    given = bsdf.inputs.get
    if not equals(given("Subsurface", given("Subsurface Weight", 0.0)), 0):
        warn("subsurface scattering is replaced by diffuse colour")
    surface = _principled_3(bsdf) if IS_VERSION_3 else _principled_4(bsdf, warn)
    return replace(surface, metal=given("Metallic", 0.0), alpha=given("Alpha", 1.0))


def _plain_bsdf(bsdf: Node, warn: Warn) -> Surface:
    kind, given = bsdf.kind, bsdf.inputs.get
    color = given("Color", given("Base Color", 0.8))
    if kind in ("BsdfGlossy", "BsdfAnisotropic"):
        is_kept = bsdf.settings["distribution"] == "MULTI_GGX"
        mirror = _mirror_of(color, bsdf.inputs["Roughness"]) if is_kept else color
        return Surface(mirror_share=1.0, mirror=mirror)
    if kind == "BsdfMetallic":
        return Surface(metal=1.0, color=color)
    if kind in ("BsdfGlass", "BsdfRefraction"):  # these tint at each face, and glTF's glass once
        return Surface(
            color=multiply(color, color), transmission=1.0, specular=1.0, ior=given("IOR", 1.5)
        )
    if kind == "BsdfTransparent":
        return Surface(alpha=0.0, filter=color)
    if kind == "BsdfTranslucent":
        return Surface(color=color, translucent=1.0)
    if kind in ("BsdfSheen", "BsdfVelvet"):
        return Surface(**_sheen(color, given("Roughness", given("Sigma", 0.5))))
    if kind in ("Emission", "Background"):
        return Surface(emission=multiply(color, given("Strength", 1.0)))
    if kind == "Holdout":
        return Surface(holdout=1.0)
    if kind == "SubsurfaceScattering":
        warn("subsurface scattering is replaced by diffuse colour")
    elif kind != "BsdfDiffuse":
        warn(f"the {kind} node is replaced by diffuse colour")
    elif not equals(given("Roughness", 0.0), 0):
        warn("rough diffuse is replaced by plain diffuse that is as bright")
        color = multiply(color, 1 - OREN_NAYAR_LOSS * _typical(given("Roughness", 0.0), 0.5))
    return Surface(color=color)


def _fresnel_index(share: Value) -> Value | None:
    if isinstance(share, Node) and share.kind == "Fresnel":
        return share.inputs["IOR"]
    if isinstance(share, Node) and (share.kind, share.output) == ("LayerWeight", "Fresnel"):
        return divide(1.0, subtract(1.00001, share.inputs["Blend"]))
    return None


def _are_unlike_glass(first: Surface, second: Surface) -> bool:
    have_colors = not (equals(first.color, 0) or equals(second.color, 0))
    return have_colors and first.transmission != second.transmission and first.color != second.color


def _surface(shader: Value | None, warn: Warn) -> Surface:
    if not isinstance(shader, Node):
        return Surface()
    given = shader.inputs.get
    if shader.kind == "AddShader":
        return _added(_surface(given("Shader"), warn), _surface(given("Shader_001"), warn))
    if shader.kind == "MixShader":
        share = shader.inputs["Fac"]
        if isinstance(share, float) and not 0 < share < 1:
            return _surface(given("Shader_001" if share > 0 else "Shader"), warn)
        first, second = _surface(given("Shader"), warn), _surface(given("Shader_001"), warn)
        index = _fresnel_index(share)
        if index is not None and equals(second.mirror_share, 1):
            return _coated(first, second, index)
        if _are_unlike_glass(first, second):
            warn("its glass and its other shaders share one colour, which is their mean")
        return _mixed(share, first, second)
    surface = (
        _principled(shader, warn) if shader.kind == "BsdfPrincipled" else _plain_bsdf(shader, warn)
    )
    if not equals(given("Anisotropic", given("Anisotropy", 0.0)), 0):
        warn("anisotropy is left out, and highlights are round")
    is_sharp = shader.settings.get("distribution") == "SHARP"
    rough = 0.0 if is_sharp or equals(surface.weight_of("rough"), 0) else given("Roughness", 0.0)
    single_bounce = float(shader.settings.get("distribution") == "GGX")
    normal = given("Normal", values.NORMAL)
    return replace(surface, rough=rough, single_bounce=single_bounce, normal=normal)


def _bumped(surface: Surface, shader: Node, warn: Warn) -> Surface:
    """Displacement is a vector, whose length along the normal is a height."""
    shift = shader.inputs.get("Displacement")
    if not isinstance(shift, Node):
        return surface
    if shader.settings["displacement"] != "BUMP":
        warn("displacement is replaced by bump; a Displace modifier would be carried")
    height: Value = values.vector_math("DOT_PRODUCT", shift, values.NORMAL)
    inputs = {"Strength": 1.0, "Distance": 1.0, "Height": height}
    bump = values.node("Bump", "Normal", "VECTOR", inputs)
    return replace(surface, normal=bump) if surface.normal is values.NORMAL else surface


def find_surface(shader: Node, warn: Warn) -> Surface:
    """Of what `read_shader` gives."""
    return _bumped(_surface(shader.inputs.get("Surface"), warn), shader, warn)

"""Materials in glTF's words. docs/formats.md has the extension that holds the rest."""

import math
from dataclasses import replace
from typing import Any

from . import values
from .gltf import Document, Json, texture_transform
from .maps import ALPHA, Map
from .materials import Material
from .shapes import Layer
from .timeline import History, Timeline
from .values import Value

OWN = "extensions/PATCHLIGHT_material/"
KHR = "extensions/KHR_materials_"
MOST_COORDINATE_SETS = 4
NEAREST = 9728
LEAST_COAT_ROUGH = 0.032  # a smoother coat is a mirror to the renderer, and shows no sun or point
# The place of each number and of each colour, and the value at which it is left unsaid.
NUMBERS = {
    "metal": ("pbrMetallicRoughness/metallicFactor", 1),
    "rough": ("pbrMetallicRoughness/roughnessFactor", 1),
    "specular": (KHR + "specular/specularFactor", 1),
    "transmission": (KHR + "transmission/transmissionFactor", 0),
    "clearcoat": (KHR + "clearcoat/clearcoatFactor", 0),
    "clearcoat_rough": (KHR + "clearcoat/clearcoatRoughnessFactor", 0),
    "sheen_rough": (KHR + "sheen/sheenRoughnessFactor", 0),
    "translucent": (OWN + "translucentFactor", 0),
}
COLORS = {
    "specular_color": (KHR + "specular/specularColorFactor", 1),
    "sheen": (KHR + "sheen/sheenColorFactor", 0),
    "mirror": (OWN + "mirrorFactor", 0),
}
TEXTURES = {
    "color": "pbrMetallicRoughness/baseColorTexture",
    "emission": "emissiveTexture",
    "normal": "normalTexture",
    "clearcoat_normal": KHR + "clearcoat/clearcoatNormalTexture",
    "specular_color": KHR + "specular/specularColorTexture",
    "sheen": KHR + "sheen/sheenColorTexture",
    "mirror": OWN + "mirrorTexture",
    "alpha": OWN + "alphaTexture",
    "metal": OWN + "metallicTexture",
    "rough": OWN + "roughnessTexture",
    "specular": OWN + "specularTexture",
    "transmission": OWN + "transmissionTexture",
    "clearcoat": OWN + "clearcoatTexture",
    "clearcoat_rough": OWN + "clearcoatRoughnessTexture",
}


def _put(item: Json, path: str, value: Any) -> None:
    *outer, last = path.split("/")
    for name in outer:
        item = item.setdefault(name, {})
    item[last] = value


def _clamped(value: Value, most: float = 1) -> list[float]:
    return [min(max(part, 0), most) if math.isfinite(part) else 0 for part in values.triple(value)]


def coordinate_sets(material: Material) -> list[Layer]:
    layers = {term.map.layer: None for term in material.terms.values() if term.map}
    return list(layers)[:MOST_COORDINATE_SETS]


def _factors(material: Material, sample: int) -> dict[str, tuple[Any, Any]]:
    """By their places, each with the value that goes without saying."""
    now = {
        name: values.multiply(term.factor, material.changes[name].at(sample))
        for name, term in material.terms.items()
    }
    is_paint = all(values.equals(now[name], 0) for name in ("metal", "mirror", "transmission"))
    for name in ("clearcoat_rough", "rough")[: 1 + is_paint]:
        if 0 < _clamped(now[name])[0] < LEAST_COAT_ROUGH:
            now[name] = LEAST_COAT_ROUGH
    found: dict[str, tuple[Any, Any]] = {}
    for name, (path, usual) in NUMBERS.items():
        found[path] = _clamped(now[name])[0], usual
    for name, (path, usual) in COLORS.items():
        found[path] = _clamped(now[name], 1000 if name == "specular_color" else 1), 3 * [usual]
    term, alpha = material.terms["color"], _clamped(now["alpha"])[0]
    color = _clamped(now["color"], 4 if term.map or term.colors else 1)
    gain = max(*color, 1)
    found["pbrMetallicRoughness/baseColorFactor"] = [*(part / gain for part in color), alpha], None
    found[OWN + "colorGain"] = gain, 1
    emission = _clamped(now["emission"], 1e12)
    strength = max(*emission, 1)
    found["emissiveFactor"] = [part / strength for part in emission], [0, 0, 0]
    found[KHR + "emissive_strength/emissiveStrength"] = strength, 1
    index = _clamped(now["ior"], 10)[0]
    found[KHR + "ior/ior"] = (1 / index if 0.1 <= index < 1 else max(index, 1)), 1.5
    is_tinted = not values.equals(now["filter"], 1) and not material.terms["alpha"].map
    found[OWN + "filterFactor"] = _clamped(
        values.multiply(now["filter"], (1 - alpha) * is_tinted)
    ), [0, 0, 0]
    return found


def _texture(document: Document, place: Map, sets: list[Layer]) -> Json:
    sampler = {
        "wrapS": place.wrap,
        "wrapT": place.wrap,
        **({"magFilter": NEAREST} if place.is_blocky else {}),
    }
    texture = {
        "source": document.share("images", {"uri": place.file}),
        "sampler": document.share("samplers", sampler),
    }
    use: Json = {"index": document.share("textures", texture), "texCoord": sets.index(place.layer)}
    if place.transform != Map.transform:
        use["extensions"] = {"KHR_texture_transform": texture_transform(place.transform)}
    return use


def _describe(document: Document, material: Material, sample: int) -> Json:
    item: Json = {"name": material.name, "doubleSided": material.emits_behind}
    terms, sets = material.terms, coordinate_sets(material)
    for path, (value, usual) in _factors(material, sample).items():
        if value != usual:
            _put(item, path, value)
    cut, colored = terms["alpha"].map, terms["color"].map
    cuts_by_color = colored is not None and cut == replace(colored, channel=ALPHA)
    alphas = [
        values.multiply(terms["alpha"].factor, each) for each in material.changes["alpha"].values
    ]
    if cut or any(_clamped(alpha)[0] < 1 for alpha in alphas):
        item["alphaMode"] = "BLEND"
        _put(item, OWN + "ignoresColorAlpha", not cuts_by_color)
    for name, path in TEXTURES.items():
        place = terms[name].map
        if place and place.layer in sets and not (name == "alpha" and cuts_by_color):
            use = _texture(document, place, sets)
            use |= {"scale": terms[name].factor} if name.endswith("normal") else {}
            _put(item, path, use | ({"channel": place.channel} if path.startswith(OWN) else {}))
    for flag in material.flags:
        _put(item, OWN + flag, True)
    is_glass = any(not values.equals(each, 0) for each in material.changes["transmission"].values)
    if is_glass and _clamped(material.changes["thin"].first)[0] < 0.5:
        item.setdefault("extensions", {}).setdefault("KHR_materials_transmission", {})
        distance = 1 / max(*material.absorption, 1)
        left = [math.exp(-max(rate, 0) * distance) for rate in material.absorption]
        volume = {"thicknessFactor": 1, "attenuationDistance": distance, "attenuationColor": left}
        _put(item, KHR + "volume", volume)
    return item


def add_still_material(document: Document, material: Material, sample: int) -> int:
    return document.share("materials", _describe(document, material, sample))


def add_material(document: Document, material: Material, timeline: Timeline) -> tuple[int, bool]:
    """Also gives whether all of its animation is carried."""
    samples = sorted({sample for each in material.changes.values() for sample in each.samples})
    if len(samples) == 1:
        return add_still_material(document, material, samples[0]), True
    item = _describe(document, material, samples[0])
    index, is_whole = document.add("materials", item), True
    states = History((sample, _factors(material, sample)) for sample in samples)
    for path in states.first:
        history = states.map(lambda state: state[path][0])
        if not history.is_still and path.startswith(OWN):
            is_whole = False
        elif not history.is_still:
            _put(item, path, history.first)
            document.animate(f"/materials/{index}/{path}", timeline.seconds(timeline.keys(history)))
    return index, is_whole

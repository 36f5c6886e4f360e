"""A shader's values as constants and maps, and what of them must be baked over each mesh."""

from dataclasses import dataclass, field, replace

from . import pictures, values
from .closures import Surface, Warn, find_surface
from .maps import Term, Tiles, split_vertex_colors
from .timeline import History
from .values import Color, Node, Value, divide, equals, multiply, subtract

KINDS = {
    **dict.fromkeys(("color", "emission", "mirror", "specular_color", "sheen"), "color"),
    **dict.fromkeys(("metal", "rough", "specular", "transmission"), "number"),
    **dict.fromkeys(("clearcoat", "clearcoat_rough"), "number"),
    **dict.fromkeys(("normal", "clearcoat_normal"), "normal"),
    "alpha": "alpha",
}
UNMAPPED: dict[str, Value] = {
    "ior": 1.5,
    "translucent": 0.3,
    "thin": 0.0,
    "sheen_rough": 0.5,
    "filter": 1.0,
}
FLAGS = {"burley": "burley", "single_bounce": "singleBounce", "holdout": "holdout"}  # in glTF
UNKNOWABLE = (
    "ObjectInfo",
    "ParticleInfo",
    "HairInfo",
    "PointInfo",
    "CameraData",
    "LightFalloff",
    "Script",
)
VIEW_OUTPUTS = ("Camera", "Window", "Reflection", "Incoming")
USUAL_FRESNEL, USUAL_FACING = 0.08, 0.33  # means over a ball


@dataclass
class Material:
    name: str
    terms: dict[str, Term] = field(default_factory=dict)
    unbaked: dict[str, Value] = field(default_factory=dict)  # each multiplies its term
    changes: dict[str, History[Value]] = field(default_factory=dict)  # so does this, at each time
    absorption: Color = (0, 0, 0)
    emits_behind: bool = True
    flags: list[str] = field(default_factory=list)  # in glTF's words


def _for_any_view(value: Value, warn: Warn) -> Value:
    def typical(node: Node) -> Value | None:
        if node.kind in ("Fresnel", "LayerWeight"):
            warn("what changes with the angle of view is replaced by its mean")
            return USUAL_FACING if node.output == "Facing" else USUAL_FRESNEL
        if node.kind in ("TexCoord", "NewGeometry") and node.output in VIEW_OUTPUTS:
            warn(f"{node.output} coordinates are baked, and do not follow the camera")
        if node.kind == "AmbientOcclusion":
            warn("ambient occlusion is baked from its own faces alone")
        is_property = node.kind == "Attribute" and node.settings["attribute_type"] != "GEOMETRY"
        if is_property or node.kind in UNKNOWABLE:
            warn(f"the {node.output} of its {node.kind} node cannot be read, and is 0")
            return 0.0
        image = node.settings.get("image")
        if image and pictures.is_missing(image):
            warn(f"the picture '{image.name}' is missing, and shows as pink")
        elif image and image.source in ("SEQUENCE", "MOVIE"):
            warn(f"the moving picture '{image.name}' is replaced by one of its frames")
        if values.is_picture(node) and pictures.is_missing(image):
            return 1.0 if node.output == "Alpha" else (1.0, 0.0, 1.0)
        if values.is_picture(node) and node.output == "Alpha" and not pictures.has_alpha(image):
            return None if node.settings["extension"] == "CLIP" else 1.0
        return None

    return values.substitute(value, typical)


def _parameters(surface: Surface, warn: Warn) -> dict[str, Value]:
    """The renderer dims the body by the mirror's largest channel, where Cycles does by its share."""
    mirror = multiply(surface.mirror, surface.mirror_share)
    left = divide(subtract(1.0, surface.mirror_share), subtract(1.0, values.largest(mirror)))
    surface = replace(surface, mirror=mirror, color=multiply(surface.color, left))
    found = {name: _for_any_view(getattr(surface, name), warn) for name in (*KINDS, *UNMAPPED)}
    for name, usual in UNMAPPED.items():
        if isinstance(found[name], Node) and not equals(surface.weight_of(name), 0):
            warn(f"its {name.replace('_', ' ')} cannot vary, and is {usual}")
        found[name] = usual if isinstance(found[name], Node) else found[name]
    return found


def _absorption(shader: Node, warn: Warn) -> Color:
    volume = shader.inputs.get("Volume")
    if not isinstance(volume, Node):
        return 0, 0, 0
    given = volume.inputs.get
    rate = multiply(subtract(1.0, given("Color", 1.0)), given("Density", 0.0))
    if (
        volume.kind != "VolumeAbsorption"
        or isinstance(rate, Node)
        or "Surface" not in shader.inputs
    ):
        warn(
            "the volume is left out, and "
            + ("only its surface shows" if "Surface" in shader.inputs else "is clear air")
        )
        return 0, 0, 0
    return values.triple(rate)


def _normal_term(normal: Value, tiles: Tiles, label: str) -> Term | None:
    """Of a Normal Map node whose picture lies along its tangents."""
    if not isinstance(normal, Node) or normal is values.NORMAL:
        return Term(1.0)
    if normal.kind != "NormalMap" or normal.settings["space"] != "TANGENT":
        return None
    strength = normal.inputs["Strength"]
    term = (
        None if isinstance(strength, Node) else tiles.find(normal.inputs["Color"], "normal", label)
    )
    return term and replace(term, factor=strength)


def _carry(
    material: Material, name: str, history: History[Value], tiles: Tiles, warn: Warn
) -> None:
    """What varies over the surface is taken once. Only the constant that scales it can change."""
    label, kind = f"{material.name} {name}", KINDS.get(name, "number")
    shown = next((each for each in history.values if isinstance(each, Node)), history.first)
    parts = values.factors(shown)[1]
    varying: Value = 1.0
    for part in parts:
        varying = multiply(varying, part)
    if any(values.factors(each)[1] != parts for each in history.values if not equals(each, 0)):
        warn("the animation of its textures is left out, and they are as at the start")
        history = History([(0, shown)])
    is_share = 0 <= values.triple(values.factors(shown)[0])[0] <= 1
    if kind in ("number", "alpha") and parts and history.is_still and not is_share:
        varying, history = shown, History([(0, 1.0)])  # it is held within 0 to 1 after its scaling
    colors = None
    if name == "color":
        varying, colors = split_vertex_colors(varying)
    if kind == "normal":
        term, varying, history = _normal_term(shown, tiles, label), shown, History([(0, 1.0)])
    else:
        term = tiles.find(varying, kind, label)
    if term is None:
        material.unbaked[name], term = varying, Term(1.0)
    material.changes[name] = history.map(lambda each: values.factors(each)[0])
    material.terms[name] = replace(term, colors=colors)


def is_clear_air(shader: Node) -> bool:
    return "Volume" in shader.inputs and "Surface" not in shader.inputs


def _for_ray(shader: Node, ray: str) -> Node:
    other = shader.inputs.get(ray, shader)
    assert isinstance(other, Node)
    return other


def _choose_ray(material: Material, shader: Node, warn: Warn) -> str:
    """A Light Path node gives each kind of ray a shader. One must serve, but rays may pass it."""
    seen, shadow, bounce = (
        find_surface(_for_ray(shader, ray), lambda text: None)
        for ray in ("Camera", "Shadow", "Bounce")
    )
    if seen.is_clear and not bounce.is_clear:
        material.flags.append("hiddenFromCamera")
    if shadow.is_clear and not (seen.is_clear and bounce.is_clear):
        material.flags.append("hiddenFromShadow")
    if seen == bounce or seen.is_clear:
        return "Bounce"
    if not (bounce.is_clear and shadow.is_clear):
        warn("its Light Path node is left out, and all rays see one shader")
    return "Camera" if equals(bounce.emission, 0) else "Bounce"


def read_material(shaders: History[Node], tiles: Tiles, warn_of_object: Warn) -> Material:
    first = shaders.first
    material = Material(first.settings["name"])

    def warn(text: str) -> None:
        warn_of_object(f"in the material '{material.name}', {text}")

    material.absorption = _absorption(first, warn)
    if is_clear_air(first):
        return material
    ray = _choose_ray(material, first, warn)
    surfaces = shaders.map(lambda shader: find_surface(_for_ray(shader, ray), warn))
    for name, flag in FLAGS.items():
        share = getattr(surfaces.first, name)
        if name == "holdout" and not (equals(share, 0) or equals(share, 1)):
            warn("a Holdout shader that is mixed with others is black")
        elif isinstance(share, Node) or values.triple(share)[0] > 0.5:
            material.flags.append(flag)
    states = surfaces.map(lambda surface: _parameters(surface, warn))
    for name in states.first:
        _carry(material, name, states.map(lambda state: state[name]), tiles, warn)
    back = first.inputs.get("Back")
    if isinstance(back, Node):
        behind, front = find_surface(back, warn), find_surface(first, warn)
        material.emits_behind = not equals(multiply(behind.emission, behind.alpha), 0)
        if behind != front and equals(front.emission, 0):
            warn("the back of a face looks like its front")
    return material

"""What a shader can ask about the object that wears it."""

from functools import cache
from typing import Any

from .shot import Facts
from .values import Color, Node, walk

WORD = 0xFFFFFFFF


def _hash(key: int) -> int:
    """Cycles' random number for a key: the last mixing of Jenkins' lookup3 (2006)."""
    seed = 0xDEADBEEF + (2 << 2) + 13
    words = [(seed + key) & WORD, seed, seed]
    for step, turn in enumerate((14, 11, 25, 16, 4, 14, 24)):
        target, source = (step + 2) % 3, words[(step + 1) % 3]
        turned = (source << turn | source >> (32 - turn)) & WORD
        words[target] = ((words[target] ^ source) - turned) & WORD
    return words[2]


def _hash_name(name: str) -> int:
    key = 0
    for byte in name.encode(errors="surrogateescape"):
        key = (key * 37 + byte - (256 if byte > 127 else 0)) & WORD
    return _hash(key)


def _is_question(node: Node) -> bool:
    is_property = node.kind == "Attribute" and node.settings["attribute_type"] != "GEOMETRY"
    return is_property or node.kind in ("ObjectInfo", "ParticleInfo")


@cache
def questions_of(shaders: tuple[Node, ...]) -> tuple[Node, ...]:
    return tuple(filter(_is_question, walk(*shaders)))


def _find_property(node: Node, instance: Any, scene: Any) -> list[float] | None:
    kind, name = node.settings["attribute_type"], node.settings["attribute_name"]
    owners = [instance.object, instance.object.data]
    if kind == "INSTANCER" and instance.is_instance:
        owners.insert(0, instance.parent)
    for owner in [scene, scene.world] if kind == "VIEW_LAYER" else owners:
        found = owner and owner.get(name, getattr(owner, name, None))
        if isinstance(found, (int, float)):
            return [found, found, found, 1]
        if hasattr(found, "__len__") and all(isinstance(each, (int, float)) for each in found):
            return [*found, *(0, 0, 0, 1)[len(found) :]]
    return None


def _answer(node: Node, instance: Any, scene: Any) -> float | Color | None:
    thing = instance.object
    if node.kind == "Attribute":
        found = _find_property(node, instance, scene)
        if found is None or node.output == "Alpha":
            return None if found is None else float(found[3])
        red, green, blue = map(float, found[:3])
        return (red + green + blue) / 3 if node.type == "VALUE" else (red, green, blue)
    if node.kind == "ParticleInfo":
        index = instance.persistent_id[0] if instance.particle_system else 0
        return {"Index": float(index), "Random": _hash(index) / WORD}.get(node.output)
    if node.output == "Random":
        return (
            instance.random_id & WORD if instance.is_instance else _hash_name(thing.name)
        ) / WORD
    answers: dict[str, float | Color] = {
        "Location": instance.matrix_world.translation[:],
        "Color": thing.color[:3],
        "Alpha": thing.color[3],
        "Object Index": float(thing.pass_index),
    }
    return answers.get(node.output)


def find_facts(questions: tuple[Node, ...], instance: Any, scene: Any) -> Facts:
    answers = ((node, _answer(node, instance, scene)) for node in questions)
    return tuple((node, answer) for node, answer in answers if answer is not None)

"""Notes what the evaluated scene holds at each sample, as Cycles would take it."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import bpy

from .cameras import choose_camera, read_view
from .facts import find_facts, questions_of
from .lamps import read_glow
from .output import Output
from .points import mesh_of_points
from .shapes import Shape, ShapeReader, Spool, layers_of
from .shot import Body, Lamp, Shot, Thing
from .timeline import Timeline
from .trees import default_shader, may_change, read_shader
from .updates import Updates
from .values import Node

LEFT_OUT = {
    "VOLUME": "the volume is left out",
    "CURVES": "the hair is left out, and the bare surface shows",
    "GPENCIL": "the grease pencil drawing is left out",
    "GREASEPENCIL": "the grease pencil drawing is left out",
}


@dataclass(frozen=True)
class _Prototype:
    """What all instances of one mesh share at one sample."""

    shape: Shape | None
    shaders: tuple[Node, ...]
    questions: tuple[Node, ...]
    is_steady: bool  # its shaders change only if its object does


@dataclass
class _Group:
    """What one object gives at one sample: as itself, or within one other."""

    things: list[Thing] = field(default_factory=list)
    is_steady: bool = True
    shape: Shape | None = None  # if it is known to be as before

    def follow(self, updates: Updates, thing: Any, outer: Any) -> "_Group":
        """For the next sample: itself if all of it holds, or else one that is yet to be filled."""
        if self.is_steady and updates.keeps(thing, outer):
            return self
        is_kept = self.is_steady and not outer and updates.keeps_shape(thing)
        shapes = (each.shape.values[-1] for each in self.things if isinstance(each, Body))
        return _Group(shape=next(shapes, None) if is_kept else None)


def _is_rigid(thing: Any) -> bool:
    """Such a mesh need be read only once."""
    if thing.type != "MESH":
        return False
    return not (thing.modifiers or thing.data.shape_keys or thing.data.animation_data) and (
        thing.parent_type in ("OBJECT", "BONE")
    )


def _is_bare_curve(thing: Any) -> bool:
    """Such as a path, or the outline that comes with a text. Cycles draws nothing of it."""
    return thing.type == "CURVES" and thing.original.type in ("CURVE", "FONT", "SURFACE")


class Recorder:
    def __init__(self, scene: Any, timeline: Timeline, spool: Spool, output: Output) -> None:
        render = scene.render
        sides = render.resolution_x, render.resolution_y
        width, height = (max(side * render.resolution_percentage // 100, 1) for side in sides)
        self._scene, self._timeline, self._output = scene, timeline, output
        self._camera = scene.camera
        self._shot = Shot(spool, width, height)
        self._shapes = ShapeReader(spool)
        self._things: dict[tuple[Any, ...], Any] = {}
        self._rigid: dict[tuple[Any, ...], Shape | None] = {}
        self._still_shaders: dict[Any, Node] = {None: default_shader()}
        self._shaders: dict[Any, Node] = {}
        self._prototypes: dict[tuple[int, Any], _Prototype] = {}
        self._groups: dict[tuple[Any, Any], _Group] = {}
        self._mesh_counts: Counter[Any] = Counter()  # geometry nodes give one object many
        self._is_steady = False  # at the last sample, all of it was

    def _shader(self, owner: Any) -> Node:
        original = owner and owner.original
        if original not in self._shaders:
            self._shaders[original] = read_shader(owner)
            if not may_change(original):
                self._still_shaders[original] = self._shaders[original]
        return self._shaders[original]

    def _visibility(self, instance: Any, layer: Any) -> tuple[str, ...]:
        thing = instance.object
        outer = instance.parent if instance.is_instance else thing

        def is_seen(*rays: str) -> bool:
            names = [f"visible_{ray}" for ray in rays]
            return any(getattr(thing, name) and getattr(outer, name) for name in names)

        is_lamp = thing.type == "LIGHT"
        is_holdout = thing.is_holdout or outer.original.holdout_get(view_layer=layer)
        is_indirect = not is_holdout and outer.original.indirect_only_get(view_layer=layer)
        hidden = {
            "camera": is_indirect or not is_seen("camera"),
            "shadow": is_lamp or not is_seen("shadow"),
            "reflection": not is_seen("glossy"),
        }
        if not is_seen("diffuse") and (is_lamp or is_seen("shadow")):
            self._output.warn(thing.name, "it cannot be hidden from diffuse rays, which see it")
        linking = getattr(thing, "light_linking", None)
        if linking and (linking.receiver_collection or linking.blocker_collection):
            self._output.warn(thing.name, "light linking is left out, and it lights everything")
        statements = [f"hide {ray}" for ray, is_hidden in hidden.items() if is_hidden]
        is_catcher = thing.is_shadow_catcher or outer.is_shadow_catcher
        if not is_lamp and (is_holdout or is_catcher):
            statements.append("holdout" if is_holdout else "catcher")
        return tuple(statements)

    def _track(self, kind: type[Thing], instance: Any, depsgraph: Any, sample: int) -> Any:
        thing = instance.object
        key: tuple[Any, ...] = (kind, thing.original)
        if instance.is_instance:
            key += (instance.parent.original, thing.data.name, instance.persistent_id[:])
        while key in self._things and self._things[key].last_sample == sample:
            key += (None,)  # instances may share an id
        if key not in self._things:
            visibility = self._visibility(instance, depsgraph.view_layer)
            self._things[key] = kind(thing.name, visibility, thing.cycles.use_motion_blur)
        self._things[key].appear(sample, instance.matrix_world.copy())
        return self._things[key]

    def _read_shape(self, thing: Any, shaders: tuple[Node, ...]) -> Shape | None:
        original = thing.original
        if _is_rigid(original):
            lasting = original.data, len(shaders), layers_of(shaders)
            if lasting not in self._rigid:
                self._rigid[lasting] = self._shapes.read(thing.data, lasting, shaders)
            return self._rigid[lasting]
        if thing.type == "POINTCLOUD":
            balls = mesh_of_points(thing.data, layers_of(shaders))
            return self._shot.spool.shape(balls) if balls else None
        self._mesh_counts[original] += 1
        return self._shapes.read(thing.data, (original, self._mesh_counts[original]), shaders)

    def _prototype(self, thing: Any, depsgraph: Any, known: Shape | None) -> _Prototype:
        key = thing.data.as_pointer(), thing.original
        if key not in self._prototypes:
            override = depsgraph.view_layer_eval.material_override
            materials = [override or slot.material for slot in thing.material_slots] or [override]
            shaders = tuple(map(self._shader, materials))
            questions = questions_of(shaders)
            is_steady = all((each and each.original) in self._still_shaders for each in materials)
            is_steady &= all(node.kind != "Attribute" for node in questions)
            shape = known or self._read_shape(thing, shaders)
            self._prototypes[key] = _Prototype(shape, shaders, questions, is_steady)
        return self._prototypes[key]

    def _record_body(self, instance: Any, depsgraph: Any, sample: int, group: _Group) -> None:
        prototype = self._prototype(instance.object, depsgraph, group.shape)
        group.is_steady &= prototype.is_steady
        if prototype.shape:
            body = self._track(Body, instance, depsgraph, sample)
            body.shape.note(sample, prototype.shape)
            body.shaders.note(sample, prototype.shaders)
            questions = prototype.questions
            body.facts.note(sample, questions and find_facts(questions, instance, self._scene))
            group.things.append(body)

    def _record_lamp(self, instance: Any, depsgraph: Any, sample: int, group: _Group) -> None:
        thing = instance.object
        if not (thing.data.type == "AREA" and thing.data.cycles.is_portal):
            glow = read_glow(thing, self._shader(thing.data), self._output)
            lamp = self._track(Lamp, instance, depsgraph, sample)
            lamp.glow.note(sample, glow)
            group.things.append(lamp)

    def _record_instance(self, instance: Any, depsgraph: Any, sample: int, group: _Group) -> None:
        """A curve or a text comes twice, and the second time as a mesh."""
        thing = instance.object
        if instance.show_particles and not instance.is_instance:
            if any(each.settings.render_type == "PATH" for each in thing.particle_systems):
                self._output.warn(thing.name, LEFT_OUT["CURVES"])
        if not instance.show_self:
            return
        if isinstance(thing.data, (bpy.types.Mesh, bpy.types.PointCloud)):
            self._record_body(instance, depsgraph, sample, group)
        elif thing.type == "LIGHT":
            group.is_steady &= not may_change(thing.data.original)
            self._record_lamp(instance, depsgraph, sample, group)
        elif thing.type in LEFT_OUT and not _is_bare_curve(thing):
            self._output.warn(thing.name, LEFT_OUT[thing.type])

    def _record_things(self, depsgraph: Any, sample: int) -> None:
        updates, earlier = Updates(depsgraph), self._groups
        if not (self._is_steady and updates.are_only_cameras):
            self._groups = {}
            for instance in depsgraph.object_instances:
                key = instance.object.original, instance.parent and instance.parent.original
                group, before = self._groups.get(key), earlier.get(key)
                if not group:
                    group = self._groups[key] = before.follow(updates, *key) if before else _Group()
                if group is not before:
                    self._record_instance(instance, depsgraph, sample, group)
            self._is_steady = all(group.is_steady for group in self._groups.values())
        for group in self._groups.values():
            for thing in group.things:
                thing.last_sample = sample

    def record(self, depsgraph: Any, sample: int) -> None:
        shot, scene = self._shot, depsgraph.scene_eval
        self._shaders, self._prototypes = dict(self._still_shaders), {}
        self._mesh_counts.clear()
        self._record_things(depsgraph, sample)
        camera = choose_camera(self._scene, self._timeline.frame(sample)) or self._camera
        if camera:
            view = read_view(
                camera.evaluated_get(depsgraph), shot.width / shot.height, self._output
            )
            shot.views.note(sample, view)
        if scene.world:
            shot.world.note(sample, self._shader(scene.world))
            shot.world_rays = (
                scene.world.cycles_visibility.camera,
                scene.world.cycles_visibility.diffuse,
            )
        gain = max(scene.cycles.film_exposure, 2**-20)
        shot.exposure.note(sample, scene.view_settings.exposure + math.log2(gain))

    def finish(self) -> Shot:
        held = self._timeline.held
        for thing in self._things.values():
            thing.end_before(len(self._timeline.times))
            thing.presence = held(thing.presence)
            if not any(thing.presence.values):
                continue
            if not thing.is_blurred:
                thing.matrix = held(thing.matrix)
            if isinstance(thing, Body):
                thing.shaders, thing.facts = held(thing.shaders), held(thing.facts)
                self._shot.bodies.append(thing)
            else:
                thing.glow = held(thing.glow)
                self._shot.lamps.append(thing)
        return self._shot

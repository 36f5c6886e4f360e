"""Steps through the shot as a render sees it. Only a render engine is given that view, with its
modifiers' render levels and its own visibility, so outside a render one is made for the purpose."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from .output import ExportError
from .timeline import Timeline

ENGINE_NAME = "PATCHLIGHT_EXPORT"
Visit = Callable[[Any, int], None]


def _step(engine: Any, depsgraph: Any, timeline: Timeline, visit: Visit) -> None:
    scene = depsgraph.scene.original
    start = now = scene.frame_current + scene.frame_subframe
    try:
        for sample, time in enumerate(timeline.times):
            if time + timeline.lead != now:
                now = time + timeline.lead
                engine.frame_set(math.floor(now), now % 1)
            visit(depsgraph, sample)
    finally:
        if now != start:
            engine.frame_set(math.floor(start), start % 1)


@contextmanager
def _changed(owner: Any, **values: Any) -> Iterator[None]:
    before = {name: getattr(owner, name) for name in values}
    try:
        for name, value in values.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in before.items():
            setattr(owner, name, value)


def _run_simulations(scene: Any, timeline: Timeline) -> None:
    """A render only reads their caches, which playing from the start fills."""
    owners = [scene.rigidbody_world]
    has_zones = False
    for thing in bpy.data.objects:
        owners += [*thing.modifiers, *thing.particle_systems]
        has_zones |= any(len(getattr(modifier, "bakes", ())) for modifier in thing.modifiers)
    caches = [owner.point_cache for owner in owners if hasattr(owner, "point_cache")]
    starts = [cache.frame_start for cache in caches if not cache.is_baked]
    if starts or has_zones:
        end = math.ceil(timeline.times[-1] + timeline.lead)
        for frame in range(min([*starts, scene.frame_start]), end + 1):
            scene.frame_set(frame)


def _choose_layer(context: Any) -> Any:
    layers = [context.view_layer, *context.scene.view_layers]
    return next((layer for layer in layers if layer.use), context.view_layer)


def _render(context: Any, timeline: Timeline, visit: Visit) -> None:
    outcome: list[BaseException | None] = []

    class Engine(bpy.types.RenderEngine):  # type: ignore[misc]
        bl_idname = bl_label = ENGINE_NAME

        def render(self, depsgraph: Any) -> None:
            if not outcome:
                try:
                    _step(self, depsgraph, timeline, visit)
                    outcome.append(None)
                except BaseException as error:  # Blender would only print it
                    outcome.append(error)

    scene = context.scene
    with ExitStack() as undo:
        bpy.utils.register_class(Engine)
        undo.callback(bpy.utils.unregister_class, Engine)
        undo.enter_context(_changed(scene, camera=scene.camera))
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        extras = ("compositing", "sequencer", "freestyle", "multiview", "border")
        plain = {f"use_{name}": False for name in extras}
        undo.enter_context(_changed(scene.render, engine=ENGINE_NAME, **plain))
        if not scene.camera:  # a render needs one; being in no collection, it is not exported
            lens = bpy.data.cameras.new(ENGINE_NAME)
            undo.callback(bpy.data.cameras.remove, lens)
            scene.camera = bpy.data.objects.new(ENGINE_NAME, lens)
        _run_simulations(scene, timeline)
        scene.frame_set(timeline.frames[0])
        bpy.ops.render.render(layer=_choose_layer(context).name, scene=scene.name)
    if not outcome:
        raise ExportError("Blender would not evaluate the scene for a render")
    if outcome[0]:
        raise outcome[0]


def evaluate(source: Any, engine: Any, timeline: Timeline, visit: Visit) -> None:
    """Calls `visit` with the depsgraph at each sample in turn."""
    if engine:
        _step(engine, source, timeline, visit)
    else:
        _render(source, timeline, visit)

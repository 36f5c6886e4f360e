"""The panels. A shot is read as Cycles has it, so most are those that Cycles shows."""

import re
import sys
from contextlib import ExitStack
from typing import Any

import bpy

from . import passes
from .engine import NAME

QUALITIES = [
    ("draft", "Draft", "A quick look"),
    ("good", "Good", "Clean and steady"),
    ("final", "Final", "The least error, in several times as long"),
]
# Cycles' own panels that bear on what is exported. The rest tune its sampling.
CYCLES_PANELS = re.compile(
    r"CYCLES_(CAMERA_|PT_context_material|PT_post_processing"
    r"|(LIGHT|MATERIAL|WORLD)_PT_(?!preview|settings|mist)"
    r"|OBJECT_PT_(visibility|visibility_ray_visibility)$"
    r"|RENDER_PT_(motion_blur|film|film_transparency|film_pixel_filter|simplify|simplify_viewport"
    r"|simplify_render)$)"
)
# Of Blender 3 and 4. Their Add menus offer most shaders only to the engines that they know by name.
NODE_MENU_MODULES = ("nodeitems_builtins", "bl_ui.node_add_menu_shader")

_undo = ExitStack()


class Panel(bpy.types.Panel):  # type: ignore[misc]
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.engine == NAME)

    def column(self) -> Any:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        return self.layout.column()


class PATCHLIGHT_PT_quality(Panel):
    bl_label = "Patchlight"
    bl_context = "render"
    bl_options = {"HIDE_HEADER"}

    def draw(self, context: Any) -> None:
        self.column().prop(context.scene, "patchlight_quality")


class PATCHLIGHT_PT_passes(Panel):
    bl_label = "Passes"
    bl_context = "view_layer"

    def draw(self, context: Any) -> None:
        column = self.column()
        for switch, name in {each.switch: each.name for each in passes.OPTIONAL}.items():
            column.prop(context.view_layer, switch, text=name.rstrip("0123456789"))


def _all_panels(base: Any) -> set[Any]:
    return {panel for kind in base.__subclasses__() for panel in (kind, *_all_panels(kind))}


def _borrow_panels() -> None:
    """Panels share one set of engines with their base class, so each gets a set of its own."""
    for panel in _all_panels(bpy.types.Panel):
        engines = getattr(panel, "COMPAT_ENGINES", ())
        is_of_cycles = panel.__name__.startswith("CYCLES_")
        if "CYCLES" in engines and (not is_of_cycles or CYCLES_PANELS.match(panel.__name__)):
            panel.COMPAT_ENGINES = {*engines, NAME}
            _undo.callback(panel.COMPAT_ENGINES.discard, NAME)


def _borrow_node_menu(module: Any) -> None:
    is_for_cycles = module.cycles_shader_nodes_poll
    module.cycles_shader_nodes_poll = lambda given: given.engine == NAME or is_for_cycles(given)
    _undo.callback(setattr, module, "cycles_shader_nodes_poll", is_for_cycles)


def register() -> None:
    bpy.types.Scene.patchlight_quality = bpy.props.EnumProperty(
        name="Quality",
        description="Time against error",
        items=QUALITIES,
        default="good",
        options=set(),
    )
    _undo.callback(delattr, bpy.types.Scene, "patchlight_quality")
    for panel in PATCHLIGHT_PT_quality, PATCHLIGHT_PT_passes:
        bpy.utils.register_class(panel)
        _undo.callback(bpy.utils.unregister_class, panel)
    _borrow_panels()
    for module in map(sys.modules.get, NODE_MENU_MODULES):
        if hasattr(module, "cycles_shader_nodes_poll"):
            _borrow_node_menu(module)


def unregister() -> None:
    _undo.close()

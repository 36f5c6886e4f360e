"""Puts Patchlight among Blender's render engines. The zip has the exporter beside these files."""

import bpy

from . import engine, interface, turns

# Blender reads this without running the file. blender.mk fills in the version.
bl_info = {
    "name": "Patchlight",
    "description": "Renders clean, steady frames with the program patchlight",
    "version": (),
    "blender": (3, 4, 0),
    "location": "Properties > Render > Render Engine",
    "category": "Render",
}

RENDER_ENDS = (bpy.app.handlers.render_complete, bpy.app.handlers.render_cancel)


def register() -> None:
    bpy.utils.register_class(engine.Engine)
    interface.register()
    turns.register()
    for handlers in RENDER_ENDS:
        handlers.append(engine.end_jobs)


def unregister() -> None:
    engine.end_jobs()
    for handlers in RENDER_ENDS:
        handlers.remove(engine.end_jobs)
    turns.unregister()
    interface.unregister()
    bpy.utils.unregister_class(engine.Engine)

"""The files that a shot comes from."""

import glob
import os
import re
from pathlib import Path
from typing import Any

import bpy

from .output import ExportError, Output

USD = ("usd_import", "USD", bpy.app.build_options.usd)
IMPORTERS = {
    ".abc": ("alembic_import", "Alembic", bpy.app.build_options.alembic),
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), USD),
}


def _import(path: Path, operator: str, kind: str, is_built_in: bool) -> None:
    if not is_built_in:
        raise ExportError(
            f"this Blender ({bpy.app.version_string}) was built without {kind}; "
            "the one from blender.org has it"
        )
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.frame_end = scene.frame_start  # unless the file has a range of its own
    try:
        getattr(bpy.ops.wm, operator)(filepath=str(path))
    except RuntimeError as error:
        raise ExportError(f"Blender cannot import it: {str(error).strip()}") from error
    if not scene.objects:
        raise ExportError(f"Blender found no objects in it; is it a {kind} file?")
    cameras = [thing for thing in scene.objects if thing.type == "CAMERA"]
    scene.camera = scene.camera or next(iter(cameras), None)
    if not scene.world and all(thing.type != "LIGHT" for thing in scene.objects):
        scene.world = bpy.data.worlds.new("World")
        scene.world.color = (1, 1, 1)


def open_shot(path: Path) -> None:
    """Makes it Blender's current scene, unless it is already."""
    if not path.is_file():
        raise ExportError("there is no such file")
    if path.suffix.lower() in IMPORTERS:
        _import(path, *IMPORTERS[path.suffix.lower()])
    elif not (bpy.data.filepath and path.samefile(bpy.data.filepath)):
        try:
            bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
        except RuntimeError as error:
            raise ExportError(f"Blender cannot open it: {str(error).strip()}") from error


def path_of(block: Any) -> str:
    """Of a picture, a library, a font or the like."""
    return os.path.abspath(bpy.path.abspath(block.filepath, library=block.library))


def note_inputs(output: Output) -> None:
    """A missing file counts too, since the shot changes when it appears."""
    paths = bpy.utils.blend_paths(absolute=True, packed=False)
    if bpy.data.filepath:
        shot = Path(bpy.data.filepath)
        paths += map(str, (shot.parent / f"blendcache_{shot.stem}").glob("*"))
    for path in (os.path.abspath(each) for each in paths):
        if re.search("<UDIM>|<UVTILE>", path):
            output.inputs.update(glob.glob(re.sub("<UDIM>|<UVTILE>", "*", glob.escape(path))))
        elif not os.path.isdir(path) and not path.endswith("<builtin>"):
            output.inputs.add(path)
    for library in bpy.data.libraries:
        if not library.packed_file and not os.path.exists(path_of(library)):
            output.warn(library.name, "the library is missing, so what it lends is left out")
    if bpy.app.autoexec_fail:
        output.warn(
            bpy.app.autoexec_fail_message,
            "the file's Python is not run; bake what it drives to keys",
        )

"""Builds one of the shots. Blender runs this: blender -b --python build.py -- NAME SHOT.blend"""

import importlib
import os
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))


def main() -> None:
    name, path = sys.argv[sys.argv.index("--") + 1 :]
    folder = Path(path).absolute().parent
    (folder / "maps").mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    importlib.import_module(f"shots.{name}").build()
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / Path(path).name))
    bpy.ops.file.make_paths_relative()
    bpy.ops.wm.save_mainfile()


if __name__ == "__main__":
    main()

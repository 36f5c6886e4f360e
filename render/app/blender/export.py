"""Exports a shot as a movie script. Blender runs this:

    blender -b --factory-startup --disable-autoexec [shot.blend] --python-exit-code 1 \\
        --python export.py -- INPUT OUTDIR NAME

It writes OUTDIR/NAME.movie and OUTDIR/NAME_files/, whose export.json also tells of a failure.
"""

import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

import exporter  # noqa: E402


def main() -> None:
    source, folder, name = sys.argv[sys.argv.index("--") + 1 :]
    try:
        exporter.open_shot(Path(source).absolute())
        exporter.export_scene(bpy.context, Path(folder), name)
    except Exception as error:
        is_foreseen = isinstance(error, (exporter.ExportError, OSError))
        cause = str(error) if is_foreseen else f"the export failed: {error!r}"
        exporter.record_failure(Path(folder), name, cause)
        raise


if __name__ == "__main__":
    main()

"""The exporter's share of `make test`, all in one start of Blender:

    blender -b --factory-startup --python-exit-code 1 --python quick.py -- PATCHLIGHT
"""

import importlib
import json
import os
import re
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

import bpy

HERE = Path(__file__).absolute().parent
PROGRAM = Path(sys.argv[-1]).absolute()
sys.dont_write_bytecode = True
sys.path[:0] = [str(HERE), str(HERE.parents[1] / "render/app/blender")]

import exporter  # noqa: E402
import reference  # noqa: E402
from kit import Look, assign, camera, keys, modifier, paint, shape, start  # noqa: E402


def read_set(folder: Path) -> Any:
    content = (folder / "shot_files/set.glb").read_bytes()
    return json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])


class Exports(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, HERE)
        self.folder = Path(scratch.name)
        os.chdir(self.folder)

    def export(self, subfolder: str = ".") -> list[str]:
        return exporter.export_scene(bpy.context, self.folder / subfolder, "shot").warnings

    def run_program(self, *words: str) -> None:
        result = subprocess.run([str(PROGRAM), *words], capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def assert_like_cycles(self, name: str) -> None:
        """To the limits of proof.py, at a quarter of its pixels."""
        importlib.import_module(f"shots.{name}").build()
        bpy.context.scene.render.resolution_percentage = 25
        self.assertEqual(self.export(), [])
        frame = reference.render(self.folder / "cycles.png", 64)["frame"]
        self.run_program("render", "shot.movie", f"--frames={frame}", "-o", "ours.png", "--strict")
        self.run_program("compare", "ours.png", "cycles.png", "--min-psnr=34", "--max-bias=2")

    def test_a_character_is_as_in_cycles(self) -> None:
        self.assert_like_cycles("character")

    def test_the_start_up_scene_with_common_tricks_is_as_in_cycles(self) -> None:
        self.assert_like_cycles("habits")

    def test_a_cut_with_motion_blur_is_as_in_cycles(self) -> None:
        self.assert_like_cycles("cuts")

    def test_reading_only_what_changed_gives_the_same_files(self) -> None:
        importlib.import_module("shots.tumble").build()
        self.export("quick")
        with mock.patch("exporter.recorder.Updates") as updates:
            updates().are_only_cameras = False
            updates().keeps.return_value = updates().keeps_shape.return_value = False
            self.export("whole")
        quick, whole = (
            {path.name: path.read_bytes() for path in Path(name).rglob("*.*")}
            for name in ("quick", "whole")
        )
        self.assertEqual(
            [name for name in {*quick, *whole} if quick.get(name) != whole.get(name)], []
        )
        self.assertEqual([name for name in quick if name.endswith(".series")], ["Plane_002.series"])

    def test_copies_share_a_mesh_and_only_what_moves_has_keys(self) -> None:
        start((1, 5))
        look = paint((0.5, 0.5, 0.5))
        for index in range(3):
            modifier(shape("cube", look, (index, 0, 0)), "SUBSURF")
        keys(bpy.context.object, "location", {1: (0, 0, 0), 5: (0, 0, 1)})
        camera((0, -9, 0), (0, 0, 0))
        self.export()
        document = read_set(self.folder)
        self.assertEqual(len(document["meshes"]), 1)
        self.assertEqual(len(document["animations"][0]["channels"]), 1)
        self.assertNotIn("key", Path("shot.movie").read_text())

    def test_the_far_end_is_screened_only_where_it_shows_and_then_keeps_still(self) -> None:
        start((1, 3))
        shape("plane", None, size=400)
        for height, prototypes in ((0, []), (5, ["sphere"])):
            eye = camera((0, -6, 5), (0, 0, height), clip_end=100)
            keys(eye, "location", {1: (0, -6, 5), 3: (1, -6, 5)})
            self.export()
            found = re.findall('"Clip End" (.*)', Path("shot.movie").read_text())
            self.assertEqual(found, prototypes)

    def test_what_is_not_carried_gets_one_warning_with_its_name(self) -> None:
        start((1, 2))
        look = Look("Smoke")
        look("OutputMaterial", {"Volume": look("VolumePrincipled")})
        assign(shape("cube", look.material), name="Cloud")
        assign(shape("cube", paint((1, 1, 1), 0.5, {"Subsurface Weight": 1})), name="Candle")
        modifier(assign(shape("cube", None), name="Brush"), "PARTICLE_SYSTEM")
        assign(bpy.context.object.particle_systems[0].settings, type="HAIR", count=5)
        warnings = sorted(self.export())
        self.assertEqual(len(warnings), 3)
        for warning, pattern in zip(warnings, ("Brush.*bare", "Candle.*diffuse", "Cloud.*air")):
            self.assertRegex(warning, pattern)
        self.run_program("check", "shot.movie", "--strict")

    def test_a_view_transform_that_is_a_table_is_blenders(self) -> None:
        scene = start(sky=(2, 0.3, 0.05))
        assign(scene.view_settings, view_transform="Filmic", exposure=0.5, gamma=1.2)
        scene.render.resolution_percentage = 2
        shape("cube", None, (0, -20, 0))
        camera((0, -9, 0), (0, 0, 0))
        self.export()
        reference.render(self.folder / "cycles.png", 1)
        self.run_program("render", "shot.movie", "-o", "ours.png")
        self.run_program("compare", "ours.png", "cycles.png", "--max-error=1")


if __name__ == "__main__":
    unittest.main(argv=["quick.py"])

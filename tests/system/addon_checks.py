"""What addon_runner.py runs inside Blender. The shot is a grey floor under an even sky."""

import importlib
import json
import os
import signal
import sys
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

import bpy
import numpy as np

HOME = Path.home()
WIDTH, HEIGHT, DISTANCE = 32, 16, 5
SKY, ALBEDO = (0.8, 0.4, 0.2), 0.5
# The floor fills the lower left quarter of the picture. Rows count from the top.
FLOOR, AIR = np.s_[10:, :14], np.s_[:6]


def module(name: str) -> Any:
    return importlib.import_module(f"patchlight.{name}")


def run_ids() -> list[int]:
    return [int(word) for word in (HOME / "runs").read_text().split()]


class Checks(unittest.TestCase):
    def setUp(self) -> None:
        bpy.ops.wm.read_homefile(use_empty=True)
        (HOME / "runs").write_text("")
        self.use_program('exec "$HOME/program" "$@"')
        self.scene = scene = bpy.context.scene
        self.layer = scene.view_layers[0]
        self.folder = HOME / self.id()
        render = scene.render
        render.engine = "PATCHLIGHT"
        render.resolution_x, render.resolution_y = 2 * WIDTH, 2 * HEIGHT
        render.resolution_percentage = 50
        render.filepath = f"{self.folder}/#"
        render.image_settings.file_format = "OPEN_EXR_MULTILAYER"
        render.image_settings.color_depth = "32"
        scene.frame_start, scene.frame_end, scene.frame_current = 3, 7, 3
        scene.view_settings.view_transform = "Standard"
        scene.world = bpy.data.worlds.new("World")
        scene.world.color = SKY

        bpy.ops.object.camera_add(location=(0, 0, DISTANCE), rotation=(0, 0, 0))
        scene.camera = bpy.context.object
        scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", WIDTH
        bpy.ops.mesh.primitive_plane_add(size=2 * WIDTH, location=(-WIDTH, -WIDTH, 0))
        paint = bpy.data.materials.new("Paint")
        paint.use_nodes = True
        nodes = paint.node_tree.nodes
        self.matte = nodes.new("ShaderNodeBsdfDiffuse")
        self.matte.inputs[0].default_value = (ALBEDO, ALBEDO, ALBEDO, 1)
        paint.node_tree.links.new(self.matte.outputs[0], nodes["Material Output"].inputs[0])
        bpy.context.object.data.materials.append(paint)

    def tearDown(self) -> None:
        self.assertEqual(list((HOME / "tmp").glob("patchlight-*")), [])
        self.assertEqual([run for run in run_ids() if Path(f"/proc/{run}").exists()], [])

    def use_program(self, commands: str) -> None:
        """A script stands in front of the program, and notes each run."""
        (HOME / "patchlight").write_text(f'#!/bin/sh\necho $$ >>"$HOME/runs"\n{commands}\n')
        (HOME / "patchlight").chmod(0o700)

    def still(self) -> None:
        self.scene.render.filepath = f"{self.folder}/3"
        bpy.ops.render.render(write_still=True)

    def read(self, name: str, letters: str, frame: int = 3, layer: str = "ViewLayer") -> Any:
        channels = module("exr").read(self.folder / f"{frame}.exr").channels
        return np.stack([channels[f"{layer}.{name}.{letter}"] for letter in letters], axis=-1)

    def assert_all(self, values: Any, expected: Any) -> None:
        """The blocks of the audit may be off by 5%. So plain a scene does better."""
        np.testing.assert_allclose(values, np.broadcast_to(expected, values.shape), 0.02, 1e-3)

    def pan(self) -> None:
        """The floor goes a pixel to the right in each frame."""
        self.scene.camera.driver_add("location", 0).driver.expression = "3 - frame"

    def test_a_still_has_its_passes(self) -> None:
        for each in module("passes").OPTIONAL:
            setattr(self.layer, each.switch, True)
        self.scene.cycles.film_exposure = 2
        self.pan()
        self.still()
        picture = self.read("Combined", "RGB")
        self.assertEqual(picture.shape, (HEIGHT, WIDTH, 3))
        self.assert_all(picture[AIR], np.multiply(SKY, 2))
        self.assert_all(picture[FLOOR], np.multiply(SKY, 2 * ALBEDO))
        parts = [self.read(name, "RGB") for name in ("Emission", "Direct", "Indirect", "Specular")]
        self.assert_all(sum(parts), picture)
        self.assert_all(self.read("Depth", "Z")[FLOOR], DISTANCE)
        self.assert_all(self.read("Normal", "XYZ")[FLOOR], (0, 0, 1))
        self.assert_all(self.read("DiffCol", "RGB")[FLOOR], ALBEDO)
        self.assert_all(self.read("Vector", "XYZW")[FLOOR], (-1, 0, -1, 0))
        self.assert_all(self.read("CryptoMaterial00", "g")[FLOOR], 1)
        self.assertIn("Paint", str(module("exr").read(self.folder / "3.exr").texts))

    def test_a_region_of_a_transparent_film(self) -> None:
        render = self.scene.render
        render.film_transparent = render.use_border = render.use_crop_to_border = True
        render.border_min_x, render.border_max_y = 0.25, 0.75
        self.still()
        alpha = self.read("Combined", "A")
        self.assertEqual(alpha.shape, (12, 24, 1))
        self.assert_all(alpha[6:, :6], 1)
        self.assert_all(alpha[:2], 0)
        self.assert_all(alpha[:, 10:], 0)

    def test_an_animation_is_lit_once(self) -> None:
        """The add-on ends the program after its last frame, so the statistics come before any."""
        first = '"$HOME/program" "$@" -o "$HOME/trial" --stats "$HOME/stats.json"'
        self.use_program(f'{first}\nexec "$HOME/program" "$@"')
        self.scene.frame_step, self.scene.render.film_transparent = 2, True
        self.pan()
        bpy.ops.render.render(animation=True)
        for frame in 3, 5, 7:
            covered = self.read("Combined", "A", frame)[-1].sum()
            self.assertAlmostEqual(covered, WIDTH / 2 + frame - 3, delta=0.1)
        self.assertEqual(len(run_ids()), 1)
        stats = json.loads((HOME / "stats.json").read_text())
        self.assertEqual((stats["frames"], stats["solves"]), (3, 1))

    def test_a_simulation_that_was_played_is_rendered(self) -> None:
        """Gravity pulls the floor to the right, by g t^2 / 2 = 2 pixels in the four frames."""
        self.scene.render.film_transparent, self.scene.render.fps = True, 4
        self.scene.gravity = (4, 0, 0)
        bpy.ops.rigidbody.object_add()
        self.scene.rigidbody_world.point_cache.frame_start = 3
        bpy.context.object.rigid_body.linear_damping = 0
        for frame in range(3, 8):
            self.scene.frame_set(frame)
        bpy.ops.render.render(animation=True)
        covered = self.read("Combined", "A", 7)[-1].sum()
        self.assertAlmostEqual(covered, WIDTH / 2 + 2, delta=0.2)

    def test_nodes_are_baked_and_the_file_stays_as_it_was(self) -> None:
        tree = self.matte.id_data
        checker = tree.nodes.new("ShaderNodeTexChecker")
        checker.inputs["Color1"].default_value = (ALBEDO, 0, 0, 1)
        checker.inputs["Color2"].default_value = (ALBEDO, 1, 0, 1)
        tree.links.new(checker.outputs[0], self.matte.inputs[0])
        kinds = ("scenes", "objects", "meshes", "materials", "worlds", "node_groups")
        before = [getattr(bpy.data, kind).keys() for kind in kinds]
        self.still()
        floor = self.read("Combined", "RGB")[FLOOR] / SKY
        self.assert_all(floor[..., 0], ALBEDO)
        self.assertGreater(np.ptp(floor[..., 1]), 0.9)
        self.assertEqual([getattr(bpy.data, kind).keys() for kind in kinds], before)
        self.assertEqual(bpy.data.images.keys(), ["Render Result"])

    def test_each_view_layer_has_its_own_objects(self) -> None:
        props = bpy.data.collections.new("Props")
        self.scene.collection.children.link(props)
        props.objects.link(bpy.context.object)
        self.scene.collection.objects.unlink(bpy.context.object)
        self.scene.view_layers.new("Bare").layer_collection.children["Props"].exclude = True
        self.still()
        self.assert_all(self.read("Combined", "RGB")[FLOOR], np.multiply(SKY, ALBEDO))
        self.assert_all(self.read("Combined", "RGB", layer="Bare"), SKY)

    def test_errors_reach_the_user(self) -> None:
        self.use_program('exec "$HOME/program" "$@" --sky none.exr')
        with self.assertRaisesRegex(RuntimeError, "none.exr"):
            self.still()
        with mock.patch("shutil.which", return_value=None):
            with self.assertRaisesRegex(RuntimeError, "patchlight is not on PATH"):
                self.still()

    def test_progress_rises_until_a_cancel(self) -> None:
        """Without windows, Blender takes one SIGINT for Esc. It comes within the second frame."""
        shares: list[float] = []

        def note(_: Any, share: float) -> None:
            if 1 in shares:
                os.kill(os.getpid(), signal.SIGINT)
            else:
                shares.append(share)

        self.use_program('"$HOME/program" "$@" --frames 1\nexec sleep 1000')
        with mock.patch.object(module("engine").Engine, "_advance", note):
            bpy.ops.render.render(animation=True)
        self.assertEqual(shares, sorted(shares))
        self.assertEqual((shares[0], shares[-1]), (0, 1))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["3.exr"])


def main() -> None:
    bpy.ops.preferences.addon_install(filepath=sys.argv[-1])
    for operator in "addon_enable", "addon_disable", "addon_enable":
        getattr(bpy.ops.preferences, operator)(module="patchlight")
    unittest.main(argv=[""])


if __name__ == "__main__":
    main()

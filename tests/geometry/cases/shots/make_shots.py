"""Writes blender.fbx and blender.dae, and prints the bounds that the tests expect.

    blender --background --factory-startup --python make_shots.py

It needs a Blender that exports Collada, such as Debian 12's.
"""

from pathlib import Path
from typing import Any

import bpy

FOLDER = Path(__file__).resolve().parent
FRAMES = (1, 7, 13)
Triple = tuple[float, float, float]


def put(name: str, data: Any, place: Triple, turn: Triple = (0, 0, 0)) -> Any:
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    thing.location, thing.rotation_euler = place, turn
    return thing


def put_strip(name: str, place: Triple) -> Any:
    mesh = bpy.data.meshes.new(name)
    points = [(x, 0.1 * x, z) for z in (0, 1, 2) for x in (-0.25, 0.25)]
    mesh.from_pydata(points, [], [(0, 1, 3, 2), (2, 3, 5, 4)])
    return put(name, mesh, place)


def key(thing: Any, field: str, first: Any, last: Any) -> None:
    for frame, value in ((FRAMES[-1], last), (FRAMES[0], first)):
        setattr(thing, field, value)
        thing.keyframe_insert(field, frame=frame)


def put_rig(name: str, place: Triple, bend: Triple) -> Any:
    """Every rig has bones of the same names."""
    rig = put(name, bpy.data.armatures.new(name), place, (0, 0, 0.3))
    skin = put_strip(f"{name} skin", (0.2, 0, 0))
    skin.parent = skin.modifiers.new("Skin", "ARMATURE").object = rig
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for height, bone_name in enumerate(("Hip", "Knee")):
        bone = rig.data.edit_bones.new(bone_name)
        bone.head, bone.tail = (0, 0, height), (0, 0, height + 1)
        group = skin.vertex_groups.new(name=bone_name)
        group.add([4 * height, 4 * height + 1], 1, "REPLACE")
        group.add([2, 3], 0.5, "REPLACE")
    rig.data.edit_bones["Knee"].parent = rig.data.edit_bones["Hip"]
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones["Knee"].rotation_mode = "XYZ"
    key(rig.pose.bones["Knee"], "rotation_euler", (0, 0, 0), bend)
    return rig


def put_face() -> None:
    face = put_strip("Face", (0, 2, 0))
    face.shape_key_add(name="Basis")
    frown = face.shape_key_add(name="Frown")
    frown.data[0].co.z -= 2
    frown.value = 0.25
    smile = face.shape_key_add(name="Smile", from_mix=False)
    smile.data[5].co.y += 2
    key(smile, "value", 0, 1)
    gold = bpy.data.materials.new("Gold")
    gold.use_nodes = True
    gold.node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = 1
    face.data.materials.append(gold)


def put_cameras_and_lamps() -> None:
    camera = put("Main.Cam", bpy.data.cameras.new("Lens"), (0, -12, 3), (1.4, 0, 0))
    key(camera, "location", (0, -12, 3), (1, -10, 3))
    camera.data.lens = 36
    plan = put("Plan", bpy.data.cameras.new("Plan"), (0, 0, 9)).data
    plan.type, plan.ortho_scale = "ORTHO", 8
    for kind in ("POINT", "SUN", "SPOT", "AREA"):
        lamp = put(kind.title(), bpy.data.lights.new(kind, kind), (0, -3, 4), (0.5, 0, 0)).data
        lamp.energy, lamp.color = 10, (1, 0.5, 0.25)
    bpy.data.lights["SPOT"].spot_size, bpy.data.lights["SPOT"].spot_blend = 1, 0.4
    bpy.data.lights["AREA"].size = 1


def print_bounds() -> None:
    for frame in FRAMES[::-1]:
        bpy.context.scene.frame_set(frame)
        graph = bpy.context.evaluated_depsgraph_get()
        things = [thing for thing in graph.objects if thing.type == "MESH"]
        points = [own.matrix_world @ point.co for own in things for point in own.data.vertices]
        print("frame", frame, [round(end(axis), 4) for end in (min, max) for axis in zip(*points)])


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.frame_end = FRAMES[-1]
    key(put_rig("Left", (-2, 0, 0), (1.2, 0, 0)), "location", (-2, 0, 0), (-3, 0, 0.5))
    put_rig("Right", (2, 0, 0), (0, 0, -1.2))
    put_face()
    put_cameras_and_lamps()
    print_bounds()
    bpy.ops.export_scene.fbx(filepath=str(FOLDER / "blender.fbx"), axis_forward="Y", axis_up="Z")
    bpy.ops.wm.collada_export(filepath=str(FOLDER / "blender.dae"), include_shapekeys=True)


if __name__ == "__main__":
    main()

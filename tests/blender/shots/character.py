"""A figure with an armature, a shape key and painted vertices, and a hat on one of its bones."""

from typing import Any

import bpy
from kit import Look, assign, camera, keys, lamp, matte, modifier, paint, place, shape, start, turn

BONE_LENGTH = 0.6


def skeleton() -> Any:
    rig = place("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    bone = None
    for index in range(3):
        head, tail = (0, 0, BONE_LENGTH * index), (0, 0, BONE_LENGTH * (index + 1))
        bone = assign(rig.data.edit_bones.new(f"Spine {index}"), head=head, tail=tail, parent=bone)
    bpy.ops.object.mode_set(mode="OBJECT")
    for index, bone in enumerate(rig.pose.bones):
        bone.rotation_mode = "XYZ"
        keys(bone, "rotation_euler", {101: turn(z=-10), 112: turn(12 * index, 20, 16 * index)})
    keys(rig, "location", {101: (-0.5, 0, 0), 112: (0.4, 0, 0)})
    return rig


def body(rig: Any) -> None:
    look = Look("Skin")
    skin = look.done(look("BsdfPrincipled", {"Base Color": look("VertexColor", layer_name="Tan")}))
    thing = assign(
        shape("uv_sphere", skin, segments=12, ring_count=12), name='Hero "A" #1', parent=rig
    )
    thing.data.color_attributes.new("Tan", "BYTE_COLOR", "POINT")
    groups = [thing.vertex_groups.new(name=bone.name) for bone in rig.data.bones]
    for vertex in thing.data.vertices:
        x, y, z = vertex.co
        vertex.co = (0.3 * x, 0.25 * y, 0.9 * (z + 1))
        color = (0.7, 0.35, 0.2, 1) if z > 0.4 else (0.1, 0.2 + 0.15 * x, 0.6, 1)
        thing.data.color_attributes["Tan"].data[vertex.index].color = color
        for index, group in enumerate(groups):
            group.add(
                [vertex.index], max(1 - abs(vertex.co[2] / BONE_LENGTH - index - 0.5), 0), "REPLACE"
            )
    thing.shape_key_add()
    belly = thing.shape_key_add(name="Belly")
    for point in belly.data:
        point.co.xy *= 1.7 if 0.4 < point.co.z < 1 else 1
    keys(belly, "value", {101: 0, 110: 1})
    modifier(thing, "ARMATURE", object=rig)
    modifier(thing, "SUBSURF", levels=0, render_levels=2)


def build() -> None:
    scene = start((101, 112), (0.15, 0.2, 0.3))
    scene.cycles.samples = 256
    scene.render.fps = 30
    shape("plane", matte(0.4, 0.42, 0.35), size=14)
    rig = skeleton()
    body(rig)
    hat = shape(
        "cone",
        paint((0.6, 0.05, 0.05), 0.4),
        (0, 0.1, 0),
        radius1=0.3,
        depth=0.4,
        rotation=turn(-90),
    )
    assign(hat, parent=rig, parent_type="BONE", parent_bone="Spine 2")
    lamp("SUN", (3, -2, 4), (0, 0, 0), 2, angle=0.1, color=(1, 0.95, 0.85))
    spot = lamp(
        "SPOT", (-3, -1, 3), (0, 0, 0.5), 0, spot_size=0.7, spot_blend=0.4, shadow_soft_size=0.1
    )
    keys(spot.data, "energy", {101: 50, 112: 500})
    keys(spot.data, "color", {101: (1, 1, 1), 112: (1, 0.5, 0.2)})
    eye = camera((1.5, -5.5, 2.2), (0, 0, 1), lens=40)
    assign(eye.constraints.new("TRACK_TO"), target=rig, subtarget="Spine 1", head_tail=0.5)
    scene.frame_set(109)

"""Copies of every kind: of a collection, by particles and by geometry nodes; mirrored and sheared."""

from typing import Any

import bpy
from kit import Look, Tree, assign, camera, lamp, matte, modifier, paint, place, shape, start, turn


def grove() -> None:
    collection = bpy.data.collections.new("Tree")
    crown = shape("cone", paint((0.08, 0.3, 0.08), 0.7), (0.1, 0, 1), radius1=0.45, depth=1.2)
    for part in (
        crown,
        shape("cylinder", matte(0.2, 0.1, 0.05), (0, 0, 0.2), radius=0.08, depth=0.5),
    ):
        part.users_collection[0].objects.unlink(part)
        collection.objects.link(part)
    for index in range(7):
        scale = (1 - 2 * (index % 2), 1, 0.8 + 0.08 * index)
        at = (index * 1.1 - 3.3, 2.5 + index % 3 * 0.4, 0)
        place(
            "Tree",
            None,
            at,
            instance_type="COLLECTION",
            instance_collection=collection,
            scale=scale,
        )


def pebbles() -> None:
    look = Look("Pebble")
    color = look.ramp(
        look("ObjectInfo").outputs["Random"],
        {0: (0.6, 0.2, 0.1), 0.5: (0.6, 0.55, 0.2), 1: (0.2, 0.3, 0.6)},
    )
    pebble = shape(
        "ico_sphere", look.done(look("BsdfDiffuse", {"Color": color})), (0, 0, -5), (1, 0.7, 0.5)
    )
    bed = assign(shape("plane", None, (-1.6, 0, 0.03), size=2.6), show_instancer_for_render=False)
    modifier(bed, "PARTICLE_SYSTEM")
    settings = assign(
        bed.particle_systems[0].settings, type="HAIR", count=300, render_type="OBJECT"
    )
    assign(settings, instance_object=pebble, particle_size=0.025, size_random=0.5)


def scatter(prototype: Any) -> Any:
    tree = Tree(bpy.data.node_groups.new("Scatter", "GeometryNodeTree"))
    tree.socket("INPUT", "Geometry", "Geometry")
    tree.socket("OUTPUT", "Geometry", "Geometry")
    points = tree(
        "GeometryNodeDistributePointsOnFaces", {"Mesh": tree("NodeGroupInput"), "Density": 25}
    )
    inputs: dict[str | int, Any] = {
        "Points": points,
        "Instance": tree("GeometryNodeObjectInfo", {0: prototype}).outputs["Geometry"],
        "Rotation": tree("FunctionNodeRandomValue", data_type="FLOAT_VECTOR"),
    }
    tree("NodeGroupOutput", {0: tree("GeometryNodeInstanceOnPoints", inputs)})
    return tree.tree


def build() -> None:
    scene = start(sky=(0.3, 0.38, 0.5))
    scene.cycles.samples = 256
    shape("plane", matte(0.35, 0.33, 0.25), size=30)
    grove()
    pebbles()
    ring = shape(
        "torus", paint((0.7, 0.7, 0.75)), major_radius=0.1, minor_radius=0.035, major_segments=16
    )
    ring.hide_render = True
    modifier(shape("plane", None, (1.6, 0.3, 0.1), size=2), "NODES", node_group=scatter(ring))
    stretch = place("Stretch", None, (0.2, 1.2, 0.6), scale=(0.6, 0.2, 0.3))
    assign(shape("cube", paint((0.7, 0.4, 0.1)), rotation=turn(10, 40, 20)), parent=stretch)
    words = assign(bpy.data.curves.new("Words", "FONT"), body="Grove", extrude=0.05, size=0.7)
    words.materials.append(matte(0.7, 0.1, 0.1))
    place("Words", words, (0.4, -1.4, 0), rotation_euler=turn(90))
    lamp("SUN", (-3, -2, 4), (0, 0, 0), 2.5, angle=0.05)
    camera((0.5, -7, 3.6), (0, 0.5, 0.4), lens=38)

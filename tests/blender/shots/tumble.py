"""Things that move without keys of their own: rigid bodies, sparks, and copies within copies."""

from typing import Any

import bpy
from kit import (
    Look,
    Tree,
    assign,
    camera,
    keys,
    lamp,
    matte,
    modifier,
    paint,
    place,
    shape,
    start,
    turn,
)


def gathered(thing: Any) -> Any:
    """An empty that shows it, by way of a collection which is not in the scene."""
    collection = bpy.data.collections.new(thing.name)
    thing.users_collection[0].objects.unlink(thing)
    collection.objects.link(thing)
    return place("Copy", None, instance_type="COLLECTION", instance_collection=collection)


def growth() -> Any:
    tree = Tree(bpy.data.node_groups.new("Growth", "GeometryNodeTree"))
    tree.socket("OUTPUT", "Geometry", "Geometry")
    frame = tree("GeometryNodeInputSceneTime").outputs["Frame"]
    sides = tree("Math", {0: frame, 1: 0.5}, operation="MULTIPLY")
    prism = tree("GeometryNodeMeshCylinder", {"Vertices": sides, "Depth": 1, "Radius": 0.4})
    tree("NodeGroupOutput", {0: prism})
    return tree.tree


def build() -> None:
    scene = start((1, 12), (0.3, 0.33, 0.4))
    scene.cycles.samples = 128
    shape("plane", matte(0.45, 0.45, 0.4), size=14)
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    modifier(
        shape("cube", paint((0.7, 0.3, 0.1)), (0, 0, 1.1), size=0.8, rotation=turn(20, 30)), "BEVEL"
    )
    bpy.ops.rigidbody.object_add()
    look = Look("Spark")
    color = look.ramp(look("ParticleInfo").outputs["Random"], {0: (0.9, 0.8, 0), 1: (0.8, 0, 0.3)})
    spark = shape(
        "ico_sphere", look.done(look("BsdfDiffuse", {0: color})), (0, 0, -5), subdivisions=1
    )
    source = assign(shape("plane", None, (2, 0, 1.2), size=1), show_instancer_for_render=False)
    modifier(source, "PARTICLE_SYSTEM")
    settings = assign(source.particle_systems[0].settings, count=12, frame_end=10, lifetime=7)
    assign(settings, render_type="OBJECT", instance_object=spark, particle_size=0.15)
    inner = gathered(shape("cone", matte(0.1, 0.5, 0.2), (0, 0, 0.4), radius1=0.4, depth=0.8))
    keys(inner, "location", {3: (0, 0, 0), 12: (0, -2, 0)})
    gathered(inner).location = (-2, 0, 0)
    modifier(shape("plane", None, (-1, 2, 0.5)), "NODES", node_group=growth())
    modifier(
        assign(shape("cube", paint((0.2, 0.3, 0.7)), (1, -1.5, 0.4), size=1), name="Still"),
        "SUBSURF",
    )
    lamp("SUN", (-3, -2, 4), (0, 0, 0), 2, angle=0.2)
    keys(camera((0, -8, 4), (0, 0, 0.5), lens=45), "location", {1: (-0.5, -8, 4), 12: (0, -8, 4)})
    scene.frame_set(10)

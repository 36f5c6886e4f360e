"""Times one frame of a movie script in Blender's Cycles, the benchmark's peer.

    blender --background --python cycles_peer.py -- SCENE.movie FOLDER FRAME SAMPLES REPEATS

Prints "render seconds S", the least of the repeats, which leaves out start-up, loading, building
trees and denoising. Writes the picture and the denoiser's guides into FOLDER as EXR. It shares no
code with Patchlight. It reads only the statements named below, points that are suns, OBJ files with
Kd and Ke, and glTF files, which need Blender 4 and may play one clip of a skin.
"""

import math
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

SETTINGS = ("image", "sky", "time")
SUN_WIDTH_DEGREES = 0.53
SKY_MAP_SUFFIXES = (".hdr", ".exr")
GLTF_SUFFIXES = (".glb", ".gltf")
ATTRIBUTES = ("at", "angle", "size", "color", "lookat", "light", "mirror", "rough", "glass", "lens")
BOUNCE_LIMIT = 64
ROUND_SEGMENT_COUNT = 160

Values = dict[str, list[float]]


@dataclass
class Item:
    name: str
    prototype: str
    clip: str | None = None
    plain: Values = field(default_factory=dict)
    keys: dict[str, list[tuple[float, list[float]]]] = field(default_factory=dict)

    def add_key(self, key_time: float, words: list[str]) -> None:
        numbers: list[float] = []
        for word in words:
            if word in ATTRIBUTES:
                numbers = []
                self.keys.setdefault(word, []).append((key_time, numbers))
            else:
                numbers.append(float(word))

    def values_at(self, moment: float) -> Values:
        values = dict(self.plain)
        for name, keys in self.keys.items():
            times, rows = zip(*keys)
            values[name] = [float(np.interp(moment, times, column)) for column in zip(*rows)]
        return values


@dataclass
class Movie:
    folder: Path
    frame_count: int
    settings: Values = field(
        default_factory=lambda: {"image": [640, 480], "sky": [0, 0, 0], "time": [0, 1]}
    )
    sky_map: Path | None = None
    sky_intensity: float = 1
    items: list[Item] = field(default_factory=list)

    def add_statement(self, keyword: str, words: list[str]) -> None:
        if keyword == "object":
            self.items.append(Item(words[0], words[1]))
        elif keyword == "play" and len(words) == 1:
            self.items[-1].clip = words[0]
        elif keyword == "key":
            self.items[-1].add_key(float(words[0]), words[1:])
        elif keyword == "sky" and words[0].endswith(SKY_MAP_SUFFIXES):
            if words[1:-1] not in ([], ["intensity"]):
                raise ValueError("the peer reads only the intensity of a sky map")
            self.sky_map = self.folder / words[0]
            self.sky_intensity = float(words[2]) if words[1:] else 1
        elif keyword in SETTINGS + ATTRIBUTES:
            owner = self.settings if keyword in SETTINGS else self.items[-1].plain
            owner[keyword] = [float(word) for word in words]
        elif keyword:
            raise ValueError(f"the peer does not read '{keyword}'")


def read_movie(path: Path) -> Movie:
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    movie = Movie(path.resolve().parent, int(lines[1]))
    for number, line in enumerate(lines[2:], start=3):
        keyword, *words = line.split("#")[0].split() or [""]
        try:
            movie.add_statement(keyword, words)
        except ValueError as error:
            raise ValueError(f"{path}:{number}: {error}") from error
    return movie


def make_material(values: Values) -> Any:
    material = bpy.data.materials.new("surface")
    material.use_nodes = True
    tree = material.node_tree
    tree.nodes.clear()

    def node(kind: str, *inputs: Any) -> Any:
        made = tree.nodes.new("ShaderNode" + kind)
        for socket, source in zip(made.inputs, inputs):
            if isinstance(source, bpy.types.NodeSocket):
                tree.links.new(source, socket)
            else:
                socket.default_value = source
        return made

    mirror, rough, glass = (values.get(name, [0])[0] for name in ("mirror", "rough", "glass"))
    color = values.get("color", [1.0 if glass else 0.8] * 3)
    rgba = (*color[:3], 1)
    shader = node("BsdfGlass", rgba, rough, glass) if glass else node("BsdfDiffuse", rgba, 0)
    if mirror:
        glossy = node("BsdfGlossy", (1, 1, 1, 1), rough)
        shader = node("MixShader", mirror, shader.outputs[0], glossy.outputs[0])
    if max(values.get("light", [0])) > 0:
        front = node("Math", 1, node("NewGeometry").outputs["Backfacing"])
        front.operation = "SUBTRACT"
        emission = node("Emission", (*values["light"], 1), front.outputs[0])
        shader = node("AddShader", shader.outputs[0], emission.outputs[0])
    if len(color) > 3 and color[3] < 1:
        shader = node("MixShader", color[3], node("BsdfTransparent").outputs[0], shader.outputs[0])
    node("OutputMaterial", shader.outputs[0])
    return material


def read_mtl(path: Path) -> dict[str, Values]:
    library: dict[str, Values] = {}
    values: Values = {}
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        keyword, *words = line.split() or [""]
        if keyword == "newmtl":
            values = library.setdefault(words[0], {})
        elif keyword in ("Kd", "Ke"):
            values["color" if keyword == "Kd" else "light"] = [float(word) for word in words]
    return library


def read_obj(path: Path) -> Any:
    points, faces, face_slots = [], [], []
    library: dict[str, Values] = {}
    slots: dict[str, int] = {}
    slot = 0
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        keyword, *words = line.split() or [""]
        if keyword == "v":
            points.append([float(word) for word in words[:3]])
        elif keyword == "f":
            faces.append([int(word.split("/")[0]) - 1 for word in words])
            face_slots.append(slot)
        elif keyword == "usemtl":
            slot = slots.setdefault(words[0], len(slots))
        elif keyword == "mtllib":
            library.update(read_mtl(path.parent / words[0]))
    mesh = bpy.data.meshes.new(path.name)
    mesh.from_pydata(points, [], faces)
    for name in slots:
        mesh.materials.append(make_material(library[name]))
    mesh.polygons.foreach_set("material_index", face_slots)
    return mesh


def make_prototype(name: str) -> Any:
    make, segments = bpy.ops.mesh, ROUND_SEGMENT_COUNT
    if name == "cube":
        make.primitive_cube_add(size=1)
    elif name == "quad":
        make.primitive_plane_add(size=1)
    elif name == "sphere":
        make.primitive_uv_sphere_add(segments=segments, ring_count=segments // 2, radius=0.5)
    elif name == "cylinder":
        make.primitive_cylinder_add(vertices=segments, radius=0.5, depth=1)
    elif name == "cone":
        make.primitive_cone_add(vertices=segments, radius1=0.5, depth=1)
    else:
        raise ValueError(f"the peer does not have the prototype '{name}'")
    mesh = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    if name in ("cylinder", "cone"):
        mesh.transform(Matrix.Rotation(math.pi / 2, 4, "X" if name == "cylinder" else "Y"))
    mesh.polygons.foreach_set("use_smooth", [name == "sphere"] * len(mesh.polygons))
    return mesh


def add_object(name: str, data: Any, to_world: Any) -> Any:
    made = bpy.data.objects.new(name, data)
    made.matrix_world = to_world
    bpy.context.scene.collection.objects.link(made)
    return made


def add_camera(name: str, values: Values) -> None:
    camera = bpy.data.cameras.new(name)
    camera.sensor_fit = "VERTICAL"
    camera.angle_y = math.radians(values.get("lens", [30])[0])
    camera.clip_start, camera.clip_end = 1e-3, 1e4
    eye = Vector(values.get("at", [0, 0, 0]))
    aim = (Vector(values.get("lookat", [0, 0, 0])) - eye).to_track_quat("-Z", "Y")
    to_world = Matrix.Translation(eye) @ aim.to_matrix().to_4x4()
    bpy.context.scene.camera = add_object(name, camera, to_world)


def add_sun(name: str, values: Values) -> None:
    if values["at"][3:] != [0]:
        raise ValueError("the peer reads only points at infinity")
    sun = bpy.data.lights.new(name, "SUN")
    sun.energy = max(values["light"])
    sun.color = [channel / sun.energy for channel in values["light"]]
    sun.angle = math.radians(SUN_WIDTH_DEGREES)
    add_object(name, sun, Vector(values["at"][:3]).to_track_quat("Z", "Y").to_matrix().to_4x4())


def play_clip(parent: Any, clip: str, moment: float) -> None:
    """The importer names an action after its clip and its armature. A clip loops."""
    scene = bpy.context.scene
    for armature in (made for made in parent.children_recursive if made.type == "ARMATURE"):
        action = bpy.data.actions[f"{clip}_{armature.name}"]
        armature.animation_data.action = action
        whole, part = divmod(moment * scene.render.fps % action.frame_range[1], 1)
        scene.frame_set(int(whole), subframe=part)


def darken_back(material: Any) -> None:
    """Cycles' surfaces emit from both sides; those of glTF do so only if they are double-sided."""
    tree = material.node_tree
    for shader in [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"]:
        strength = shader.inputs["Emission Strength"]
        if strength.default_value > 0:
            by_side = tree.nodes.new("ShaderNodeMapRange")
            by_side.inputs["To Min"].default_value = strength.default_value
            by_side.inputs["To Max"].default_value = 0
            geometry = tree.nodes.new("ShaderNodeNewGeometry")
            tree.links.new(geometry.outputs["Backfacing"], by_side.inputs["Value"])
            tree.links.new(by_side.outputs["Result"], strength)


def import_gltf(path: Path, parent: Any) -> None:
    known = {*bpy.data.objects, *bpy.data.materials}
    bpy.ops.import_scene.gltf(filepath=str(path))
    for made in bpy.data.objects:
        if made not in known and made.parent is None:
            made.parent = parent
    for material in bpy.data.materials:
        if material not in known and material.use_backface_culling:
            darken_back(material)


def placement(values: Values) -> Any:
    angles = dict(zip("XYZ", values.get("angle", [0, 0, 0])))
    to_world = Matrix.Translation(values.get("at", [0, 0, 0]))
    for axis in "ZXY":
        to_world = to_world @ Matrix.Rotation(math.radians(angles[axis]), 4, axis)
    size = (values.get("size", [1]) * 3)[:3]
    return to_world @ Matrix.Diagonal([*size, 1])


def add_surface(item: Item, values: Values, folder: Path, moment: float) -> None:
    if item.prototype.endswith(GLTF_SUFFIXES):
        parent = add_object(item.name, None, placement(values))
        import_gltf(folder / item.prototype, parent)
        if item.clip:
            play_clip(parent, item.clip, moment)
    elif "." in item.prototype:
        add_object(item.name, read_obj(folder / item.prototype), placement(values))
    else:
        mesh = make_prototype(item.prototype)
        mesh.materials.append(make_material(values))
        add_object(item.name, mesh, placement(values))


def add_sky(movie: Movie) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    background = world.node_tree.nodes["Background"]
    background.inputs["Color"].default_value = (*movie.settings["sky"], 1)
    background.inputs["Strength"].default_value = movie.sky_intensity
    if movie.sky_map:
        texture = world.node_tree.nodes.new("ShaderNodeTexEnvironment")
        texture.image = bpy.data.images.load(str(movie.sky_map))
        world.node_tree.links.new(texture.outputs["Color"], background.inputs["Color"])


def configure(settings: Values) -> None:
    """Unbiased, with a one-pixel box filter."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = (int(n) for n in settings["image"])
    scene.render.use_persistent_data = True
    cycles = scene.cycles
    cycles.seed = 0
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.light_sampling_threshold = 0
    for kind in ("max", "diffuse", "glossy", "transmission", "transparent_max"):
        setattr(cycles, kind + "_bounces", BOUNCE_LIMIT)


def route_outputs(folder: Path) -> None:
    scene = bpy.context.scene
    scene.view_layers[0].cycles.denoising_store_passes = True
    scene.use_nodes = True
    layers = scene.node_tree.nodes["Render Layers"]
    output = scene.node_tree.nodes.new("CompositorNodeOutputFile")
    output.base_path = str(folder.resolve())
    output.format.file_format, output.format.color_depth = "OPEN_EXR", "32"
    output.file_slots.clear()
    passes = {"color": "Image", "albedo": "Denoising Albedo", "normal": "Denoising Normal"}
    for name, source in passes.items():
        scene.node_tree.links.new(layers.outputs[source], output.file_slots.new(name))


def time_render(sample_count: int) -> float:
    scene = bpy.context.scene
    scene.cycles.samples = sample_count
    scene.update_tag()  # persistent data would otherwise keep the last count
    start = time.perf_counter()
    bpy.ops.render.render()
    return time.perf_counter() - start


def main() -> None:
    script, folder, frame, samples, repeats = sys.argv[sys.argv.index("--") + 1 :]
    movie = read_movie(Path(script))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    moment = float(np.interp(int(frame), [1, max(movie.frame_count, 2)], movie.settings["time"]))
    for item in movie.items:
        values = item.values_at(moment)
        if item.prototype == "camera":
            add_camera(item.name, values)
        elif item.prototype == "point":
            add_sun(item.name, values)
        else:
            add_surface(item, values, movie.folder, moment)
    add_sky(movie)
    configure(movie.settings)
    route_outputs(Path(folder))
    time_render(1)  # builds the trees and reads the textures, which later renders keep
    seconds = min(time_render(int(samples)) for _ in range(int(repeats)))
    print(f"\nrender seconds {seconds:.3f}", flush=True)


if __name__ == "__main__":
    main()

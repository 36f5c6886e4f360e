"""A cut to a rolled camera, with motion blur, a dimming sky, and things that hide or come late."""

from kit import assign, camera, keys, lamp, matte, paint, shape, start, turn


def build() -> None:
    scene = start((11, 18), (0.4, 0.45, 0.55))
    scene.cycles.samples = 256
    assign(scene.render, resolution_x=240, resolution_y=320, fps=25, use_motion_blur=True)
    scene.view_settings.exposure = 0.5
    keys(scene.world.node_tree.nodes["Background"].inputs[1], "default_value", {11: 1, 18: 0.3})
    shape("plane", matte(0.45, 0.45, 0.45), size=12)
    ball = shape("uv_sphere", paint((0.7, 0.2, 0.05)), radius=0.35)
    keys(ball, "location", {11: (-3, -0.6, 0.35), 20: (2.5, -0.6, 0.9)})
    blade = shape("cube", paint((0.1, 0.3, 0.7)), (0, 1, 0.5), (0.9, 0.1, 0.2))
    blade.driver_add("rotation_euler", 2).driver.expression = "frame * 0.4"
    color = blade.active_material.node_tree.nodes["Principled BSDF"].inputs["Base Color"]
    keys(color, "default_value", {11: (0.1, 0.3, 0.7, 1), 18: (0.1, 0.7, 0.2, 1)})
    for x, frame in ((-0.8, 16), (0.8, 17)):
        late = shape("cone", matte(0.7, 0.7, 0.1), (x, -1.6, 0.3), radius1=0.3, depth=0.6)
        keys(late, "hide_render", {11: True, frame: False})
    shape("torus", matte(0.8, 0.8, 0.8), (0.9, 0, 1.4), major_radius=0.4).visible_camera = False
    shape("cube", matte(0.6, 0.1, 0.5), (-1, 0.2, 0.3), size=0.6).visible_shadow = False
    lamp("AREA", (1.5, -1, 4), (0, 0, 0), 45, size=0.6, spread=1.8)
    lamp("SPOT", (-2, -3, 3), (0, -1, 0), 200, spot_size=0.9, spot_blend=1, shadow_soft_size=0)
    wide = camera((0, -6, 4), (0, 0, 0), "Wide", type="ORTHO", ortho_scale=7)
    close = camera((2, -5, 4), (0, 0, 0.2), "Close", sensor_fit="HORIZONTAL", lens=60, shift_x=0.05)
    close.rotation_euler.rotate_axis("Z", turn(12)[0])
    keys(close.data, "lens", {15: 55, 18: 62})
    scene.timeline_markers.new("Wide", frame=11).camera = wide
    scene.timeline_markers.new("Close", frame=15).camera = close
    scene.frame_set(16)

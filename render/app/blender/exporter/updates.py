"""Which objects Blender worked out anew on its step to this time. The rest need not be read."""

from typing import Any

import bpy


def _may_instance(thing: Any) -> bool:
    return bool(thing.is_instancer) or any(each.type == "NODES" for each in thing.modifiers)


class Updates:
    """Objects are originals. `outer` is the one that an instance belongs to, or else None."""

    def __init__(self, depsgraph: Any) -> None:
        updates = [each for each in depsgraph.updates if isinstance(each.id, bpy.types.Object)]
        self._changed = {each.id.original for each in updates}
        self._reshaped = {each.id.original for each in updates if each.is_updated_geometry}
        # An instance does not tell of the instancers between it and the outermost.
        self._moves_instances = any(_may_instance(each.id) for each in updates)
        self.are_only_cameras = all(thing.type == "CAMERA" for thing in self._changed)

    def keeps(self, thing: Any, outer: Any) -> bool:
        if outer and (self._moves_instances or outer in self._changed):
            return False
        return thing not in self._changed

    def keeps_shape(self, thing: Any) -> bool:
        return thing not in self._reshaped

"""The times at which the scene is sampled, and values that change from one sample to another."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from .output import ExportError, Output

T = TypeVar("T")
U = TypeVar("U")


class History(Generic[T]):
    """Keeps a value only when it differs from the one before, so a still thing has just one."""

    __slots__ = ("samples", "values")

    def __init__(self, changes: Iterable[tuple[int, T]] = ()) -> None:
        self.samples: list[int] = []
        self.values: list[T] = []
        for sample, value in changes:
            self.note(sample, value)

    def note(self, sample: int, value: T) -> None:
        if not self.values or self.values[-1] != value:
            self.samples.append(sample)
            self.values.append(value)

    def at(self, sample: int) -> T:
        return self.values[max(bisect_right(self.samples, sample) - 1, 0)]

    def map(self, convert: Callable[[T], U]) -> "History[U]":
        return History(zip(self.samples, map(convert, self.values)))

    def join(self, other: "History[U]") -> "History[tuple[T, U]]":
        samples = sorted({*self.samples, *other.samples})
        return History((sample, (self.at(sample), other.at(sample))) for sample in samples)

    @property
    def first(self) -> T:
        return self.values[0]

    @property
    def is_still(self) -> bool:
        return len(self.values) == 1

    @property
    def identity(self) -> tuple[tuple[int, ...], tuple[T, ...]]:
        return tuple(self.samples[1:]), tuple(self.values)


class Timeline:
    """The script's unit of time is Blender's frame. With motion blur, a frame has three samples, as
    in Cycles: where the shutter opens, its middle, and where it closes."""

    def __init__(self, scene: Any, frames: range | None, output: Output) -> None:
        render = scene.render
        if frames is None:
            frames = range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
        if not frames or frames.step < 0:
            raise ExportError("there are no frames to export")
        self.frames = frames
        self.fps: float = render.fps / render.fps_base
        self.shutter: float = render.motion_blur_shutter if render.use_motion_blur else 0
        owner = render if hasattr(render, "motion_blur_position") else scene.cycles
        self.lead = self.shutter * {"START": 0.5, "END": -0.5}.get(owner.motion_blur_position, 0)
        if self.shutter > frames.step:
            output.warn(scene.name, "a shutter longer than a frame is shortened to one frame")
            self.shutter = frames.step
        offsets = [-self.shutter / 2, 0, self.shutter / 2] if self.shutter > 0 else [0]
        self.per_frame = len(offsets)
        self.times = [frame + offset for frame in frames for offset in offsets]

    def middle(self, sample: int) -> int:
        """Of the frame that the sample belongs to."""
        return sample - sample % self.per_frame + self.per_frame // 2

    def frame(self, sample: int) -> int:
        return self.frames[sample // self.per_frame]

    def held(self, history: History[T]) -> History[T]:
        """Cycles blurs only motion. All else keeps the value that it has in the frame's middle."""
        if history.is_still or self.per_frame == 1:
            return history
        starts = range(0, len(self.times), self.per_frame)
        return History((start, history.at(self.middle(start))) for start in starts)

    def keys(self, history: History[T]) -> list[tuple[float, T]]:
        """To be blended in straight lines, so a value that waits has a key at each end."""
        keys: dict[float, T] = {}
        for index, (sample, value) in enumerate(zip(history.samples, history.values)):
            if index > 0:
                keys[self.times[sample - 1]] = history.values[index - 1]
            keys[self.times[sample]] = value
        return list(keys.items())

    def switch_time(self, sample: int) -> float:
        """Halfway from the frame before, where no shutter is open."""
        return self.frame(sample) - self.frames.step / 2

    def seconds(self, keys: list[tuple[float, T]]) -> list[tuple[float, T]]:
        """On the clock of a glTF clip, which starts with the first sample."""
        return [(max(time - self.times[0], 0) / self.fps, value) for time, value in keys]

"""With windows, Blender renders on a thread of its own. The exporter makes data and bakes, which is
safe only while the main thread does nothing. So the two take turns: a timer keeps the main thread
waiting, and now and then it is let go, to draw and to see a cancel."""

import threading
import time
from collections.abc import Callable

import bpy

from .exporter import Cancelled

IDLE_SECONDS = 0.1  # between the timer's looks while nothing renders
PAUSE_SECONDS = 0.01  # what the main thread gets, and between looks for a cancel
TURN_SECONDS = 0.25

_change = threading.Condition()
_is_wanted = _is_yielding = False


def _yield_if_wanted() -> float:
    global _is_yielding
    with _change:
        if not _is_wanted:
            return IDLE_SECONDS
        _is_yielding = True
        _change.notify_all()
        _change.wait_for(lambda: not _is_yielding)
    return PAUSE_SECONDS


class Turns:
    """Within it, the main thread runs only during `offer`. Raises Cancelled."""

    def __init__(self, is_cancelled: Callable[[], bool]) -> None:
        self._is_cancelled = is_cancelled
        self._is_needed = threading.current_thread() is not threading.main_thread()
        self._since = 0.0

    def __enter__(self) -> "Turns":
        self._take()
        return self

    def __exit__(self, *_: object) -> None:
        self._give(wants_more=False)

    def offer(self) -> None:
        if time.monotonic() - self._since > TURN_SECONDS:
            self._give(wants_more=True)
            self._take()

    def _take(self) -> None:
        """To quit or to open a file, the main thread cancels the render and waits for it."""
        global _is_wanted
        with _change:
            _is_wanted = self._is_needed
            while _is_wanted and not _change.wait_for(lambda: _is_yielding, PAUSE_SECONDS):
                if self._is_cancelled():
                    _is_wanted = False
                    raise Cancelled()
        self._since = time.monotonic()

    def _give(self, wants_more: bool) -> None:
        global _is_wanted, _is_yielding
        with _change:
            _is_wanted, _is_yielding = wants_more and self._is_needed, False
            _change.notify_all()


def register() -> None:
    bpy.app.timers.register(_yield_if_wanted, persistent=True)


def unregister() -> None:
    bpy.app.timers.unregister(_yield_if_wanted)

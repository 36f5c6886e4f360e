"""The plot of error against time."""

from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

Point = tuple[float, float]  # seconds per frame, PSNR in dB

MARKERS = {"draft": "v", "good": "o", "final": "^"}
PEER_MARKER = "x"


@dataclass(frozen=True)
class Curve:
    scene: str
    points: dict[str, Point]  # by quality
    peer: Point | None


def plot_error_against_time(curves: list[Curve], path: Path) -> None:
    figure = Figure(figsize=(8.5, 4.5), dpi=110, layout="constrained")
    axes = figure.subplots()
    handles = []
    for curve in curves:
        (line,) = axes.plot(*zip(*curve.points.values()), label=curve.scene)
        handles.append(line)
        for quality, point in curve.points.items():
            axes.plot(*point, MARKERS[quality], color=line.get_color())
        if curve.peer:
            axes.plot(*curve.peer, PEER_MARKER, color=line.get_color(), markeredgewidth=2)
    keys = dict(MARKERS)
    if any(curve.peer for curve in curves):
        keys["Cycles, denoised,\nat the target PSNR"] = PEER_MARKER
    for label, marker in keys.items():
        handles.append(Line2D([], [], color="grey", linestyle="", marker=marker, label=label))
    axes.set(xscale="log", xlabel="Seconds per frame", ylabel="PSNR, dB (higher is less error)")
    axes.grid(alpha=0.3)
    axes.legend(handles=handles, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.savefig(path)

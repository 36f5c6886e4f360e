"""Finds the movies of a folder, with their references and targets."""

import csv
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "scenes"


@dataclass(frozen=True)
class Target:
    good_db: float
    cycles_spp: int  # at which Cycles, denoised, reaches good_db on the last reference
    times_faster: float
    blender: str  # the version that is the peer, such as 4.3; empty if any will do


@dataclass(frozen=True)
class Scene:
    name: str
    movie: Path
    references: dict[int, Path]  # by frame, rising
    target: Target | None

    @property
    def is_for_flicker(self) -> bool:
        return self.name.startswith("flicker")

    @property
    def frame_count(self) -> int:
        return int(self.movie.read_text(errors="replace").splitlines()[1].split()[0])


def read_targets(path: Path) -> dict[str, Target]:
    if not path.exists():
        return {}
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", restval=""))
    try:
        return {
            row["scene"]: Target(
                float(row["good_db"]),
                int(row["cycles_spp"]),
                float(row["times_faster"]),
                row.get("blender", "").strip(),
            )
            for row in rows
        }
    except (KeyError, ValueError) as error:
        raise ValueError(
            f"{path} needs the columns scene, good_db, cycles_spp and times_faster: {error}"
        ) from error


def find_references(movie: Path) -> dict[int, Path]:
    """They belong to a folder's only movie, or else to the one that has the folder's name."""
    folder = movie.parent
    if movie.stem != folder.name and len(list(folder.glob("*.movie"))) > 1:
        return {}
    paths = folder.glob("reference_[0-9]*.png")
    return dict(sorted((int(path.stem.removeprefix("reference_")), path) for path in paths))


def list_scenes(folder: Path) -> list[Scene]:
    """The movies in the folder and one level down."""
    targets = read_targets(folder / "targets.tsv")
    movies = sorted([*folder.glob("*.movie"), *folder.glob("*/*.movie")])
    return [Scene(path.stem, path, find_references(path), targets.get(path.stem)) for path in movies]


def find_scenes(folder: Path, names: list[str]) -> list[Scene]:
    """The folder's, and the examples that are for flicker; only those named, if any are."""
    scenes = list_scenes(folder)
    if not scenes:
        raise ValueError(f"{folder} has no movie script")
    own = {scene.name for scene in scenes}
    scenes += [
        scene for scene in list_scenes(EXAMPLES) if scene.is_for_flicker and scene.name not in own
    ]
    missing = set(names) - {scene.name for scene in scenes}
    if missing:
        raise ValueError(f"{folder} has no movie {' or '.join(sorted(missing))}")
    return [scene for scene in scenes if not names or scene.name in names]

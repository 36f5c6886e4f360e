"""Finds the movies of a folder, with their references and targets."""

import csv
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Target:
    good_db: float
    cycles_spp: int  # at which Cycles, denoised, reaches good_db on the last reference
    times_faster: float


@dataclass(frozen=True)
class Scene:
    name: str
    movie: Path
    references: dict[int, Path]  # by frame, rising
    target: Target | None


def read_targets(path: Path) -> dict[str, Target]:
    if not path.exists():
        return {}
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", restval=""))
    try:
        return {
            row["scene"]: Target(
                float(row["good_db"]), int(row["cycles_spp"]), float(row["times_faster"])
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


def find_scenes(folder: Path, names: list[str]) -> list[Scene]:
    """The movies in the folder and one level down; only those named, if any are."""
    targets = read_targets(folder / "targets.tsv")
    movies = sorted([*folder.glob("*.movie"), *folder.glob("*/*.movie")])
    missing = set(names) - {movie.stem for movie in movies}
    if missing or not movies:
        raise ValueError(f"{folder} has no movie {' or '.join(sorted(missing)) or 'script'}")
    return [
        Scene(movie.stem, movie, find_references(movie), targets.get(movie.stem))
        for movie in movies
        if not names or movie.stem in names
    ]

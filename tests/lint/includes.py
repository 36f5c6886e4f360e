"""Checks the includes between folders. Takes the source files, by their paths from the root."""

import graphlib
import re
import sys
from pathlib import Path

# From the bottom up.
LAYERS = ["geometry", "radiosity", "render"]
# These light and draw a posed scene, so they must not know where it came from or who asked.
CORE = ("radiosity/", "render/integrators/")
BEYOND_CORE = ("geometry/script/", "geometry/motion/", "geometry/import/", "render/app/")

Includes = dict[str, list[str]]


def read_includes(path: str) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*"([^"]+)"', Path(path).read_text("utf-8"), re.MULTILINE)


def layer_faults(includes: Includes) -> list[str]:
    faults = []
    for path, headers in includes.items():
        for header in headers:
            if header not in includes:
                faults.append(f"{path}: {header} is not the path of a header in a layer")
            elif LAYERS.index(header.split("/")[0]) > LAYERS.index(path.split("/")[0]):
                faults.append(f"{path}: includes {header}, from a layer above its own")
    return faults


def circle_faults(includes: Includes) -> list[str]:
    """Circles that share no step, with one include for each step."""
    uses: dict[Path, dict[Path, str]] = {}
    for path, headers in includes.items():
        folder = Path(path).parent
        for header in headers:
            if Path(header).parent != folder:
                uses.setdefault(folder, {})[Path(header).parent] = f"{path} includes {header}"
    faults: list[str] = []
    while True:
        try:
            graphlib.TopologicalSorter(uses).prepare()
            return faults
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            steps = [uses[user].pop(used) for user, used in zip(circle, circle[1:])]
            faults.append("\n    ".join(["folders include each other in a circle:", *steps]))


def core_faults(includes: Includes) -> list[str]:
    """Each include that leaves the core, by the shortest chain that reaches it."""
    chains = [[path] for path in includes if path.startswith(CORE)]
    seen = {chain[0] for chain in chains}
    faults = []
    for chain in chains:
        for header in includes.get(chain[-1], []):
            if header.startswith(BEYOND_CORE):
                faults.append(f"{chain[0]}: may not reach {' -> '.join([*chain[1:], header])}")
            elif header not in seen:
                seen.add(header)
                chains.append([*chain, header])
    return faults


def main() -> None:
    includes = {path: read_includes(path) for path in sys.argv[1:]}
    faults = layer_faults(includes) + circle_faults(includes) + core_faults(includes)
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()

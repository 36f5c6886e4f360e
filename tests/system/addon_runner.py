"""Installs the add-on in a Blender with a home of its own, and runs addon_checks.py there.

    addon_runner.py PATCHLIGHT ZIP BLENDER
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HANG_SECONDS = 600
OWN_FOLDERS = ("XDG_", "BLENDER_USER_")  # these would lead to the real preferences


def main() -> None:
    program, archive, blender = sys.argv[1:]
    checks = Path(__file__).absolute().with_name("addon_checks.py")
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "tmp").mkdir()
        (home / "program").symlink_to(Path(program).absolute())
        settings = {key: os.environ[key] for key in os.environ if not key.startswith(OWN_FOLDERS)}
        settings.update(HOME=scratch, TMPDIR=f"{home}/tmp", PATH=f"{home}:{os.environ['PATH']}")
        options = ["--background", "--factory-startup", "-noaudio", "--python-exit-code", "1"]
        result = subprocess.run(
            [blender, *options, "--python", checks, "--", archive],
            env=settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=HANG_SECONDS,
        )
    if result.returncode != 0 or "Traceback" in result.stdout or "\nOK\n" not in result.stdout:
        sys.exit(f"{result.stdout}The add-on failed, with status {result.returncode}.")
    print("The add-on works.")


if __name__ == "__main__":
    main()

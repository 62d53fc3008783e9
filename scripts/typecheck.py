"""Run strict mypy on the source.

mypy ignores `package_dir`, so this first mirrors the installed layout in symbolic links.
"""

import configparser
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    settings = configparser.ConfigParser()
    settings.read(ROOT / "setup.cfg")
    mirror = ROOT / settings["mypy"]["mypy_path"].partition(":")[0]
    shutil.rmtree(mirror, ignore_errors=True)
    for line in settings["options"]["package_dir"].strip().splitlines():
        package, folder = (part.strip() for part in line.split("="))
        for source in (ROOT / folder).rglob("*.py"):
            link = mirror.joinpath(*package.split("."), source.relative_to(ROOT / folder))
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(source)
    return subprocess.call([sys.executable, "-m", "mypy"], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())

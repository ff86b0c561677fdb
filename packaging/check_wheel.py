"""Build the wheel, install it beside this environment's libraries, and use it outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = {"dctw_gui": "dctw_gui", "resources": "dctw_gui/resources"}
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
MAKE_RECORDINGS = """
import sys
from pathlib import Path

import dctw_gui.gui.app
from dctw_gui.core.progress import Progress
from dctw_gui.demo.make import make_demo

assert Path(dctw_gui.__file__).is_relative_to(sys.prefix), f"{dctw_gui.__file__} is not from the wheel"
make_demo(Path(), Progress(), seconds=20, parts=("face", "voice"), size=(200, 160))
"""


def build(scratch: Path) -> Path:
    """Build from a copy, as setuptools would pack stale files from an earlier build folder."""
    source = scratch / "source"
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    expected = {
        f"{package}/{file.relative_to(source / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for file in (source / folder).rglob("*")
        if file.is_file()
    }
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", scratch, source], check=True)
    (wheel,) = scratch.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        if missing := expected - set(archive.namelist()):
            sys.exit("The wheel lacks " + ", ".join(sorted(missing)))
    return wheel


def install(wheel: Path, scratch: Path) -> Path:
    """Return the new environment's folder of programs."""
    places = {"base": str(scratch / "env"), "platbase": str(scratch / "env")}
    tools, libraries = (Path(sysconfig.get_path(name, "venv", places)) for name in ("scripts", "purelib"))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", scratch / "env"], check=True)
    subprocess.run([*PIP, "--python", scratch / "env", "install", "--no-deps", wheel], check=True)
    # Python does not read the .pth files of a folder named in one, so the editable install stays hidden.
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return tools


def use(tools: Path, scratch: Path) -> None:
    place = {"cwd": scratch, "env": os.environ | {"DCTW_HOME": str(scratch / "home"), "PYTHONPATH": ""}}
    subprocess.run([tools / "python", "-c", MAKE_RECORDINGS], check=True, **place)
    align = [tools / "dctw", "align", "face.mp4", "voice.wav", "-o", "map.csv", "--json"]
    result = json.loads(subprocess.check_output(align, **place))
    if result["confidence"] < 0.5 or not (scratch / "map.csv").read_text().startswith("face.mp4,voice.wav"):
        sys.exit(f"The installed program did not align the demo: {result}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        use(install(build(scratch), scratch), scratch)
    print("The wheel holds every file, and aligns the demo from outside the checkout.")

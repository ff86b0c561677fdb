"""Write constraints.txt from the versions in the running environment, once the tests pass there."""

from importlib.metadata import distributions
from pathlib import Path

HEADER = "# The tested versions. After upgrading and testing, renew with: .venv/bin/python packaging/pin.py\n"
UNPINNED = ("dctw_gui", "pip", "setuptools")

# A local label such as +cpu names one index's build. Without it, any build of that version will do.
pins = {f"{d.name}=={d.version.partition('+')[0]}\n" for d in distributions() if d.name not in UNPINNED}
Path(__file__).with_name("constraints.txt").write_text(HEADER + "".join(sorted(pins, key=str.lower)))

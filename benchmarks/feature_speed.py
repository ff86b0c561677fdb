"""The cost of the features of a three-minute face and voice, against only decoding the two files.

python -m benchmarks.feature_speed
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

from benchmarks.altered import CASES, cases_tool, data_folder

EXTRACT = """
import sys
from dctw_gui.core.progress import Progress
from dctw_gui.features.extract import choose_recipes, extract
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.media.opening import open_recording
from dctw_gui.media.source import Source

recordings = [open_recording(Source.parse(path)) for path in sys.argv[1:]]
for recording, choice in zip(recordings, choose_recipes(recordings, [FeatureChoice()] * 2, None, Progress())):
    extract(recording, choice, Progress())
"""


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and seconds of CPU here and in child processes."""
    clock, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - clock, sum(os.times()[:4]) - cpu


def main() -> None:
    tool = cases_tool()
    case = tool.make("lips-long", 1, data_folder(), CASES)
    face, voice = case / "face.mp4", case / "voice.wav"
    decoding = timed(lambda: (tool.read_pictures(face), tool.read_sound(voice)))
    print(f"{'decoding':24} {decoding[0]:5.1f} s  {decoding[1]:5.1f} s of CPU")
    with tempfile.TemporaryDirectory() as home:
        command, environment = [sys.executable, "-c", EXTRACT, face, voice], os.environ | {"DCTW_HOME": home}
        for name in ("features, empty cache", "features, from the cache"):
            clock, cpu = timed(lambda: subprocess.run(command, env=environment, check=True))
            ratios = f"{clock / decoding[0]:.2f}x and {cpu / decoding[1]:.2f}x"
            print(f"{name:24} {clock:5.1f} s  {cpu:5.1f} s of CPU  {ratios}")


if __name__ == "__main__":
    main()

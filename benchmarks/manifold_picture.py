"""The picture in the manual's page on manifolds: `python -m benchmarks.manifold_picture [FILE]`."""

import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSplitter

from benchmarks.manifold import write_warped
from benchmarks.screenshots import SIZE, settle
from dctw_gui.core.arrays import Floats
from dctw_gui.core.progress import Progress
from dctw_gui.demo.make import make_demo
from dctw_gui.gui.app import application
from dctw_gui.gui.players.manifold_motion import GeneratedBody
from dctw_gui.gui.tabs.manifold import ManifoldTab
from dctw_gui.gui.window import Window
from dctw_gui.media import skeleton
from dctw_gui.media.motion_writing import write_bvh
from dctw_gui.media.opening import open_recording
from dctw_gui.media.recording import Motion
from dctw_gui.media.source import Source
from dctw_gui.project.document import Request

TIME = np.linspace(0, 1, 150)
ONCE, THRICE, STRIDE = np.sin(np.pi * TIME) ** 4, np.sin(3 * np.pi * TIME) ** 2, np.sin(6 * np.pi * TIME)
# For each movement: a joint, its axis, and its angle in degrees.
MOVEMENTS: dict[str, list[tuple[str, int, Floats]]] = {
    "bow": [("Spine", 0, 65 * ONCE), ("Neck", 0, 25 * ONCE), ("RightForeArm", 0, -80 * ONCE)],
    "wave": [("RightArm", 2, -130 * np.sin(np.pi * TIME)), ("RightForeArm", 2, -60 * THRICE)],
    "jumping-jack": [
        (side + joint, 2, sign * degrees * THRICE)
        for side, sign in (("Left", 1), ("Right", -1))
        for joint, degrees in (("Arm", 130), ("UpLeg", 20))
    ],
    "march": [
        (side + joint, 0, degrees * np.maximum(sign * STRIDE, 0))
        for side, sign in (("Left", 1), ("Right", -1))
        for joint, degrees in (("UpLeg", -75), ("Leg", 85), ("Arm", 40))
    ],
}


def write_takes(folder: Path) -> list[Path]:
    """Five takes of each movement on the demo's skeleton, each with its own size and timing."""
    body = open_recording(Source(make_demo(folder, Progress(), parts=("body",)).paths[0]))
    assert isinstance(body, Motion) and body.parents and body.rotations is not None
    offsets = skeleton.local_offsets(body.parents, body.positions, body.rotations)[[0] * len(TIME)]
    rng, paths = np.random.default_rng(0), []
    for name, turns in MOVEMENTS.items():
        for take in range(1, 6):
            rotations = np.tile(skeleton.IDENTITY, (*offsets.shape[:2], 1))
            for joint, axis, degrees in turns:
                radians = np.radians(degrees * rng.uniform(0.85, 1.15))[:, None]
                rotations[:, body.points.index(joint)] = skeleton.from_angles([axis], radians)
            positions = skeleton.forward_kinematics(body.parents, offsets, rotations)
            even = folder / f"even-{name}-{take}.bvh"
            write_bvh(
                even, replace(body, times=body.times[: len(TIME)], positions=positions, rotations=rotations)
            )
            paths.append(folder / f"{name}-{take}.bvh")
            write_warped(even, paths[-1], rng)
    return paths


def take_picture(paths: list[Path], path: Path) -> None:
    window = Window()
    window.resize(*SIZE)
    window.show()
    window.files_given.emit([str(take) for take in paths])
    settle(window)
    session = window.session
    session.project.edit("Choose method", replace(session.document, request=Request("gplvm")))
    session.runner.start()
    settle(window)
    window.keep_layout()
    window.findChild(QSplitter, "top").setSizes([440, 700])
    window.findChild(QSplitter, "work").setSizes([540, 260])
    settle(window)
    chart = window.findChild(ManifoldTab).maps[1]
    chart.fit()
    between: QPoint = (chart.place_of(10) + chart.place_of(5)) / 2
    QTest.mouseClick(chart.viewport(), Qt.MouseButton.LeftButton, pos=between)
    settle(window)
    body = window.findChild(GeneratedBody)
    body.phase = 0.5
    body.show_moment(body.motion.duration / 2)
    window.grab().save(str(path))
    session.close()


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DCTW_HOME"] = folder
        application()
        take_picture(
            write_takes(Path(folder)), Path(sys.argv[1] if sys.argv[1:] else "docs/images/manifold.png")
        )


if __name__ == "__main__":
    main()

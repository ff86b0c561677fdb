import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.cli.running import dctw, read_csv
from tests.manifold_takes import write_tables, write_takes

QUICK = "--frames", "60", "--steps", "200"


def numbers(rows, name):
    return np.array([float(row[name]) for row in rows])


def test_takes_give_tables_and_pictures_with_no_screen(tmp_path):
    paths, groups = write_takes(tmp_path, kinds=2)
    blind = {
        k: v for k, v in os.environ.items() if k not in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
    }
    command = [sys.executable, "-m", "dctw_gui", "manifold", *paths, "-o", tmp_path / "out", *QUICK]
    result = subprocess.run(command, env=blind, capture_output=True, text=True, check=True)
    assert not result.stdout and "take3.bvh, take4.bvh, take5.bvh" in result.stderr
    rows = read_csv(tmp_path / "out/latent.csv")
    assert list(rows[0]) == ["file", "group", "x", "y"]
    assert [(row["file"], int(row["group"]) - 1) for row in rows] == [
        (p.name, g) for p, g in zip(paths, groups, strict=True)
    ]
    assert list(read_csv(tmp_path / "out/map.csv")[0]) == [path.name for path in paths]
    for name in ("manifold", "warps", "channel"):
        picture = np.asarray(Image.open(tmp_path / f"out/{name}.png").convert("RGB"), int)
        for colour in ((0xE6, 0x9F, 0x00), (0x00, 0x9E, 0x73)):
            assert (np.abs(picture - colour).sum(2) < 40).sum() > 50


def test_a_channel_has_each_groups_mean_and_spread_in_the_files_units(tmp_path, qapp):
    paths, _ = write_tables(tmp_path)
    dctw("manifold", *paths, "-o", tmp_path, "--plot", "FOR", *QUICK)
    rows = read_csv(tmp_path / "channel.csv")
    assert numbers(rows, "percent").tolist() == list(range(101))
    takes = np.array([numbers(rows, f"{path.name} after") for path in paths[3:]])
    assert takes[0, 0] == pytest.approx(float(read_csv(paths[3])[0]["force"]))
    assert np.allclose(numbers(rows, "group 2 mean after"), takes.mean(0))
    assert np.allclose(numbers(rows, "group 2 sd after"), takes.std(0, ddof=1), atol=1e-3)
    assert numbers(rows, "group 2 sd after").mean() < 0.25 * numbers(rows, "group 2 sd before").mean()


def test_no_align_gives_the_straight_line(tmp_path, qapp):
    paths, _ = write_tables(tmp_path, copies=2)
    dctw("manifold", *paths, "-o", tmp_path, "--no-align")
    assert np.allclose(np.diff(numbers(read_csv(tmp_path / "map.csv"), "trial1.csv"), 2), 0, atol=1e-5)


def test_bad_input_is_named(tmp_path, qapp):
    tables, takes = write_tables(tmp_path)[0], write_takes(tmp_path, 1, 1)[0]
    out = "-o", tmp_path / "out"
    assert "at least 2" in dctw("manifold", tables[0], *out, status=2).stderr
    assert "take0.bvh: its joints or channels" in dctw("manifold", *tables, *takes, *out, status=2).stderr
    assert (
        "no channel 'hip'" in dctw("manifold", *tables, *out, "--no-align", "--plot", "hip", status=2).stderr
    )
    kept = tables[0].rename(tmp_path / "map.csv")
    assert "one of the inputs" in dctw("manifold", kept, tables[1], "-o", tmp_path, status=2).stderr


@pytest.mark.parametrize("folder", ["other-mocap/bandai", "cmu-mocap/bvh"])
def test_real_takes_lie_next_to_a_classmate(folder, data, tmp_path, qapp):
    known = [row for row in read_csv(data / "mocap-classes.csv") if row["file"].startswith(folder + "/")]
    dctw("manifold", *(data / row["file"] for row in known), "-o", tmp_path)
    rows, classes = read_csv(tmp_path / "latent.csv"), np.array([row["class"] for row in known])
    points = numbers(rows, "x") + 1j * numbers(rows, "y")
    nearest = np.abs(points - points[:, None]).argsort(1)[:, 1]
    assert (classes[nearest] == classes)[(classes == classes[:, None]).sum(1) > 1].mean() >= 0.9

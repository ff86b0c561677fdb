"""Running `dctw` inside the test's process, and recordings whose true map is known."""

import csv
import json

import numpy as np
from click.testing import CliRunner

from dctw_gui.cli import main

RATE = 25


def dctw(*arguments, status=0):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def strict_json(result):
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    return json.loads(result.stdout, parse_constant=refuse)


def curves(seconds, seed=0):
    """Four smooth channels that never repeat, read at any moments."""
    rng = np.random.default_rng(seed)
    return np.sin(seconds[:, None, None] * rng.uniform(1, 12, (6, 4)) + rng.uniform(0, 7, (6, 4))).sum(1)


def write_curves(path, start=0.0, speed=1.0, seed=0):
    """Twelve seconds of `curves`, which this file shows at `start + moment / speed`."""
    moments = np.arange(0, 12, speed / RATE)
    table = np.column_stack([start + moments / speed, curves(moments, seed)])
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, table, "%.5f", ",", header="time,a,b,c,d", comments="")
    return path


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))

import os

import numpy as np
import pytest

from dctw_gui.core.progress import Progress
from dctw_gui.features import cache
from dctw_gui.features.catalogue import RECIPES, named_function
from dctw_gui.features.extract import extract
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.media.folders import own_folder
from tests.features.films import features, opened
from tests.media_files import bursts, make_sound


def stored():
    return sorted(own_folder("cache").glob("features/*"))


def is_computed(recording, recipe="speech"):
    updates = []
    extract(recording, FeatureChoice(recipe), Progress(updates.append))
    return bool(updates)


@pytest.fixture
def sound(tmp_path):
    return make_sound(tmp_path / "a.wav")


def test_only_the_same_file_settings_and_recipe_come_from_the_cache(sound):
    first = features(sound)
    assert not is_computed(opened(sound))
    assert all(np.array_equal(value, vars(first)[name]) for name, value in vars(features(sound)).items())
    assert is_computed(opened(sound), "stacked-mfcc")
    assert is_computed(opened(sound, trim=(0.5, 1.5)))
    make_sound(sound, bursts(seed=1))
    os.utime(sound, (1, 1))
    assert not np.array_equal(features(sound).values, first.values)


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-50], lambda b: b[:900] + bytes(99) + b[999:]]
)
def test_a_damaged_entry_is_made_again(sound, damage):
    first = features(sound)
    (entry,) = stored()
    entry.write_bytes(damage(entry.read_bytes()))
    assert np.array_equal(features(sound).values, first.values)
    assert not is_computed(opened(sound))


def test_a_cache_that_cannot_be_written_only_costs_time(sound, tmp_path, monkeypatch):
    (own_folder("cache") / "features").write_text("in the way")
    assert len(features(sound)) == 201
    monkeypatch.setenv("DCTW_HOME", str(sound))
    assert len(features(sound)) == 201


def test_the_least_recently_used_entries_go_first(tmp_path, monkeypatch):
    first, second, third = (opened(make_sound(tmp_path / f"{k}.wav")) for k in range(3))
    assert is_computed(first)
    assert is_computed(second)
    monkeypatch.setattr(cache, "LARGEST_BYTES", sum(path.stat().st_size for path in stored()))
    for path in stored():
        os.utime(path, (1, 1))
    assert not is_computed(first)
    assert is_computed(third)
    assert len(stored()) == 2
    assert not is_computed(first)


def test_every_recipe_names_functions_that_exist():
    names = [name for recipe in RECIPES for name in (recipe.function, recipe.crops) if name]
    assert all(callable(named_function(name)) for name in names)

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.features import Features
from dctw_gui.core.timemap import TimeMap
from dctw_gui.project.latent_trails import learned_trails, stretches_of
from tests.media_files import wandering

TIMES = np.arange(400) / 25


def trails_of(*latents):
    alignment = Alignment(
        TimeMap.line([TIMES] * len(latents)), latents=tuple(Features(v, TIMES) for v in latents)
    )
    return [trail.values for trail in learned_trails(alignment)]


def test_the_directions_that_recordings_share_are_the_ones_shown():
    shared = wandering(400, 3, 0)
    first, second = trails_of(*(np.hstack([wandering(400, 3, seed), shared]) for seed in (1, 2)))
    assert np.corrcoef(first.ravel(), second.ravel())[0, 1] > 0.85
    assert 0.95 < np.linalg.norm(first, axis=1).max() < 1.2


def test_two_class_probabilities_do_not_collapse_to_a_line():
    chance = (1 + wandering(400, 1)) / 2
    (trail,) = trails_of(np.hstack([chance, 1 - chance]))
    assert np.allclose(trail[:, 0].std(), trail[:, 1].std())


@given(st.lists(st.booleans(), min_size=2, max_size=30))
def test_stretches_cover_the_chosen_frames_and_no_others(chosen):
    times = TIMES[: len(chosen)]
    starts, ends = stretches_of(Features(times[:, None], times), np.array(chosen)).T
    assert ((starts <= times[:, None]) & (times[:, None] < ends)).any(1).tolist() == chosen

"""Telling music from speech, and chroma with the starts of notes."""

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from dctw_gui.core.arrays import Floats
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.cache import remembered
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.shaping import unit_spread
from dctw_gui.features.spectrum import RATE, audible_samples, frame_times, power_blocks
from dctw_gui.media.recording import Sound

WINDOW = 2048
PARTIALS = slice(300 * WINDOW // RATE, 3000 * WINDOW // RATE)
"""The bins in which a held note is told from a gliding voice."""
HELD_FRAMES = 12
HELD_IN_MUSIC = 0.35
LISTENED_SECONDS, LISTENED_PIECES = 5, 8


def is_music(sound: Sound, progress: Progress) -> bool:
    found = remembered(
        sound, "held notes", lambda: {"held": np.array(held_notes(audible_samples(sound), progress))}
    )
    return bool(found["held"] > HELD_IN_MUSIC)


def held_notes(samples: Floats, progress: Progress) -> float:
    """How much the fine peaks of the spectrum stay put: notes hold their pitch, and speech glides."""
    length = LISTENED_SECONDS * RATE
    stride = max(length, len(samples) // LISTENED_PIECES)
    heard = np.concatenate([samples[start : start + length] for start in range(0, len(samples), stride)])
    level = np.concatenate(
        [power[:, PARTIALS] ** 0.25 for power in power_blocks(heard, WINDOW, WINDOW, progress)]
    )
    peaks = level - uniform_filter1d(level, 9, axis=1)
    return float((peaks[HELD_FRAMES:] * peaks[:-HELD_FRAMES]).sum() / ((peaks**2).sum() + 1e-20))


def chroma(sound: Sound, choice: FeatureChoice, progress: Progress) -> Features:
    from librosa import filters

    samples = audible_samples(sound)
    bank = filters.chroma(sr=RATE, n_fft=WINDOW, octwidth=1.5).T
    energy = np.concatenate([power @ bank for power in power_blocks(samples, WINDOW, WINDOW, progress)])
    level = np.log1p(energy / np.float32(1e-3 * np.quantile(energy, 0.99) + 1e-20))
    pitches = np.sqrt(energy)
    pitches /= np.linalg.norm(pitches, axis=1, keepdims=True) + 1e-2 * np.quantile(pitches, 0.99) + 1e-12
    rises = np.maximum(np.gradient(level, axis=0), 0)
    rises /= maximum_filter1d(np.linalg.norm(rises, axis=1), 200)[:, None] + 0.05
    values = np.hstack([unit_spread(pitches), unit_spread(uniform_filter1d(rises, 5, axis=0), 0.6)])
    return Features(values, frame_times(sound, len(values)), space="chroma")

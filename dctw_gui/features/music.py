"""Chroma, with the starts of notes."""

import librosa
import numpy as np

from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.features.recipe import FeatureChoice
from dctw_gui.features.spectrum import RATE, audible_samples, frame_times, power_blocks
from dctw_gui.media.recording import Sound

WINDOW = 2048


def chroma(sound: Sound, choice: FeatureChoice, progress: Progress) -> Features:
    bank = librosa.filters.chroma(sr=RATE, n_fft=WINDOW).T
    blocks = power_blocks(audible_samples(sound), WINDOW, WINDOW, progress)
    values = np.sqrt(np.concatenate([power @ bank for power in blocks]))
    values /= np.linalg.norm(values, axis=1, keepdims=True) + 1e-9
    return Features(values, frame_times(sound, len(values)), space="chroma")

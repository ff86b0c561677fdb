"""A formant synthesiser: pulses and hiss through the resonances of a changing vocal tract."""

from collections.abc import Iterator

import numpy as np
from scipy import fft

from dctw_gui.core.arrays import Floats
from dctw_gui.demo.performance import Performance
from dctw_gui.demo.track import Clock

RATE = 16_000
HOP = 64
"""Samples for which the vocal tract holds still."""
RINGING_HOPS = 8
BLOCK_SECONDS = 2
BLOCK_HOPS = BLOCK_SECONDS * RATE // HOP
HARMONICS = 30
BANDWIDTHS = (100, 130, 190, 260)
FOURTH_FORMANT = 3600.0
_DELAY = np.exp(-2j * np.pi * fft.rfftfreq(HOP * RINGING_HOPS)).astype(np.complex64)


def voice(performance: Performance, clock: Clock, rng: np.random.Generator) -> Iterator[Floats]:
    """The sound at `RATE`, a block at a time."""
    hops, base_pitch = round(clock.duration * RATE / HOP), rng.uniform(125, 165)
    ringing, phase = np.zeros((RINGING_HOPS, HOP), np.float32), 0.0
    for first in range(0, hops, BLOCK_HOPS):
        moments = clock.to_performance((np.arange(first, min(first + BLOCK_HOPS, hops)) + 0.5) * HOP / RATE)
        _, _, voicing, hiss, *formants = performance.speech.at(moments)
        (stress,), (smile,) = performance.stress.at(moments), performance.smile.at(moments)
        pitch = base_pitch * (1 + 0.28 * stress + 0.15 * smile + 0.04 * performance.sway.at(moments)[2])
        phases = phase + np.cumsum(np.repeat(2 * np.pi * pitch / RATE, HOP)).reshape(-1, HOP)
        phase = phases[-1, -1] % (2 * np.pi)
        noise = rng.standard_normal(phases.shape, np.float32)
        source = voicing[:, None] * (_pulses(phases) + 0.02 * noise)
        shorter_tract = 1 + 0.08 * smile  # drawn-back lips raise every formant
        spectra = _spectra(source) * _tract([formant * shorter_tract for formant in formants])
        spectra += _spectra(hiss[:, None] * noise) * _HISS
        pieces = fft.irfft(spectra).reshape(len(moments), RINGING_HOPS, HOP)
        block = np.concatenate([ringing, np.zeros((len(moments), HOP), np.float32)])
        for lag in range(RINGING_HOPS):
            block[lag : lag + len(moments)] += pieces[:, lag]
        ringing = block[len(moments) :]
        room = 0.001 * rng.standard_normal(noise.size, np.float32)
        yield np.tanh(block[: len(moments)].ravel() + room)


def _pulses(phases: Floats) -> Floats:
    """The mean of the first harmonics, in closed form: a pulse train with nothing to alias."""
    half = np.sin(phases / 2)
    dirichlet = np.sin((HARMONICS + 0.5) * phases) / np.where(np.abs(half) < 1e-9, np.inf, half)
    return (dirichlet - 1) / (2 * HARMONICS)


def _spectra(hops: Floats) -> np.ndarray:
    return fft.rfft(hops.astype(np.float32), HOP * RINGING_HOPS)


def _resonance(frequency: Floats | float, bandwidth: float) -> np.ndarray:
    """The response of a two-pole resonator with a gain of one at zero frequency."""
    radius = float(np.exp(-np.pi * bandwidth / RATE))
    pull = (2 * radius * np.cos(2 * np.pi * np.reshape(frequency, (-1, 1)) / RATE)).astype(np.float32)
    return (1 - pull + radius**2) / (1 - pull * _DELAY + radius**2 * _DELAY**2)


def _tract(formants: list[Floats]) -> np.ndarray:
    response = 0.22 / (1 - 0.9 * _DELAY)  # real glottal pulses are rounded, so their harmonics fall off
    for formant, bandwidth in zip([*formants, np.array([FOURTH_FORMANT])], BANDWIDTHS, strict=True):
        response = response * _resonance(formant, bandwidth)
    return response


_HISS = 0.006 * (1 - _DELAY) * _resonance(5500.0, 1800)

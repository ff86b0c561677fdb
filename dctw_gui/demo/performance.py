"""What the generated person does: made-up speech, smiles and gestures, never twice the same."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dctw_gui.core.labels import PHASES, Segment, Tier
from dctw_gui.demo.track import Track

SMILE_TIER = "AU12"


class Phone(NamedTuple):
    jaw: float
    spread: float
    """From -1, rounded lips, to 1."""
    voicing: float
    hiss: float
    first_formant: float
    second_formant: float
    third_formant: float


SILENCE = Phone(0.0, 0.0, 0.0, 0.0, 450, 1400, 2500)
VOWELS = {
    "a": Phone(1.0, 0.1, 1.0, 0.0, 780, 1250, 2600),
    "e": Phone(0.6, 0.6, 0.9, 0.0, 520, 1900, 2600),
    "i": Phone(0.3, 1.0, 0.7, 0.0, 310, 2300, 3000),
    "o": Phone(0.7, -0.7, 0.9, 0.0, 500, 880, 2500),
    "u": Phone(0.3, -1.0, 0.7, 0.0, 330, 780, 2350),
}
CONSONANTS = {
    "m": Phone(0.0, 0.0, 0.22, 0.0, 250, 1000, 2200),
    "b": Phone(0.0, -0.1, 0.04, 0.0, 220, 850, 2200),
    "f": Phone(0.06, 0.2, 0.0, 0.4, 340, 1100, 2200),
    "s": Phone(0.16, 0.6, 0.0, 1.0, 320, 1700, 2700),
    "n": Phone(0.18, 0.3, 0.26, 0.0, 270, 1600, 2600),
    "l": Phone(0.32, 0.2, 0.45, 0.0, 360, 1200, 2850),
    "w": Phone(0.12, -1.0, 0.35, 0.0, 300, 650, 2250),
}


@dataclass(frozen=True, eq=False)
class Performance:
    speech: Track
    """The fields of a `Phone`."""
    stress: Track
    """From 0 to 1. It raises the pitch and the brows, nods the head and beats with the hands."""
    smile: Track
    blink: Track
    hands: Track
    """How far the left and the right hand are raised, from 0 to 1."""
    sway: Track
    """Three slow drifts of posture that have nothing to do with the speech."""
    tiers: tuple[Tier, ...]


def talk(seconds: float, rng: np.random.Generator) -> Performance:
    """Phrases of nonsense syllables, with pauses and a smile every few seconds."""
    script = _Script(rng)
    while script.now < seconds - _Script.LONGEST_SYLLABLE:
        script.add_phrase(seconds)
    smiles, now = [], rng.uniform(1.0, 2.5)
    while (edges := now + _smile_edges(rng))[-1] < seconds - 0.3:
        smiles.append(edges)
        now = edges[-1] + rng.uniform(2.0, 6.0)
    smile, phases = _smiling(smiles, seconds, rng)
    return Performance(
        Track.of(script.speech),
        Track.of(script.stress),
        smile,
        _blinking(seconds, rng),
        Track.of(script.hands),
        Track.wandering(seconds, 2.2, 3, rng),
        (phases, Tier("syllables", tuple(script.syllables), gap_label="silence")),
    )


def single_smile(rng: np.random.Generator) -> tuple[Performance, float]:
    """One silent smile between two stretches of rest, and how long it all lasts."""
    edges = rng.uniform(0.4, 1.6) + _smile_edges(rng)
    seconds = edges[-1] + rng.uniform(0.4, 1.4)
    smile, phases = _smiling([edges], seconds, rng)
    silence, calm, hands = Track.of([(0, *SILENCE)]), Track.of([(0, 0)]), Track.of([(0, 0, 0)])
    blink, sway = _blinking(seconds, rng), Track.wandering(seconds, 2.2, 3, rng)
    return Performance(silence, calm, smile, blink, hands, sway, (phases,)), seconds


@dataclass
class _Script:
    """Collects the keys of the tracks, phrase after phrase."""

    LONGEST_SYLLABLE = 0.8

    rng: np.random.Generator
    now: float = 0.5
    speech: list[tuple[float, ...]] = field(default_factory=lambda: [(0, *SILENCE)])
    stress: list[tuple[float, ...]] = field(default_factory=lambda: [(0, 0)])
    hands: list[tuple[float, ...]] = field(default_factory=lambda: [(0, 0, 0)])
    syllables: list[Segment] = field(default_factory=list)

    def add_phrase(self, until: float) -> None:
        start = self.now
        self.speech.append((start - 0.06, *SILENCE))
        self.stress.append((start - 0.06, 0))
        for _ in range(self.rng.integers(3, 10)):
            if self.now < until - self.LONGEST_SYLLABLE:
                self._add_syllable()
        self.speech.append((self.now + 0.1, *SILENCE))
        self.stress.append((self.now + 0.1, 0))
        heights = self.rng.permutation([self.rng.uniform(0.8, 1), self.rng.uniform(0.6, 1)])
        self.hands += [(start - 0.15, 0.1, 0.1), (min(start + 0.3, self.now - 0.05), *heights)]
        self.hands += [(self.now, *heights * 0.85), (self.now + 0.35, 0.1, 0.1)]
        self.now += self.rng.uniform(0.52, 1.2)

    def _add_syllable(self) -> None:
        consonant, vowel = self.rng.choice([*CONSONANTS]), self.rng.choice([*VOWELS])
        stress = self.rng.uniform(0.7, 1) if self.rng.random() < 0.35 else self.rng.uniform(0, 0.25)
        closed, opened = self.rng.uniform(0.08, 0.13), self.rng.uniform(0.13, 0.2) + 0.14 * stress
        strength, phone = 0.7 + 0.3 * stress, VOWELS[vowel]
        phone = phone._replace(jaw=phone.jaw * strength, voicing=phone.voicing * strength**2)
        self.speech += [(self.now + part * closed, *CONSONANTS[consonant]) for part in (0.3, 0.7)]
        self.speech += [(self.now + closed + part * opened, *phone) for part in (0.25, 0.7)]
        self.stress += [(self.now + closed / 2, 0.1), (self.now + closed + opened / 2, 0.2 + 0.8 * stress)]
        self.syllables.append(Segment(self.now, self.now + closed + opened, f"{consonant}{vowel}"))
        self.now += closed + opened


def _smile_edges(rng: np.random.Generator) -> np.ndarray:
    """When a smile's onset, apex and offset begin, and when it is over, counted from its start."""
    return np.cumsum([0, rng.uniform(0.4, 1.1), rng.uniform(0.6, 2.0), rng.uniform(0.5, 1.3)])


def _smiling(smiles: list[np.ndarray], seconds: float, rng: np.random.Generator) -> tuple[Track, Tier]:
    keys = [(0.0, 0.0)]
    for edges in smiles:
        peak = rng.uniform(0.7, 1)
        keys += zip(edges, (0, peak, peak, 0), strict=True)
    spans = pairwise([*(float(time) for time, _ in keys), float(seconds)])
    segments = tuple(Segment(start, end, PHASES[k % len(PHASES)]) for k, (start, end) in enumerate(spans))
    return Track.of(keys), Tier(SMILE_TIER, segments, vocabulary=PHASES)


def _blinking(seconds: float, rng: np.random.Generator) -> Track:
    starts = np.cumsum(rng.uniform(1.2, 5.5, int(seconds / 1.2) + 1))
    return Track.of(
        [(start + delay, shut) for start in starts for delay, shut in ((0, 0), (0.08, 1), (0.22, 0))]
    )

"""From a recording's features to what a network is given."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.errors import InputError
from dctw_gui.core.features import Features
from dctw_gui.warping.cca import pca

MOST_PCA_ROWS = 4000
MOST_UPSAMPLING = 20


@dataclass(frozen=True, eq=False)
class Inputs:
    """Each recording is centred on its own mean, so that a face's looks or a room's sound count for less."""

    space: str
    channels: int
    rate: float
    axes: Floats
    """(channels, components): scaled principal axes. Pictures stay whole, and use them only in `misfit`."""
    covariance: Floats
    """Of the components, in the recordings that it was fitted on."""
    context: tuple[int, ...] = (0,)
    """The frames, counted from each one, that are put side by side."""
    picture_shape: tuple[int, int] | None = None

    @classmethod
    def fitted(
        cls, group: Sequence[Features], rate: float, components: int, context: Sequence[int], floor: float
    ) -> Inputs:
        """Whiten, but leave weak the components whose variance is under `floor` times the mean."""
        thinning = 1 + sum(map(len, group)) // MOST_PCA_ROWS
        sample = np.vstack([_centred(features)[::thinning] for features in group])
        axes = pca(sample, components).weights
        variances = (sample @ axes).var(0)
        axes = axes / np.sqrt(variances + max(floor, 1e-6) * variances.mean())
        axes = (axes / (sample @ axes).std()).astype(np.float32)
        return cls(group[0].space, len(axes), rate, axes, _covariance(sample @ axes), tuple(context))

    @property
    def width(self) -> int:
        return self.channels if self.picture_shape else self.axes.shape[1] * len(self.context)

    def suits(self, features: Features) -> bool:
        return (features.space, features.values.shape[1]) == (self.space, self.channels)

    def known_by(self, features: Features) -> Inputs:
        """The same inputs, with no `misfit` for these features."""
        return replace(self, covariance=_covariance(_centred(features) @ self.axes))

    def misfit(self, features: Features) -> float:
        """How unlike the recordings that it was fitted on these features are."""
        return float(np.linalg.norm(self.known_by(features).covariance - self.covariance))

    def frames(self, features: Features) -> Features:
        """The network's input, at the rate that it was trained at."""
        if self.rate > MOST_UPSAMPLING * features.rate:
            raise InputError(
                f"{features.name}: it has {features.rate:.3g} frames a second, which is too few for a model "
                f"that was trained at {self.rate:.3g}."
            )
        even = features.resampled(self.rate)
        return replace(even, values=self.given(even), channels=())

    def given(self, features: Features) -> Floats:
        """The network's input, frame for frame."""
        values = _centred(features)
        values = values / (values.std() or 1) if self.picture_shape else values @ self.axes
        rows = (np.arange(len(values))[:, None] + self.context).clip(0, len(values) - 1)
        return values[rows].reshape(len(values), -1)


def fingerprint(features: Features) -> str:
    return f"{zlib.crc32(np.ascontiguousarray(features.values).data):08x}"


def with_spaces(features: Sequence[Features]) -> tuple[Features, ...]:
    """Channels that mean nothing outside one recording get a space that no other recording has."""
    return tuple(own if own.space else replace(own, space=f"own:{fingerprint(own)}") for own in features)


def grouped_by_space(features: Sequence[Features]) -> list[list[int]]:
    """The numbers of the recordings that can share a network."""
    groups: dict[int, list[int]] = {}
    for number, own in enumerate(features):
        leader = next((first for first in groups if own.comparable_with(features[first])), number)
        groups.setdefault(leader, []).append(number)
    return list(groups.values())


def _centred(features: Features) -> Floats:
    return (features.values - features.values.mean(0, dtype=np.float64)).astype(np.float32)


def _covariance(centred: Floats) -> Floats:
    return centred.T @ centred / len(centred)

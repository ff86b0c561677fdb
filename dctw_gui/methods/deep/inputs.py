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
COURSE_CHANNELS = 3
COURSE_SIZE = 2.0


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
    beside_course: int | None = None
    """If given, the network gets the recording's `_course` and only this many of the components."""
    names: tuple[str, ...] = ()
    """Of the channels, if they have any."""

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
        first, covariance = group[0], _covariance(sample @ axes)
        return cls(first.space, len(axes), rate, axes, covariance, tuple(context), names=first.channels)

    @property
    def width(self) -> int:
        if self.picture_shape:
            return self.channels
        kept = self.axes[:, : self.beside_course].shape[1]
        return (kept if self.beside_course is None else kept + COURSE_CHANNELS) * len(self.context)

    def in_order(self, features: Features) -> Features:
        """A table with the same columns in another order, put in the order of training."""
        own, wanted = ([name.lower() for name in names] for names in (features.channels, self.names))
        same_recipe = features.space.partition(":")[0] == self.space.partition(":")[0]
        if own == wanted or not same_recipe or sorted(own) != sorted(set(wanted)):
            return features
        values = features.values[:, [own.index(name) for name in wanted]]
        return replace(features, values=values, space=self.space, channels=self.names)

    def suits(self, features: Features) -> bool:
        return (features.space, features.values.shape[1]) == (self.space, self.channels)

    def components(self, features: Features) -> Floats:
        """Of each frame, whether or not the network is given them all."""
        return _centred(features) @ self.axes

    def known_by(self, features: Features) -> Inputs:
        """The same inputs, with no `misfit` for these features."""
        return replace(self, covariance=_covariance(self.components(features)))

    def misfit(self, features: Features) -> float:
        """How unlike those that it was fitted on these features are; infinite, if of another kind."""
        features = self.in_order(features)
        if not self.suits(features):
            return np.inf
        return float(np.linalg.norm(self.known_by(features).covariance - self.covariance))

    def frames(self, features: Features) -> Features:
        """The network's input, at the rate that it was trained at."""
        if self.rate > MOST_UPSAMPLING * features.rate:
            raise InputError(
                f"{features.name}: it has {features.rate:.3g} frames a second, which is too few for a model "
                f"that was trained at {self.rate:.3g}."
            )
        even = self.as_trained(features)
        return replace(even, values=self.given(even), channels=())

    def as_trained(self, features: Features) -> Features:
        return self.in_order(features).resampled(self.rate)

    def given(self, features: Features) -> Floats:
        """The network's input, frame for frame."""
        values = _centred(features)
        if self.picture_shape:
            values = values / (values.std() or 1)
        elif self.beside_course is None:
            values = values @ self.axes
        else:
            values = np.hstack(
                [_course(values, self.axes[:, 0]), values @ self.axes[:, : self.beside_course]]
            )
        rows = (np.arange(len(values))[:, None] + self.context).clip(0, len(values) - 1)
        return values[rows].reshape(len(values), -1)


def fingerprint(features: Features) -> str:
    return f"{zlib.crc32(np.ascontiguousarray(features.values).data):08x}"


def with_spaces(features: Sequence[Features]) -> tuple[Features, ...]:
    """Channels that mean nothing outside one recording get a space that no other recording has."""
    return tuple(
        own if own.space else replace(own, space=f"one recording's own:{fingerprint(own)}")
        for own in features
    )


def grouped_by_space(features: Sequence[Features]) -> list[list[int]]:
    """The numbers of the recordings that can share a network."""
    groups: dict[int, list[int]] = {}
    for number, own in enumerate(features):
        leader = next((first for first in groups if own.comparable_with(features[first])), number)
        groups.setdefault(leader, []).append(number)
    return list(groups.values())


def _centred(features: Features) -> Floats:
    return (features.values - features.values.mean(0, dtype=np.float64)).astype(np.float32)


def _course(centred: Floats, usual_axis: Floats) -> Floats:
    """The recording's own strongest change: its level, its slope, and how fast the channels in it move.

    A smile moves other pixels in every face, yet these curves look alike in all. Starting from the
    axis that the training recordings share gives the level the same sign in each. Slope and speed are
    compressed, so that the faint start of a movement shows.
    """
    curve = centred @ usual_axis
    for _ in range(3):
        curve = centred @ (curve @ centred)
        curve /= np.linalg.norm(curve) or 1
    shares = (curve @ centred) ** 2 / ((centred**2).sum(0) + 1e-20)
    slope, speed = np.gradient(curve), np.linalg.norm(np.gradient(centred, axis=0) * shares, axis=1)
    low, high = np.percentile(curve, [2, 98])
    level = (2 * curve - low - high) / (high - low or 1)
    slope = np.arcsinh(15 * slope / (np.percentile(np.abs(slope), 98) or 1)) / 3
    speed = np.log(np.minimum(speed / (np.percentile(speed, 90) or 1), 1.5) + 0.02) / 1.5 + 0.7
    return COURSE_SIZE * np.column_stack([level.clip(-3, 3), slope, speed]).astype(np.float32)


def _covariance(centred: Floats) -> Floats:
    return centred.T @ centred / len(centred)

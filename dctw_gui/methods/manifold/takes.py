"""Recordings as the manifold methods see them: the same channels, from 0 to 100% of each movement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dctw_gui.core.arrays import Floats, Ints, standardise
from dctw_gui.core.errors import InputError
from dctw_gui.core.features import Features
from dctw_gui.core.timemap import TimeMap
from dctw_gui.warping.cca import pca
from dctw_gui.warping.paths import warped

QUATERNION_PARTS = ("qx", "qy", "qz", "qw")
MOST_TAKES = 1000
MOST_COMPONENTS = 24
KEPT_VARIANCE = 0.995
PCA_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Takes:
    values: Floats
    """(takes, frames, channels), evenly spaced from each take's first moment to its last."""
    spans: Floats
    """(takes, 2): those two moments, in seconds."""
    names: tuple[str, ...]
    channels: tuple[str, ...]
    notes: tuple[str, ...] = ()

    @property
    def durations(self) -> Floats:
        return self.spans[:, 1] - self.spans[:, 0]

    def time_map(self, warps: Floats) -> TimeMap:
        """The map of (takes, rows) warps that run from 0 to 1."""
        return TimeMap((self.spans[:, :1] + warps * self.durations[:, None]).T)

    @property
    def quaternion_columns(self) -> Ints:
        """(joints, 4): the channels that hold rotations."""
        parts = tuple(channel.rpartition(" ")[2] for channel in self.channels)
        firsts = [k for k in range(len(parts)) if parts[k : k + 4] == QUATERNION_PARTS]
        return np.array(firsts, np.intp)[:, None] + np.arange(4)

    @property
    def are_quaternions(self) -> bool:
        return self.quaternion_columns.size == len(self.channels)


def gather_takes(features: Sequence[Features], frames: int) -> Takes:
    """Keep the channels that all have, and resample each recording to `frames` rows."""
    if len(features) > MOST_TAKES:
        raise InputError(f"At most {MOST_TAKES} takes can be aligned at once, not {len(features)}.")
    features, notes = _with_common_channels(features)
    values = np.stack([f.resampled((frames - 1) / f.duration).values for f in features], dtype=np.float32)
    spans = np.array([(f.times[0], f.times[-1]) for f in features], dtype=float)
    channels = features[0].channels or tuple(f"channel {k + 1}" for k in range(values.shape[2]))
    takes = Takes(values, spans, tuple(f.name for f in features), channels, notes)
    rotations = values[..., takes.quaternion_columns]
    values[..., takes.quaternion_columns] = rotations * agreeing_signs(rotations.mean(1))[:, None]
    return takes


def agreeing_signs(rotations: Floats) -> Floats:
    """q and -q are one rotation. Signs for (takes, joints, 4) that bring the takes nearest each other."""
    typical = np.linalg.eigh(np.einsum("nja,njb->jab", rotations, rotations))[1][..., -1]
    typical *= np.where(typical[:, 3:] < 0, -1, 1)
    return np.where((rotations * typical).sum(2, keepdims=True) < 0, -1.0, 1.0)


def read_at(values: Floats, warps: Floats) -> Floats:
    """Read each take at its row of `warps`, which run from 0 to 1."""
    return np.stack(warped(list(values), warps.T * (values.shape[1] - 1)))


def leading_components(values: Floats) -> Floats:
    """One PCA over all takes, scaled to a mean variance of 1. Distances between takes keep their ratios."""
    rows = values.reshape(-1, values.shape[2])
    scores = pca(rows[:: max(1, len(rows) // PCA_ROWS)], MOST_COMPONENTS)(rows).astype(np.float32)
    shares = np.cumsum(scores.var(0, dtype=np.float64)) / rows.var(0, dtype=np.float64).sum()
    scores = scores[:, : np.searchsorted(shares, KEPT_VARIANCE) + 1]
    return (scores / scores.std()).reshape(*values.shape[:2], -1)


def restandardised(sequences: Floats) -> Floats:
    """For takes that were each standardised on their own clock: do it again on the shared one.

    A warp changes a channel's mean and spread, so standardising leaves two timings of one movement unequal.
    """
    return np.stack([standardise(take) for take in sequences]) * sequences.std(1).mean(0)


def squared_distances(sequences: Floats) -> Floats:
    """The mean squared difference between each two entries along the first axis."""
    rows = sequences.reshape(len(sequences), -1).astype(np.float64)
    gram = rows @ rows.T / rows.shape[1]
    return np.maximum(np.diag(gram)[:, None] + np.diag(gram) - 2 * gram, 0)


def centred_gram(differences: Floats) -> Floats:
    """Z Z' / cells with the mean row taken off Z, from the `squared_distances` of its rows."""
    return (differences.mean(0) + differences.mean(1)[:, None] - differences - differences.mean()) / 2


def common_columns(names: Sequence[Sequence[str]]) -> Ints:
    """(takes, common): where each take has the names that all have, in the first one's order.

    Letter case does not count, nor does a prefix such as "Subject1:".
    """
    if all(own == names[0] for own in names):
        return np.tile(np.arange(len(names[0])), (len(names), 1))
    places = [{name.rpartition(":")[2].casefold(): k for k, name in enumerate(own)} for own in names]
    common = [key for key in places[0] if all(key in own for own in places)]
    return np.array([[own[key] for key in common] for own in places], np.intp)


def _with_common_channels(features: Sequence[Features]) -> tuple[Sequence[Features], tuple[str, ...]]:
    first = features[0]
    unlike = [f for f in features[1:] if not first.comparable_with(f) or f.channels != first.channels]
    if not unlike:
        return features, ()
    columns = common_columns([f.channels for f in features])
    widths = [f.values.shape[1] for f in features]
    if 2 * columns.shape[1] < min(widths):
        shared = [common_columns([first.channels, f.channels]).shape[1] for f in unlike]
        other = unlike[np.argmin(shared)]
        raise InputError(
            f"{other.name}: its joints or channels are not those of {first.name} (only {min(shared)} of its "
            f"{other.values.shape[1]} channels match by name). This method needs takes of one kind, such as "
            "one skeleton. The method 'auto' aligns recordings that differ."
        )
    names = tuple(first.channels[k] for k in columns[0])
    kept = [
        replace(f, values=f.values[:, own], channels=names) for f, own in zip(features, columns, strict=True)
    ]
    note = (
        f"The takes differ in their joints or channels, so the {len(names)} channels that all have were used."
    )
    return kept, (note,) if len(names) < max(widths) else ()

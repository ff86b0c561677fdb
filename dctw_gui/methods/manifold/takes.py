"""Recordings as the manifold methods see them: the same channels, from 0 to 100% of each movement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dctw_gui.core.arrays import Floats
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

    def time_map(self, warps: Floats) -> TimeMap:
        """The map of (takes, rows) warps that run from 0 to 1."""
        return TimeMap((self.spans[:, :1] + warps * np.diff(self.spans)).T)

    @property
    def are_quaternions(self) -> bool:
        parts = tuple(channel.rpartition(" ")[2] for channel in self.channels)
        return parts == QUATERNION_PARTS * (len(parts) // 4)


def gather_takes(features: Sequence[Features], frames: int) -> Takes:
    """Keep the channels that all have, and resample each recording to `frames` rows."""
    if len(features) > MOST_TAKES:
        raise InputError(f"At most {MOST_TAKES} takes can be aligned at once, not {len(features)}.")
    features, notes = _with_common_channels(features)
    values = np.stack([f.resampled((frames - 1) / f.duration).values for f in features], dtype=np.float32)
    spans = np.array([(f.times[0], f.times[-1]) for f in features], dtype=float)
    channels = features[0].channels or tuple(f"channel {k + 1}" for k in range(values.shape[2]))
    takes = Takes(values, spans, tuple(f.name for f in features), channels, notes)
    return replace(takes, values=_with_agreeing_signs(values)) if takes.are_quaternions else takes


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


def squared_distances(sequences: Floats) -> Floats:
    """The mean squared difference between each two of (takes, frames, channels)."""
    rows = sequences.reshape(len(sequences), -1).astype(np.float64)
    gram = rows @ rows.T / rows.shape[1]
    return np.maximum(np.diag(gram)[:, None] + np.diag(gram) - 2 * gram, 0)


def channel_key(name: str) -> str:
    """What must agree between two files: not letter case, nor a prefix such as "Subject1:"."""
    return name.rpartition(":")[2].casefold()


def _with_common_channels(features: Sequence[Features]) -> tuple[Sequence[Features], tuple[str, ...]]:
    first = features[0]
    if all(first.comparable_with(f) and f.channels == first.channels for f in features):
        return features, ()
    columns = [{channel_key(name): k for k, name in enumerate(f.channels)} for f in features]
    common = list(columns[0])
    for f, own in zip(features, columns, strict=True):
        common = [key for key in common if key in own]
        if not common or 2 * len(common) < min(map(len, columns)):
            other = f if f is not first else next(g for g in features[::-1] if not first.comparable_with(g))
            raise InputError(
                f"{other.name}: its joints or channels are not those of {first.name} "
                f"({len(common)} of its {other.values.shape[1]} channels have a name that all share). "
                "These methods need takes of one kind, such as one skeleton; 'auto' aligns unlike recordings."
            )
    names = tuple(first.channels[columns[0][key]] for key in common)
    kept = [
        replace(f, values=f.values[:, [own[key] for key in common]], channels=names)
        for f, own in zip(features, columns, strict=True)
    ]
    if all(len(own) == len(common) for own in columns):
        return kept, ()
    return kept, (
        f"The takes differ in their joints or channels; the {len(common)} common channels were used.",
    )


def _with_agreeing_signs(values: Floats) -> Floats:
    """q and -q are one rotation: give each joint of each take the sign that is nearest the other takes'."""
    joints = values.reshape(*values.shape[:2], -1, 4)
    means = joints.mean(1)
    typical = np.linalg.eigh(np.einsum("nja,njb->jab", means, means))[1][..., -1]
    signs = np.where(np.einsum("nja,ja->nj", means, typical) < 0, -1, 1).astype(values.dtype)
    return (joints * signs[:, None, :, None]).reshape(values.shape)

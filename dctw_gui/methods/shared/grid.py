"""Bring recordings to one frame rate, so that a step of one frame means the same in all."""

from collections.abc import Sequence

from dctw_gui.core.features import Features


def on_common_rate(features: Sequence[Features]) -> tuple[Features, ...]:
    """Resample all to the slowest one's rate: the faster ones have no partner for their extra frames."""
    rate = min(f.rate for f in features)
    return tuple(f.resampled(rate) for f in features)

"""Label-lag correction: warping the labels onto the recording, which moves edges and keeps their order."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.methods.supervised.targets import UNKNOWN, Targets

CLEAR_GAIN = 1.1
LUCK = 1.3  # divided by the number of edges: what more a few of them can gain by chance
OVER_CHANCE = 1.45
COST_OF_MOVING = 8.0  # in nats of evidence, for any move
COST_PER_REACH = 16.0
MOST_SHIFTS = 50  # tried on each side


def shifts_within(reach: float, rate: float) -> Floats:
    """The moves that are tried, in seconds: whole frames, the smallest first."""
    frames = int(reach * rate + 0.01)
    steps = np.arange(0, frames + 1, 1 + frames // (MOST_SHIFTS + 1)) / rate
    return np.column_stack([-steps, steps]).ravel()[1:]


def steady_lag(frames: Features, targets: Targets, shifts: Floats, progress: Progress) -> float:
    """The one shift under which single frames tell the classes apart best; 0 unless it is clearly better.

    This is ours. A network that sees neighbouring frames learns a steady lag as readily as the truth,
    and warping would then leave it in place.
    """
    if len(shifts) == 1:
        return 0.0
    # Levels alone would put an edge halfway up each ramp, such as an onset; slopes put it at the foot.
    blocks = frames.values - frames.values.mean(0), np.gradient(frames.values, axis=0)
    values, gains = np.hstack([block / (np.linalg.norm(block) or 1) for block in blocks]), []
    for shift in shifts:
        progress.check()
        gains.append(_between_classes(values, targets.at(frames.times - shift)))
    best = int(np.argmax(gains))
    opposite = gains[np.abs(shifts + shifts[best]).argmin()]
    clear = CLEAR_GAIN + LUCK / len(targets.edges)
    chance = _by_chance(values, targets.at(frames.times - shifts[best]))
    convincing = gains[best] > max(clear * gains[0], OVER_CHANCE * chance) and opposite < gains[0]
    return float(shifts[best]) if convincing else 0.0


def shifted(targets: Targets, shift: float, times: Floats) -> Targets:
    """Edges at the ends of the recording stay there, and no label is pushed out of it."""
    if not shift:
        return targets
    shares = np.linspace(0, 1, 11)
    return _likeliest(targets, times, shift * shares, np.tile(shares, (len(targets.edges), 1)))


def warped_onto(
    targets: Targets, times: Floats, evidence: Floats, recalls: Floats, shifts: Floats
) -> Targets:
    """Move each edge to where the frames' `evidence` (log-likelihoods of the classes) is highest in all.

    This is DTW between the frames and the labels, on the edges alone. An edge moves only where the
    gain pays for it, and not at all beside unlabelled time, about which nothing is known. Gains count
    for as much as the `recalls` of the two classes say that they are recognised.
    """
    before, after = targets.classes[:-1, None], targets.classes[1:, None]
    trust = np.append(recalls, 0)  # the last is UNKNOWN's
    totals = np.vstack([np.zeros(evidence.shape[1]), evidence.cumsum(0, dtype=float)])
    rows = np.searchsorted(times, targets.edges[:, None] + shifts - 1e-9)
    gains = trust[before] * trust[after] * (totals[rows, before] - totals[rows, after])
    sizes = np.abs(shifts) / (np.abs(shifts).max() or 1)
    return _likeliest(targets, times, shifts, gains - (sizes > 0) * COST_OF_MOVING - sizes * COST_PER_REACH)


def _likeliest(targets: Targets, times: Floats, shifts: Floats, gains: Floats) -> Targets:
    """The shift of each edge, the first being 0, with the highest total of `gains` (edges, shifts)."""
    edges, frame = targets.edges, (times[-1] - times[0]) / (len(times) - 1)
    places = edges[:, None] + shifts
    inside = (places >= times[0]) & (places <= times[-1] + frame)
    free = (edges > times[0] + frame / 2) & (edges < times[-1])
    gains = np.where(inside & free[:, None] | (shifts == 0), gains, -np.inf)
    shortest = 0.99 * np.minimum(np.diff(edges), frame)
    totals, origins = gains[0], []
    for k in range(1, len(edges)):
        options = np.where(places[k, :, None] - places[k - 1] >= shortest[k - 1], totals, -np.inf)
        origins.append(options.argmax(1))
        totals = options.max(1) + gains[k]
    chosen = [totals.argmax()]
    for origin in reversed(origins):
        chosen.append(origin[chosen[-1]])
    return replace(targets, edges=edges + shifts[chosen[::-1]])


def _by_chance(values: Floats, classes: Ints) -> float:
    """What the labels explain far from where they belong: much, if the frames drift and few labels recur."""
    values, classes = values[classes != UNKNOWN], classes[classes != UNKNOWN]
    turns = np.arange(1, 10) * len(classes) // 10
    return float(np.median([_between_classes(values, np.roll(classes, turn)) for turn in turns]))


def _between_classes(values: Floats, classes: Ints) -> float:
    """The variance of the class means, over the labelled frames."""
    known = classes != UNKNOWN
    if not known.any():
        return 0.0
    members = sparse.csr_array((np.ones(known.sum()), (classes[known], np.arange(known.sum()))))
    sums = members @ (values[known] - values[known].mean(0))
    return float((sums**2).sum(1) @ (1 / members.sum(1).clip(1)) / known.sum())

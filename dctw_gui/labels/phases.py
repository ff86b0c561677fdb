"""The phases of an action unit, read from the curve of its intensity."""

from itertools import pairwise

import numpy as np

from dctw_gui.core.arrays import Floats, true_runs
from dctw_gui.core.labels import PHASES, Segment

NEUTRAL, ONSET, APEX, OFFSET = PHASES
ACTION_UNITS = {
    "AU01": "inner brow raiser",
    "AU02": "outer brow raiser",
    "AU04": "brow lowerer",
    "AU05": "upper lid raiser",
    "AU06": "cheek raiser",
    "AU07": "lid tightener",
    "AU09": "nose wrinkler",
    "AU10": "upper lip raiser",
    "AU12": "lip corner puller",
    "AU14": "dimpler",
    "AU15": "lip corner depressor",
    "AU17": "chin raiser",
    "AU20": "lip stretcher",
    "AU23": "lip tightener",
    "AU25": "lips part",
    "AU26": "jaw drop",
    "AU45": "blink",
}
"""Those whose intensity OpenFace estimates."""
SMOOTHING_SECONDS = 0.04
LONGEST_BRIDGED_SECONDS = 0.3
LEAST_RISE, LEAST_SHARE_OF_RANGE = 0.5, 0.25
HIGHEST_REST = 1.0
"""On OpenFace's scale from 0 to 5. A face that never comes down to this is never neutral."""
RAMP_FOOT, RAMP_HEAD = 0.2, 0.8


def phases_of(times: Floats, intensity: Floats) -> tuple[Segment, ...]:
    """A phase for all of the time in which the intensity is known; it is NaN where the face was lost."""
    known = np.isfinite(intensity)
    if known.sum() < 2:
        return ()
    times, intensity = times[known], intensity[known].astype(float)
    step = float(np.median(np.diff(times)))
    phases: list[Segment] = []
    for first, last in true_runs(np.diff(times) <= max(LONGEST_BRIDGED_SECONDS, 2 * step)):
        part = slice(first, last + 1)
        starts = _phase_starts(times[part], intensity[part], step)
        end = float(times[last]) + step
        edges = np.maximum.accumulate(np.clip([*(start for start, _ in starts), end], times[first], end))
        spans = zip(pairwise(edges.tolist()), starts, strict=True)
        phases += [Segment(*span, text) for span, (_, text) in spans if span[1] > span[0]]
    return tuple(phases)


def _phase_starts(times: Floats, intensity: Floats, step: float) -> list[tuple[float, str]]:
    from scipy.ndimage import gaussian_filter1d
    from scipy.signal import find_peaks

    curve = gaussian_filter1d(intensity, SMOOTHING_SECONDS / step, mode="nearest")
    rest = min(float(np.percentile(curve, 5)), HIGHEST_REST)
    least = max(LEAST_RISE, LEAST_SHARE_OF_RANGE * (curve.max() - rest))
    # Rest is added at both ends, so that an action which the recording cuts off is still a peak.
    peaks = find_peaks(np.pad(curve, 1, constant_values=rest), prominence=least)[0] - 1
    bounds = [0, *(a + int(curve[a:b].argmin()) for a, b in pairwise(peaks)), len(curve) - 1]
    starts = [(-np.inf, NEUTRAL)]
    for peak, (before, after) in zip(peaks, pairwise(bounds), strict=False):
        around = curve[before : after + 1]
        top = float(np.median(around[around >= curve[peak] - (1 - RAMP_HEAD) * (curve[peak] - rest)]))
        rise = _ramp(times[before : peak + 1][::-1], curve[before : peak + 1][::-1], top, rest, least)
        fall = _ramp(times[peak : after + 1], curve[peak : after + 1], top, rest, least)
        if rise:
            starts += [(rise[1], ONSET), (rise[0], APEX)]
        elif starts[-1][1] != APEX:
            starts.append((times[before], APEX))
        if fall:
            starts.append((fall[0], OFFSET))
            starts += [(fall[1], NEUTRAL)] if curve[peak : after + 1].min() < rest + least else []
    return starts


def _ramp(times: Floats, curve: Floats, top: float, rest: float, least: float) -> tuple[float, float] | None:
    """Going away from a peak: when the curve leaves the top, and when it is down. None if it stays up.

    The ends are those of a straight line through the slope's middle, where noise matters least.
    """
    low = curve[curve <= curve.min() + RAMP_FOOT * (top - curve.min())]
    bottom = max(rest, float(np.median(low))) if len(low) else top
    if top - bottom < least / 2:
        return None
    shares = (curve - bottom) / (top - bottom)
    foot = int(np.argmax(shares <= RAMP_FOOT))
    head = int(np.flatnonzero(shares[:foot] >= RAMP_HEAD)[-1])
    at_head = np.interp(RAMP_HEAD, shares[[head + 1, head]], times[[head + 1, head]])
    at_foot = np.interp(RAMP_FOOT, shares[[foot, foot - 1]], times[[foot, foot - 1]])
    pace = (at_foot - at_head) / (RAMP_HEAD - RAMP_FOOT)
    ends = np.clip([at_head - (1 - RAMP_HEAD) * pace, at_foot + RAMP_FOOT * pace], times.min(), None)
    return float(ends[0]), float(ends[1])

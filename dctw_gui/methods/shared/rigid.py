"""Straight lines between two clocks, and how well recordings in one space agree along them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from dctw_gui.core.arrays import Floats, Ints, true_runs
from dctw_gui.core.features import Features
from dctw_gui.core.progress import Progress
from dctw_gui.core.timemap import TimeMap

_LEAST_OVERLAP = 0.15  # as a share of the shorter recording
_POINTS_FOR_SLOPE = 400


@dataclass(frozen=True)
class Line:
    """The second clock reads `shift + speed * t` when the first reads t."""

    shift: float
    speed: float

    @classmethod
    def through(cls, first_seconds: float, second_seconds: float, speed: float) -> Line:
        return cls(second_seconds - speed * first_seconds, speed)

    @classmethod
    def following(cls, time_map: TimeMap, times: Floats, speed: float | None) -> Line:
        """Siegel's repeated medians, which ignore up to half of the map. Without a `speed` it is fitted."""
        partners = time_map.convert(times, 0, 1)
        matched = np.flatnonzero(np.isfinite(partners))
        if len(matched) < 2:
            return cls(0.0, speed or 1.0)
        chosen = matched[:: 1 + len(matched) // _POINTS_FOR_SLOPE]
        own, other = times[chosen], partners[chosen]
        if speed is None:
            runs = np.where(np.eye(len(own), dtype=bool), np.nan, own - own[:, None])
            speed = float(np.median(np.nanmedian((other - other[:, None]) / runs, axis=1))) or 1.0
        return cls(float(np.median(other - speed * own)), speed)

    def __call__(self, seconds: Floats) -> Floats:
        return self.shift + self.speed * seconds

    def shared_times(self, x: Features, y: Features) -> Floats:
        """The frame times of `x` that have a partner in `y`, with the exact ends; empty if there are none."""
        first, last = np.clip((y.times[[0, -1]] - self.shift) / self.speed, *x.times[[0, -1]])
        if first >= last:
            return np.empty(0)
        return np.concatenate([[first], x.times[(first < x.times) & (x.times < last)], [last]])


@dataclass(frozen=True)
class Peak:
    line: Line
    correlation: float
    frames: int
    """How long the overlap is."""

    def rivals(self, other: Peak) -> bool:
        """This fits about as well as `other`, over at least half as much time."""
        close = 1 - self.correlation <= 1.15 * (1 - other.correlation) + 0.001
        return close and self.correlation >= 0.9 * other.correlation and 2 * self.frames >= other.frames


def best_shifts(x: Features, y: Features, speed: float) -> list[Peak]:
    """Of all shifts at one speed, those that fit about equally well, the longest overlap first."""
    step = 1 / x.rate
    xs = x.at(np.arange(x.times[0], x.times[-1] + step / 2, step))
    ys = y.at(np.arange(y.times[0], y.times[-1] + speed * step / 2, speed * step))
    lags, counts, correlations = _correlation_by_lag(xs.astype(float), ys.astype(float))
    correlations[counts < max(4, _LEAST_OVERLAP * min(len(xs), len(ys)))] = 0
    strengths = np.arctanh(correlations.clip(0, 0.999)) * np.sqrt(counts)
    peaks = []
    for first, stop in true_runs(correlations > max(0, correlations[strengths.argmax()]) / 2):
        at = first + strengths[first:stop].argmax()
        line = Line.through(x.times[0], y.times[0] + lags[at] * speed * step, speed)
        peaks.append((strengths[at], Peak(line, _summit(correlations, at), int(counts[at]))))
    if not peaks:
        return []
    strongest = max(peaks, key=lambda entry: entry[0])[1]
    long_enough = [peak for _, peak in peaks if 2 * peak.frames >= strongest.frames]
    best = max(long_enough, key=lambda peak: peak.correlation)
    return sorted((peak for peak in long_enough if peak.rivals(best)), key=lambda peak: -peak.frames)


def refined(
    line: Line, x: Features, y: Features, turn: bool, pivot: float | None, progress: Progress
) -> Line:
    """The nearest line along which they correlate best. It may `turn`; at a `pivot` it stays put."""
    from scipy.optimize import minimize

    times = line.shared_times(x, y)
    if len(times) < 4:
        return line
    # Reading between frames averages noise away, which would favour half-frame shifts.
    x, y = (replace(own, values=gaussian_filter1d(own.values.astype(float), 1, axis=0)) for own in (x, y))
    xs = x.at(times)
    xs -= xs.mean(0)
    centre = times.mean() if pivot is None else pivot
    moves = np.array([[1, 0], np.array([-centre, 1]) / np.abs(times - centre).max()]) / y.rate
    moves = moves[[pivot is None, turn]]  # each row changes (shift, speed) by up to a frame
    if len(moves) == 0:
        return line

    def moved(amounts: Floats) -> Line:
        shift, speed = amounts @ moves
        return Line(float(line.shift + shift), float(max(line.speed + speed, line.speed / 2)))

    def mismatch(amounts: Floats) -> float:
        progress.check()
        ys = y.at(moved(amounts)(times))
        ys -= ys.mean(0)
        return float(-np.vdot(xs, ys) / (np.linalg.norm(xs) * np.linalg.norm(ys) or 1))

    settings = {"initial_simplex": np.eye(len(moves) + 1, len(moves), -1), "xatol": 0.005}
    return moved(minimize(mismatch, np.zeros(len(moves)), method="Nelder-Mead", options=settings).x)


def _correlation_by_lag(x: Floats, y: Floats) -> tuple[Ints, Ints, Floats]:
    """For each lag of `y` behind `x`: the lag, the frames that overlap, and Pearson's r over those."""
    from scipy import fft

    x, y = x - x.mean(0), y - y.mean(0)
    lags = np.arange(1 - len(x), len(y))
    size = fft.next_fast_len(len(lags), real=True)
    spectrum = (fft.rfft(x, size, axis=0).conj() * fft.rfft(y, size, axis=0)).sum(1)
    first = np.maximum(0, -lags)
    counts = np.minimum(len(x), len(y) - lags) - first
    sums, scatters = [], []
    for values, begins in ((x, first), (y, first + lags)):
        totals = np.pad(np.column_stack([values, (values**2).sum(1)]), ((1, 0), (0, 0))).cumsum(0)
        within = totals[begins + counts] - totals[begins]
        scatter = within[:, -1] - (within[:, :-1] ** 2).sum(1) / counts
        sums.append(within[:, :-1])
        scatters.append(np.where(scatter > 1e-9 * totals[-1, -1], scatter, np.inf))
    products = fft.irfft(spectrum, size)[lags] - (sums[0] * sums[1]).sum(1) / counts
    return lags, counts, products / np.sqrt(scatters[0] * scatters[1])


def _summit(correlations: Floats, at: int) -> float:
    """The top of a parabola through three neighbours, as a true peak may lie between two frames."""
    before, here, after = np.take(correlations, [at - 1, at, at + 1], mode="clip")
    if here <= max(before, after) or min(before, after) <= 0:
        return float(min(1, here))
    return float(min(1, here + (after - before) ** 2 / (8 * (2 * here - before - after))))

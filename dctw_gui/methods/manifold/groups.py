"""Which takes belong together, from the distances between them."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import squareform

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.progress import Progress

# Differences are mean squares, as a share of the variance over all frames of all takes.
NEGLIGIBLE_DIFFERENCE = 0.001
UNRELATED_DIFFERENCE = 1.0
POSTURE_DIFFERENCE = 0.25
"""Takes that move little are unrelated sooner: when they differ by this much more than they move."""
CLEAR_SILHOUETTE, LUCK = 0.42, 1.2
"""A few takes fall into clusters by luck, so a set of n must pass CLEAR_SILHOUETTE + LUCK / n."""
MOST_CUTS = 64
FORGIVEN_SHIFT = 0.015
"""As a share of a take."""


def find_groups(in_values: Floats, movements: Floats, count: int = 0, overall: Floats | None = None) -> Ints:
    """Number each take's group, in order of first appearance. With a `count` of 0 the data decides.

    A set of takes is cut where it holds clear clusters, or parts that are unrelated; and so are its parts.
    `in_values` has the differences of the aligned values, `movements` each take's own variance, and
    `overall` the differences with anything else that counts.
    """
    differences = in_values if overall is None else overall
    excess = in_values - movements - movements[:, None]
    if count:
        return _cuts(_distances(differences), [min(count, len(differences))])[0]
    leaders = np.zeros(len(differences), np.intp)
    waiting = [np.arange(len(differences))]
    while waiting:
        members = waiting.pop()
        leaders[members] = members[0]
        among = np.ix_(members, members)
        parts = _split(differences[among], excess[among])
        if parts.any():
            waiting.extend(members[parts == part] for part in np.unique(parts))
    return np.unique(leaders, return_inverse=True)[1]


def differences_in_shape(sequences: Floats, progress: Progress) -> Floats:
    """Squared differences that pass over what must not split a group.

    That is jitter, the slight timing error that smooth warps leave in a fast movement, and a brief
    fault, which counts for less because distances are averaged over time before they are squared.
    """
    sequences = gaussian_filter1d(sequences, 1, axis=1, mode="nearest")
    count, frames = sequences.shape[:2]
    slopes, furthest = np.gradient(sequences, axis=1), FORGIVEN_SHIFT * frames
    differences = np.zeros((count, count))
    for take in range(count - 1):
        progress.check()
        gaps, shared = sequences[take + 1 :] - sequences[take], (slopes[take + 1 :] + slopes[take]) / 2
        shifts = np.vecdot(gaps, shared) / (np.vecdot(shared, shared) + 1e-12)
        gaps -= shifts.clip(-furthest, furthest)[..., None] * shared
        differences[take, take + 1 :] = np.sqrt(np.square(gaps).mean(2)).mean(1) ** 2
    return differences + differences.T


def members_of(groups: Ints) -> list[Ints]:
    return [np.flatnonzero(groups == group) for group in range(groups.max() + 1)]


def agreement(sequences: Floats, groups: Ints) -> Floats:
    """For each take, the share of its movement that its group mates' mean explains; 0 if it has none."""
    movements = (sequences - sequences.mean(1, keepdims=True)).reshape(len(sequences), -1).astype(np.float64)
    mates = (groups[:, None] == groups) & ~np.eye(len(groups), dtype=bool)
    others = mates @ movements
    sizes = np.linalg.norm(movements, axis=1) * np.linalg.norm(others, axis=1)
    return np.clip((movements * others).sum(1) / np.where(sizes > 0, sizes, np.inf), 0, 1) ** 2


def _split(differences: Floats, excess: Floats) -> Ints:
    whole = np.zeros(len(differences), np.intp)
    if len(differences) == 1:
        return whole
    distances = _distances(differences)
    cuts = _cuts(distances, list(range(2, min(len(distances), MOST_CUTS) + 1)))
    scores = [_silhouette(distances, cut) for cut in cuts]
    best, halves = cuts[np.argmax(scores)], cuts[0] == 0
    # One take that stands a little apart is more often aligned less well than of another kind.
    clear = max(scores) >= CLEAR_SILHOUETTE + LUCK / len(best) and (np.bincount(best) > 1).sum() > 1
    if clear:
        return best
    across = np.ix_(halves, ~halves)
    unrelated = (
        differences[across].mean() > UNRELATED_DIFFERENCE or excess[across].mean() > POSTURE_DIFFERENCE
    )
    return cuts[0] if unrelated else whole


def _distances(differences: Floats) -> Floats:
    return np.sqrt(differences + NEGLIGIBLE_DIFFERENCE) * (1 - np.eye(len(differences)))


def _cuts(distances: Floats, counts: list[int]) -> Ints:
    """For each count, the groups of average-linkage clustering."""
    tree = linkage(squareform(distances, checks=False), "average")
    return cut_tree(tree).T[len(distances) - np.array(counts)]


def _silhouette(distances: Floats, groups: Ints) -> float:
    """Near 1 if takes lie far nearer their own group than any other. A take that is alone scores 0."""
    own = groups[:, None] == np.arange(groups.max() + 1)
    sizes, totals = own.sum(0), distances @ own
    inside = totals[own] / np.maximum(sizes[groups] - 1, 1)
    outside = np.where(own, np.inf, totals / sizes).min(1)
    return float(np.mean((sizes[groups] > 1) * (outside - inside) / np.maximum(inside, outside)))

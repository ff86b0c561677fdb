"""Which takes belong together, from the distances between them."""

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from dctw_gui.core.arrays import Floats, Ints

# Differences are mean squares, as a share of the variance over all frames of all takes.
NEGLIGIBLE_DIFFERENCE = 0.002
UNRELATED_DIFFERENCE = 1.25
POSTURE_DIFFERENCE = 0.25
"""Takes that move little are unrelated sooner: when they differ by this much more than they move."""
CLEAR_SILHOUETTE = 0.5
MOST_CUTS = 64


def find_groups(differences: Floats, movements: Floats, on_map: Floats | float = 0.0, count: int = 0) -> Ints:
    """Number each take's group, in order of first appearance. With a `count` of 0 the data decides.

    A set of takes is cut where it holds clear clusters, or parts that are unrelated; and so are its parts.
    `movements` holds each take's own variance. Squared distances on the latent map, if given, make the
    groups agree with its picture.
    """
    distances = np.sqrt(differences + on_map + NEGLIGIBLE_DIFFERENCE)
    np.fill_diagonal(distances, 0)
    if count:
        return _cuts(distances, [min(count, len(distances))])[0]
    leaders = np.zeros(len(distances), np.intp)
    waiting = [np.arange(len(distances))]
    while waiting:
        members = waiting.pop()
        leaders[members] = members[0]
        among = np.ix_(members, members)
        parts = _split(distances[among], differences[among], movements[members])
        if parts.any():
            waiting.extend(members[parts == part] for part in np.unique(parts))
    return np.unique(leaders, return_inverse=True)[1]


def members_of(groups: Ints) -> list[Ints]:
    return [np.flatnonzero(groups == group) for group in range(groups.max() + 1)]


def agreement(sequences: Floats, groups: Ints) -> Floats:
    """For each take, the share of its movement that its group mates' mean explains; 0 if it has none."""
    movements = (sequences - sequences.mean(1, keepdims=True)).reshape(len(sequences), -1).astype(np.float64)
    mates = (groups[:, None] == groups) & ~np.eye(len(groups), dtype=bool)
    others = mates @ movements
    sizes = np.linalg.norm(movements, axis=1) * np.linalg.norm(others, axis=1)
    return np.clip((movements * others).sum(1) / np.where(sizes > 0, sizes, np.inf), 0, 1) ** 2


def _split(distances: Floats, differences: Floats, movements: Floats) -> Ints:
    whole = np.zeros(len(distances), np.intp)
    if len(distances) == 1:
        return whole
    cuts = _cuts(distances, list(range(2, min(len(distances), MOST_CUTS) + 1)))
    scores = [_silhouette(distances, cut) for cut in cuts]
    best, halves = cuts[np.argmax(scores)], cuts[0] == 0
    # One take that stands a little apart is more often aligned less well than of another kind.
    clear = max(scores) >= CLEAR_SILHOUETTE and (np.bincount(best) > 1).sum() > 1
    if clear:
        return best
    by_timing_alone = movements[halves].mean() + movements[~halves].mean()
    limit = min(UNRELATED_DIFFERENCE, by_timing_alone + POSTURE_DIFFERENCE)
    return cuts[0] if differences[np.ix_(halves, ~halves)].mean() > limit else whole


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

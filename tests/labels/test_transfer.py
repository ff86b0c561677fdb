import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.labels import PHASES, Segment, Tier
from dctw_gui.core.timemap import TimeMap
from dctw_gui.labels.transfer import losses, transfer

NAN = np.nan
WITH_A_GAP = TimeMap(np.array([[0, NAN], [1, 10], [3, 14], [4, NAN], [5, 15], [7, 16], [9, NAN]]))


def spans(tier):
    return [(label.start, label.end, label.text) for label in tier.proposals]


def test_labels_are_cut_to_matched_time_and_losses_are_told():
    labels = [
        (0, 0.5, "before"),
        (0.5, 2, "cut"),
        (2, 2, "point"),
        (2, 6, "across"),
        (3.2, 4.8, "gap"),
        (6, 9, "end"),
    ]
    tier = Tier("words", tuple(Segment(*label) for label in labels))
    carried = transfer(tier, WITH_A_GAP, 0, 1)
    assert spans(carried) == [(10, 12, "cut"), (12, 12, "point"), (12, 15.5, "across"), (15.5, 16, "end")]
    assert losses([tier], [carried]).startswith("2 of the 6 labels")


def test_carried_labels_are_proposals_that_nobody_has_vouched_for():
    carried = transfer(
        Tier("AU12", (Segment(1, 2, "apex"),), vocabulary=PHASES, trusted=True), WITH_A_GAP, 0, 1
    )
    assert carried == Tier("AU12", proposals=(Segment(10, 12, "apex"),), vocabulary=PHASES)


@given(
    st.lists(st.integers(0, 100), min_size=2, unique=True),
    st.lists(st.floats(0.2, 5), min_size=10, max_size=10),
)
def test_there_and_back_gives_the_same_labels(edges, speeds):
    edges = np.sort(edges) / 10
    time_map = TimeMap(np.column_stack([np.arange(11.0), np.cumsum([3, *speeds])]))
    tier = Tier("t", tuple(Segment(edges[k], edges[k + 1], str(k)) for k in range(len(edges) - 1)))
    back = transfer(transfer(tier, time_map, 0, 1), time_map, 1, 0)
    assert [label.text for label in back.proposals] == [label.text for label in tier.segments]
    assert [label.start for label in back.proposals] == pytest.approx(edges[:-1])
    assert losses([tier], [back]) is None

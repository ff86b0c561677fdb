from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.labels import Segment, Tier
from dctw_gui.labels import edits

LAST = 20
MIDDLES = np.arange(LAST) + 0.5
moments = st.integers(0, LAST).map(float)
texts = st.sampled_from("abc")
stretches = st.lists(st.tuples(moments, moments).map(sorted), max_size=5)


@st.composite
def tiers(draw):
    segments, proposals = [], []
    for start, end in pairwise(sorted(draw(st.sets(moments, min_size=2)))):
        draw(st.sampled_from([segments, proposals, []])).append(Segment(start, end, draw(texts)))
    return Tier("tier", tuple(segments), tuple(proposals))


def frames(labels):
    return [next((s.text for s in labels if s.start <= t < s.end), None) for t in MIDDLES]


def assert_sound(tier):
    for labels in (tier.segments, tier.proposals, edits.every_label(tier)):
        assert all(s.start < s.end for s in labels)
        assert all(a.end <= b.start for a, b in pairwise(labels))


@given(tiers(), stretches, texts)
def test_labelling_changes_the_stretches_and_nothing_else(tier, spans, text):
    result = edits.labelled(tier, spans, text)
    inside = [any(a <= t < b for a, b in spans) for t in MIDDLES]
    assert_sound(result)
    assert frames(result.segments) == np.where(inside, text, frames(tier.segments)).tolist()
    assert frames(result.proposals) == np.where(inside, None, frames(tier.proposals)).tolist()


@given(tiers(), moments, st.none() | texts)
def test_a_mark_lasts_until_the_next_edge(tier, seconds, text):
    result = edits.marked(tier, seconds, text, LAST)
    end = min([edge for edge in edits.edges(tier) if edge > seconds] + [LAST])
    assert_sound(result)
    inside = (seconds < MIDDLES) & (end > MIDDLES)
    assert frames(result.segments) == np.where(inside, text, frames(tier.segments)).tolist()


@given(tiers(), st.integers(0), st.sampled_from(["start", "end"]), moments, st.booleans())
def test_a_moved_edge_loses_no_label_and_makes_no_overlap(tier, number, side, seconds, alone):
    if before := edits.every_label(tier):
        k = number % len(before)
        result = edits.with_edge_moved(tier, before[k], side, seconds, alone=alone)
        after = edits.every_label(result)
        assert_sound(result)
        assert [s.text for s in after] == [s.text for s in before]
        assert len(result.proposals) == len(tier.proposals)
        assert sum(a != b for a, b in zip(before, after, strict=True)) <= (1 if alone else 2)
        if before[k].start < seconds < before[k].end:
            assert getattr(after[k], side) == seconds


@given(tiers(), moments)
def test_merging_undoes_a_split(tier, seconds):
    result = edits.split(tier, seconds)
    assert_sound(result)
    assert (frames(result.segments), frames(result.proposals)) == (
        frames(tier.segments),
        frames(tier.proposals),
    )
    if halves := [label for label in result.segments if label not in tier.segments]:
        assert edits.merged(result, halves) == tier


@given(tiers(), tiers())
def test_proposals_never_replace_labels(tier, other):
    result = edits.proposed(tier, edits.every_label(other))
    assert_sound(result)
    assert result.segments == tier.segments
    expected = [a or b for a, b in zip(frames(tier.segments), frames(edits.every_label(other)), strict=True)]
    taken = edits.accepted(result, result.proposals)
    assert (frames(taken.segments), taken.proposals) == (expected, ())
    assert edits.removed(result, result.proposals) == Tier("tier", tier.segments)


def test_a_touching_neighbour_follows_an_edge_unless_it_moves_alone():
    first, second = Segment(0, 2, "a"), Segment(2, 4, "b")
    tier = Tier("tier", (first, second))
    assert edits.with_edge_moved(tier, first, "end", 3).segments == (Segment(0, 3, "a"), Segment(3, 4, "b"))
    assert edits.with_edge_moved(tier, first, "end", 3, alone=True) == tier
    assert edits.with_edge_moved(tier, first, "end", 1, alone=True).segments == (Segment(0, 1, "a"), second)


def test_imported_points_and_overlaps_survive_edits_elsewhere():
    long, inner, point = Segment(0, 6, "a"), Segment(1, 2, "b"), Segment(8, 8, "click")
    tier = Tier("tier", (long, inner, point))
    assert edits.labelled(tier, [(5, 7)], "c").segments == (
        Segment(0, 5, "a"),
        inner,
        Segment(5, 7, "c"),
        point,
    )
    assert (edits.label_at(tier, 1.5), edits.label_at(tier, 8), edits.label_at(tier, 7)) == (
        inner,
        point,
        None,
    )
    assert edits.with_edge_moved(tier, point, "end", 9).segments[-1] == Segment(9, 9, "click")


def test_a_relabelled_proposal_is_the_users():
    guess = Segment(0, 1, "a", 0.6)
    assert edits.relabelled(Tier("t", (), (guess,)), guess, "b") == Tier("t", (Segment(0, 1, "b"),))


@given(tiers(), st.dictionaries(moments, moments))
def test_edges_that_move_together_keep_their_order(tier, moves):
    result = edits.with_edges_moved(tier, moves)
    assert_sound(result)
    assert [s.text for s in result.segments] == [s.text for s in tier.segments]
    for old, new in zip(tier.segments, result.segments, strict=True):
        assert old.start in moves or new.start == old.start
        assert old.end in moves or new.end == old.end


@given(tiers(), st.integers(-5, 5))
def test_a_steady_shift_is_made_in_full(tier, shift):
    result = edits.with_edges_moved(tier, {edge: edge + shift for edge in edits.edges(tier)})
    assert [(s.start - shift, s.end - shift) for s in result.segments] == [
        (s.start, s.end) for s in tier.segments
    ]

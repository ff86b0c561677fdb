import codecs
import re
from dataclasses import replace

import pympi
import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid

from dctw_gui.core.errors import InputError
from dctw_gui.core.labels import PHASES, Segment, Tier
from dctw_gui.labels.formats import WRITTEN_FORMATS, read_labels, write_labels
from tests.media_files import ELAN_WITH_REFERENCES

WORDS = (Segment(0.25, 0.5, "ŋä"), Segment(0.5, 1.25, "b"))
TEXTS = (
    st.text("aŋ日=-@'\",;<&![]1. ", min_size=1, max_size=8).map(lambda t: " ".join(t.split())).filter(bool)
)
SEGMENTS = st.lists(
    st.builds(
        lambda start, length, text: Segment(start / 8, (start + length) / 8, text),
        st.integers(0, 30),
        st.integers(0, 6),
        TEXTS,
    ),
    min_size=1,
    max_size=6,
    unique_by=lambda segment: (segment.start, segment.end),
).map(lambda segments: tuple(sorted(segments, key=lambda segment: (segment.start, segment.end))))


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_labels(tmp_path / name)


@pytest.mark.parametrize("suffix", WRITTEN_FORMATS)
@given(SEGMENTS, SEGMENTS, SEGMENTS)
def test_tiers_overlaps_points_and_proposals_round_trip(tmp_path, suffix, first, second, proposed):
    tiers = (Tier("Wörter", first, proposed), Tier("=AU 12", second))
    write_labels(path := tmp_path / f"a{suffix}", tiers)
    assert read_labels(path) == tiers
    assert "Wörter (model-labelled)" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", [".eaf", ".TextGrid", ".csv"])
def test_line_breaks_and_empty_tiers_round_trip(tmp_path, suffix):
    tiers = (Tier("a", (Segment(0, 1, "one\ntwo"),)), Tier("empty"))
    write_labels(path := tmp_path / f"a{suffix}", tiers)
    assert read_labels(path) == tiers


def test_a_lone_audacity_tier_has_plain_labels(tmp_path):
    write_labels(path := tmp_path / "a.txt", [Tier("words", WORDS)])
    plain = path.read_text(encoding="utf-8")
    assert plain == "0.250000\t0.500000\tŋä\n0.500000\t1.250000\tb\n"
    write_labels(path, predicted := (Tier("words", proposals=WORDS),))
    assert path.read_text(encoding="utf-8") == "0.250000\t0.250000\t[words (model-labelled)]\n" + plain
    assert read_labels(path) == predicted


def test_csv_keeps_certainty_and_elan_the_vocabulary(tmp_path):
    tier = Tier("AU12", proposals=(Segment(0, 1, "apex", 0.75),), vocabulary=PHASES)
    write_labels(tmp_path / "a.csv", [tier])
    write_labels(tmp_path / "a.eaf", [tier])
    assert read_labels(tmp_path / "a.csv") == (replace(tier, vocabulary=()),)
    assert read_labels(tmp_path / "a.eaf")[0].vocabulary == PHASES


def test_other_programs_read_what_is_written(tmp_path):
    tiers = [Tier("words", WORDS, vocabulary=("ŋä", "b"))]
    write_labels(tmp_path / "a.TextGrid", tiers, span=(0, 3))
    grid = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), includeEmptyIntervals=False)
    assert [tuple(entry) for entry in grid.getTier("words").entries] == [(0.25, 0.5, "ŋä"), (0.5, 1.25, "b")]
    assert grid.maxTimestamp == 3
    write_labels(tmp_path / "a.eaf", tiers, media=tmp_path / "a.wav")
    eaf = pympi.Elan.Eaf(tmp_path / "a.eaf")
    assert eaf.get_annotation_data_for_tier("words") == [(250, 500, "ŋä"), (500, 1250, "b")]
    assert eaf.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "./a.wav"


@pytest.mark.parametrize(
    ("mark", "encoding", "text"),
    [
        (b"", "utf-8", "ŋä"),
        (codecs.BOM_UTF8, "utf-8", "ŋä"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "ŋä"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "ŋä"),
        (b"", "latin-1", "ä"),
    ],
)
def test_textgrid_encodings(tmp_path, mark, encoding, text):
    short = '"ooTextFile"\n"TextGrid"\n0 2 <exists> 1 ! 1 tier\n"IntervalTier" "w" 0 2 2\n'
    short += f'0 1e0 ""\n1 2 "{text}"\n'
    assert read(tmp_path, "a.TextGrid", mark + short.encode(encoding)) == (Tier("w", (Segment(1, 2, text),)),)


def test_elan_annotations_without_times_of_their_own(tmp_path):
    assert read(tmp_path, "a.eaf", ELAN_WITH_REFERENCES) == (
        Tier("parts", (Segment(2, 3, "x"), Segment(3, 4, "y"))),
        Tier("words", (Segment(0, 2, "a"), Segment(2, 4, "b"))),
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "0.25\t0.5\tŋä\n\\\t100.0\t900.0\n0.5\t1.25\tb\n"),
        ("a.txt", "Labels of take 2\r\n\r\n0,25\t0,5\tŋä\r\n\r\n0,5\t1,25\tb"),
        ("a.TXT", "0.5 1.25 b\n0.25 0.5 ŋä\n"),
        ("a.csv", "Take 2;;\nLABEL;Start;End\nŋä;0,25;0,5\n;;\nb;0,5;1,25\n"),
        ("a.csv", "onset (ms),duration (ms),phase\n250,250,ŋä\n500,750,b\n"),
        (
            "a.csv",
            "Begin Time - hh:mm:ss.ms,End Time,words\n00:00:00.250,00:00:00.500,ŋä\n0:00.5,0:01.25,b",
        ),
        ("a.csv", "start,end,label\nms,ms,\n250,500,ŋa\u0308\n500,1250,b\n"),
        ("a.csv", "ŋä,0.25,0.5\nb,0.5,1.25\n"),
        ("a.txt", "labels\t\t0.25\t0.5\t0.25\tŋä\nlabels\t\t0.5\t1.25\t0.75\tb\n"),
        ("a.align", "6250 12500 ŋä\n12500 31250 b\n"),
        ("a.lab", "0.25 0.5 ŋä\n0.5 1.25 b\n"),
        ("a.lab", "2500000 5000000 ŋä\n5000000 12500000 b\n"),
    ],
)
def test_the_same_labels_however_they_were_saved(tmp_path, name, text):
    assert read(tmp_path, name, text) == (Tier("labels", WORDS),)


def test_xwaves_labels_and_sampa_stress_marks(tmp_path):
    expected = (Tier("labels", (Segment(0, 0.5, '"a'), Segment(0.5, 1, "b"))),)
    assert read(tmp_path, "a.lab", 'signal a\n#\n 0.5 121 "a\n 1.0 121 b\n') == expected
    assert read(tmp_path, "b.lab", '0 0.5 "a\n0.5 1 b\n') == expected


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "2\t1\tbackwards\n", "cannot run from 2 to 1"),
        ("a.txt", "0\t1\ta\n1\tsoon\tb\n", "line 2 has 'soon'"),
        ("a.txt", "soon\t1\ta\n1\t2\tb\n", "line 1 has 'soon'"),
        ("a.txt", "0\t1\ta\n1.5", "line 2 is cut short"),
        ("a.csv", "start,end,label\n0,5,1,5,a\n", "more cells than"),
        ("a.csv", 'start,end,label\n0,1,"a\n1,2,b\n', "never closed"),
        ("a.csv", "just some words\n", "holds no labels"),
        ("a.eaf", '<!DOCTYPE a [<!ENTITY b "c">]><ANNOTATION_DOCUMENT>&b;</ANNOTATION_DOCUMENT>', "entities"),
        ("a.wav", "RIFF", "not a label file"),
    ],
)
def test_faults_are_named(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=f"{re.escape(name)}: .*{cause}"):
        read(tmp_path, name, text)


@pytest.mark.parametrize("suffix", [".eaf", ".TextGrid"])
@given(st.floats(0.05, 0.98))
def test_a_file_cut_anywhere_is_refused(tmp_path, suffix, share):
    write_labels(path := tmp_path / f"a{suffix}", [Tier("words", WORDS)])
    whole = path.read_bytes()
    with pytest.raises(InputError, match="cut short"):
        read(tmp_path, path.name, whole[: int(len(whole) * share)])

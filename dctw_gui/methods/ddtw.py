"""Derivative DTW: dynamic time warping on how the channels change."""

from functools import partial

from dctw_gui.methods.dtw import DtwOptions, align_by_dtw
from dctw_gui.methods.shared.direct import derivatives
from dctw_gui.methods.shared.method import Method
from dctw_gui.methods.shared.pairs import each_to_first

METHODS = (
    Method(
        name="ddtw",
        title="Derivative DTW (DDTW)",
        summary="DTW on how each channel changes, not on its level. For recordings of one kind whose "
        "levels differ or drift. Noise troubles it more than DTW.",
        options=DtwOptions,
        run=each_to_first(partial(align_by_dtw, transform=derivatives)),
        rank=21,
        respects_anchors=True,
    ),
)

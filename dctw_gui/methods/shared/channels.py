"""Preparing channels for methods that compare frames directly, or that fit a projection."""

from collections.abc import Sequence

import numpy as np

from dctw_gui.core.arrays import Floats, standardise
from dctw_gui.core.features import Features
from dctw_gui.warping.cca import pca


def equal_channels(features: Sequence[Features]) -> tuple[list[Floats], tuple[str, ...]]:
    """Views with the same number of channels, and notes that say how they were made so."""
    values = [own.values.astype(float) for own in features]
    if all(own.comparable_with(features[0]) for own in features):
        return values, ()
    widths = [own.shape[1] for own in values]
    if len(set(widths)) == 1:
        note = "The channels are not of one kind. They were standardised and compared in the order given."
        return [standardise(own) for own in values], (note,)
    count = min(*widths, *map(len, values))
    views = [pca(own, count)(own) for own in values]
    note = (
        f"This method needs equal channels, but the recordings have {' and '.join(map(str, widths))}. "
        f"Each was cut to its first {count} principal components and scaled to the same size. These need "
        "not mean the same in each; a method that learns a shared space, such as 'auto', does not need that."
    )
    return [view / (np.sqrt(view.var(0).mean()) or 1) for view in views], (note,)


def narrowed(features: Sequence[Features], most: int) -> tuple[list[Floats], tuple[str, ...]]:
    """Views cut to at most `most` principal components, and notes on those that were."""
    views, notes = [], []
    for own in features:
        view = own.values.astype(float)
        if view.shape[1] > most:
            view = pca(view, most)(view)
            notes.append(f"{own.name}: {own.values.shape[1]} channels were cut to {view.shape[1]} by PCA.")
        views.append(view)
    return views, tuple(notes)

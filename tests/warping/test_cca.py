import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.errors import InputError
from dctw_gui.warping.cca import cca, mcca, pca


def related_views(seed, widths, rows=200):
    random = np.random.default_rng(seed)
    shared = random.normal(size=(rows, 2))
    return [shared @ random.normal(size=(2, width)) + random.normal(size=(rows, width)) for width in widths]


@given(st.integers(0, 1000), st.integers(1, 6), st.integers(1, 6))
def test_correlations_ignore_affine_maps_and_are_those_of_the_projections(seed, first, second):
    x, y = related_views(seed, [first, second])
    mix = np.random.default_rng(seed).normal(size=(first, first)) + 4 * np.eye(first)
    space = cca(x, y, ridge=0, components=6)
    assert cca(x @ mix + 5, y, ridge=0, components=6).correlations == pytest.approx(space.correlations)
    assert cca(x, x @ mix + 5, ridge=0, components=6).correlations == pytest.approx(np.ones(first))
    between, within = np.diag(space.correlations), np.eye(min(first, second))
    covariance = np.cov(np.hstack(space.project([x, y])), rowvar=False)
    assert covariance == pytest.approx(np.block([[within, between], [between, within]]), abs=1e-9)


def test_it_keeps_the_fewest_components_that_hold_the_share():
    x, y = related_views(0, [6, 6])
    every = cca(x, y, components=6).correlations
    count = len(cca(x, y).correlations)
    assert every[: count - 1].sum() < 0.9 * every.sum() <= every[:count].sum()


def test_mcca_solves_the_generalised_eigenproblem():
    from scipy.linalg import block_diag, eigh

    views = related_views(1, [3, 5, 4])
    within = block_diag(*(np.cov(view, rowvar=False) for view in views))
    sums = eigh(np.cov(np.hstack(views), rowvar=False) - within, within, eigvals_only=True)
    space = mcca(views, ridge=0, components=3)
    assert space.correlations == pytest.approx(sums[::-1][:3] / 2)
    leading = np.cov([latent[:, 0] for latent in space.project(views)])
    assert (leading.trace(), leading.sum()) == pytest.approx((3, 3 + 6 * space.correlations[0]))


def test_constant_and_twin_channels_stay_finite():
    x, y = related_views(0, [3, 3])
    padded = np.column_stack([x, x[:, 0], np.ones(len(x))])
    assert cca(padded, y, ridge=0).correlations == pytest.approx(cca(x, y, ridge=0).correlations)
    assert not cca(np.ones((200, 2)), y).correlations.any()


def test_unpaired_rows_are_refused():
    with pytest.raises(InputError, match=r"same number of rows.*\[5, 6\]"):
        cca(np.eye(5), np.eye(6))


@pytest.mark.parametrize("shape", [(80, 10), (10, 80), (620, 610)])
def test_pca_finds_the_leading_singular_values(shape):
    values = np.random.default_rng(0).normal(size=shape) * 0.6 ** np.arange(shape[1]) + 3
    singular = np.linalg.svd(values - values.mean(0), compute_uv=False)
    assert np.linalg.norm(pca(values, 4)(values), axis=0) == pytest.approx(singular[:4])
    assert np.cov(pca(values, 4, whiten=True)(values), rowvar=False) == pytest.approx(np.eye(4), abs=1e-6)

import numpy as np
import pytest
import torch

from dctw_gui.core.errors import InputError
from dctw_gui.core.progress import Progress
from dctw_gui.methods.deep.chance import Chance
from dctw_gui.methods.deep.dcca import dcca
from dctw_gui.methods.deep.network import Network, as_tensor
from dctw_gui.methods.deep.pretraining import pretrain
from dctw_gui.warping.cca import cca


def test_it_finds_a_square_in_rows_that_it_was_not_given():
    x = np.random.default_rng(0).normal(size=(600, 1))
    views = [x[300:], x[300:] ** 2]
    deep = dcca(x[:300], x[:300] ** 2, components=1, steps=60).project(views)
    linear = cca(x[:300], x[:300] ** 2).project(views)
    assert np.corrcoef(np.hstack(deep).T)[0, 1] > 0.95
    assert abs(np.corrcoef(np.hstack(linear).T)[0, 1]) < 0.3


def test_without_hidden_layers_it_reaches_ccas_value():
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 4))
    y = x[:, :2] @ random.normal(size=(2, 5)) + random.normal(size=(200, 5))
    found = dcca(x, y, components=2, hidden=(), steps=500).correlations
    assert found == pytest.approx(cca(x, y, components=2).correlations, abs=0.01)


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        (np.ones(5), {}, "same number of rows"),
        (np.full(9, np.nan), {}, "NaN"),
        (np.ones(9), {"steps": 0}, "1 or more"),
    ],
)
def test_bad_input_is_refused(y, options, cause):
    with pytest.raises(InputError, match=cause):
        dcca(np.arange(9.0), y, **options)


def test_pretraining_makes_a_narrow_layer_keep_what_varies_together():
    random = np.random.default_rng(0)
    source = random.normal(size=(300, 1))
    frames = np.hstack([np.tile(source, 3), 0.8 * random.normal(size=(300, 12))])
    chance = Chance(0, torch.device("cpu"))
    network, tensor = Network.dense([15, 1], "leaky", chance), as_tensor(frames, chance.device)

    def likeness():
        return abs(np.corrcoef(network.outputs(tensor, Progress()).ravel(), source.ravel())[0, 1])

    assert likeness() < 0.8
    pretrain(network, tensor, 400, chance, Progress())
    assert likeness() > 0.95

"""What a convolutional network responds to, as in Figure 6 of the DCTW paper."""

import torch

from dctw_gui.core.arrays import Floats
from dctw_gui.core.errors import InputError
from dctw_gui.core.features import Features
from dctw_gui.core.model import Model
from dctw_gui.methods.deep.encoder import CONV_LAYERS, FILTERS, encoders_of, matching
from dctw_gui.methods.deep.network import Network, as_tensor


def feature_maps(model: Model, features: Features) -> list[Floats]:
    """For each convolution, the mean response of its filters: (frames, height, width) over the crop."""
    encoders = encoders_of(model)
    encoder = encoders[matching(encoders, [features])[0]]
    if not (shape := encoder.inputs.picture_shape):
        raise InputError(f"{features.name}: its network has no convolutions.")
    device = torch.device("cpu")
    network, frames = Network.of(encoder, device), as_tensor(encoder.inputs.given(features), device)
    maps = []
    for depth in range(1, CONV_LAYERS + 1):
        height, width = (-(-side // 2**depth) for side in shape)
        parts = (
            network.layer_input(depth, part).reshape(-1, FILTERS, height, width) for part in frames.split(64)
        )
        maps.append(torch.cat([part.mean(1) for part in parts]).numpy())
    return maps

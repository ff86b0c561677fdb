"""Pretraining each layer in turn as a denoising autoencoder."""

import torch
from torch import Tensor

from dctw_gui.core.progress import Progress
from dctw_gui.methods.deep.chance import Chance
from dctw_gui.methods.deep.network import ACTIVATIONS, Layer, Network
from dctw_gui.methods.deep.optimiser import Optimiser

NOISE = 0.1
RATE = 0.003
BATCH = 256
PICTURE_BATCH = 16


def pretrain(network: Network, frames: Tensor, steps: int, chance: Chance, progress: Progress) -> None:
    """Teach each layer to keep what a throwaway linear decoder needs to restore its clean input."""
    batch = PICTURE_BATCH if network.picture_shape else BATCH
    for depth, layer in enumerate(network.layers):
        if layer.is_conv:
            decoder = Layer.conv(layer.weight.shape[0], layer.weight.shape[1], chance)
        else:
            decoder = Layer.dense(layer.weight.shape[1], layer.weight.shape[0], chance)
        optimiser = Optimiser([layer.weight, layer.bias, decoder.weight, decoder.bias], rate=RATE)
        for step in range(steps):
            progress.report((depth + step / steps) / len(network.layers), "Pretraining")
            with torch.no_grad():
                clean = network.layer_input(depth, frames[chance.batch(len(frames), batch)])
            code = layer(clean + NOISE * clean.std() * chance.normal(*clean.shape))
            if layer is not network.layers[-1]:
                code = ACTIVATIONS[network.activation](code)
            optimiser.lower((decoder(code) - clean).square().mean())

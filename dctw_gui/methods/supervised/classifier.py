"""DDA on the frames of one kind of recording, in several copies that each go without a part of the labels.

So every labelled frame has one copy that never saw it. That copy judges the frame's label and says
where its edges belong, as a network would only hand back labels that it had learned by heart.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from dctw_gui.core.arrays import Bools, Floats, Ints
from dctw_gui.core.progress import Progress
from dctw_gui.methods.deep.chance import Chance
from dctw_gui.methods.deep.network import ACTIVATIONS, Layer, Network, as_tensor
from dctw_gui.methods.deep.objective import nuclear_norm, whitened
from dctw_gui.methods.deep.optimiser import Optimiser
from dctw_gui.methods.supervised.discriminant import discriminant, log_priors, temperature
from dctw_gui.methods.supervised.targets import UNKNOWN

COPIES = 4
P = dict(batch=512, noise=0.6, drop=0.15, decay=1.0, rate=0.005)


def label_correlation(outputs: Tensor, members: Tensor, weights: Tensor) -> Tensor:
    """DDA's objective: the total correlation of the outputs with one-hot labels."""
    members = members * weights
    return nuclear_norm(
        whitened(outputs, weights).mT @ members / members.sum(-2, keepdim=True).clamp(min=1).sqrt()
    )


class Copies:
    """`hidden` are the layers before the last; with none, this is linear and needs no steps."""

    def __init__(
        self, hidden: tuple[Layer, ...], frames: Floats, folds: Ints, count: int, chance: Chance
    ) -> None:
        self._hidden, self._folds, self._count, self._chance = hidden, folds, count, chance
        self._frames = as_tensor(frames, chance.device)
        self._parameters = Network(hidden, "leaky").parameters

    def read_out(self, classes: Ints, progress: Progress) -> tuple[Floats, Bools]:
        """Fit the last layer in closed form. Returns each frame's log-odds by its own fold's copy, and
        whether that copy really went without the frame.
        """
        trained_on = self._trained_on(classes)
        distances = np.empty((len(classes), self._count), np.float32)
        weights, biases, priors = [], [], []
        for copy, rows in enumerate(trained_on):
            progress.check()
            values = self._last_hidden(copy)
            weight, bias = discriminant(values[rows], classes[rows], self._count)
            own = self._folds == copy
            distances[own] = values[own] @ weight.astype(np.float32) + bias
            weights.append(weight)
            biases.append(bias)
            priors.append(log_priors(classes[rows], self._count))
        held_out = (classes != UNKNOWN) & ~trained_on.all(0)
        own_priors = np.array(priors)[self._folds]
        heat = temperature(distances[held_out], own_priors[held_out], classes[held_out])
        last = np.array(weights) / heat, np.array(biases) / heat + np.array(priors)[:, None]
        self.network = Network(
            (*self._hidden, Layer(*(as_tensor(a, self._chance.device) for a in last))), "leaky"
        )
        return distances / heat + own_priors, held_out

    def train(self, classes: Ints, steps: int, rates: tuple[float, float], progress: Progress) -> float:
        """Take DDA steps from the last read-out, at a rate that falls between two shares of the full one."""
        chance, known = self._chance, np.flatnonzero(classes != UNKNOWN)
        rows, labels = (torch.tensor(a, device=chance.device) for a in (known, classes[known]))
        weights = as_tensor(self._trained_on(classes)[:, known, None].astype(float), chance.device)
        weight = functional.normalize(self.network.layers[-1].weight, dim=1)
        last = Layer(weight, weight.new_zeros(COPIES, 1, self._count))
        network = Network((*self._hidden, last), "leaky")
        optimiser = Optimiser([*self._parameters, weight], decay=P["decay"])
        for step, share in enumerate(np.linspace(*rates, steps)):
            progress.report(step / steps, "Training on the labels")
            batch = chance.batch(len(known), max(P["batch"], 8 * self._count))
            given = chance.noisy(self._frames[rows[batch]], P["noise"])
            outputs = network(given, lambda values: chance.dropped(values, P["drop"]))
            members = functional.one_hot(labels[batch], self._count)
            loss = -label_correlation(outputs, members, weights[:, batch]).mean()
            optimiser.rate = P["rate"] * share
            optimiser.lower(loss)
        return float(loss.detach())

    def _trained_on(self, classes: Ints) -> Bools:
        """(copies, frames). A copy that would be left with fewer than two classes trains on all labels."""
        known = classes != UNKNOWN
        parts = [known & (self._folds != copy) for copy in range(COPIES)]
        return np.array([rows if len(np.unique(classes[rows])) > 1 else known for rows in parts])

    @torch.no_grad()
    def _last_hidden(self, copy: int) -> Floats:
        values = self._frames
        for layer in self._hidden:
            values = ACTIVATIONS["leaky"](values @ layer.weight[copy] + layer.bias[copy])
        return values.cpu().numpy()

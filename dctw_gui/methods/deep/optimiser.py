"""Gradient steps. torch.optim is not used, as its first use imports the compiler, which takes seconds."""

from collections.abc import Sequence

import torch
from torch import Tensor

USUAL_RATES = {"adam": 0.01, "adagrad": 0.01, "sgd": 0.01}
MOMENTUM = 0.9
SQUARES_KEPT = 0.99


class Optimiser:
    def __init__(
        self, parameters: Sequence[Tensor], kind: str = "adam", rate: float = 0.0, decay: float = 0.0
    ) -> None:
        """A `rate` of 0 takes the kind's usual one. Each step shrinks the weights by `rate * decay`."""
        self.rate = rate or USUAL_RATES[kind]
        self._parameters = [parameter.requires_grad_() for parameter in parameters]
        self._kind, self._decay, self._steps = kind, decay, 0
        self._means = [torch.zeros_like(parameter) for parameter in parameters]
        self._squares = [torch.zeros_like(parameter) for parameter in parameters]

    def lower(self, loss: Tensor) -> None:
        gradients = torch.autograd.grad(loss, self._parameters)
        self._steps += 1
        with torch.no_grad():
            for parameter, *state in zip(
                self._parameters, gradients, self._means, self._squares, strict=True
            ):
                parameter.mul_(max(1 - self.rate * self._decay, 0.5))
                self._step(parameter, *state)

    def _step(self, parameter: Tensor, gradient: Tensor, mean: Tensor, squares: Tensor) -> None:
        if self._kind == "sgd":
            parameter.sub_(mean.mul_(MOMENTUM).add_(gradient), alpha=self.rate)
        elif self._kind == "adagrad":
            parameter.addcdiv_(gradient, squares.addcmul_(gradient, gradient).sqrt() + 1e-8, value=-self.rate)
        else:
            mean.lerp_(gradient, 1 - MOMENTUM)
            squares.mul_(SQUARES_KEPT).addcmul_(gradient, gradient, value=1 - SQUARES_KEPT)
            unbiased = (1 - SQUARES_KEPT**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
            parameter.addcdiv_(mean, squares.sqrt().add_(1e-8), value=-self.rate * unbiased)

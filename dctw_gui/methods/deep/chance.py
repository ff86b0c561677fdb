"""Random tensors from a generator of our own, so that torch's global one is neither read nor moved."""

import torch
from torch import Tensor


class Chance:
    def __init__(self, seed: int, device: torch.device) -> None:
        self.device = device
        self._generator = torch.Generator(device).manual_seed(seed % 2**63)

    def normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self._generator, device=self.device, dtype=torch.float32)

    def noisy(self, values: Tensor, spread: float) -> Tensor:
        return values.add(self.normal(*values.shape), alpha=spread) if spread else values

    def batch(self, rows: int, size: int) -> Tensor | slice:
        """An index of `size` random rows; of all rows if there are no more than that, or `size` is 0."""
        if not 0 < size < rows:
            return slice(None)
        return torch.randperm(rows, generator=self._generator, device=self.device)[:size]

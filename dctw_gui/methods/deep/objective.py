"""The total correlation that DCCA, DCTW and DDA raise: the nuclear norm of the whitened cross-covariance.

Nothing here passes a gradient through an eigen- or singular value decomposition, where close values
give NaN, and nothing waits for a GPU to answer.
"""

from collections.abc import Sequence
from itertools import combinations

import torch
from torch import Tensor

RIDGE = 1e-3
POLAR_STEPS = 18


def whitened(outputs: Tensor, weights: Tensor | None = None, ridge: float = RIDGE) -> Tensor:
    """Centre (..., rows, channels) and make its columns orthonormal, but for the ridge.

    `weights` (..., rows, 1) is 1 for the rows that count and 0 for the others, which become zeros.
    """
    if weights is None:
        centred = outputs - outputs.mean(-2, keepdim=True)
    else:
        mean = (outputs * weights).sum(-2, keepdim=True) / weights.sum(-2, keepdim=True).clamp(min=1)
        centred = (outputs - mean) * weights
    scatter = centred.mT @ centred
    scale = (scatter.diagonal(dim1=-2, dim2=-1) + 1e-6).rsqrt()
    identity = torch.eye(outputs.shape[-1], dtype=outputs.dtype, device=outputs.device)
    correlations = scatter * scale[..., None] * scale[..., None, :]
    lower, _ = torch.linalg.cholesky_ex(correlations + ridge * identity)
    return centred @ torch.linalg.solve_triangular(lower, torch.diag_embed(scale), upper=False).mT


def nuclear_norm(matrix: Tensor) -> Tensor:
    """The sum of singular values, none above 1, of each matrix in a stack.

    For U S V' it is the inner product with U V', which is also its gradient. Newton-Schulz steps
    find U V' by products alone; singular values under 0.002 count for less than they should.
    """
    with torch.no_grad():
        polar = matrix.reshape(-1, *matrix.shape[-2:])
        for _ in range(POLAR_STEPS):
            polar = torch.baddbmm(polar, polar, torch.bmm(polar.mT, polar), beta=1.5, alpha=-0.5)
    return (polar.view(matrix.shape) * matrix).sum((-2, -1))


def total_correlation(views: Sequence[Tensor], weights: Tensor | None = None, ridge: float = RIDGE) -> Tensor:
    """The sum of canonical correlations of paired rows, averaged over every two views of equal width."""
    white = whitened(torch.stack(list(views)), weights, ridge).unbind()
    return nuclear_norm(torch.stack([first.mT @ second for first, second in combinations(white, 2)])).mean(0)

"""Deep canonical time warping (Trigeorgis et al., 2018)."""

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.model import Model
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.deep.options import DctwOptions
from dctw_gui.methods.shared.method import Method


def dctw(problem: Problem, options: DctwOptions, progress: Progress) -> Alignment:
    """With a model in the problem, its networks are applied as they are."""
    progress.report(0, "Loading PyTorch")
    from dctw_gui.methods.deep import aligning

    return aligning.align(problem, options, progress)


def has_feature_maps(model: Model) -> bool:
    return any(network["picture_shape"] for network in model.settings.get("networks", ()))


METHODS = (
    Method(
        name="dctw",
        title="Deep canonical time warping",
        summary="Trains a network for each recording until their outputs move together, and warps between "
        "those. For recordings whose relation is not linear. Its model can be saved and used again.",
        options=DctwOptions,
        run=dctw,
        rank=50,
        learns_space=True,
        respects_anchors=True,
        wanted_features=lambda options: "pixels" if options.network == "conv" else None,
    ),
)

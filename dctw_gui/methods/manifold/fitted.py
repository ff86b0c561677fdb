"""What `gplvm` and `energy` learn, and how it is kept in an alignment's model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from dctw_gui.core.arrays import Floats, Ints
from dctw_gui.core.model import Model
from dctw_gui.methods.manifold.groups import members_of
from dctw_gui.methods.manifold.space import LatentSpace
from dctw_gui.methods.manifold.takes import Takes, read_at
from dctw_gui.warping.bases import sigmoid_log_bases

MANIFOLD_METHODS = ("gplvm", "energy")
PERCENT = np.linspace(0, 100, 101)


@dataclass(frozen=True, eq=False)
class Manifold:
    """Takes, their warps and groups, and the latent maps of them with and without alignment.

    Where a method takes `aligned`, False gives the same thing for takes that are only stretched evenly.
    """

    takes: Takes
    weights: Floats
    """(takes, bases): each take's warp is this mix of `sigmoid_log_bases`."""
    groups: Ints
    group_names: tuple[str, ...]
    agreement: Floats
    """For each take, the share of its movement that the rest of its group explains; 0 if it is alone."""
    aligned_space: LatentSpace
    plain_space: LatentSpace

    @cached_property
    def members(self) -> list[Ints]:
        """The takes of each group."""
        return members_of(self.groups)

    def describe_group(self, group: int) -> str:
        members = self.members[group]
        size = (
            f"{len(members)} takes, {self.agreement[members].mean():.0%} alike"
            if len(members) > 1
            else "1 take"
        )
        return f"Group {self.group_names[group]} ({size})"

    def space(self, *, aligned: bool = True) -> LatentSpace:
        return self.aligned_space if aligned else self.plain_space

    def warps(self, rows: int = len(PERCENT), *, aligned: bool = True) -> Floats:
        """(takes, rows): how far each take has got, from 0 to 1, at even steps of the shared clock."""
        bases = sigmoid_log_bases(rows, self.weights.shape[1])
        return self.weights @ bases.T if aligned else np.tile(bases[:, 0], (len(self.weights), 1))

    def seconds(self, rows: int = len(PERCENT), *, aligned: bool = True) -> Floats:
        """The same, on each take's own clock."""
        return self.takes.time_map(self.warps(rows, aligned=aligned)).seconds.T

    def sequences(self, rows: int = len(PERCENT), *, aligned: bool = True) -> Floats:
        """(takes, rows, channels)."""
        return read_at(self.takes.values, self.warps(rows, aligned=aligned))

    def generate(self, point: ArrayLike, rows: int = len(PERCENT), *, aligned: bool = True) -> Floats:
        """The (rows, channels) sequence that the model expects at a latent point."""
        shares = self.space(aligned=aligned).blend(point)
        sequence = np.tensordot(shares, self.sequences(rows, aligned=aligned), 1)
        rotations = self.takes.quaternion_columns
        sizes = np.linalg.norm(self.takes.values[0, 0, rotations], axis=-1, keepdims=True)
        sequence[:, rotations] *= sizes / np.linalg.norm(sequence[:, rotations], axis=-1, keepdims=True)
        return sequence

    def to_model(self, method: str) -> Model:
        spaces = {"aligned": self.aligned_space, "plain": self.plain_space}
        settings = {
            "names": list(self.takes.names),
            "channels": list(self.takes.channels),
            "group_names": list(self.group_names),
            **{f"{name}_kernel": [space.signal, space.noise] for name, space in spaces.items()},
        }
        arrays = {
            "values": self.takes.values,
            "spans": self.takes.spans,
            "weights": self.weights,
            "groups": self.groups,
            "agreement": self.agreement,
            **{f"{name}_points": space.points for name, space in spaces.items()},
        }
        return Model(method, settings, arrays)

    @classmethod
    def from_model(cls, model: Model | None) -> Manifold | None:
        """Read an alignment's model back; None if it came from another kind of method."""
        if model is None or model.method not in MANIFOLD_METHODS:
            return None
        settings, arrays = model.settings, model.arrays
        takes = Takes(
            arrays["values"], arrays["spans"], tuple(settings["names"]), tuple(settings["channels"])
        )
        aligned, plain = (
            LatentSpace(arrays[f"{name}_points"], *settings[f"{name}_kernel"])
            for name in ("aligned", "plain")
        )
        names = tuple(settings["group_names"])
        return cls(takes, arrays["weights"], arrays["groups"], names, arrays["agreement"], aligned, plain)

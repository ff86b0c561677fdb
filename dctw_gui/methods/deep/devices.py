"""Where the networks run."""

from collections.abc import Callable
from dataclasses import replace

import torch

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.errors import InputError


def find_device(name: str) -> torch.device:
    """The device of that name; for "auto", a GPU if there is one."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        return torch.device(next(kind for kind, there in present.items() if there))
    if not present.get(name):
        raise InputError(f"The device '{name}' is not available to PyTorch on this machine. Use auto or cpu.")
    return torch.device(name)


def on_device(name: str, work: Callable[[torch.device], Alignment]) -> Alignment:
    """Do the work on the named device, and again on the CPU if the GPU cannot do it."""
    device = find_device(name)
    try:
        with torch.enable_grad():
            return replace(work(device), device=device.type)
    except RuntimeError as error:
        full = "out of memory" in str(error)  # MPS has no error type of its own for this
        if device.type == "cpu" or not (full or isinstance(error, NotImplementedError)):
            raise
    cause = "ran out of memory" if full else "lacks an operation that is needed"
    alignment = on_device("cpu", work)
    return replace(alignment, notes=(*alignment.notes, f"The GPU {cause}, so this ran on the CPU."))

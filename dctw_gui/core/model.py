"""What a method learned, in a form that saves without pickle."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Model:
    method: str
    settings: Mapping[str, Any]
    """Only what JSON can hold."""
    arrays: Mapping[str, NDArray[Any]]
    """Numeric arrays, such as weights."""

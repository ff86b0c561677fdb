"""Options declared once; forms, command-line flags, checks and the reference page are made from them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Self, TypeVar, get_type_hints

from dctw_gui.core.errors import InputError

Value = bool | int | float | str
V = TypeVar("V", bound=Value)

_ACCEPTED = {
    bool: (bool, "true or false"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "text"),
}


def option(
    default: V,
    help: str,
    *,
    choices: tuple[str, ...] = (),
    minimum: float = -math.inf,
    maximum: float = math.inf,
) -> V:
    """Declare a field of an `Options` class. `help` is shown to users, in plain words."""
    limits = {"help": help, "choices": choices, "minimum": minimum, "maximum": maximum}
    return field(default=default, metadata=limits)


@dataclass(frozen=True)
class OptionSpec:
    """All that is known about one option."""

    name: str
    type: type
    default: Value
    help: str
    choices: tuple[str, ...]
    minimum: float
    maximum: float

    def check(self, value: Any) -> None:
        accepted, allowed = _ACCEPTED[self.type]
        if isinstance(value, accepted):
            if self.choices and value not in self.choices:
                allowed = "one of " + ", ".join(self.choices)
            elif isinstance(value, int | float) and not self.minimum <= value <= self.maximum:
                allowed = f"between {self.minimum:g} and {self.maximum:g}"
            else:
                return
        raise InputError(f"Option '{self.name}' must be {allowed}, not {value!r}.")


@dataclass(frozen=True)
class Options:
    """Base of every set of options. Fields are bool, int, float or str, and are made with `option`."""

    def __post_init__(self) -> None:
        for spec in self.specs():
            spec.check(getattr(self, spec.name))

    @classmethod
    def specs(cls) -> list[OptionSpec]:
        types = get_type_hints(cls)
        return [OptionSpec(f.name, types[f.name], getattr(cls, f.name), **f.metadata) for f in fields(cls)]

    @classmethod
    def from_values(cls, values: Mapping[str, Value]) -> Self:
        known = [f.name for f in fields(cls)]
        for name in values:
            if name not in known:
                raise InputError(f"There is no option '{name}' here. Options: {', '.join(known) or 'none'}.")
        return cls(**values)

    def changed(self) -> dict[str, Value]:
        """The values that differ from their defaults."""
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}

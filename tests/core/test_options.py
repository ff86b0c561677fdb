from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dctw_gui.core.errors import InputError
from dctw_gui.core.options import Options, option


@dataclass(frozen=True)
class Example(Options):
    rounds: int = option(5, "Rounds.", minimum=1, maximum=9)
    ridge: float = option(0.5, "Ridge.", minimum=0, maximum=1)
    start: str = option("search", "Start.", choices=("search", "line"))
    tied: bool = option(False, "Tied.")


@given(st.integers(-3, 13), st.floats(-1, 2) | st.floats())
def test_exactly_the_values_within_limits_are_taken(rounds, ridge):
    values = {"rounds": rounds, "ridge": ridge}
    if 1 <= rounds <= 9 and 0 <= ridge <= 1:
        options = Example.from_values(values)
        assert Example.from_values(options.changed()) == options
    else:
        with pytest.raises(InputError, match="between"):
            Example.from_values(values)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"rounds": 2.5}, "'rounds' must be a whole number, not 2.5"),
        ({"start": "middle"}, "one of search, line"),
        ({"tied": "yes"}, "true or false"),
        ({"ronds": 2}, "no option 'ronds'.*rounds, ridge"),
    ],
)
def test_errors_say_what_is_allowed(values, cause):
    with pytest.raises(InputError, match=cause):
        Example.from_values(values)


def test_only_changes_are_listed():
    assert Example(rounds=5, tied=True).changed() == {"tied": True}

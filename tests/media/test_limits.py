import pytest

from benchmarks.readers import OVERSIZED, read_any
from dctw_gui.core.errors import InputError


@pytest.mark.parametrize("name", OVERSIZED)
def test_input_past_a_limit_is_refused_with_its_cause(tmp_path, name):
    make, cause = OVERSIZED[name]
    make(path := tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_any(path)
    path.unlink()

import os
import subprocess
import sys

import pytest
import scipy.linalg  # noqa: F401  its own OpenBLAS
from threadpoolctl import threadpool_info, threadpool_limits

from dctw_gui.project.threads import VARIABLE, one_blas_thread


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.mark.parametrize(("chosen", "expected"), [("", 1), ("2", 2)])
def test_a_call_limits_threads_unless_the_user_chose_and_gives_them_back(monkeypatch, chosen, expected):
    monkeypatch.setenv(VARIABLE, chosen) if chosen else monkeypatch.delenv(VARIABLE, raising=False)
    with threadpool_limits(2, "blas"):
        with one_blas_thread():
            assert blas_threads() == {expected}
        assert blas_threads() == {2}


def test_the_program_limits_threads_before_numpy_loads():
    script = (
        "from dctw_gui.cli import main; main(['methods'], standalone_mode=False);"
        "import threadpoolctl; print(max(pool['num_threads'] for pool in threadpoolctl.threadpool_info()))"
    )
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    output = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    assert output.stdout.split()[-1] == b"1"

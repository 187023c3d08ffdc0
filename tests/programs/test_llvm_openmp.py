"""LLVM's OpenMP runtime, which unlike GNU's pins a thread when it is first asked anything."""

import sys

import pytest
from harness import LIBRARY, PEERS, run

PROGRAM = f"""
import ctypes, os
before = os.sched_getaffinity(0)
ctypes.CDLL("{PEERS}/libomp.so")
assert ctypes.CDLL("{LIBRARY}").tileblas_get_num_threads() >= min(2, len(before))
assert len(before) < os.cpu_count() or os.sched_getaffinity(0) == before
"""


@pytest.mark.slow
def test_binding_costs_no_thread_and_the_caller_stays_free() -> None:
    run([sys.executable, "-c", PROGRAM], {"OMP_PROC_BIND": "true"})

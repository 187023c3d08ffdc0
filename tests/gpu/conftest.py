"""Runs small Python programs under the preloaded library. They need a GPU, NumPy 2, PyTorch and CuPy."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

LIBRARY = os.environ.get("TILEBLAS_LIBRARY", str(Path(__file__).parents[2] / "build/lib/libtileblas.so"))

PRELUDE = """
import ctypes, os, sys, threading, time
import numpy as np

np.seterr(all="raise")
rng = np.random.default_rng(0)
blas = ctypes.CDLL(os.environ["LD_PRELOAD"])

def product(n=1500, dtype=np.float64):
    # Small integers make every order of summation exact, and the check needs no Level 3 call.
    a, b = rng.integers(-3, 4, (2, n, n), dtype=np.int8).astype(dtype)
    x = rng.integers(-3, 4, n).astype(np.float64)
    assert ((a @ b) @ x == a @ (b @ x)).all()

def dgemm_arguments(n, a, b, c, beta=0.0):
    a, b, c = (ctypes.c_void_p(address) for address in (a, b, c))
    return 101, 111, 111, n, n, n, ctypes.c_double(1), a, n, b, n, ctypes.c_double(beta), c, n

def earn_the_gpu():
    a = np.ones((3000, 3000))
    end = time.time() + 4
    while time.time() < end:
        a @ a
"""


class Run:
    def __init__(self, program, under=(), **settings):
        environment = {**os.environ, "LD_PRELOAD": LIBRARY, "TILEBLAS_LOG": "calls"}
        environment |= {
            name if name.isupper() else f"TILEBLAS_{name.upper()}": value for name, value in settings.items()
        }
        command = [*under, sys.executable, "-W", "ignore", "-c", PRELUDE + textwrap.dedent(program)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60, check=False)
        assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
        lines = [line for line in done.stderr.splitlines() if line.startswith("tileblas:")]
        self.log = [line.split()[1:] for line in lines if "GFLOP/s" in line]
        self.calls = [line for line in lines if line.split()[1][1:] == "gemm"]
        self.routes = [line.split()[3] for line in self.calls]
        self.warnings = [line for line in lines if "GFLOP/s" not in line]


@pytest.fixture
def run():
    if not Path("/dev/nvidiactl").exists():
        pytest.skip("there is no GPU")
    return Run


@pytest.fixture
def sanitizer():
    return [shutil.which("compute-sanitizer") or pytest.skip("compute-sanitizer is missing"), "--error-exitcode", "3"]

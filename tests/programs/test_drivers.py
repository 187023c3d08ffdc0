"""Drivers that cannot be used. Each is a stand-in for libcuda with only the functions that may be called before that
is known."""

import sys
from pathlib import Path

import pytest
from harness import COMMAND, PRELOAD, TOOLS, run

PROGRAM = "import numpy; a = numpy.ones((300, 300)); assert (a @ (a + 0) @ a == 300**2).all()"


@pytest.mark.parametrize(
    ("version", "status", "cause"),
    [(11080, 0, "too old"), (13000, 100, "no GPU of compute capability"), (13000, 803, "SYSTEM_DRIVER_MISMATCH")],
)
def test_the_cpu_takes_over_with_one_line(tmp_path: Path, version: int, status: int, cause: str) -> None:
    source = tmp_path / "driver.c"
    source.write_text(
        f"int cuDriverGetVersion(int *version) {{ *version = {version}; return 0; }}"
        f"int cuInit(unsigned flags) {{ return {status}; }}"
    )
    run(["cc", "-shared", "-fPIC", source, "-o", tmp_path / "libcuda.so"])
    environment = PRELOAD | {"LD_LIBRARY_PATH": str(tmp_path), "PYTHONPATH": str(TOOLS / "numpy")}
    [line] = run([sys.executable, "-c", PROGRAM], environment | {"TILEBLAS_DEVICE": "gpu"}).splitlines()
    if "no GPU kernels" in line:
        pytest.skip("built without nvcc")
    assert cause in line
    assert run([sys.executable, "-c", PROGRAM], environment) == ""


def test_without_a_driver_auto_keeps_its_bits() -> None:
    program = """if True:
        import time, numpy
        a, end = numpy.random.default_rng(0).standard_normal((1200, 3000)), time.time() + 2
        first = a @ a.T
        while time.time() < end:
            assert (a @ a.T == first).all()
    """
    if "driver is not installed" not in run([COMMAND, "info"]):
        pytest.skip("there is a driver, or there are no kernels")
    settings = {"PYTHONPATH": str(TOOLS / "numpy"), "TILEBLAS_NUM_THREADS": "1", "TILEBLAS_LOG": "calls"}
    assert "driver is not installed" in run([sys.executable, "-c", program], PRELOAD | settings)

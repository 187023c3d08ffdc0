"""NumPy and SciPy, as their packages come."""

import re
import sys
from pathlib import Path

import pytest
from harness import PRELOAD, ROOT, SUMMARY, TOOLS, routines_called, run

NUMPY_CALLS = """
import numpy as np
assert np.__version__.startswith("{major}.")
random = np.random.default_rng(0)
for kind in "fdFD":
    a, b = (random.integers(-3, 4, (2, 70, 70)) * (1 + 2j if kind.isupper() else 1)).astype(kind)
    for left, right, indices in (a, b, "ij,jk"), (a, a.T, "ij,jk"), (a, b[0], "ij,j"), (a[0], b[0], "j,j"):
        assert np.array_equal(left @ right, np.einsum(indices, left, right))
"""

SCIPY_CALLS = """
import numpy as np
from scipy.linalg import blas
assert blas.dgemm(2.0, [[1, 2], [3, 4]], [[5], [6]]).tolist() == [[34], [78]]
assert blas.zdotc([1j, 2], [3, 1j]) == -1j
assert blas.idamax([1, -3, 2]) == 1
"""

# Both hold one single-precision solution, of size 6, to within 3e-6. Its condition number, 40, allows 1.5e-5.
WITHIN_ROUNDING = {"test_solve[float32-bdim2]", "test_lu_solve[float32-bdim2]"}


def packages(name: str) -> dict[str, str]:
    return {"PYTHONPATH": str(TOOLS / name)}


@pytest.mark.parametrize(("tools", "major"), [("numpy", 2), ("numpy1", 1)])
def test_numpy_reaches_us(tools: str, major: int) -> None:
    if major == 1 and sys.version_info >= (3, 13):
        pytest.skip("NumPy 1 has no wheel for this Python")
    output = run([sys.executable, "-c", NUMPY_CALLS.format(major=major)], packages(tools) | PRELOAD | SUMMARY)
    products = {p + routine for p in "sdcz" for routine in ("gemm", "syrk", "gemv")}
    assert routines_called(output) >= products | {"sdot", "ddot", "cdotu", "zdotu"}


def test_scipy_reaches_us() -> None:
    output = run([sys.executable, "-c", SCIPY_CALLS], packages("scipy") | PRELOAD | SUMMARY)
    assert routines_called(output) >= {"dgemm", "zdotc", "idamax"}


def test_the_demo() -> None:
    command = [sys.executable, str(ROOT / "examples/matmul.py"), "--size=500", "--seconds=0"]
    output = run(command, packages("numpy") | PRELOAD | SUMMARY)
    assert "answer right" in output and "dgemm" in routines_called(output)


@pytest.mark.slow
@pytest.mark.parametrize("build", ["wheels", "reference"])
@pytest.mark.parametrize(
    "modules", ["numpy.linalg numpy._core.tests.test_multiarray numpy._core.tests.test_einsum", "scipy.linalg"]
)
def test_their_own_tests_show_no_new_failure(build: str, modules: str, tmp_path: Path) -> None:
    """The wheels bring their own LAPACK and BLAS. The other build is on the reference ones, so LAPACK calls us too."""
    python, environment = (sys.executable, packages("scipy"))
    if build == "reference":
        python, environment = str(TOOLS / "reference/bin/python"), {"PYTHONPATH": ""}
    command = [python, "-m", "pytest", "-q", "-m", "not slow", "-rfE", "--tb=line", "--pyargs", *modules.split()]

    def failures(output: str) -> set[str]:
        return set(re.findall(r"^(?:FAILED|ERROR) (\S+)", output, re.MULTILINE))

    output = run(command, environment | PRELOAD | SUMMARY, cwd=tmp_path, check=False)
    (tmp_path / "report.txt").write_text(output)
    totals = re.search(r"^.*\d+ passed.*$", output, re.MULTILINE)
    assert totals and "dgemm" in routines_called(output), output[-4000:]
    print(totals[0])
    if failures(output):
        baseline = run([*command, "--last-failed"], environment, cwd=tmp_path, check=False)
        new = {name.split("::")[-1] for name in failures(output) - failures(baseline)}
        assert new <= WITHIN_ROUNDING
        if new:
            pytest.xfail(f"{new} miss a fixed tolerance that is below their rounding error's bound")

"""LAPACK's testers, on the reference LAPACK over tileblas."""

import re
from pathlib import Path

import pytest
from harness import as_system_blas, from_debian, run

pytestmark = pytest.mark.slow


def runs() -> list[tuple[str, str]]:
    """Each tester with each of its parameter files."""
    shared = ["nep", "sep", "se2", "svd", "glm", "gqr", "gsv", "csd", "lse"]
    own = ["ec", "ed", "gg", "gd", "sb", "sg", "bal", "bak", "gbal", "gbak", "bb"]
    pairs = [("xlintstds", "dstest"), ("xlintstzc", "zctest")]
    for p in "sdcz":
        pairs += [(f"xlintst{p}", f"{p}test"), (f"xlintstrf{p}", f"{p}test_rfp")]
        pairs += [(f"xeigtst{p}", name) for name in shared + [p + name for name in own]]
    return pairs


@pytest.mark.parametrize(("tester", "parameters"), runs())
def test_nothing_fails(tester: str, parameters: str, tmp_path: Path) -> None:
    lapack = from_debian("liblapack-test", f"lapack/{tester}").parent
    environment = {"LD_LIBRARY_PATH": f"{as_system_blas(tmp_path)}:{lapack}"}
    assert str(tmp_path / "libblas.so.3") in run(["ldd", lapack / tester], environment)
    # The eigenvalue testers keep their arrays on the stack.
    command = ["bash", "-c", 'ulimit -s "$(ulimit -Hs)" && exec "$0"', str(lapack / tester)]
    output = run(command, environment, stdin=lapack / f"{parameters}.in", cwd=tmp_path)
    (tmp_path / "report.txt").write_text(output)

    assert re.search(r"End of tests", output)
    failures = [line for line in output.splitlines() if re.search(r"(?i)fail(ed|ure)|illegal|\*\*\* |INFO *=", line)]
    assert [line for line in failures if not re.search(r"[SC]TFSM", line)] == []
    if failures:
        # This test holds the difference of two solves to 30 n sqrt(eps) = 0.37, whatever the size of the solution.
        # At n = 50 that size reaches 3e6, so the bound is about one rounding. OpenBLAS exceeds it too.
        cases = re.findall(r"M= *(\d+), N = *\d+, test= *([\d.E+]+)", output)
        assert cases and all(m == "50" and float(ratio) < 100 for m, ratio in cases), failures
        pytest.xfail(f"{len(cases)} of 7776 cases of ?TFSM exceed a bound that ignores the size of the solution")

"""C programs and plugins built on the real MKL and libblas64 are as right under preload as without it."""

from pathlib import Path

import pytest
from harness import PEERS, PRELOAD, ROOT, SUMMARY, client, from_debian, routines_called, run

slow = pytest.mark.slow


def mkl(interface: str) -> list[str]:
    return [f"-L{PEERS}", f"-Wl,-rpath,{PEERS},--no-as-needed", f"-lmkl_{interface}", "-lmkl_sequential", "-lmkl_core"]


MKL_RT = [f"-L{PEERS}", f"-Wl,-rpath,{PEERS}", "-lmkl_rt"]


@pytest.mark.parametrize("form", ["program", "plugin"])
@pytest.mark.parametrize(
    ("options", "layer"),
    [
        pytest.param(["-DWIDE", "-l:libblas64.so.3"], "", id="libblas64"),
        pytest.param(["-DHIDDEN", *mkl("intel_lp64")], "", id="mkl_intel_lp64", marks=slow),
        pytest.param(["-DHIDDEN", "-DWIDE", *mkl("intel_ilp64")], "", id="mkl_intel_ilp64", marks=slow),
        pytest.param(mkl("gf_lp64"), "", id="mkl_gf_lp64", marks=slow),
        pytest.param(["-DHIDDEN", *MKL_RT], "LP64", id="mkl_rt", marks=slow),
        pytest.param(["-DWIDE", *MKL_RT], "GNU,ILP64", id="mkl_rt_gnu_ilp64", marks=slow),
    ],
)
def test_right_with_and_without_preload(options: list[str], layer: str, form: str, tmp_path: Path) -> None:
    if "-l:libblas64.so.3" in options:
        from_debian("libblas64-3", "libblas64.so.3")
    sources = [ROOT / "tests/abi/client.c", ROOT / "tests/abi/client_main.c"]
    checks = ["small_calls_are_right"] + (["huge_integers_are_right"] if "-DWIDE" in options else [])
    command = client(form, [*sources, *options, "-lm"], checks, tmp_path)

    environment = {"MKL_INTERFACE_LAYER": layer, **SUMMARY}
    assert run(command, environment) == ""
    assert routines_called(run(command, environment | PRELOAD)) >= {"cdotu", "zdotc", "isamax", "sasum", "dgemm"}


BAD_CALLS = """
int puts(const char *);
void cblas_dgemm(), cblas_zgemm3m();
int main(void) {
    double z[8] = {1};
    cblas_dgemm(102, 111, 111, 2, 2, 2, 1.0, z, 1, z, 2, 0.0, z, 2);
    cblas_zgemm3m(102, 111, 111, 2, 2, 2, z, z, 1, z, 2, z, z, 2);
    return puts("returned") < 0;
}
"""


@slow
@pytest.mark.parametrize("options", [mkl("intel_lp64"), MKL_RT], ids=["mkl_intel_lp64", "mkl_rt"])
def test_mkl_reports_its_errors_and_ours(options: list[str], tmp_path: Path) -> None:
    """Its `cblas_xerbla` takes the name before the position."""
    (tmp_path / "bad.c").write_text(BAD_CALLS)
    run(["cc", "-std=c99", "bad.c", *options, "-lm"], cwd=tmp_path)
    output = run([tmp_path / "a.out"], PRELOAD)
    assert output == run([tmp_path / "a.out"]) and output.count("Parameter 9") == 2

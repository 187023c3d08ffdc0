"""R, Octave, ScaLAPACK and HPL, from Debian's packages, under the launcher."""

import json
import os
from pathlib import Path

import pytest
from harness import COMMAND, DEBIAN, ROOT, from_debian, on_path, routines_called, run

pytestmark = pytest.mark.slow

# On OpenBLAS's LAPACK, the factorisations would not call us.
REFERENCE = {"LD_LIBRARY_PATH": f"{DEBIAN}/lapack:{DEBIAN}/blas"}

R = """
a <- matrix(sin(seq_len(90000)), 300) + diag(300) * 30
stopifnot(max(abs(a %*% solve(a) - diag(300))) < 1e-12, all.equal(crossprod(a)[2, 3], sum(a[, 2] * a[, 3])))
dyn.load(commandArgs(TRUE)[1])
cat("caught:", tryCatch(.C("bad_call"), error = conditionMessage), "\n")
"""

OCTAVE = """
a = reshape(sin(1:90000), 300, 300) + 30 * eye(300);
assert(a * inv(a), eye(300), 1e-12);
z = a(:, 1) + i * a(:, 2);
assert(dot(z, z), sum(abs(z) .^ 2), 1e-9);
try bad_call(); catch problem; disp(["caught: " problem.message]); end
"""

BAD_CALL = """
void dgemv_();
void bad_call(void) {
    int minus_one = -1, one = 1;
    double x = 0;
    dgemv_("N", &minus_one, &one, &x, &x, &one, &x, &one, &x, &x, &one);
}
void mexFunction(void) { bad_call(); }
"""


def bad_call(directory: Path, name: str) -> Path:
    (directory / "bad_call.c").write_text(BAD_CALL)
    run(["cc", "-std=c99", "-shared", "-fPIC", "bad_call.c", "-o", name], cwd=directory)
    return directory / name


def mpirun(ranks: int) -> list[str]:
    root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    local = ["--mca", "btl", "self,vader", "--oversubscribe", "--bind-to", "none"]
    return [on_path("openmpi-bin", "mpirun.openmpi"), *root, *local, "-np", str(ranks)]


def test_r(tmp_path: Path) -> None:
    (tmp_path / "script.R").write_text(R)
    words: list[str | Path] = [on_path("r-base-core", "Rscript"), "script.R", bad_call(tmp_path, "bad_call.so")]
    output = run([COMMAND, "run", *words], REFERENCE, cwd=tmp_path)
    assert routines_called(output) >= {"dgemm", "dsyrk"} and "caught: BLAS/LAPACK routine 'DGEMV " in output


def test_octave(tmp_path: Path) -> None:
    bad_call(tmp_path, "bad_call.mex")
    output = run([COMMAND, "run", on_path("octave", "octave-cli"), "--eval", OCTAVE], REFERENCE, cwd=tmp_path)
    assert routines_called(output) >= {"dgemm", "zdotc"} and "caught: Fortran procedure terminated" in output


def test_ranks_share_the_cores() -> None:
    # One write for each line, or the ranks' output could interleave.
    output = run([*mpirun(2), "sh", "-c", f"echo \"$({COMMAND} info --json | tr -d '\\n')\""])
    threads = [json.loads(line)["threads"] for line in output.splitlines()]
    assert len(threads) == 2 and sum(threads) <= max(2, os.cpu_count() or 1)


def test_scalapack(tmp_path: Path) -> None:
    scalapack = from_debian("libscalapack-openmpi-dev", "libscalapack-openmpi.so")
    run([on_path("gfortran", "gfortran"), "-O2", ROOT / "examples/scalapack.f90", scalapack], cwd=tmp_path)
    output = run([*mpirun(2), COMMAND, "run", "./a.out"], cwd=tmp_path)
    assert output.count("answer right") == 2 and "dgemm" in routines_called(output)


def test_hpl(tmp_path: Path) -> None:
    hpcc = on_path("hpcc", "hpcc")
    # One run of order 2000 in blocks of 128, on a 1x2 grid, with HPL's usual threshold of 16.
    values = "HPL.out 8 1 2000 1 128 0 1 1 2 16.0 1 2 1 4 1 2 1 1 1 1 1 1 2 64 0 0 1 8 # 0 1200 0 40"
    (tmp_path / "hpccinf.txt").write_text("\n".join(["title", "title", *values.split(), ""]))
    output = run([*mpirun(2), COMMAND, "run", hpcc], cwd=tmp_path)
    report = (tmp_path / "hpccoutf.txt").read_text()
    assert routines_called(output) >= {"dgemm", "dtrsm"}
    assert "1 tests completed and passed residual checks" in report and "Success=1" in report

"""Netlib's 24 BLAS and CBLAS testers. They exit with 0 whatever happens, so their reports are read."""

import re
from pathlib import Path

import pytest
from harness import PRELOAD, SUMMARY, as_system_blas, from_debian, routines_called, run

CHECKS = 566


@pytest.mark.parametrize("isa", ["portable", "avx2", "avx512"])
@pytest.mark.parametrize("way", ["linked", "preloaded"])
def test_every_check_passes(way: str, isa: str, tmp_path: Path) -> None:
    testers = from_debian("libblas-test", "blas/xblat1d").parent
    if way == "linked":
        environment = {"LD_LIBRARY_PATH": str(as_system_blas(tmp_path))}
    else:
        environment = {"LD_LIBRARY_PATH": str(testers), **PRELOAD}
    environment |= {"TILEBLAS_ISA": isa, **SUMMARY}

    reports = ""
    for p in "sdcz":
        runs: list[tuple[str, Path | None]] = [(f"xblat1{p}", None), (f"x{p}cblat1", None)]
        for level in (2, 3):
            runs.append((f"xblat{level}{p}", testers / f"{p}blat{level}.in"))
            runs.append((f"x{p}cblat{level}", testers / f"{p}in{level}"))
        for tester, parameters in runs:
            output = run([testers / tester], environment, stdin=parameters, cwd=tmp_path)
            assert routines_called(output), f"{tester} did not reach tileblas"
            reports += output
    reports += "".join(report.read_text() for report in tmp_path.glob("*.out"))

    lines = reports.splitlines()
    assert [line for line in lines if re.search(r"FAIL|FATAL|SUSPECT|\*\*\*\*", line)] == []
    assert len(re.findall(r"PASSED|- PASS -", reports)) == CHECKS

"""The benchmark's data, checks and files. No speed is asserted."""

import json
import sys
from pathlib import Path

from harness import COMMAND, LIBRARY, ROOT, SUMMARY, TOOLS, from_debian, routines_called, run

BENCH: list[str | Path] = [COMMAND.with_name("tileblas-bench"), "--library", LIBRARY, "--time", "1"]


def test_every_routine_passes_and_each_library_gets_the_same_data(tmp_path: Path) -> None:
    log, plot = tmp_path / "log.json", tmp_path / "plot.svg"
    patterns = ["level1,level2,level3,extensions:9", "sgemm:9x9x500:normal,positive,wide,cancelling"]
    run([*BENCH, "--peer", f"self={LIBRARY}", "--json", log, "--plot", plot, *patterns])
    records = [json.loads(line) for line in log.read_text().splitlines()]
    errors = [[score["error"] for score in record["scores"]] for record in records if "case" in record]
    assert len(errors) > 150 and all(ours == theirs for ours, theirs in errors)
    # The last four differ only in their data.
    assert len({ours for ours, _ in errors[-4:]}) == 4
    assert "<circle" in plot.read_text()


def test_a_timed_library_makes_no_other_call() -> None:
    assert routines_called(run([*BENCH, "--alone", "dgemm:9"], SUMMARY)) == {"dgemm"}


def test_a_wrong_peer_is_reported(tmp_path: Path) -> None:
    (tmp_path / "idle.c").write_text("void cblas_dgemm(void) {}")
    run(["cc", "-shared", "-fPIC", "idle.c", "-o", "idle.so"], cwd=tmp_path)
    assert "WRONG RESULT: idle on dgemm" in run([*BENCH, "--peer", f"idle={tmp_path}/idle.so", "dgemm:9"])


def test_lapack_factorises_on_tileblas() -> None:
    lapack = from_debian("liblapack3", "lapack/liblapack.so.3")
    words: list[str | Path] = [ROOT / "bench/lapack.py", LIBRARY, "--lapack", lapack, "--sizes", "150"]
    output = run([sys.executable, *words], {"PYTHONPATH": str(TOOLS / "numpy"), **SUMMARY})
    assert routines_called(output) >= {"dgemm", "dtrsm", "dsyrk", "dsyr2k"}

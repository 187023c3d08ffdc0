"""Programs and plugins that call the extensions of the real MKL and OpenBLAS are right under preload too."""

from pathlib import Path

import pytest
from harness import DEBIAN, PEERS, PRELOAD, SUMMARY, client, routines_called, run

OF_MKL = {"dgemm_batch", "sbgemm", "idamin"}
COPIES = {"domatcopy", "dimatcopy"}


@pytest.mark.slow
@pytest.mark.parametrize("form", ["program", "plugin"])
@pytest.mark.parametrize(
    ("library", "options", "layer", "ours"),
    [
        pytest.param(PEERS / "libmkl_rt.so", ["-DMKL"], "LP64", OF_MKL, id="mkl"),
        pytest.param(PEERS / "libmkl_rt.so", ["-DMKL", "-DWIDE"], "ILP64", OF_MKL, id="mkl_ilp64"),
        pytest.param(PEERS / "libopenblas.so.0", ["-DTRANSPOSES"], "", COPIES, id="openblas_0.3.34"),
        pytest.param(DEBIAN / "openblas-pthread/libopenblas.so.0", [], "", COPIES | {"dgeadd"}, id="openblas_0.3.21"),
    ],
)
def test_right_with_and_without_preload(
    library: Path, options: list[str], layer: str, ours: set[str], form: str, tmp_path: Path
) -> None:
    if not library.exists():
        pytest.skip(f"{library} is not installed")
    words: list[str | Path] = [*options, Path(__file__).with_name("extensions.c"), library]
    command = client(form, [*words, f"-Wl,-rpath,{library.parent}"], ["extensions_are_right"], tmp_path)

    environment = {"MKL_INTERFACE_LAYER": layer, "MKL_THREADING_LAYER": "SEQUENTIAL", **SUMMARY}
    assert run(command, environment) == ""
    assert routines_called(run(command, environment | PRELOAD)) == ours

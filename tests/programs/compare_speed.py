"""Times two OpenMP programs on OpenBLAS, and then with tileblas preloaded."""

import re
import sys
import tempfile
from pathlib import Path

from harness import PEERS, PRELOAD, ROOT, SUMMARY, TOOLS, routines_called, run

HERE = Path(__file__).parent


def compare(command: list[str | Path], environment: dict[str, str]) -> None:
    assert "dgemm" in routines_called(run(command, environment | PRELOAD | SUMMARY)), "tileblas was not reached"
    theirs, ours = (dict(re.findall(r"(.+): ([\d.]+)", run(command, environment | extra))) for extra in ({}, PRELOAD))
    for work in theirs:
        before, after = float(theirs[work]), float(ours[work])
        print(f"{work:<24} OpenBLAS {before:.3f} s   tileblas {after:.3f} s   {before / after:.2f}x")


def main() -> None:
    compare([sys.executable, HERE / "kmeans.py"], {"PYTHONPATH": str(TOOLS / "scipy")})
    with tempfile.TemporaryDirectory() as directory:
        program = Path(directory) / "program"
        openblas = [str(PEERS / "libopenblas.so.0"), f"-Wl,-rpath,{PEERS}"]
        run(["cc", "-O2", "-fopenmp", f"-I{ROOT}/include", HERE / "openmp_products.c", *openblas, "-o", program])
        compare([program], {"OMP_PROC_BIND": "true"})


if __name__ == "__main__":
    main()

"""Times cblas_sbgemm beside PyTorch's bfloat16 product on the CPU. Both use AMX where they can."""

import argparse
import ctypes
import os
import time
from collections.abc import Callable

import torch

ROW_MAJOR, PLAIN, TRANS = 101, 111, 112
FLOOR = 0.8
ROUNDS = 3


def fastest(call: Callable[[], object], seconds: float) -> float:
    """The best of as many calls as fit, once the other library's threads have stopped spinning."""
    time.sleep(0.03)
    best, deadline = float("inf"), time.perf_counter() + seconds
    while (start := time.perf_counter()) < deadline:
        call()
        best = min(best, time.perf_counter() - start)
    return best


def race(library: ctypes.CDLL, n: int, trans: int, seconds: float) -> list[float]:
    """The TFLOP/s of tileblas, whose result is float, and of PyTorch, which rounds its own to bfloat16."""
    a, b = (torch.rand(2, n, n) * 2 - 1).bfloat16()
    right, ours, theirs = b.T if trans == TRANS else b, torch.empty(n, n), torch.empty_like(a)
    x, y, z = (ctypes.c_void_p(matrix.data_ptr()) for matrix in (a, b, ours))
    arguments = ROW_MAJOR, PLAIN, trans, n, n, n, ctypes.c_float(1), x, n, y, n, ctypes.c_float(0), z, n
    calls = [lambda: library.cblas_sbgemm(*arguments), lambda: torch.mm(a, right, out=theirs)]
    rounds = [[fastest(call, seconds / ROUNDS) for call in calls] for _ in range(ROUNDS)]

    rows, wide = a[:: max(n // 16, 1)].double(), right.double()
    if not ((ours[:: max(n // 16, 1)] - rows @ wide).abs() <= n * 2.0**-23 * (rows.abs() @ wide.abs())).all():
        raise RuntimeError(f"the product of order {n} is wrong")
    return [2e-12 * n**3 / min(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="libtileblas.so")
    parser.add_argument("--sizes", nargs="+", type=int, default=[256, 512, 1000, 2048, 4096])
    parser.add_argument("--threads", nargs="+", type=int, default=[len(os.sched_getaffinity(0))])
    parser.add_argument("--seconds", type=float, default=0.3, help="for each case and library")
    options = parser.parse_args()
    os.environ["TILEBLAS_DEVICE"] = "cpu"
    library, ratios = ctypes.CDLL(options.library), []

    print(f"PyTorch {torch.__version__}\nthreads      n      tileblas  PyTorch")
    for threads in options.threads:
        torch.set_num_threads(threads)
        library.tileblas_set_num_threads(threads)
        for n in options.sizes:
            for name, trans in ("NN", PLAIN), ("NT", TRANS):
                ours, theirs = race(library, n, trans, options.seconds)
                ratios.append(ours / theirs)
                print(f"{threads:7} {n:6} {name} {ours:10.3f} {theirs:8.3f} TFLOP/s {ratios[-1]:6.2f}x", flush=True)
    print("met" if min(ratios) >= FLOOR else "MISSED", f"{min(ratios):.2f}: none under {FLOOR}x")


if __name__ == "__main__":
    main()

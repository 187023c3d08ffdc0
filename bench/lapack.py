"""Times LAPACK's factorisations, and NumPy's products, on several BLAS libraries, each in a process of its own."""

import argparse
import ctypes
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
# Factorises a matrix in place, and returns a function that solves systems with the factors.
Factorise = Callable[["Lapack", Array], Callable[[Array], Array]]


class Lapack:
    """The reference LAPACK, on whatever the loader finds as libblas.so.3."""

    def __init__(self, path: str) -> None:
        self.library = ctypes.CDLL(path)

    def __call__(self, name: str, *arguments: int | bytes | NDArray[np.generic]) -> None:
        info = ctypes.c_int()
        passed = [self.by_reference(argument) for argument in arguments]
        lengths = [ctypes.c_size_t(1) for argument in arguments if isinstance(argument, bytes)]
        self.library[f"{name}_"](*passed, ctypes.byref(info), *lengths)
        if info.value != 0:
            raise RuntimeError(f"{name} returned {info.value}")

    @staticmethod
    def by_reference(argument: int | bytes | NDArray[np.generic]) -> object:
        if isinstance(argument, np.ndarray):
            return ctypes.c_void_p(argument.ctypes.data)
        return argument if isinstance(argument, bytes) else ctypes.byref(ctypes.c_int(argument))

    def solve(self, name: str, *arguments: int | bytes | NDArray[np.generic], b: Array) -> Array:
        x = b.copy()
        self(name, *arguments, x, len(x))
        return x


def lu(lapack: Lapack, a: Array) -> Callable[[Array], Array]:
    n, pivots = len(a), np.empty(len(a), np.int32)
    lapack("dgetrf", n, n, a, n, pivots)
    return lambda b: lapack.solve("dgetrs", b"N", n, 1, a, n, pivots, b=b)


def cholesky(lapack: Lapack, a: Array) -> Callable[[Array], Array]:
    n = len(a)
    lapack("dpotrf", b"L", n, a, n)
    return lambda b: lapack.solve("dpotrs", b"L", n, 1, a, n, b=b)


def qr(lapack: Lapack, a: Array) -> Callable[[Array], Array]:
    n, tau, work = len(a), np.empty(len(a)), np.empty(128 * len(a) + 8192)
    lapack("dgeqrf", n, n, a, n, tau, work, len(work))

    def solve(b: Array) -> Array:
        y = b.copy()
        lapack("dormqr", b"L", b"T", n, 1, n, a, n, tau, y, n, work, 1)
        return lapack.solve("dtrtrs", b"U", b"N", b"N", n, 1, a, n, b=y)

    return solve


def eigen(lapack: Lapack, a: Array) -> Callable[[Array], Array]:
    n, values = len(a), np.empty(len(a))
    work, integers = np.empty(2 * n * n + 128 * n + 8192), np.empty(5 * n + 3, np.int32)
    lapack("dsyevd", b"V", b"L", n, a, n, values, work, len(work), integers, len(integers))
    return lambda b: a @ (b @ a / values)


FACTORISATIONS: dict[str, Factorise] = {"lu": lu, "cholesky": cholesky, "qr": qr, "eigen": eigen}


def positive_definite(n: int) -> Array:
    """A random Hankel matrix, which is symmetric and quick to make, with a dominant diagonal."""
    values = np.random.default_rng(n).uniform(-1, 1, 2 * n - 1)
    a: Array = np.array(np.lib.stride_tricks.sliding_window_view(values, n)).T
    a[np.diag_indices(n)] += 4 * n**0.5
    return a


def time_factorisation(lapack: Lapack, factorise: Factorise, n: int) -> float:
    """The best of as many runs as fit half a second. The factors must solve a system."""
    x, best, deadline = np.ones(n), np.inf, time.perf_counter() + 0.5
    original = positive_definite(n)
    b = original.sum(axis=1)
    while best == np.inf or time.perf_counter() < deadline:
        a = original.copy(order="F")
        start = time.perf_counter()
        solve = factorise(lapack, a)
        best = min(best, time.perf_counter() - start)
    if not np.abs(solve(b) - x).max() < 100 * n * np.finfo(float).eps:
        raise RuntimeError("the factors are wrong")
    return best


def time_products(n: int) -> float:
    """A general product and a Gram matrix, in both real precisions."""
    seconds, x = 0.0, np.ones(n)
    for dtype in np.float64, np.float32:
        a: NDArray[np.floating] = positive_definite(n).astype(dtype, copy=False)
        start = time.perf_counter()
        products = a @ a, a @ a.T
        seconds += time.perf_counter() - start
        expected = a @ (a @ x.astype(dtype))
        if not all(np.abs(p.sum(axis=1) - expected).max() < n * np.finfo(dtype).eps * expected.max() for p in products):
            raise RuntimeError("a product is wrong")
    return seconds


def measure(lapack: str, blas: str, work: str, n: int) -> tuple[float, float]:
    """The seconds of the work alone, and of its whole process."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "libblas.so.3").symlink_to(Path(blas).resolve())
        search = [directory, str(Path(blas).resolve().parent), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
        environment = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(search)}
        if work == "numpy":
            # Only tileblas has the wheel's names. Any other library leaves NumPy on its own OpenBLAS.
            environment["LD_PRELOAD"] = "libblas.so.3"
        else:
            # The reference LAPACK is built by gfortran.
            environment["MKL_INTERFACE_LAYER"] = "GNU,LP64"
        start = time.perf_counter()
        command = [sys.executable, __file__, "--child", "--lapack", lapack, "--work", work, "--sizes", str(n)]
        seconds = float(subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout)
        return seconds, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blas", nargs="*", help="shared libraries, tileblas first")
    parser.add_argument("--lapack", default="/usr/lib/x86_64-linux-gnu/lapack/liblapack.so.3", help="the reference")
    parser.add_argument("--work", nargs="+", choices=[*FACTORISATIONS, "numpy"], default=list(FACTORISATIONS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[50, 500, 3000])
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        work, n = options.work[0], options.sizes[0]
        print(
            time_products(n) if work == "numpy" else time_factorisation(Lapack(options.lapack), FACTORISATIONS[work], n)
        )
        return
    if not options.blas:
        parser.error("name at least one BLAS library")

    print("seconds for the work (for the whole process):", *(Path(blas).name for blas in options.blas), sep="  ")
    for n in options.sizes:
        for work in options.work:
            times = [measure(options.lapack, blas, work, n) for blas in options.blas]
            ratio = f"{min(seconds for seconds, _ in times[1:]) / times[0][0]:6.2f}x" if times[1:] else ""
            print(f"{work:>8} {n:>6}", *(f"{alone:10.4g} ({whole:5.1f})" for alone, whole in times), ratio, flush=True)


if __name__ == "__main__":
    main()

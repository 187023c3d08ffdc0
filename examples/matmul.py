"""An ordinary NumPy program, which knows nothing of tileblas: it times a matrix product and checks the answer."""

import argparse
import time

import numpy as np


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=4096, help="the order of the matrices")
    parser.add_argument("--seconds", type=float, default=3, help="how long to repeat the product")
    options = parser.parse_args()
    n = options.size

    random = np.random.default_rng(0)
    a, b, c = random.random((n, n)), random.random((n, n)), np.zeros((n, n))
    times: list[float] = []
    while not times or sum(times) < options.seconds:
        start = time.perf_counter()
        np.matmul(a, b, out=c)
        times.append(time.perf_counter() - start)

    # C x = A (B x), by einsum, which calls no BLAS. All terms are positive, so each side errs by at most n eps.
    x = random.random(n)
    expected = np.einsum("ij,j", a, np.einsum("ij,j", b, x))
    error = np.max(np.abs(np.einsum("ij,j", c, x) / expected - 1))
    if not error <= 2 * n * np.finfo(float).eps:
        raise SystemExit(f"wrong answer: relative error {error:.1e}")
    rate = 2 * n**3 / min(times) / 1e9
    print(f"{n}x{n} product: {rate:,.0f} GFLOP/s, best of {len(times)}; answer right (relative error {error:.1e})")


if __name__ == "__main__":
    main()

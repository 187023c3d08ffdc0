"""Batches and narrow products under their standard names: from host memory, from the GPU's, and from both."""

import pytest
from conftest import Run
from tensors import CALLS

# Small integers keep every sum exact. `places` has a letter for each operand: host, pinned or device.
PRELUDE = (
    CALLS
    + """
        MOVES = {"h": torch.Tensor.cpu, "p": lambda x: x.cpu().pin_memory(), "d": torch.Tensor.clone}

        def placed(places, *tensors):
            return [MOVES[place](x.contiguous()) for place, x in zip(places, tensors)]

        def call(name, *arguments):
            blas[("tileblas_" if name == "bnnm" else "cblas_") + name](*converted(name, arguments))

        def halves(places, name, m, n, k, trans):
            a, b, c = integers(m, k), integers(k, n), integers(m, n)
            dtype = torch.bfloat16 if name == "sbgemm" else torch.float16
            x, y, out = placed(places, (a.T if trans == TRANS else a).to(dtype), b.to(dtype), c.float())
            call(name, ROW, trans, PLAIN, m, n, k, 3.0, x, x.shape[1], y, n, 2.0, out, n)
            assert (out.cuda() == 3 * a @ b + 2 * c).all(), (places, name, m, n, k)

        def quantised(places, m, n, k):
            a, b, offset, multiplier, expected = byte_product(m, n, k)
            x, y, out = placed(places, a, b, a.new_empty(m, n))
            call("bnnm", m, n, k, x, 120, k, y, 131, k, out, offset, n, multiplier)
            assert (out.cuda() == expected).all(), (places, m)

        def products(places, count, m, n, k, distinct):
            a, b, c = integers(count, m, k), integers(count if distinct else 1, k, n), integers(count, m, n)
            x, y, out = placed(places, a, b, c)
            operands = x, k, m * k, y, n, k * n * distinct, 2.0, out, n, m * n
            call("dgemm_batch_strided", ROW, PLAIN, PLAIN, m, n, k, 3.0, *operands, count)
            assert (out.cuda() == 3 * a @ b + 2 * c).all(), (places, count, m, n, k)

        def solves(places, count, m, n, side, uplo):
            a, order, b, x = systems(count, m, n, side, uplo)
            a, out = placed(places[::2], a, b)
            arguments = m, n, 2.0, a, order, order * order, out, n, m * n, count
            call("dtrsm_batch_strided", ROW, side, uplo, PLAIN, UNIT, *arguments)
            assert (out.cuda() == 2 * x).all(), (places, count, m, n)

        def everything(places):
            halves(places, "sbgemm", 2600, 2312, 328, PLAIN)
            halves(places, "shgemm", 777, 1001, 515, TRANS)
            halves(places, "sbgemm", 5, 3, 2, TRANS)
            quantised(places, 2600, 1111, 1515)
            for count, m, n, k in (9001, 5, 3, 7), (301, 90, 64, 100), (7, 400, 300, 350):
                products(places, count, m, n, k, distinct=True)
                products(places, count, m, n, k, distinct=False)
                solves(places, count, m, n, LEFT, LOWER)
                solves(places, count, m, n, RIGHT, UPPER)
"""
)
CALLS_IN_EVERYTHING = 16


def routes(done: Run) -> list[str]:
    return [line[2] for line in done.log if line[0].endswith(("gemm", "bnnm", "_batch"))]


@pytest.mark.parametrize("settings", [{}, {"gpu_kernels": "portable"}, {"gpu_memory": "24M"}, {"gpu_tile": "300"}])
def test_host_operands_are_offloaded(run: type[Run], settings: dict[str, str]) -> None:
    done = run(PRELUDE + "        everything('hhh'), everything('ppp')", device="gpu", **settings)
    assert (routes(done), done.warnings) == (["gpu"] * 2 * CALLS_IN_EVERYTHING, [])


def test_device_operands_go_to_the_gpu_whatever_the_settings(run: type[Run]) -> None:
    done = run(PRELUDE + "        [everything(places) for places in ('ddd', 'dhh', 'hpd')]", device="cpu")
    assert (routes(done), done.warnings) == (["gpu"] * 3 * CALLS_IN_EVERYTHING, [])


def test_the_cpu_finishes_what_the_gpu_has_no_memory_for(run: type[Run]) -> None:
    done = run(PRELUDE + "        everything('hhh')", device="gpu", gpu_memory="16K")
    assert routes(done)[0] == "fallback"
    assert len(done.warnings) == 1


def test_large_calls_earn_the_gpu_and_small_members_stay(run: type[Run]) -> None:
    program = """
        for _ in range(2):
            halves("hhh", "shgemm", 5000, 5000, 5000, PLAIN)
        quantised("hhh", 3000, 3000, 3000)
        products("hhh", 40, 300, 300, 300, distinct=True)
        products("hhh", 9001, 8, 8, 8, distinct=True)
    """
    assert routes(run(PRELUDE + program, num_threads="1"))[1:] == ["gpu", "gpu", "gpu", "cpu"]

"""Batches and narrow products under their standard names: from host memory, from the GPU's, and from both."""

import pytest
from conftest import Run

# Small integers keep every sum exact. `places` has a letter for each operand: host, pinned or device.
PRELUDE = """
        import torch
        ROW, PLAIN, TRANS, UPPER, LOWER, UNIT, LEFT, RIGHT = 101, 111, 112, 121, 122, 132, 141, 142
        MOVES = {"h": torch.Tensor.cpu, "p": lambda x: x.cpu().pin_memory(), "d": torch.Tensor.clone}

        def integers(*shape):
            return torch.randint(-2, 3, shape, device="cuda").double()

        def placed(places, *tensors):
            return [MOVES[place](x.contiguous()) for place, x in zip(places, tensors)]

        def call(name, *arguments):
            real = ctypes.c_float if name.startswith("cblas_s") else ctypes.c_double
            convert = lambda it: ctypes.c_void_p(it.data_ptr()) if torch.is_tensor(it) else it
            blas[name](*(real(it) if isinstance(it, float) else convert(it) for it in arguments))

        def halves(places, name, m, n, k, trans):
            a, b, c = integers(m, k), integers(k, n), integers(m, n)
            dtype = torch.bfloat16 if name == "sbgemm" else torch.float16
            x, y, out = placed(places, (a.T if trans == TRANS else a).to(dtype), b.to(dtype), c.float())
            call(f"cblas_{name}", ROW, trans, PLAIN, m, n, k, 3.0, x, x.shape[1], y, n, 2.0, out, n)
            assert (out.cuda() == 3 * a @ b + 2 * c).all(), (places, name, m, n, k)

        def quantised(places, m, n, k):
            a, b = (torch.randint(0, 256, (rows, k), device="cuda").byte() for rows in (m, n))
            sums = ((a.double() - 120) @ (b.double() - 131).T).long()
            offset, multiplier = -int(sums.min()), (300 << 21) // int(sums.max() - sums.min())
            x, y, out = placed(places, a, b, a.new_empty(m, n))
            call("tileblas_bnnm", m, n, k, x, 120, k, y, 131, k, out, offset, n, multiplier)
            assert (out.cuda() == (((sums + offset) * multiplier + (1 << 20)) >> 21).clamp(0, 255)).all(), (places, m)

        def products(places, count, m, n, k, distinct):
            a, b, c = integers(count, m, k), integers(count if distinct else 1, k, n), integers(count, m, n)
            x, y, out = placed(places, a, b, c)
            operands = x, k, m * k, y, n, k * n * distinct, 2.0, out, n, m * n
            call("cblas_dgemm_batch_strided", ROW, PLAIN, PLAIN, m, n, k, 3.0, *operands, count)
            assert (out.cuda() == 3 * a @ b + 2 * c).all(), (places, count, m, n, k)

        def solves(places, count, m, n, side, uplo):
            order = m if side == LEFT else n
            a, x = integers(count, order, order), integers(count, m, n)
            unit = (a.tril(-1) if uplo == LOWER else a.triu(1)) + torch.eye(order, device="cuda")
            a, out = placed(places[::2], a, unit @ x if side == LEFT else x @ unit)
            arguments = m, n, 2.0, a, order, order * order, out, n, m * n, count
            call("cblas_dtrsm_batch_strided", ROW, side, uplo, PLAIN, UNIT, *arguments)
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
CALLS = 16


def routes(done: Run) -> list[str]:
    return [line[2] for line in done.log if line[0].endswith(("gemm", "bnnm", "_batch"))]


@pytest.mark.parametrize("settings", [{}, {"gpu_kernels": "portable"}, {"gpu_memory": "24M"}, {"gpu_tile": "300"}])
def test_host_operands_are_offloaded(run: type[Run], settings: dict[str, str]) -> None:
    done = run(PRELUDE + "        everything('hhh'), everything('ppp')", device="gpu", **settings)
    assert (routes(done), done.warnings) == (["gpu"] * 2 * CALLS, [])


def test_device_operands_go_to_the_gpu_whatever_the_settings(run: type[Run]) -> None:
    done = run(PRELUDE + "        [everything(places) for places in ('ddd', 'dhh', 'hpd')]", device="cpu")
    assert (routes(done), done.warnings) == (["gpu"] * 3 * CALLS, [])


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

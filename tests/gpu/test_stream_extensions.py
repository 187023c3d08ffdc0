"""Batches and narrow products on a stream: the sizes, alignments and graphs that the conformance suite lacks."""

import pytest
from conftest import Run
from tensors import CALLS

# Small integers keep every sum exact.
PRELUDE = (
    CALLS
    + """
        def stored(x, trans, dtype):
            return (x.mT if trans == TRANS else x).to(dtype).contiguous()

        def halves(name, m, n, k, transa=PLAIN, transb=PLAIN, beta=2.0):
            a, b, c = integers(m, k), integers(k, n), integers(m, n).float()
            dtype = torch.bfloat16 if name == "sbgemm" else torch.float16
            x, y, out = stored(a, transa, dtype), stored(b, transb, dtype), c.clone()

            def work():
                out.copy_(c)
                queue(name, ROW, transa, transb, m, n, k, 3.0, x, x.shape[1], y, y.shape[1], beta, out, n)

            return work, out, 3 * a @ b + beta * c

        def quantised(m, n, k):
            a, b, offset, multiplier, expected = byte_product(m, n, k)
            out = a.new_empty(m, n)
            return lambda: queue("bnnm", m, n, k, a, 120, k, b, 131, k, out, offset, n, multiplier), out, expected

        def products(letter, count, m, n, k, transa, transb):
            a, b = integers(count, m, k), integers(count, k, n)
            dtype = torch.float32 if letter == "s" else torch.float64
            x, y, out = stored(a, transa, dtype), stored(b, transb, dtype), a.new_empty(count, m, n, dtype=dtype)
            factors = x, x.shape[2], m * k, y, y.shape[2], k * n
            arguments = ROW, transa, transb, m, n, k, 1.0, *factors, 0.0, out, n, m * n, count
            return lambda: queue(f"{letter}gemm_batch_strided", *arguments), out, a @ b

        def solves(count, m, n, side, uplo):
            a, order, b, x = systems(count, m, n, side, uplo)
            out = x.clone()

            def work():
                out.copy_(b)
                arguments = m, n, 2.0, a, order, order * order, out, n, m * n, count
                queue("dtrsm_batch_strided", ROW, side, uplo, PLAIN, UNIT, *arguments)

            return work, out, 2 * x

        both = [(first, second) for first in (PLAIN, TRANS) for second in (PLAIN, TRANS)]
        cases = [halves("sbgemm", *sizes, *ops) for sizes in [(2600, 2312, 328), (777, 1001, 515)] for ops in both]
        cases += [halves("shgemm", 520, 264, 1032, *ops, beta=0.0) for ops in both]
        cases += [quantised(*sizes) for sizes in [(2600, 2312, 400), (777, 1001, 1515), (9, 8, 32768), (5, 9, 32769)]]
        for sizes in (70001, 4, 4, 4), (9001, 5, 3, 7), (3001, 12, 16, 24), (301, 64, 64, 64), (9, 150, 70, 99):
            cases += [products(letter, *sizes, *ops) for letter in "sd" for ops in both]
            cases += [solves(*sizes[:3], side, uplo) for side in (LEFT, RIGHT) for uplo in (LOWER, UPPER)]
        cases += [products("d", 2, 400, 300, 350, PLAIN, TRANS), solves(2, 400, 350, RIGHT, UPPER)]

        def check():
            wrong = [index for index, (_, out, expected) in enumerate(cases) if (out != expected).any()]
            assert not wrong, wrong
"""
)


@pytest.mark.parametrize("settings", [{}, {"gpu_kernels": "portable"}, {"gpu_memory": "1M"}])
def test_first_calls_can_be_captured_and_replayed(run: type[Run], settings: dict[str, str]) -> None:
    program = """
        # Members this large need more memory than the cap.
        cases = cases[:-2] if "TILEBLAS_GPU_MEMORY" in os.environ else cases
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            for work, _, _ in cases:
                work()
        graph.replay()
        check()
        for work, out, _ in cases:
            out.fill_(77)
            work()
        check()
    """
    run(PRELUDE + program, **settings)


def test_a_solve_stays_finite_on_a_subnormal_diagonal(run: type[Run]) -> None:
    program = """
        a, x = (integers(50, 9, 9).triu(1) + torch.eye(9, device="cuda")) * 2.0**-1060, integers(50, 9, 7)
        b = a @ x
        queue("dtrsm_batch_strided", ROW, LEFT, UPPER, PLAIN, NON_UNIT, 9, 7, 2.0, a, 9, 81, b, 7, 63, 50)
        assert torch.equal(b, 2 * x)
    """
    run(CALLS + program)


def test_a_host_operand_is_refused(run: type[Run]) -> None:
    program = """
        host, device = torch.ones(64), torch.ones(64, device="cuda")
        assert status("sbgemm", ROW, PLAIN, PLAIN, 2, 2, 2, 1.0, host, 2, device, 2, 0.0, device[32:], 2) > 0
        assert status("strsm_batch_strided", ROW, LEFT, LOWER, PLAIN, UNIT, 2, 2, 2.0, host, 2, 4, device, 2, 4, 8) > 0
        assert (device == 1).all()
    """
    run(CALLS + program)

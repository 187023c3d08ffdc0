"""FP64 products with more and deeper squares than the conformance suite's: pairs of them, and terms that overlap."""

import pytest
from tensors import CALLS

# On 132 multiprocessors, each of these shapes makes one nearly full wave of pairs.
PROGRAM = (
    CALLS
    + """
        CONJUGATED = 113
        def matrix(letter, rows, cols, trans):
            shape = (rows, cols) if trans == PLAIN else (cols, rows)
            stored = integers(*shape) if letter == "d" else torch.complex(integers(*shape), integers(*shape))
            return stored, {PLAIN: stored, TRANS: stored.T, CONJUGATED: stored.T.conj()}[trans]

        def scalar(letter, value):
            return value if letter == "d" else (ctypes.c_double * 2)(value, 0)

        for letter, m, n, order, k in SHAPES:
            alpha, beta = scalar(letter, 2.0), scalar(letter, -1.0)
            for left, right in (PLAIN, PLAIN), (PLAIN, TRANS), (CONJUGATED, PLAIN), (TRANS, CONJUGATED):
                (a, op_a), (b, op_b) = matrix(letter, m, k, left), matrix(letter, k, n, right)
                c, _ = matrix(letter, m, n, PLAIN)
                expected = 2 * op_a @ op_b - c
                queue(letter + "gemm", ROW, left, right, m, n, k, alpha, a, a.shape[1], b, b.shape[1], beta, c, n)
                assert torch.equal(c, expected), (letter, m, left, right)
            for uplo, trans in (LOWER, PLAIN), (UPPER, TRANS):
                (a, op_a), (c, _) = matrix(letter, order, k, trans), matrix(letter, order, order, PLAIN)
                inside = torch.ones(order, order, device="cuda", dtype=torch.bool).tril()
                expected = torch.where(inside if uplo == LOWER else inside.T, 2 * op_a @ op_a.T - c, c)
                queue(letter + "syrk", ROW, uplo, trans, order, k, alpha, a, a.shape[1], beta, c, order)
                assert torch.equal(c, expected), (letter, order, uplo)
"""
)
SHAPES = [("d", 1000, 1010, 1400, 800), ("d", 945, 1001, 1299, 777), ("z", 473, 501, 651, 771)]


def test_pairs_of_squares(run):
    run(f"        SHAPES = {SHAPES}" + PROGRAM)


@pytest.mark.parametrize(("tool", "launches"), [("memcheck", 12), ("racecheck", 1)])
def test_pairs_of_squares_under_the_sanitizer(run, sanitizer, tool, launches):
    under = [*sanitizer, "--tool", tool, "--kernel-name", "kns=multiply_pairs", "--launch-count", str(launches)]
    # Without PyTorch's cache, each array is an allocation of its own.
    run(f"        SHAPES = {SHAPES[1:]}" + PROGRAM, under, PYTORCH_NO_CUDA_MEMORY_CACHING="1")


def test_a_second_term_waits_for_the_first_and_for_earlier_work(run):
    program = """
        for name, n, k in ("dsyr2k", 500, 3000), ("dsyr2k", 1400, 800), ("zher2k", 1000, 1001), ("zsyr2k", 257, 900):
            draw = lambda *shape: integers(*shape) + (1j * integers(*shape) if name[0] == "z" else 0)
            number = lambda z: z.real if name[0] == "d" else (ctypes.c_double * 2)(z.real, z.imag)
            image = (lambda it: it.mH) if name == "zher2k" else (lambda it: it.T)
            alpha, a, b, start = 2.0 if name[0] == "d" else 2 - 1j, draw(n, k), draw(n, k), draw(n, n)
            start += image(start).clone()
            c, beta = start.clone(), -1.0 if name == "zher2k" else number(-1.0)

            def update():
                a.add_(1)
                c.copy_(start)
                queue(name, ROW, LOWER, PLAIN, n, k, number(alpha), a, k, b, k, beta, c, n)

            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                update()
            for call in [update, graph.replay] * 5:
                call()
                first = alpha * a @ image(b)
                assert torch.equal(c.tril(), (first + image(first) - start).tril()), (name, n)
    """
    run(CALLS + program)

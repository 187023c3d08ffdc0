"""Levels 1 and 2 on a stream: what the conformance suite's small, synchronous calls cannot show."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import LIBRARY, Run
from tensors import CALLS

ROOT = Path(__file__).parents[2]

# Small integers keep every sum exact. `work` queues one call of each kind that takes scratch, and gives their outputs.
PRELUDE = (
    CALLS
    + """
        n = 5201
        a, x = integers(n, n), integers(n)

        def work():
            dot, mirrored, product, solution = x[:1].clone(), x.clone(), x.clone(), x.clone()
            queue("ddot", n * n, a, 1, a, 1, dot)
            queue("dsymv", ROW, LOWER, n, 1.0, a, n, x, 1, 0.0, mirrored, 1)
            for triangle, trans in (LOWER, PLAIN), (LOWER, TRANS):
                queue("dtrmv", ROW, triangle, trans, UNIT, n, a, n, product, 1)
                queue("dtrmv", ROW, triangle, trans, UNIT, n, a, n, solution, 1)
                queue("dtrsv", ROW, triangle, trans, UNIT, n, a, n, solution, 1)
            return dot, mirrored, product, solution

        def check(outputs):
            unit = a.tril(-1) + torch.eye(n, device="cuda")
            expected = (a * a).sum().reshape(1), (a.tril() + a.tril(-1).T) @ x, unit.T @ (unit @ x), x
            assert [torch.equal(*pair) for pair in zip(outputs, expected)] == [True] * 4
"""
)


def test_first_calls_can_be_captured_and_replayed_after_idling(run: type[Run]) -> None:
    program = """
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            outputs = work()
        check(work())
        for pause in 0, 2.5:
            time.sleep(pause)
            x += 1
            graph.replay()
            check(outputs)
    """
    run(PRELUDE + program)


def test_scarce_scratch_changes_no_result(run: type[Run]) -> None:
    run(PRELUDE + "        check(work())", gpu_memory="4K")


def test_calls_on_busy_streams(run: type[Run]) -> None:
    program = """
        # No call waits for the stream.
        check(work())
        torch.cuda._sleep(1 << 30)
        outputs = work()
        assert not torch.cuda.current_stream().query()
        check(outputs)

        # A refused call changes nothing.
        y, host = x.clone(), x.cpu()
        assert status("dgemv", ROW, PLAIN, n, n, 1.0, a, n, host, 1, 0.0, y, 1) > 0
        assert status("dgemv", ROW, PLAIN, n, n, 1.0, a, n, x, 0, 0.0, y, 1) < 0
        assert status("dnrm2", n, x, 1, host) > 0 and status("dnrm2", n, x, 1, None) > 0
        assert torch.equal(x, y) and torch.equal(x.cpu(), host)

        # Inexact sums give the same bits, however the streams' blocks are interleaved.
        a, x = torch.randn_like(a) / n, torch.randn_like(x)
        first, others = work(), []
        torch.cuda.synchronize()
        for stream in [torch.cuda.Stream() for _ in range(12)] * 4:
            with torch.cuda.stream(stream):
                others.append(work())
        torch.cuda.synchronize()
        assert all(torch.equal(*pair) for outputs in others for pair in zip(first, outputs))
    """
    run(PRELUDE + program)


def test_a_cluster_reads_all_of_x_before_it_writes_any(run: type[Run]) -> None:
    program = """
        for n, k in (130, 129), (350, 349), (1000, 16), (8192, 14):
            band, x = integers(n, k + 1), integers(n)
            dense = sum(band[: n - d, d].diag(d) for d in range(k + 1))
            for trans, matrix in [(PLAIN, dense), (TRANS, dense.T)] * 10:
                y = x.clone()
                queue("dtbmv", ROW, UPPER, trans, NON_UNIT, n, k, band, k + 1, y, 1)
                assert torch.equal(y, matrix @ x), (n, trans)
    """
    run(CALLS + program)


def test_far_short_columns(run: type[Run]) -> None:
    program = """
        for rows, dtype in (65, torch.float64), (256, torch.float64), (101, torch.complex128):
            a, x = integers(120001, rows).to(dtype), integers(rows).to(dtype)
            one, zero = (torch.tensor(it, dtype=dtype) if dtype.is_complex else it for it in (1.0, 0.0))
            y = torch.full_like(a[:, 0], torch.nan).contiguous()
            queue("zgemv" if dtype.is_complex else "dgemv", ROW, PLAIN, len(a), rows, one, a, rows, x, 1, zero, y, 1)
            assert torch.equal(y, (a * x).sum(1)), rows
    """
    run(CALLS + program)


def test_large_operands(run: type[Run]) -> None:
    program = """
        # Mirrored products that read their triangle once.
        types = {"ss": torch.float32, "ds": torch.float64, "ch": torch.complex64, "zh": torch.complex128}
        for prefix, dtype in types.items():
            draw = lambda *shape: (integers(*shape) + (1j * integers(*shape) if dtype.is_complex else 0)).to(dtype)
            half, v = draw(n, n), draw(n)
            matrix = half + half.mH
            one, zero = (torch.tensor(it, dtype=dtype) if dtype.is_complex else it for it in (1.0, 0.0))
            for layout, stored in (ROW, matrix.contiguous()), (COLUMN, matrix.T.contiguous()):
                for triangle in LOWER, UPPER:
                    mask = torch.ones(n, n, dtype=bool, device="cuda").tril()
                    mask = mask if (triangle == LOWER) == (layout == ROW) else mask.T
                    dense = torch.where(mask, stored, torch.nan).contiguous()
                    for name, array in ("emv" if dtype.is_complex else "ymv", [dense, n]), ("pmv", [stored[mask]]):
                        y = torch.full_like(v, torch.nan)
                        queue(prefix + name, layout, triangle, n, one, *array, v, 1, zero, y, 1)
                        assert torch.equal(y, (matrix * v).sum(1)), (prefix, name, layout, triangle)

        # Offsets beyond 32 bits.
        ld = 1 << 19
        wide = torch.empty(n, ld, device="cuda")
        wide[:, :n] = a
        v, y, total = x.float(), x.float(), x[:1].float()
        queue("sger", ROW, n, n, 1.0, v, 1, v, 1, wide, ld)
        a += x.outer(x)
        queue("sgemv", ROW, TRANS, n, n, 1.0, wide, ld, v, 1, 0.0, y, 1)
        assert torch.equal(y.double(), x @ a)
        for name in "strmv", "strsv":
            queue(name, ROW, LOWER, PLAIN, UNIT, n, wide, ld, v, 1)
        assert torch.equal(v.double(), x)
        queue("sscal", n, 2.0, wide, ld)
        queue("sasum", n, wide, ld, total)
        assert total.item() == 2 * a[:, 0].abs().sum().item()
    """
    run(PRELUDE + program)


@pytest.mark.usefixtures("run")
def test_the_cuda_example(tmp_path: Path) -> None:
    program = tmp_path / "power_method"
    (tmp_path / "libtileblas.so.0").symlink_to(Path(LIBRARY).resolve())
    options = [f"-I{ROOT}/include", f"-L{tmp_path}", "-l:libtileblas.so.0", f"-Xlinker=-rpath={tmp_path}"]
    nvcc = os.environ.get("NVCC", "nvcc")
    subprocess.run([nvcc, ROOT / "examples/power_method.cu", *options, "-o", program], check=True)
    assert subprocess.check_output([program], text=True, timeout=60) == "2000.000000\n"


@pytest.mark.usefixtures("run")
def test_the_pytorch_example() -> None:
    command = [sys.executable, str(ROOT / "examples/torch_stream.py"), LIBRARY]
    assert float(subprocess.check_output(command, text=True, timeout=60)) == 2 * 1024**2

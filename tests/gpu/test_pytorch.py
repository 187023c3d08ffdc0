"""Beside a program that uses the GPU itself."""

import pytest

TORCH_WORKS = "assert (torch.ones(64, 64, device='cuda') @ torch.ones(64, 64, device='cuda')).sum().item() == 64**3"


def test_our_product_and_then_its_cuda(run):
    assert run(f"product(); import torch; {TORCH_WORKS}; product()", device="gpu").routes == ["gpu", "gpu"]


def test_its_cuda_and_then_our_product(run):
    assert run(f"import torch; {TORCH_WORKS}; earn_the_gpu(); product(3000); {TORCH_WORKS}").routes[-1] == "gpu"


def test_import_our_product_fork_and_cuda_in_the_child(run):
    program = f"""
        import torch
        earn_the_gpu()
        if os.fork() == 0:
            {TORCH_WORKS}
            os._exit(0)
        assert os.wait()[1] == 0
    """
    result = run(program)
    assert set(result.routes) == {"cpu"} and any("has loaded CUDA and not started it" in call for call in result.calls)


def test_its_cpu_routines_give_the_same_answers(run):
    program = """
        import torch
        for dtype in torch.float32, torch.float64, torch.complex64, torch.complex128:
            a, b = torch.randn(2, 300, 300, dtype=dtype)
            x, y = a.numpy().astype(np.clongdouble), b.numpy().astype(np.clongdouble)
            system = a + 40 * torch.eye(300)
            for ours, exact in [
                (a @ b, x @ y),
                (a @ b[0], x @ y[0]),
                (torch.dot(a[0], b[0]), (x[0] * y[0]).sum()),
                (torch.vdot(a[0], b[0]), (x[0].conj() * y[0]).sum()),
                (system @ torch.linalg.solve(system, b), y),
                (system.tril() @ torch.linalg.solve_triangular(system, b, upper=False), y),
            ]:
                assert np.abs(ours.numpy() - exact).max() < 1000 * torch.finfo(dtype).eps
    """
    assert run(program).warnings == []


def test_memory_is_shared_and_given_back(run):
    program = """
        import torch
        free = lambda: torch.cuda.mem_get_info()[0]
        product(200)
        hog = torch.empty(free() - (600 << 20), dtype=torch.uint8, device="cuda")
        before = free()
        product(6000)
        assert before * 0.4 < free() < before - (64 << 20)
        time.sleep(3.5)
        assert free() >= before
    """
    assert run(program, device="gpu").routes == ["gpu", "gpu"]


def test_operands_may_be_anywhere(run):
    program = """
        import itertools, torch
        places = [torch.clone, torch.Tensor.pin_memory, torch.Tensor.cuda]
        for n in 5, 900:
            a, b, c = torch.randint(-3, 4, (3, n, n)).double()
            expected = (a.cuda() @ b.cuda()).cpu() + 2 * c
            for move in itertools.product(places, repeat=3):
                moved = [place(x) for place, x in zip(move, (a, b, c))]
                blas.cblas_dgemm(*dgemm_arguments(n, *(x.data_ptr() for x in moved), beta=2))
                assert torch.equal(moved[2].cpu(), expected)
    """
    assert run(program, device="gpu").routes == ["gpu"] * 54
    assert run(program, device="cpu").routes.count("gpu") == 2 * (27 - 8)


@pytest.mark.parametrize(("letter", "real", "n"), [("s", "float", 1501), ("d", "double", 1501), ("d", "double", 5001)])
def test_a_first_stream_call_can_be_captured_and_replayed_after_idling(run, letter, real, n):
    program = f"""
        import torch
        # Single precision packs its operands into scratch, and so does double from n = 5000.
        n, gemm, number = {n}, blas.tileblas_cuda_{letter}gemm, ctypes.c_{real}
        a, b, c = torch.randint(-3, 4, (3, n, n), device="cuda").{real}()
        def multiply(stream, *matrices):
            a, b, c = (ctypes.c_void_p(matrix.data_ptr()) for matrix in matrices)
            return gemm(ctypes.c_void_p(stream), 101, 111, 111, n, n, n, number(1), a, n, b, n, number(0), c, n)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            assert multiply(torch.cuda.current_stream().cuda_stream, a, b, c) == 0
        for pause in 0, 2.5:
            time.sleep(pause)
            a += 1
            graph.replay()
            assert torch.equal(c, a @ b)
        assert multiply(None, a.cpu(), b, c) != 0
    """
    assert run(program).routes == ["gpu"]


def test_managed_memory_is_accepted_by_the_standard_names_and_on_a_stream(run):
    program = """
        import torch
        torch.ones(1, device="cuda")
        n, address = 600, ctypes.c_void_p()
        assert ctypes.CDLL("libcuda.so.1").cuMemAllocManaged(ctypes.byref(address), ctypes.c_size_t(16 * n * n), 1) == 0
        a, c = np.ctypeslib.as_array(ctypes.cast(address, ctypes.POINTER(ctypes.c_double)), (2, n, n))
        a[:] = 1
        arguments = lambda beta: dgemm_arguments(n, a.ctypes.data, a.ctypes.data, c.ctypes.data, beta)
        blas.cblas_dgemm(*arguments(0))
        assert (c == n).all()
        assert blas.tileblas_cuda_dgemm(None, *arguments(1)) == 0
        torch.cuda.synchronize()
        assert (c == 2 * n).all()
    """
    assert run(program, device="gpu").routes == ["gpu", "gpu"]


def test_a_stream_call_gives_the_same_bits_every_time(run):
    program = """
        import torch
        for dtype, scalar, name in (torch.float32, ctypes.c_float, "ssymm"), (torch.float64, ctypes.c_double, "dsymm"):
            # Few enough tiles that their sums are shared out along k.
            n = 700
            a, b, *results = torch.randn(22, n, n, dtype=dtype, device="cuda")
            for c in results:
                at = lambda x: ctypes.c_void_p(x.data_ptr())
                call = blas["tileblas_cuda_" + name]
                assert call(None, 101, 141, 122, n, n, scalar(1), at(a), n, at(b), n, scalar(0), at(c), n) == 0
            assert all(torch.equal(c, results[0]) for c in results)
            assert torch.allclose(results[0], (a.tril() + a.tril(-1).T) @ b, atol=n * torch.finfo(dtype).eps * 4)
    """
    assert run(program).warnings == []

"""The GPU route inside somebody else's process."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest


def test_numpy_reaches_the_gpu_in_every_precision(run):
    result = run("for dtype in 'fdFD': product(700, dtype)", device="gpu")
    assert (result.routes, result.warnings) == (["gpu"] * 4, [])


def test_auto_starts_the_gpu_once_it_is_earned(run):
    result = run("product(); earn_the_gpu(); product(3000); product(60)")
    assert "less than its start" in result.calls[0]
    assert (result.routes[0], result.routes[-2:], result.warnings) == ("cpu", ["gpu", "cpu"], [])


def test_auto_hands_a_long_call_to_the_gpu_as_it_starts(run):
    assert run("product(9000)", num_threads="2").routes == ["gpu"]


def test_hidden_gpus_leave_the_work_to_the_cpu(run):
    result = run("product(); product()", device="gpu", CUDA_VISIBLE_DEVICES="")
    assert result.routes == ["cpu", "cpu"] and len(result.warnings) == 1


def test_too_little_memory_leaves_the_work_to_the_cpu(run):
    result = run("product(); product()", device="gpu", gpu_memory="100K")
    assert result.routes == ["fallback"] * 2 and len(result.warnings) == 1


def test_directed_rounding_stays_on_the_cpu(run):
    assert run("ctypes.CDLL('libm.so.6').fesetround(0x800); product()", device="gpu").routes == ["cpu"]


def test_a_reset_between_calls_is_survived(run):
    program = """
        product()
        assert ctypes.CDLL("libcuda.so.1").cuDevicePrimaryCtxReset_v2(0) == 0
        product()
        import torch
        assert ctypes.CDLL(f"libcudart.so.{torch.version.cuda.split('.')[0]}").cudaDeviceReset() == 0
        product()
    """
    result = run(program, device="gpu")
    assert (result.routes, result.warnings) == (["gpu"] * 3, [])


def test_a_poisoned_context_leaves_the_work_to_the_cpu(run):
    program = """
        import torch
        product()
        try:
            torch.ones(1, device="cuda")[torch.tensor([9], device="cuda")].item()
        except RuntimeError:
            pass
        product(); product()
    """
    result = run(program, device="gpu")
    assert result.routes == ["gpu", "fallback", "cpu"] and len(result.warnings) == 1


def test_a_forked_child_computes_on_the_cpu(run):
    program = """
        product()
        if os.fork() == 0:
            product()
            sys.exit()
        assert os.wait()[1] == 0
        product()
    """
    assert run(program, device="gpu").routes == ["gpu", "cpu", "gpu"]


@pytest.mark.parametrize("delay", [0.02, 0.2, 0.5, 2.5])
def test_exit_during_the_start_or_a_call(run, delay):
    program = f"""
        a = np.ones((4000, 4000))
        def work():
            while True:
                a @ a
        threading.Thread(target=work, daemon=True).start()
        time.sleep({delay})
        ctypes.CDLL(None).exit(0)
    """
    assert run(program, device="gpu").warnings == []


def test_threads_and_processes_share_the_gpu(run):
    program = """
        from concurrent.futures import ThreadPoolExecutor
        list(ThreadPoolExecutor(8).map(product, range(500, 1300, 25)))
    """
    with ThreadPoolExecutor(4) as processes:
        for result in processes.map(lambda rank: run(program, device="gpu", SLURM_LOCALID=str(rank)), range(4)):
            assert result.routes == ["gpu"] * 32


def test_the_drivers_threads_block_signals(run):
    program = f"""
        before = set(os.listdir("/proc/self/task"))
        product()
        new = set(os.listdir("/proc/self/task")) - before
        assert new
        for thread in new:
            mask = open(f"/proc/self/task/{{thread}}/status").read().split("SigBlk:")[1].split()[0]
            assert int(mask, 16) >> {signal.SIGTERM - 1} & 1
    """
    assert run(program, device="gpu").routes == ["gpu"]


def test_a_small_stack_is_enough(run):
    program = """
        n = 1500
        a, c = np.ones((n, n)), np.zeros((n, n))
        threading.stack_size(64 << 10)
        thread = threading.Thread(target=blas.cblas_dgemm, args=dgemm_arguments(n, *(x.ctypes.data for x in (a, a, c))))
        thread.start(); thread.join()
        assert (c == n).all()
    """
    assert run(program, device="gpu").routes == ["gpu"]

"""Packed operands, fills and copies through their C names, beside the program's own CUDA."""

import textwrap

PACKED = """
P, D = ctypes.c_void_p, ctypes.c_double
blas.tileblas_dpack.restype = P
m, n, k = 3000, 200, 2500
a, b = (rng.integers(-3, 4, shape).astype(np.float64) for shape in [(m, k), (k, n)])
x = rng.integers(-3, 4, n).astype(np.float64)

def pack(address=a.ctypes.data):
    return P(blas.tileblas_dpack(101, 141, 111, m, k, P(address), k))

def multiply(packed, b, c):
    blas.tileblas_dgemm_packed(101, 111, m, n, k, D(1), packed, P(b), n, D(0), P(c), n)

def is_right(c):
    return (c @ x == a @ (b @ x)).all()

def check(packed):
    c = np.full((m, n), np.nan)
    multiply(packed, b.ctypes.data, c.ctypes.data)
    assert is_right(c)
    return blas.tileblas_packed_is_on_gpu(packed)
"""


def with_an_operand(run, program, **settings):
    return run(PACKED + textwrap.dedent(program), **settings)


def test_an_operand_earns_the_gpu_and_moves_there(run):
    program = """
        packed, end = pack(), time.time() + 15
        assert not check(packed)
        while not check(packed):
            assert time.time() < end
    """
    assert with_an_operand(run, program, num_threads="1").warnings == []


def test_an_operand_outlives_a_reset_and_a_fork(run):
    program = """
        packed = pack()
        assert check(packed)
        assert ctypes.CDLL("libcuda.so.1").cuDevicePrimaryCtxReset_v2(0) == 0
        assert check(packed)
        if os.fork() == 0:
            os._exit(check(packed))
        assert os.wait()[1] == 0
    """
    with_an_operand(run, program, device="gpu")


def test_operands_keep_to_half_of_the_cap(run):
    program = """
        first, second = pack(), pack()
        assert check(first) and not check(second)
        blas.tileblas_packed_free(first)
        assert check(second)
    """
    (warning,) = with_an_operand(run, program, device="gpu", gpu_memory="160M").warnings
    assert "too little GPU memory" in warning


def test_the_other_operands_may_be_on_the_gpu(run):
    program = """
        import cupy
        packed, b_there, c_there, c = pack(), cupy.asarray(b), cupy.zeros((m, n)), np.zeros((m, n))
        for address in b_there.data.ptr, b.ctypes.data:
            c_there.fill(np.nan)
            multiply(packed, address, c_there.data.ptr)
            assert is_right(c_there.get())
        multiply(packed, b_there.data.ptr, c.ctypes.data)
        assert is_right(c) and pack(c_there.data.ptr).value is None
    """
    assert "packed from host memory" in with_an_operand(run, program, device="cpu").warnings[0]


def test_the_names_without_a_stream_take_device_pointers(run):
    program = """
        import cupy
        P, D = ctypes.c_void_p, ctypes.c_double
        by_rows, by_columns = ((ctypes.c_int * 6)(order, 1, 1) for order in (101, 102))
        a, b, host = cupy.empty((300, 200)), cupy.empty((200, 300)), np.empty((300, 200))
        for address in a.data.ptr, host.ctypes.data:
            blas.tileblas_dfill_uniform(300, 200, D(-1), D(1), ctypes.c_uint64(5), -1, P(address), by_rows)
        blas.tileblas_drelayout(300, 200, P(a.data.ptr), by_rows, P(b.data.ptr), by_columns)
        blas.tileblas_drelayout(300, 200, P(a.data.ptr), by_rows, P(host.ctypes.data), by_columns)
        assert (b.get().T == host).all()
    """
    assert "not in memory that the GPU can read" in run(program).warnings[0]


def test_a_first_fill_and_copy_can_be_captured_and_pass_32_bits(run):
    run("""
        import cupy
        P, D, side = ctypes.c_void_p, ctypes.c_double, 66_000
        by_rows, by_columns = ((ctypes.c_int * 6)(order, 1, 1) for order in (101, 102))
        a, b, stream = cupy.empty((side, side), "f"), cupy.empty((side, side), "f"), cupy.cuda.Stream()
        with stream:
            stream.begin_capture()
            steps = map(ctypes.c_float, (0, 100, 1))
            assert blas.tileblas_cuda_sfill_linear(P(stream.ptr), side, side, *steps, P(a.data.ptr), by_rows) == 0
            arrays = P(a.data.ptr), by_rows, P(b.data.ptr), by_columns
            assert blas.tileblas_cuda_srelayout(P(stream.ptr), side, side, *arrays) == 0
            stream.end_capture().launch()
            assert (b[-1].get() == 100 * np.arange(side) + side - 1).all()
    """)

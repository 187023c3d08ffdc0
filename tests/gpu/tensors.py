"""The start of a program that calls tileblas on PyTorch's tensors. Their last two dimensions are row-major."""

CALLS = """
        import torch
        ROW, COLUMN, PLAIN, TRANS, UPPER, LOWER = 101, 102, 111, 112, 121, 122
        NON_UNIT, UNIT, LEFT, RIGHT = 131, 132, 141, 142

        def converted(name, arguments):
            real = ctypes.c_float if name[0] == "s" else ctypes.c_double
            convert = lambda it: ctypes.c_void_p(it.data_ptr()) if torch.is_tensor(it) else it
            return [real(it) if isinstance(it, float) else convert(it) for it in arguments]

        def status(name, *arguments):
            stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
            return blas[f"tileblas_cuda_{name}"](stream, *converted(name, arguments))

        def queue(*arguments):
            assert status(*arguments) == 0, arguments[0]

        def integers(*shape):
            return torch.randint(-2, 3, shape, device="cuda").double()

        # bnnm's factors, whose offsets are 120 and 131, then its c_offset, its c_mult and its result.
        def byte_product(m, n, k):
            a, b = (torch.randint(0, 256, (rows, k), device="cuda").byte() for rows in (m, n))
            sums = ((a.double() - 120) @ (b.double() - 131).T).long()
            offset, multiplier = -int(sums.min()), (300 << 21) // int(sums.max() - sums.min())
            return a, b, offset, multiplier, (((sums + offset) * multiplier + (1 << 20)) >> 21).clamp(0, 255)

        # Triangles with a unit diagonal and their order, then right-hand sides and their solutions.
        def systems(count, m, n, side, uplo):
            order = m if side == LEFT else n
            a, x = integers(count, order, order), integers(count, m, n)
            unit = (a.tril(-1) if uplo == LOWER else a.triu(1)) + torch.eye(order, device="cuda")
            return a, order, unit @ x if side == LEFT else x @ unit, x
"""

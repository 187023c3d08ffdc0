"""Multiplies PyTorch's GPU tensors with tileblas, on PyTorch's own stream: python torch_stream.py [LIBRARY]"""

import ctypes
import sys

import torch

ROW_MAJOR, NO_TRANS = 101, 111

tileblas = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libtileblas.so.0")
tileblas.tileblas_cuda_status_message.restype = ctypes.c_char_p


def queue(routine: str, *arguments: float | torch.Tensor) -> None:
    """Queues a single-precision routine, given its CBLAS arguments."""

    def convert(argument: float | torch.Tensor) -> object:
        if isinstance(argument, torch.Tensor):
            return ctypes.c_void_p(argument.data_ptr())
        return ctypes.c_float(argument) if isinstance(argument, float) else argument

    stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
    if status := tileblas[f"tileblas_cuda_{routine}"](stream, *map(convert, arguments)):
        raise RuntimeError(tileblas.tileblas_cuda_status_message(status).decode())


n = 1024
a, b = torch.ones(n, n, device="cuda"), torch.full((n, n), 2.0, device="cuda")
c, norm = torch.empty(n, n, device="cuda"), torch.empty((), device="cuda")
queue("sgemm", ROW_MAJOR, NO_TRANS, NO_TRANS, n, n, n, 1.0, a, n, b, n, 0.0, c, n)
queue("snrm2", n * n, c, 1, norm)
print(norm.item())

"""Teaches threadpoolctl, and with it scikit-learn and joblib, to limit the threads of a preloaded tileblas."""

import ctypes

import threadpoolctl


class TileblasController(threadpoolctl.LibController):
    user_api = "blas"
    internal_api = "tileblas"
    filename_prefixes = ("libtileblas",)
    check_symbols = ("tileblas_version",)

    def get_num_threads(self) -> int:
        return int(self.dynlib.tileblas_get_num_threads())

    def set_num_threads(self, num_threads: int) -> None:
        self.dynlib.tileblas_set_num_threads(num_threads)

    def get_version(self) -> str:
        self.dynlib.tileblas_version.restype = ctypes.c_char_p
        return str(self.dynlib.tileblas_version(), "ascii")


threadpoolctl.register(TileblasController)

if __name__ == "__main__":
    with threadpoolctl.threadpool_limits(limits=1, user_api="blas"):
        for library in threadpoolctl.threadpool_info():
            print(library["internal_api"], library["version"], "threads:", library["num_threads"])

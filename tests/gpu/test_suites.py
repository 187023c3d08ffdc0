"""The conformance suite and Netlib's Level 3 testers, with every product on the GPU."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import LIBRARY

CONFORMANCE = os.environ.get("CONFORMANCE", str(Path(__file__).parents[2] / "build/conformance/conformance"))
NETLIB = Path(os.environ.get("NETLIB", "/usr/lib/x86_64-linux-gnu/blas"))
SUITE = [CONFORMANCE, "--library", LIBRARY, "--complete"]
BEYOND_LEVEL3 = ["level1", "level2", "extensions"]
TINY = {"TILEBLAS_GPU_TILE": "32"}
PORTABLE = {"TILEBLAS_GPU_KERNELS": "portable"}

# The fixture skips where there is no GPU.
pytestmark = pytest.mark.usefixtures("run")


def on_the_gpu(command, settings, **arguments):
    """What a command prints. No call may have left the GPU for a reason that the contract does not give."""
    environment = os.environ | {"TILEBLAS_DEVICE": "gpu", "TILEBLAS_LOG": "calls"} | settings
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False, **arguments)
    assert done.returncode == 0, done.stdout[-3000:]
    routes = re.findall(r"^tileblas: \w+ \d+x\d+x[\dx]+ (\w+) .*\((.*)\)$", done.stderr, re.MULTILINE)
    assert any(route == "gpu" for route, _ in routes)
    assert {why for route, why in routes if route != "gpu"} <= {"nothing to multiply", "directed rounding"}
    return done.stdout


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        pytest.param([], {}, id="host"),
        pytest.param(["--quick"], TINY, id="tiny_tiles"),
        pytest.param(["--quick"], PORTABLE, id="portable"),
        # The PTX is that of the oldest GPUs, and what the newest will compile.
        pytest.param(["--quick"], PORTABLE | {"CUDA_FORCE_PTX_JIT": "1"}, id="ptx"),
        pytest.param(["--cuda"], {}, id="stream"),
        pytest.param(["--quick", "--cuda"], TINY, id="stream_tiny_tiles"),
        pytest.param(["--quick", "--device-pointers"], {}, id="device_pointers"),
    ],
)
def test_conformance(options, settings):
    assert " 0 failed" in on_the_gpu([*SUITE, *options, "level3"], settings)


@pytest.mark.parametrize("section", BEYOND_LEVEL3)
def test_conformance_on_a_stream(section):
    assert " 0 failed" in subprocess.check_output([*SUITE, "--cuda", section], text=True)


@pytest.mark.parametrize("settings", [{}, TINY], ids=["whole", "tiny_tiles"])
@pytest.mark.parametrize("p", "sdcz")
def test_netlib(p, settings, tmp_path):
    if not (NETLIB / "xblat3d").exists():
        pytest.skip("install Debian's libblas-test")
    reports = ""
    for tester, parameters in (f"xblat3{p}", f"{p}blat3.in"), (f"x{p}cblat3", f"{p}in3"):
        # The largest size that they take spans three tiny tiles.
        text = (NETLIB / parameters).read_text()
        text, count = re.subn(r"\d+( +NUMBER OF VALUES OF N\n).*", r"3\g<1>0 7 65", text)
        assert count == 1
        reports += on_the_gpu([NETLIB / tester], settings | {"LD_PRELOAD": LIBRARY}, input=text, cwd=tmp_path)
    reports += "".join(report.read_text() for report in tmp_path.glob("*.out"))
    assert not re.search(r"FAIL|FATAL|SUSPECT|\*\*\*\*", reports)
    # Each routine's error exits and results in Fortran, and in C its error exits and results in both layouts.
    assert reports.count("PASSED") == 5 * (6 if p in "sd" else 9)


@pytest.mark.parametrize(
    ("tool", "options", "settings"),
    [
        pytest.param("memcheck", [], {}, id="memcheck_host"),
        pytest.param("memcheck", [], PORTABLE, id="memcheck_portable"),
        pytest.param("memcheck", ["--cuda"], {}, id="memcheck_stream"),
        pytest.param("racecheck", ["--cuda"], {}, id="racecheck"),
        pytest.param("synccheck", ["--cuda"], {}, id="synccheck"),
    ],
)
def test_sanitizer(tool, options, settings, sanitizer):
    routines = ["sgemm", "dgemm", "zherk", "ssyr2k", "dsymm", "chemm", "ctrmm", "dtrmm", "strsm", "ztrsm"]
    # The race checker is some hundred times slower than the kernels.
    routines, aspect = (routines[:5] + routines[-1:], "options") if tool == "racecheck" else (routines, "blocked")
    command = [*sanitizer, "--tool", tool, *SUITE, "--quick", "--only", aspect]
    assert " 0 failed" in on_the_gpu(command + options + routines, settings)


@pytest.mark.parametrize("tool", ["memcheck", "racecheck", "synccheck"])
def test_sanitizer_beyond_level3(tool, sanitizer):
    aspect = "options" if tool == "racecheck" else "tails"
    command = [*sanitizer, "--tool", tool, *SUITE, "--quick", "--cuda", "--only", aspect, *BEYOND_LEVEL3]
    assert " 0 failed" in subprocess.check_output(command, text=True)

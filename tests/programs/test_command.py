"""The `tileblas` command."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import COMMAND, LIBRARY, PRELOAD, ROOT, TOOLS, routines_called, run

NUMPY = {"PYTHONPATH": str(TOOLS / "numpy")}
PRODUCT = "import numpy; numpy.ones((9, 8)) @ numpy.ones((8, 7))"
DGEMM_CALLS = re.compile(r"^tileblas: dgemm +cpu +(\d+) ", re.MULTILINE)


def status(*words: str | Path) -> tuple[int, str]:
    result = subprocess.run([COMMAND, *words], capture_output=True, text=True, check=False)
    return result.returncode, result.stderr


def test_the_calls_of_a_grandchild_are_shown() -> None:
    output = run([COMMAND, "run", "--", "sh", "-c", f'{sys.executable} -c "{PRODUCT}"; true'], NUMPY)
    assert "dgemm" in routines_called(output) and "no BLAS call" not in output


@pytest.mark.parametrize("ending", ["raise KeyboardInterrupt", "os._exit(0)", "os.kill(os.getpid(), 9)", "os.close(2)"])
def test_one_table_sums_all_processes_however_they_end(ending: str) -> None:
    script = f"import os, numpy\nos.fork(), os.fork()\nfor _ in range(5000): {PRODUCT}\n"
    script += f"try:\n while os.wait(): pass\nexcept ChildProcessError: {ending}"
    output = run([COMMAND, "run", sys.executable, "-c", script], NUMPY, check=False)
    assert DGEMM_CALLS.findall(output) == ["20000"]


def test_a_bad_log_setting_keeps_the_table() -> None:
    output = run([COMMAND, "run", sys.executable, "-c", PRODUCT], NUMPY | {"TILEBLAS_LOG": "loud"})
    assert output.count('TILEBLAS_LOG="loud"') == 1 and "dgemm" in routines_called(output)


def test_a_process_that_outlives_the_launcher_shows_its_later_calls() -> None:
    script = f"""
import os, time
launcher, (read, write) = os.getppid(), os.pipe()
if os.fork():
    exit(not os.read(read, 1))
{PRODUCT}
os.write(write, b".")
while os.path.exists(f"/proc/{{launcher}}/fd/1"): time.sleep(0.01)
for _ in range(7): {PRODUCT}
"""
    output = run([COMMAND, "run", sys.executable, "-c", script], NUMPY)
    assert DGEMM_CALLS.findall(output) == ["1", "7"]


def test_a_stale_path_to_the_totals_leaves_other_files_alone(tmp_path: Path) -> None:
    with (tmp_path / "data").open("wb") as file:
        file.truncate(1 << 20)
        stale = {"TILEBLAS_TOTALS": f"/proc/{os.getpid()}/fd/{file.fileno()}"}
        assert "dgemm" in routines_called(run([sys.executable, "-c", PRODUCT], NUMPY | PRELOAD | stale))
    assert (tmp_path / "data").read_bytes() == bytes(1 << 20)


def test_quiet_says_nothing() -> None:
    assert run([COMMAND, "run", "--quiet", "printenv", "LD_PRELOAD"]) == f"{LIBRARY.resolve()}\n"


def test_a_program_without_calls_gets_the_reasons() -> None:
    code, errors = status("run", "true")
    assert code == 0 and "no BLAS call arrived" in errors and "statically" in errors


def test_arguments_input_and_an_existing_preload_pass_through() -> None:
    script = 'printf "%s|" "$@" "$LD_PRELOAD" "$(cat)"'
    words = [os.fsencode(COMMAND), b"run", b"sh", b"-c", script.encode(), b"sh", b"--help", b"a b", b"", b"\xff"]
    output = subprocess.check_output(words, env={**os.environ, "LD_PRELOAD": "libm.so.6"}, input=b"in")
    assert output == b"--help|a b||\xff|libm.so.6:" + os.fsencode(LIBRARY.resolve()) + b"|in|"


@pytest.mark.parametrize(("script", "expected"), [("exit 42", 42), ("kill -TERM $$", -15), ("kill -KILL $$", -9)])
def test_the_status_is_the_programs(script: str, expected: int) -> None:
    assert status("run", "sh", "-c", script)[0] == expected


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_signals_reach_the_program(number: int) -> None:
    script = f"import signal as s; s.pthread_sigmask(s.SIG_BLOCK, [{number}]); print(); exit(s.sigwait([{number}]) + 0)"
    with subprocess.Popen([COMMAND, "run", sys.executable, "-uc", script], stdout=subprocess.PIPE) as launcher:
        assert launcher.stdout and launcher.stdout.readline()
        launcher.send_signal(number)
        assert launcher.wait(60) == number


# Prints each signal that it gets. The lower number comes first, so SIGRTMIN shows that no other is on its way.
LISTENER = """
import os, signal, sys
if sys.argv[1:]: os.setpgid(0, 0)
signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
while True:
    print(flush=True)
    while (number := signal.sigwait(signal.valid_signals())) != signal.SIGRTMIN:
        print(int(number), end=" ", flush=True)
"""


class Listener:
    def __init__(self, launcher: subprocess.Popen[str]) -> None:
        assert launcher.stdout and launcher.stdout.readline()
        self.pid, self.output = launcher.pid, launcher.stdout
        assert self.heard() == []

    def heard(self) -> list[int]:
        os.kill(self.pid, signal.SIGRTMIN)
        return [int(word) for word in self.output.readline().split()]

    def bystander(self) -> int:
        return int(Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()[-1])


@contextmanager
def listening(*arguments: str) -> Iterator[Listener]:
    words: list[str | Path] = [COMMAND, "run", sys.executable, "-c", LISTENER, *arguments]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, start_new_session=True) as launcher:
        try:
            yield Listener(launcher)
        finally:
            launcher.kill()


@pytest.mark.parametrize("arguments", [[], ["leave the group"]])
def test_each_signal_arrives_once(arguments: list[str]) -> None:
    with listening(*arguments) as listener:
        for number in [
            signal.SIGHUP,
            signal.SIGINT,
            signal.SIGUSR1,
            signal.SIGUSR2,
            signal.SIGALRM,
            signal.SIGTERM,
        ] * 5:
            for send in [os.killpg, os.killpg, os.kill, os.kill]:
                send(listener.pid, number)
                assert listener.heard() == [number]


def test_a_signal_to_the_bystander_hides_no_later_one() -> None:
    with listening() as listener:
        bystander = Path(f"/proc/{listener.bystander()}")
        assert (bystander / "exe").resolve() != COMMAND.resolve()
        os.kill(int(bystander.name), signal.SIGTERM)
        deadline = time.monotonic() + 30
        while bystander.exists():
            assert time.monotonic() < deadline
        os.kill(listener.pid, signal.SIGTERM)
        assert listener.heard() == [signal.SIGTERM]


def test_a_hang_up_reaches_the_program_of_a_session_leader() -> None:
    ours, theirs = os.openpty()
    words: list[str | Path] = ["setsid", "--ctty", COMMAND, "run", "sh", "-c", "echo; exec sleep 100"]
    with subprocess.Popen(words, stdin=theirs, stdout=subprocess.PIPE) as launcher:
        assert launcher.stdout and launcher.stdout.readline()
        os.close(theirs)
        os.close(ours)
        assert launcher.wait(30) == -signal.SIGHUP


@pytest.mark.parametrize("options", ["", "--quiet"])
@pytest.mark.parametrize("trap", ["true", "trap '' PIPE INT"])
def test_ignored_and_blocked_signals_are_inherited(trap: str, options: str) -> None:
    show = "grep -E '^Sig(Ign|Blk)' /proc/self/status"
    assert run(["sh", "-c", f"{trap}; {COMMAND} run {options} {show} 2>&-"]) == run(["sh", "-c", f"{trap}; {show}"])


def test_the_program_does_not_outlive_a_killed_launcher() -> None:
    with subprocess.Popen([COMMAND, "run", "sh", "-c", "echo; exec sleep 100"], stdout=subprocess.PIPE) as launcher:
        assert launcher.stdout and launcher.stdout.readline()
        launcher.kill()
        assert launcher.communicate(timeout=30)[0] == b""


@pytest.mark.parametrize(
    ("words", "expected", "message"),
    [
        (["run", "no-such-program"], 127, "cannot run no-such-program: No such file"),
        (["run", "-q", ROOT / "Makefile"], 126, "Permission denied"),
        (["--library", "/no/such.so", "run", "true"], 125, "cannot load the library"),
        (["--library", "libm.so.6", "info"], 125, "not tileblas"),
        (["run"], 2, "PROGRAM"),
    ],
)
def test_mistakes_are_named(words: list[str | Path], expected: int, message: str) -> None:
    code, errors = status(*words)
    assert code == expected and message in errors


def test_info_shows_the_settings_in_force() -> None:
    settings = {"ISA": "portable", "NUM_THREADS": "1", "DEVICE": "cpu", "GPU_MEMORY": "1G"}
    settings |= {"GPU_KERNELS": "portable", "GPU_TILE": "64"}
    environment = {f"TILEBLAS_{name}": value for name, value in settings.items()} | {"CUDA_VISIBLE_DEVICES": "-1"}
    info = json.loads(run([COMMAND, "info", "--json"], environment))
    assert [info[name] for name in ("isa", "threads", "device", "gpu_memory")] == ["portable", 1, "cpu", 2**30]
    assert [info["gpu_kernels"], info["gpu_tile"]] == ["portable", 64]
    assert info["gpu"].startswith("none (")
    assert run([COMMAND, "--version"]).split() == ["tileblas", info["version"]]
    assert [line.split()[0] for line in sorted(run([COMMAND, "info"]).splitlines())] == sorted(info)


def test_threadpoolctl_limits_the_threads() -> None:
    command: list[str | Path] = [COMMAND, "run", "-q", sys.executable, ROOT / "examples/threadpoolctl_controller.py"]
    words = run(command, {"PYTHONPATH": str(TOOLS / "scipy")}).split()
    assert words[0] == "tileblas" and words[2:] == ["threads:", "1"]

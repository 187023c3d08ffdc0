"""Where things are, and how a program is run on tileblas."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "build/lib/libtileblas.so"
COMMAND = ROOT / "build/bin/tileblas"
TOOLS = ROOT / "build/tools"
PEERS = Path(os.environ.get("PEERS", TOOLS / "peers")) / "lib"
DEBIAN = Path("/usr/lib") / f"{platform.machine()}-linux-gnu"

PRELOAD = {"LD_PRELOAD": str(LIBRARY)}
SUMMARY = {"TILEBLAS_LOG": "summary"}


def from_debian(package: str, path: str) -> Path:
    """A file of a Debian package. Without it the test is skipped."""
    if not (DEBIAN / path).exists():
        pytest.skip(f"install Debian's {package}")
    return DEBIAN / path


def on_path(package: str, program: str) -> str:
    """A program of a Debian package. Without it the test is skipped."""
    return shutil.which(program) or pytest.skip(f"install Debian's {package}")


def run(
    command: Sequence[str | Path],
    environment: Mapping[str, str] | None = None,
    *,
    stdin: Path | None = None,
    cwd: Path | None = None,
    check: bool = True,
) -> str:
    """What a command prints, on stdout and stderr together."""
    result = subprocess.run(
        command,
        env={**os.environ, **(environment or {})},
        input=stdin.read_text() if stdin else "",
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    assert result.returncode == 0 or not check, f"{command} ended with {result.returncode}:\n{result.stdout[-4000:]}"
    return result.stdout


def routines_called(output: str) -> set[str]:
    """The routines in the table that `TILEBLAS_LOG=summary` printed."""
    return set(re.findall(r"^tileblas: (\w+) +(?:cpu|gpu) +\d+ ", output, re.MULTILINE))


def as_system_blas(directory: Path) -> Path:
    """Makes `directory` one in which `libblas.so.3` is tileblas."""
    (directory / "libblas.so.3").symlink_to(LIBRARY)
    return directory


def client(form: str, words: Sequence[str | Path], checks: Sequence[str], directory: Path) -> list[str | Path]:
    """Compiles `words` as a "program", or as a "plugin" whose `checks` a host runs. Gives the command."""
    program, plugin = directory / "program", directory / "plugin.so"
    if form == "program":
        run(["cc", "-O2", *words, "-o", program])
        return [program]
    run(["cc", "-O2", "-shared", "-fPIC", *words, "-o", plugin])
    run(["cc", Path(__file__).with_name("host.c"), "-ldl", "-o", program])
    return [program, plugin, *checks]

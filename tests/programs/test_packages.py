"""The examples, built outside the checkout on an installation, on the tarball and on the Debian package."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import pytest
from harness import DEBIAN, ROOT, on_path, routines_called, run

EXAMPLES = ROOT / "examples"
CMAKE = os.environ.get("CMAKE", "cmake")


class Example(NamedTuple):
    compiler: str
    source: Path
    routine: str
    output: str


MULTIPLY = Example("cc", EXAMPLES / "multiply.c", "dgemm", "58 64\n139 154\n")
SOLVE = Example("c++", EXAMPLES / "solve.cpp", "ztrsm", "(1,1) (2,1)\n")
C_AND_CXX = pytest.mark.parametrize("example", [MULTIPLY, SOLVE], ids=["c", "c++"])

FIND_BLAS = f"""
cmake_minimum_required(VERSION 3.25)
project(user C)
find_package(BLAS REQUIRED)
add_executable(multiply {MULTIPLY.source})
target_link_libraries(multiply BLAS::BLAS)
"""


def make(*words: str) -> None:
    run(["make", "--old-file=all", "-C", ROOT, *words], {"MAKEFLAGS": ""})


def files(directory: Path) -> list[Path]:
    return [path for path in directory.rglob("*") if not path.is_dir()]


def dpkg(root: Path, *words: str | Path) -> None:
    """Works on a scratch root, where tileblas is the only package."""
    options = ["--force-not-root", "--force-script-chrootless", "--force-depends", "--force-bad-path"]
    for directory in ("var/lib/dpkg/alternatives", "var/log", "etc/alternatives"):
        (root / directory).mkdir(parents=True, exist_ok=True)
    run([on_path("dpkg", "dpkg"), f"--root={root}", f"--log={root}/var/log/dpkg.log", *options, *words])


@pytest.fixture(scope="module")
def deb(tmp_path_factory: pytest.TempPathFactory) -> Path:
    on_path("dpkg", "dpkg-deb")
    directory = tmp_path_factory.mktemp("deb")
    make("dist-deb", f"DIST={directory}")
    return files(directory)[0]


@pytest.fixture(scope="module", params=["install", "tarball", "deb"])
def prefix(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """An installation that is not where it was meant to be."""
    directory = tmp_path_factory.mktemp(request.param)
    if request.param == "install":
        make("install", "PREFIX=/opt/elsewhere", f"DESTDIR={directory}")
    elif request.param == "tarball":
        make("dist-tar", f"DIST={directory}")
        run(["tar", "-xf", files(directory)[0]], cwd=directory)
    else:
        dpkg(directory, "--install", request.getfixturevalue("deb"))
    return next(directory.rglob("bin/tileblas")).parents[1]


def libraries(prefix: Path) -> Path:
    return next(prefix.rglob("libtileblas.a")).parent


def flags(prefix: Path, *options: str) -> list[str]:
    environment = {"PKG_CONFIG_PATH": str(libraries(prefix) / "pkgconfig")}
    return run([on_path("pkg-config", "pkg-config"), *options, "tileblas"], environment).split()


@C_AND_CXX
def test_pkg_config_and_the_launcher(prefix: Path, example: Example, tmp_path: Path) -> None:
    run([example.compiler, example.source, *flags(prefix, "--cflags", "--libs")], cwd=tmp_path)
    environment = {"LD_LIBRARY_PATH": str(libraries(prefix))}
    assert run([tmp_path / "a.out"], environment) == example.output
    assert routines_called(run([prefix / "bin/tileblas", "run", tmp_path / "a.out"])) == {example.routine}


@C_AND_CXX
def test_static_linking(prefix: Path, example: Example, tmp_path: Path) -> None:
    options = [
        word.replace("-ltileblas", "-l:libtileblas.a") for word in flags(prefix, "--cflags", "--libs", "--static")
    ]
    run([example.compiler, example.source, *options], cwd=tmp_path)
    assert run([tmp_path / "a.out"]) == example.output


def test_fortran(prefix: Path, tmp_path: Path) -> None:
    run([on_path("gfortran", "gfortran"), EXAMPLES / "dot.f90", *flags(prefix, "--libs")], cwd=tmp_path)
    assert run([tmp_path / "a.out"], {"LD_LIBRARY_PATH": str(libraries(prefix))}) == "-4.0 7.0\n"


def test_cmake(prefix: Path, tmp_path: Path) -> None:
    run([CMAKE, "-S", EXAMPLES, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}"])
    run([CMAKE, "--build", tmp_path])
    assert run([tmp_path / "multiply"]) == MULTIPLY.output and run([tmp_path / "solve"]) == SOLVE.output


def test_find_blas(prefix: Path, tmp_path: Path) -> None:
    on_path("pkg-config", "pkg-config")
    (tmp_path / "CMakeLists.txt").write_text(FIND_BLAS)
    headers = " ".join(flags(prefix, "--cflags"))
    choice = ["-DBLA_PREFER_PKGCONFIG=ON", "-DBLA_PKGCONFIG_BLAS=tileblas", f"-DCMAKE_C_FLAGS={headers}"]
    run([CMAKE, ".", f"-DCMAKE_PREFIX_PATH={prefix}", *choice], cwd=tmp_path)
    run([CMAKE, "--build", tmp_path])
    assert routines_called(run([tmp_path / "multiply"], {"TILEBLAS_LOG": "summary"})) == {"dgemm"}


@pytest.mark.parametrize("libdir", ["lib", "lib64"])
def test_the_command_finds_its_library_and_uninstall_leaves_nothing(libdir: str, tmp_path: Path) -> None:
    # As from a shell that leaves the tilde alone.
    place = "PREFIX=~/local", f"HOME={tmp_path}", f"LIBDIR={libdir}"
    make("install", *place)
    assert f"{tmp_path}/local/{libdir}/libtileblas.so" in run([tmp_path / "local/bin/tileblas", "info"])
    make("uninstall", *place)
    assert files(tmp_path) == []


@pytest.mark.parametrize("target", ["install", "uninstall"])
def test_a_staged_installation_leaves_the_loaders_cache_alone(target: str) -> None:
    dry_run: list[str | Path] = ["make", "--dry-run", "--old-file=all", "-C", ROOT, target]
    assert "ldconfig" in run(dry_run, {"MAKEFLAGS": ""})
    assert "ldconfig" not in run([*dry_run, "DESTDIR=/staged"], {"MAKEFLAGS": ""})


def test_a_checkout_under_a_space_is_told_so(tmp_path: Path) -> None:
    (tmp_path / "a b").mkdir()
    output = run(["make", "--dry-run", "-f", ROOT / "Makefile"], {"MAKEFLAGS": ""}, cwd=tmp_path / "a b", check=False)
    assert "cannot build under a path with a space" in output


def test_the_packaged_manual_keeps_its_pages_and_examples(deb: Path, tmp_path: Path) -> None:
    dpkg(tmp_path, "--install", deb)
    manual = tmp_path / "usr/share/doc/tileblas"
    pages = manual.rglob("*.md")
    links = [page.parent / link for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert manual / "docs/usage.md" in links and [link for link in links if not link.exists()] == []


def test_the_debian_package_is_an_alternative(deb: Path, tmp_path: Path) -> None:
    choice = tmp_path / f"etc/alternatives/libblas.so.3-{DEBIAN.name}"
    dpkg(tmp_path, "--install", deb)
    assert choice.readlink() == DEBIAN / "libtileblas.so.0"
    dpkg(tmp_path, "--remove", "tileblas")
    assert not choice.is_symlink()

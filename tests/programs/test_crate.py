"""The crate as others get it. Each test builds it afresh, without the GPU's kernels."""

import shutil
from pathlib import Path

import pytest
from harness import ROOT, run

pytestmark = pytest.mark.slow


def cargo(directory: Path, *words: str | Path) -> str:
    return run(["cargo", *words], {"NVCC": "", "CARGO_TARGET_DIR": str(directory / "target")}, cwd=directory)


def test_the_last_commit_works_as_a_git_dependency(tmp_path: Path) -> None:
    # A workspace of its own, or under `build/` cargo would make it a member of ours.
    (tmp_path / "Cargo.toml").write_text('[package]\nname = "user"\nedition = "2024"\n\n[workspace]\n')
    (tmp_path / "src").mkdir()
    shutil.copy(ROOT / "examples/least_squares.rs", tmp_path / "src/main.rs")
    cargo(tmp_path, "add", "tileblas", "--git", ROOT.as_uri())
    assert cargo(tmp_path, "run").endswith("y = 3.000 + 2.000 x\n")


def test_the_package_builds_alone(tmp_path: Path) -> None:
    cargo(tmp_path, "package", "--allow-dirty", "--manifest-path", ROOT / "Cargo.toml")
    [package] = tmp_path.glob("target/package/*.crate")
    assert "/kernels/" in run(["tar", "-tf", package])

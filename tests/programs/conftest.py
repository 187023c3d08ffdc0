"""Programs of other people, run on tileblas. `make test` runs the quick ones, and `make test-programs` all."""

import pytest


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "slow: takes minutes, or needs large packages")

"""A pytest plugin that makes deprecation warnings errors in every kernel that the tests start."""

from pathlib import Path

import pytest


def pytest_configure(config: pytest.Config) -> None:
    """Point PYTHONSTARTUP, which IPython runs before the first cell, at the warning filters."""
    monkeypatch = pytest.MonkeyPatch()
    monkeypatch.setenv("PYTHONSTARTUP", str(Path(__file__).with_name("kernel_startup.py")))
    config.add_cleanup(monkeypatch.undo)

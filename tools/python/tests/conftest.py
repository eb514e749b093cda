"""The tests run on the installed module. SYMCHESS names the command that they compare it with."""

import os
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def in_empty_folder(
    tmp_path: Path, tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SYMCHESS_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def root() -> Path:
    return ROOT


@pytest.fixture
def command() -> Callable[..., str]:
    def run(line: str, folder: str = ".") -> str:
        binary = ROOT / os.environ.get("SYMCHESS", "target/debug/symchess")
        done = subprocess.run(
            [binary, *shlex.split(line)], cwd=folder, check=True, capture_output=True, text=True
        )
        return done.stdout

    return run

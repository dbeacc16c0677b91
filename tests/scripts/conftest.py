"""The scripts are run as a user runs them. OUTFLANK names the program [default: the dev build]."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("OUTFLANK", ROOT / "target" / "debug" / "outflank")).absolute()


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OUTFLANK", str(PROGRAM))


def script_command(name, words):
    return [sys.executable, ROOT / "scripts" / name, *words.split()]


def script(name, words, **options):
    return run(script_command(name, words), **options)


def outflank(words, **options):
    return run([PROGRAM, *words.split()], **options)


def run(command, status=0, **options):
    finished = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert finished.returncode == status, finished.stderr
    return finished

import json
import subprocess
import sys
from pathlib import Path

import pytest

import outflank

ROOT = Path(__file__).parents[3]
SAMPLES = ROOT / "samples"
COMMAND = Path(sys.executable).with_name("outflank")


def command(*words, **settings):
    """Runs the command that came with the module."""
    words = [COMMAND, *map(str, words)]
    return subprocess.run(words, capture_output=True, text=True, check=False, **settings)


def rows(*words, **settings):
    run = command(*words, "--json", **settings)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.fixture
def engine():
    return outflank.Engine(threads=2, hash=16)


@pytest.fixture
def game():
    return next(outflank.read(SAMPLES / "game.sgf"))

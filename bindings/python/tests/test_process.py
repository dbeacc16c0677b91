"""Signals, the command, and the examples: all that needs a process of its own."""

import doctest
import re
import signal
import subprocess
import sys

import pytest
from conftest import COMMAND, ROOT, SAMPLES, command

import outflank

# The signal comes from a Python thread, which can only run if the search has released the GIL.
INTERRUPTED = """
import os, signal, threading, outflank
signal.signal(signal.SIGINT, signal.default_int_handler)
engine = outflank.Engine(threads=2, book="off")
threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {}
except KeyboardInterrupt:
    print("stopped at depth", engine.search("f5", depth=2).depth)
"""


def python(*words, folder=None):
    run = subprocess.run(
        [sys.executable, *words], capture_output=True, text=True, timeout=120, cwd=folder
    )
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.mark.parametrize(
    "endless",
    [
        "engine.solve('f5')",
        "engine.label(['f5'] * 100, depth=50)",
        "engine.review('f5d6c3', level=60)",
        "engine.play('f5', level=60)",
        "outflank.Engine(algorithm='mcts').search('f5', nodes=10**15)",
    ],
)
def test_ctrl_c_stops_a_search_and_leaves_the_engine_whole(endless):
    assert python("-c", INTERRUPTED.format(endless)) == "stopped at depth 2\n"


def test_python_can_end_while_a_daemon_thread_searches():
    start = "threading.Thread(target=outflank.Engine().solve, args=['f5'], daemon=True).start()"
    assert python("-c", f"import outflank, threading, time; {start}; time.sleep(0.1)") == ""


def test_the_command_has_the_programs_version_and_exit_statuses():
    assert python("-m", "outflank", "--version") == f"outflank {outflank.__version__}\n"
    assert [command("analyze", word).returncode for word in ("f5f5", "--wrong")] == [1, 2]
    assert "uciok" in command(input="uci\nquit\n").stdout


def test_ctrl_c_ends_the_command():
    def with_default_signal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    words = [COMMAND, "analyze", "-", "--json", "--depth", "1"]
    with subprocess.Popen(words, text=True, preexec_fn=with_default_signal, **pipes) as process:
        print("f5", file=process.stdin, flush=True)
        assert '"move"' in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 128 + signal.SIGINT


@pytest.fixture
def folder(tmp_path):
    """It looks like the repository, but what is written there stays out of it."""
    (tmp_path / "samples").symlink_to(SAMPLES)
    (tmp_path / "bindings").symlink_to(ROOT / "bindings")
    return tmp_path


@pytest.mark.parametrize("name", ["agent", "label", "plot"])
def test_an_example_runs_as_it_says(name, folder):
    source = (ROOT / f"bindings/python/examples/{name}.py").read_text()
    words = re.search("`python (.+)`", source)[1].split()
    assert python(*words, folder=folder)
    assert name == "agent" or (folder / words[-1]).stat().st_size > 1000


@pytest.mark.parametrize("page", ["docs/python.md", "bindings/python/README.md"])
def test_the_manuals_code_runs(page, folder):
    blocks = re.findall("```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert python("-c", "\n".join(blocks), folder=folder)


def test_everything_has_a_docstring_and_the_modules_example_holds():
    assert doctest.testmod(outflank) == (0, 4)
    for name in ["Book", "Engine", "Game", "Position", "Reader"]:
        members = vars(getattr(outflank, name))
        assert members["__doc__"]
        assert [key for key, it in members.items() if key[0] != "_" and not it.__doc__] == []

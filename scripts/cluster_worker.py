"""What runs on a Dask worker. It is sent there, so it imports no other file of ours."""

import hashlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from distributed import get_worker

# What the program, the shard's output and the standard input are called in a worker's folder.
PROGRAM, OUTPUT, STANDARD_INPUT = "cluster-outflank", "cluster-output", "cluster-input"
# The step before a book's shards, which chooses their positions, and its file.
OUTLINE = "cluster-outline"
# What a long solve says of its time, which is stale when its shard has ended.
PROGRESS_LINE = re.compile(": about .* left, ")
# An engine that gets no job for this many seconds ends, so that none outlives a killed script.
IDLE_SECONDS = 20


class ClusterError(Exception):
    """A failure that the user can be told of in a line."""


@dataclass
class Job:
    """All that a worker needs to run any shard, in an empty folder."""

    program: str
    arguments: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)

    @property
    def prints_its_result(self) -> bool:
        return self.arguments[0] in ("solve", "analyze")

    @property
    def builds_a_book(self) -> bool:
        return self.arguments[0] == "book"

    @property
    def tunes(self) -> bool:
        return self.arguments[0] == "spsa"

    @property
    def has_json(self) -> bool:
        return self.arguments[0] not in ("train", "book")

    def add_argument(self, argument: str) -> None:
        """Adds an argument, and with it any file that it names."""
        key, _, value = argument.partition("=")
        if argument == "-":
            self.files[STANDARD_INPUT] = sys.stdin.buffer.read()
            argument = STANDARD_INPUT
        elif key == "cmd":
            # An absolute path or a bare name is a program that the workers have installed.
            for word in [value] if os.path.isfile(value) else shlex.split(value):
                if is_below_here(word) and os.path.isfile(word):
                    self.add_file(word)
        elif key != "name" and os.path.isfile(value):
            argument = f"{key}={self.add_file(value)}"
        elif os.path.isfile(argument):
            argument = self.add_file(argument)
        self.arguments.append(argument)

    def add_file(self, path: str) -> str:
        """Returns the file's path on a worker: the same one, if that stays inside its folder."""
        there = path if is_below_here(path) else f"file-{len(self.files)}/{Path(path).name}"
        self.files[there] = Path(path).read_bytes()
        return there

    def unpack(self, folder: str) -> None:
        for name, data in self.files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            path.chmod(0o700)

    def fingerprint(self, shards: int) -> str:
        digests = {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}
        description = json.dumps([self.program, self.arguments, digests, shards])
        return hashlib.sha256(description.encode()).hexdigest()[:12]


def is_below_here(path: str) -> bool:
    return not Path(path).is_absolute() and ".." not in Path(path).parts


def empty_job(program: Path, installed: str | None) -> Job:
    return Job(installed) if installed else Job(f"./{PROGRAM}", [], {PROGRAM: program.read_bytes()})


@dataclass
class ShardResult:
    output: bytes
    warnings: list[str]
    # Whether it met bad input, or missed a known score.
    is_flawed: bool


def run_shard(job: Job, shard: str) -> ShardResult:
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as folder:
        job.unpack(folder)
        command = [job.program, *job.arguments]
        command += ["--outline"] if shard == OUTLINE else ["--shard", shard]
        command += [] if job.prints_its_result else ["--out", OUTPUT]
        run = subprocess.run(command, cwd=folder, capture_output=True)

        has_result = bool(run.stdout) if job.prints_its_result else Path(folder, OUTPUT).exists()
        reads_input = job.prints_its_result or job.builds_a_book
        is_flawed = reads_input and run.returncode == 1 and has_result
        stderr = run.stderr.decode(errors="replace").strip()
        if run.returncode != 0 and not is_flawed:
            raise ClusterError(f"shard {shard} ended with status {run.returncode}: {stderr}")
        # A shard that continues a file gives only what it has added, which may be nothing.
        kept = len(job.files.get(OUTPUT, b""))
        output = run.stdout if job.prints_its_result else Path(folder, OUTPUT).read_bytes()[kept:]
        warnings = [line for line in stderr.splitlines() if not PROGRESS_LINE.search(line)]
        return ShardResult(output, warnings, is_flawed)


def continued(job: Job, flags: list[str], output: bytes) -> Job:
    """Runs on a worker, so that the program is not sent again with each batch."""
    return Job(job.program, [*job.arguments, *flags], {**job.files, OUTPUT: output})


class Engine:
    """`outflank jobs run` on a worker. It outlasts a job, since the next one gains by its table."""

    def __init__(self, job: Job) -> None:
        self.folder = tempfile.TemporaryDirectory(dir=get_worker().local_directory)
        job.unpack(self.folder.name)
        command, pipe = [job.program, *job.arguments], subprocess.PIPE
        self.process = subprocess.Popen(
            command, cwd=self.folder.name, stdin=pipe, stdout=pipe, stderr=pipe, text=True
        )
        self.timer: threading.Timer | None = None

    def run(self, proof_job: str) -> str:
        if self.timer:
            self.timer.cancel()
        if result := ask(self.process, proof_job):
            return result
        stderr = self.end()
        raise ClusterError(f"a job ended with status {self.process.returncode}: {stderr}")

    def wait_among(self, idle: list["Engine"]) -> None:
        def retire() -> None:
            # A job may just have taken it from the list.
            with suppress(ValueError):
                idle.remove(self)
                self.end()

        self.timer = threading.Timer(IDLE_SECONDS, retire)
        self.timer.daemon = True
        self.timer.start()
        idle.append(self)

    def end(self) -> str:
        with self.folder:
            return self.process.communicate()[1].strip()


def ask(process: "subprocess.Popen[str]", line: str) -> str:
    """The line that answers `line`, or nothing if the process has ended."""
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError):
        print(line, file=process.stdin, flush=True)
    return str(process.stdout.readline())


def run_proof_job(job: Job, fingerprint: str, proof_job: str) -> str:
    idle: list[Engine] = vars(get_worker()).setdefault(f"outflank_{fingerprint}", [])
    try:
        engine = idle.pop()
    except IndexError:
        engine = Engine(job)
    result = engine.run(proof_job)
    engine.wait_among(idle)
    return result


def end_quietly_on_ctrl_c() -> None:
    """It reaches local workers too, where Python's handler would print a traceback."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

#!/usr/bin/env python3
"""Spread one outflank command over a Dask cluster, and merge the shards' results.

  cluster.py match --engine depth=8 --engine depth=9 --games 4000 --out match.jsonl
  cluster.py spsa --engine tc=1 --params params.txt --games 100000 --out run.jsonl
  cluster.py solve samples/endgames.obf --out solved.jsonl --scheduler tcp://HOST:8786
  cluster.py train selfplay --games 100000 --seed 1 --out games.bin
  cluster.py book build --positions 5000 --depth 22 --out deep.book
  cluster.py prove samples/game.sgf --ply 26 --out long.proof

The command is match, spsa, solve, analyze, train selfplay or book build, with its usual flags; or
prove, which shares out the solve of one position, takes the flags of solve, and writes a proof.
Workers need only Dask: the program and the files that the command names are sent to them. If this
script is stopped, the same command line goes on from the shards or jobs that were finished.
"""

# This is one file because Dask sends the main module's functions to a worker, but only the names of
# another module's.

import argparse
import hashlib
import json
import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias, TypeVar

import dask
from dask.system import CPU_COUNT
from distributed import Client, Future, KilledWorker, LocalCluster, get_worker, wait
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError

from program import add_program_flag, make_parser, positive, replace_file, sole_writer

COMMANDS = (["match"], ["spsa"], ["solve"], ["analyze"], ["train", "selfplay"], ["book", "build"])
UNSHARDABLE_FLAGS = {
    "--shard": "this script deals the shards",
    "--resume": "running the same command again resumes it",
    "--sprt": "no shard knows when the others have settled the test",
    "--log": "it would stay on the workers",
    "--merge": "it plays nothing",
    "--outline": "it is the one step that cannot be shared out",
}
# The files that are made from the merged result, on this machine.
MERGE_FLAGS = {"--ggf": "match", "--pgn": "match", "--report": "match", "--plot": "spsa"}
# What the program, the shard's output and the standard input are called in a worker's folder.
PROGRAM, OUTPUT, STANDARD_INPUT = "cluster-outflank", "cluster-output", "cluster-input"
# The step before a book's shards, which chooses their positions, and its file.
OUTLINE = "cluster-outline"
# By default a shard of spsa plays so many pairs at a time, as a worker of OpenBench does.
PAIRS_A_SHARD = 8
LOOPBACK = "127.0.0.1"
# How often the scheduler is asked whether it still has workers, in seconds.
POLL_SECONDS = 2
# What a long solve says of its time, which is stale when its shard has ended.
PROGRESS_LINE = re.compile(": about .* left, ")
RESUME_ADVICE = "the same command goes on from the finished work"
# The flags of prove that are for the engines on the workers, and not for the planner.
ENGINE_FLAGS = ("--threads", "--hash", "--weights", "--kernel")
# With a second job waiting, a worker is not idle while its result travels.
JOBS_A_THREAD = 2
# An engine that gets no job for this many seconds ends, so that none outlives a killed script.
IDLE_SECONDS = 20

T = TypeVar("T")


class ClusterError(Exception):
    """A failure that the user can be told of in a line."""


class SchedulerError(ClusterError):
    """No scheduler answers, or it has ceased to."""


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


def make_job(command: list[str], program: Path, installed: str | None) -> Job:
    if not any(command[: len(known)] == known for known in COMMANDS):
        raise ClusterError(
            "the command must be match, spsa, solve, prove, analyze, train selfplay or book build"
        )
    flags = {argument.partition("=")[0] for argument in command}
    for flag, reason in UNSHARDABLE_FLAGS.items():
        if flag in flags:
            raise ClusterError(f"{flag} cannot be used here: {reason}")

    job = empty_job(program, installed)
    for argument in command:
        job.add_argument(argument)
    # Dask counts a shard as one core's work.
    if (job.prints_its_result or job.builds_a_book) and "--threads" not in flags:
        job.arguments += ["--threads", "1"]
    # Output for each game also ends a match whose worker has died, by the closed pipe.
    if job.has_json:
        job.arguments.append("--json")
    return job


@dataclass
class ShardResult:
    output: bytes
    warnings: list[str]
    # Whether it met bad input, or missed a known score.
    is_flawed: bool


ShardFuture: TypeAlias = "Future[ShardResult]"


def run_shard(job: Job, shard: str) -> ShardResult:
    """Runs on a worker."""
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


@contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Client]:
    if scheduler:
        # Dask would log a traceback for what the message below says in a line.
        logging.disable(logging.ERROR)
        try:
            client = Client(scheduler)
        except OSError:
            raise SchedulerError(f"no Dask scheduler answers at {scheduler}") from None
        with client:
            try:
                yield client
            except (CancelledError, CommClosedError, ClosedClientError):
                message = f"lost the scheduler at {scheduler}; {RESUME_ADVICE}"
                raise SchedulerError(message) from None
        return
    # Whoever reaches a scheduler can run code on it, so ours listens to this machine only.
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host=LOOPBACK,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
    )
    with cluster, Client(cluster) as client:
        yield client


def as_finished(client: Client, futures: Iterable[ShardFuture]) -> Iterator[ShardFuture]:
    pending = set(futures)
    while pending:
        done = first_finished(client, pending)
        pending -= done
        yield from done


def first_finished(client: Client, futures: "Iterable[Future[T]]") -> "set[Future[T]]":
    """Waits for one or more. Workers may come and go, so their absence is only told."""
    had_workers = True
    while True:
        try:
            return set(wait(list(futures), POLL_SECONDS, return_when="FIRST_COMPLETED").done)
        except TimeoutError:
            if client.status != "running":
                raise CommClosedError from None
            has_workers = count_threads(client) > 0
            if had_workers and not has_workers:
                print("cluster: the scheduler has no workers; waiting for some", file=sys.stderr)
            had_workers = has_workers


def count_threads(client: Client) -> int:
    try:
        return int(sum(client.nthreads().values()))
    except OSError:
        # The scheduler has gone, and the client has yet to notice.
        raise CommClosedError from None


def send(client: Client, job: Job) -> "Future[Job]":
    """As the result of a task, unlike scattered data, the job survives the loss of its worker."""
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "10GB"})
    return client.submit(lambda: job, pure=False)


def run_shards(client: Client, job: Job, paths: dict[str, Path], retries: int) -> None:
    """Saves the output of each shard under its path as it arrives."""
    sent = send(client, job)
    futures = {
        client.submit(run_shard, sent, shard, retries=retries, pure=False): path
        for shard, path in paths.items()
    }
    warned: set[str] = set()
    for done, future in enumerate(as_finished(client, futures), 1):
        result = future.result()
        save(result, futures.pop(future))
        tell_news(result, warned)
        print(f"cluster: {done} of {len(paths)} shards done", file=sys.stderr)


def start_from_outline(client: Client, job: Job, path: Path, retries: int) -> Job:
    """The job for a book's shards, which would otherwise each choose all positions again."""
    if not path.exists():
        outline = client.submit(run_shard, job, OUTLINE, retries=retries, pure=False)
        save(next(as_finished(client, [outline])).result(), path)
        print("cluster: the positions are chosen", file=sys.stderr)
    files = {**job.files, OUTLINE: path.read_bytes()}
    return Job(job.program, [*job.arguments, "--from", OUTLINE], files)


def tune(client: Client, job: Job, games: Path, args: argparse.Namespace) -> None:
    """Adds batch after batch to `games`. The program knows from that file what is to be played."""
    has_batch = any(word.partition("=")[0] == "--batch" for word in job.arguments)
    warned: set[str] = set()
    sent = send(client, job)
    while True:
        # Every batch is waited for, so more shards than threads would only make it staler.
        shards = min(args.shards, count_threads(client) or args.shards)
        batch = [] if has_batch else ["--batch", str(PAIRS_A_SHARD * shards)]
        before = games.read_bytes() if games.exists() else b""
        # A kill may have cut the last line short.
        before = before[: before.rfind(b"\n") + 1]
        length = len(before)
        step = client.submit(continued, sent, [*batch, "--resume"], before, pure=False)
        futures = [
            client.submit(run_shard, step, f"{part}/{shards}", retries=args.retries, pure=False)
            for part in range(1, shards + 1)
        ]
        for future in as_finished(client, futures):
            result = future.result()
            with games.open("ab") as file:
                file.truncate(length)
                length += file.write(result.output)
            tell_news(result, warned)
        if length == len(before):
            return
        played = games.read_bytes().count(b'{"game":')
        print(f"cluster: {played} games played", file=sys.stderr)


def continued(job: Job, flags: list[str], output: bytes) -> Job:
    """Runs on a worker, so that the program is not sent again with each batch."""
    return Job(job.program, [*job.arguments, *flags], {**job.files, OUTPUT: output})


def tell_news(result: ShardResult, warned: set[str]) -> None:
    for warning in result.warnings:
        if warning not in warned:
            warned.add(warning)
            print(warning, file=sys.stderr)


def save(result: ShardResult, path: Path) -> None:
    """The file appears whole or not at all, so that one that exists needs no second run."""
    if result.is_flawed:
        path.with_suffix(".flawed").touch()
    replace_file(path, result.output)


def merge_flags(args: argparse.Namespace) -> list[str]:
    return [f"{flag}={path}" for flag in MERGE_FLAGS if (path := getattr(args, flag[2:]))]


def merge(job: Job, shards: list[Path], merged: Path, args: argparse.Namespace) -> None:
    merged.unlink(missing_ok=True)
    if job.prints_its_result:
        lines = [line for shard in shards for line in shard.read_bytes().splitlines(keepends=True)]
        merged.write_bytes(b"".join(sorted(lines, key=lambda line: json.loads(line)["line"])))
        return
    if job.has_json:
        flags = [*merge_flags(args), *(["--json"] if args.json else [])]
        flags += ["--overwrite"] if args.overwrite else []
        command = [job.arguments[0], *flags, "--merge"]
    else:
        command = [job.arguments[0], "merge"]
    if subprocess.run([args.outflank, *command, *shards, "--out", merged]).returncode != 0:
        raise ClusterError(f"cannot merge the shards in {merged.parent}")


def spread(args: argparse.Namespace, command: list[str]) -> int:
    """Runs the command, and returns the exit status that a single run would have."""
    job = make_job(command, args.outflank, args.worker_outflank)
    if args.json and not job.has_json:
        print(f"cluster: --json has no effect on {command[0]} {command[1]}", file=sys.stderr)
    words = (part for word in command for part in (word, word.partition("=")[2]))
    if args.out.is_file() and any(os.path.isfile(w) and args.out.samefile(w) for w in words):
        raise ClusterError(f"{args.out} is also an input, and would be lost; write to another file")
    if args.out.exists() and not args.overwrite:
        raise ClusterError(f"{args.out} exists; --overwrite replaces it")
    folder = Path(f"{args.out}.shards-{job.fingerprint(args.shards)}")
    folder.mkdir(exist_ok=True)
    paths = {f"{part}/{args.shards}": folder / str(part) for part in range(1, args.shards + 1)}
    try:
        if job.tunes:
            paths = {"all": folder / "games"}
            with connect(args.scheduler, args.workers) as client:
                tune(client, job, paths["all"], args)
        elif missing := {shard: path for shard, path in paths.items() if not path.exists()}:
            with connect(args.scheduler, args.workers) as client:
                if job.builds_a_book:
                    job = start_from_outline(client, job, folder / OUTLINE, args.retries)
                run_shards(client, job, missing, args.retries)
    finally:
        if not any(folder.iterdir()):
            folder.rmdir()

    merge(job, list(paths.values()), folder / "merged", args)
    replace_file(args.out, (folder / "merged").read_bytes())
    is_flawed = any(folder.glob("*.flawed"))
    shutil.rmtree(folder)
    if is_flawed:
        print(f"cluster: bad input or a missed score; see {args.out}", file=sys.stderr)
    return int(is_flawed)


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
    """Runs on a worker."""
    idle: list[Engine] = vars(get_worker()).setdefault(f"outflank_{fingerprint}", [])
    try:
        engine = idle.pop()
    except IndexError:
        engine = Engine(job)
    result = engine.run(proof_job)
    engine.wait_among(idle)
    return result


@dataclass
class Dealer:
    """`outflank jobs deal`, which plans a solve and keeps its checkpoint."""

    process: "subprocess.Popen[str]"
    # The jobs that it has dealt and has had no result of.
    open_jobs: set[str] = field(default_factory=set)
    has_ended: bool = False

    def exchange(self, results: dict[str, str], room: int) -> list[str]:
        """Gives it the results of some jobs, and takes new ones until `room` are open."""
        self.open_jobs -= results.keys()
        room = max(0, room - len(self.open_jobs))
        delivery = {"results": list(map(json.loads, results.values())), "room": room}
        reply = json.loads(ask(self.process, json.dumps(delivery)) or '{"done":true,"jobs":[]}')
        jobs, self.has_ended = list(map(json.dumps, reply["jobs"])), reply["done"]
        self.open_jobs.update(jobs)
        return jobs


def carry_jobs(client: Client, dealer: Dealer, job: Job, retries: int) -> None:
    """Keeps the workers busy until the dealer ends."""
    sent, fingerprint = send(client, job), job.fingerprint(0)
    futures: dict[Future[str], str] = {}
    deaths: Counter[str] = Counter()
    waiting, results = list(dealer.open_jobs), dict[str, str]()
    room, counted = 0, -float("inf")
    while True:
        if time.monotonic() > counted + POLL_SECONDS:
            room = JOBS_A_THREAD * max(1, count_threads(client))
            counted = time.monotonic()
        waiting += dealer.exchange(results, room)
        if dealer.has_ended:
            return
        for line in waiting:
            task = (run_proof_job, sent, fingerprint, line)
            futures[client.submit(*task, retries=retries, pure=False)] = line
        waiting, results = [], {}
        for future in first_finished(client, futures):
            line = futures.pop(future)
            try:
                results[line] = future.result()
            except KilledWorker:
                # Dask gives up a task that was near a few deaths, which weeks of work will see.
                deaths[line] += 1
                if deaths[line] > retries:
                    raise
                waiting.append(line)
        if waiting:
            sent = send(client, job)


def carry_jobs_until_done(dealer: Dealer, job: Job, args: argparse.Namespace) -> None:
    """A scheduler that has once answered is waited for, and gets the open jobs again."""
    has_answered = False
    while not dealer.has_ended:
        is_connected = False
        try:
            with connect(args.scheduler, args.workers) as client:
                has_answered = is_connected = True
                carry_jobs(client, dealer, job, args.retries)
        except SchedulerError:
            if not has_answered:
                raise
            if is_connected:
                print("cluster: lost the scheduler; waiting for it to return", file=sys.stderr)
            time.sleep(POLL_SECONDS)


def prove(args: argparse.Namespace, words: list[str]) -> int:
    """Solves one position, and returns the exit status that `outflank solve` would have."""
    parser = make_parser(None, usage="%(prog)s prove POSITION --out FILE [options]")
    for flag in ("--checkpoint", *ENGINE_FLAGS):
        parser.add_argument(flag)
    # Dask counts a job as one core's work.
    parser.set_defaults(threads="1")
    own, words = parser.parse_known_args(words)
    job = empty_job(args.outflank, args.worker_outflank)
    job.arguments += ["jobs", "run"]
    for flag in ENGINE_FLAGS:
        if value := getattr(own, flag[2:]):
            job.arguments += [flag, job.add_file(value) if flag == "--weights" else value]

    checkpoint = Path(own.checkpoint or f"{args.out}.checkpoint")
    command = [args.outflank, "jobs", "deal", *words, f"--threads={own.threads}"]
    command += [f"--checkpoint={checkpoint}", f"--proof={args.out}"]
    command += [flag for flag in ("--json", "--overwrite") if getattr(args, flag[2:])]
    # In a session of its own Ctrl-C spares it, and it tells how far it got when its input ends.
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, start_new_session=True)
    dealer = Dealer(process)
    try:
        # A refusal, or a solve that is done already, needs no cluster.
        dealer.exchange({}, 0)
        carry_jobs_until_done(dealer, job, args)
    finally:
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.close()
        sys.stdout.writelines(line for line in process.stdout if not line.startswith('{"jobs":'))
        status = process.wait()
    if status == 0 and not own.checkpoint:
        checkpoint.unlink(missing_ok=True)
    if status < 0:
        raise ClusterError(f"the planner ended by signal {-status}; {RESUME_ADVICE}")
    return status


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = make_parser(__doc__, usage="%(prog)s COMMAND... --out FILE [options]")
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FILE", help="for the merged result or proof")
    add("--overwrite", action="store_true", help="replace that file if it exists")
    add("--json", action="store_true", help="print the result of match, spsa or prove as JSON")
    for flag, owner in MERGE_FLAGS.items():
        add(flag, metavar="FILE", help=f"as in `outflank {owner}`")
    add("--scheduler", metavar="ADDRESS", help="a running Dask scheduler [default: a local one]")
    add("--workers", type=positive, default=CPU_COUNT, metavar="N", help="local [default: cores]")
    add("--shards", type=positive, default=64, metavar="N", help="pieces of work [default: 64]")
    add("--retries", type=int, default=2, metavar="N", help="of a shard that fails [default: 2]")
    add_program_flag(parser)
    add("--worker-outflank", metavar="PROGRAM", help="run this on the workers, and send none")
    return parser.parse_known_args()


def main() -> int:
    args, command = parse_arguments()
    try:
        for flag, owner in MERGE_FLAGS.items():
            if getattr(args, flag[2:]) and command[:1] != [owner]:
                raise ClusterError(f"{flag} is for {owner}")
        if command[:1] == ["prove"]:
            return prove(args, command[1:])
        with sole_writer(args.out):
            return spread(args, command)
    except (ClusterError, KilledWorker, OSError, ValueError) as error:
        comfort = f"; {args.out} stays as it was" if args.out.exists() else ""
        sys.exit(f"cluster: {error}{comfort}")
    except KeyboardInterrupt:
        sys.exit(f"cluster: interrupted; {RESUME_ADVICE}")


if __name__ == "__main__":
    sys.exit(main())

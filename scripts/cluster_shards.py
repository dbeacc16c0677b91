"""Runs a command's shards on a cluster, keeps each as it ends, and merges them."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from distributed import Client, Future

from cluster_connection import connect, count_threads, first_finished, send
from cluster_worker import OUTLINE, ClusterError, Job, ShardResult, continued, empty_job, run_shard
from program import replace_file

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
# By default a shard of spsa plays so many pairs at a time, as a worker of OpenBench does.
PAIRS_A_SHARD = 8
ShardFuture: TypeAlias = "Future[ShardResult]"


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


def as_finished(client: Client, futures: Iterable[ShardFuture]) -> Iterator[ShardFuture]:
    pending = set(futures)
    while pending:
        done = first_finished(client, pending)
        pending -= done
        yield from done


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

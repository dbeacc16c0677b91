"""Carries the jobs of one long solve between the planner and a cluster."""

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from distributed import Client, Future, KilledWorker

from cluster_connection import (
    POLL_SECONDS,
    RESUME_ADVICE,
    SchedulerError,
    connect,
    count_threads,
    first_finished,
    send,
)
from cluster_worker import ClusterError, Job, ask, empty_job, run_proof_job
from program import make_parser

# The flags of prove that are for the engines on the workers, and not for the planner.
ENGINE_FLAGS = ("--threads", "--hash", "--weights", "--kernel")
# With a second job waiting, a worker is not idle while its result travels.
JOBS_A_THREAD = 2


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

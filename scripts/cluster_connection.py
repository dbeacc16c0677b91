"""Reaching a Dask cluster, and waiting for it while workers come and go."""

import logging
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import TypeVar

import dask
from distributed import Client, Future, LocalCluster, wait
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError

import cluster_worker
from cluster_worker import ClusterError, Job

LOOPBACK = "127.0.0.1"
# How often the scheduler is asked whether it still has workers, in seconds.
POLL_SECONDS = 2
RESUME_ADVICE = "the same command goes on from the finished work"
T = TypeVar("T")


class SchedulerError(ClusterError):
    """No scheduler answers, or it has ceased to."""


@contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Client]:
    # Dask would log tracebacks for what our messages say in a line.
    logging.disable(logging.ERROR)
    if scheduler:
        try:
            client = Client(scheduler)
        except OSError:
            raise SchedulerError(f"no Dask scheduler answers at {scheduler}") from None
        with client:
            try:
                # Dask also gives it to the workers that come later.
                client.upload_file(cluster_worker.__file__)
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
        client.run(cluster_worker.end_quietly_on_ctrl_c)
        yield client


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

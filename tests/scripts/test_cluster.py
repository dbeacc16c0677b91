import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from conftest import PROGRAM, outflank, script, script_command
from distributed import LocalCluster

ENDGAME = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O"
LATE_GAME = "--OO----X-OOO-O-XXOOO-OOXXXXXOOXXOOXXOOXXOOXXOOX--XOOOXX--XXXXXX X"


@pytest.fixture(scope="module")
def cluster():
    """Two worker processes on loopback, whose working folder is not the test's."""
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster


def spread(cluster, words, **options):
    return script("cluster.py", f"{words} --scheduler {cluster.scheduler_address}", **options)


def without_times(text):
    def timeless(fields):
        return {**fields, "seconds": None}

    return [json.loads(line, object_hook=timeless) for line in text.splitlines()]


def stored(name):
    return without_times(Path(name).read_text())


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def write_program(name, script_text):
    Path(name).write_text(f"#!/bin/sh\n{script_text}\n")
    Path(name).chmod(0o700)
    return Path(name).absolute()


def test_a_match_that_loses_a_worker_midway_gives_the_games_of_a_single_run(cluster, tmp_path):
    match = "match --engine depth=2 --engine level=3 --each hash=1 --games 40 --seed 7"
    # The first try at shard 3 stalls after its games, so that the kill is sure to hit it.
    stalled = tmp_path / "stalled"
    stalling = write_program(
        "stalling",
        f'"{PROGRAM}" "$@" || exit\n'
        f'case "$*" in *3/6*) [ -e {stalled} ] || {{ echo $PPID $$ >{stalled}; exec sleep 300; }};;'
        " esac",
    )
    words = f"{match} --shards 6 --out spread.jsonl --worker-outflank {stalling}"
    command = script_command("cluster.py", f"{words} --scheduler {cluster.scheduler_address}")
    with subprocess.Popen(command) as client:
        worker, shard = map(int, wait_for(lambda: stalled.exists() and stalled.read_text().split()))
        wait_for(lambda: list(tmp_path.glob("spread.jsonl.shards-*/?")))
        assert worker in [nanny.pid for nanny in cluster.workers.values()]
        os.kill(worker, signal.SIGKILL)
        os.kill(shard, signal.SIGKILL)
        assert client.wait(timeout=120) == 0

    outflank(f"{match} --out single.jsonl")
    assert stored("spread.jsonl") == stored("single.jsonl")
    assert len(stored("spread.jsonl")) == 40


def test_the_program_and_the_files_travel_to_the_workers(cluster):
    Path("lists").mkdir()
    Path("lists/openings.txt").write_text("f5d6\nf5f6\nf5f4\n")
    write_program("engine", f'exec "{PROGRAM}"')
    match = "match --engine depth=1 --engine cmd=./engine depth=2 --games 6 --json"
    match += " --openings lists/openings.txt"
    summary = spread(cluster, f"{match} --shards 4 --out spread.jsonl").stdout.splitlines()[-1]
    outflank(f"{match} --out single.jsonl")
    assert stored("spread.jsonl") == stored("single.jsonl")
    assert json.loads(summary).items() >= {"games": 6, "forfeits": 0, "complete": True}.items()


def test_the_files_for_people_are_made_from_the_merged_match(cluster):
    match = "match --engine depth=1 --engine depth=2 --games 4 --shards 2 --out out.jsonl"
    spread(cluster, f"{match} --pgn out.pgn --report out.html")
    assert Path("out.pgn").read_text().count("[Event ") == 4
    assert "<li>4 games</li>" in Path("out.html").read_text()
    assert "--plot is for spsa" in spread(cluster, f"{match} --plot out.svg", status=1).stderr


def test_spsa_goes_on_after_a_failure_and_gives_the_values_of_a_single_run(cluster, tmp_path):
    Path("params.txt").write_text("max-loss, float, 6, 0, 30, 4, 0.1")
    failing = write_program(
        "failing",
        f'grep -q "game.:9," cluster-output && [ ! -e {tmp_path}/mended ] && exit 3\n'
        f'exec "{PROGRAM}" "$@"',
    )
    spsa = "spsa --engine depth=1 hash=1 --params params.txt --games 24 --match-games 4 --batch 4"
    words = f"{spsa} --json --out spread.jsonl --plot paths.svg --worker-outflank {failing}"
    assert "16 games played" in spread(cluster, f"{words} --retries 0", status=1).stderr
    Path("mended").touch()
    resumed = spread(cluster, words)
    assert "16 games played" not in resumed.stderr
    single = outflank(f"{spsa} --json --out single.jsonl")
    assert without_times(resumed.stdout)[-1] == without_times(single.stdout)[-1]
    assert stored("spread.jsonl") == stored("single.jsonl")
    assert "max-loss: 6 to" in Path("paths.svg").read_text()


def test_a_batch_keeps_its_order_its_bad_lines_and_its_status(cluster, tmp_path):
    Path("in.obf").write_text(f"{ENDGAME}\n" * 9 + f"\n{ENDGAME[1:]}\n{ENDGAME}\n")
    spread(cluster, f"solve {tmp_path}/in.obf --hash 1 --shards 3 --out out.jsonl", status=1)
    single = outflank("solve in.obf --hash 1 --threads 1 --json", status=1)
    assert stored("out.jsonl") == without_times(single.stdout)
    assert [line["line"] for line in stored("out.jsonl") if "error" in line] == [11]


def test_self_play_gives_the_bytes_of_a_single_run(cluster):
    selfplay = "train selfplay --games 10 --seed 3 --depth 1 --exact 4"
    spread(cluster, f"{selfplay} --shards 3 --out spread.bin")
    outflank(f"{selfplay} --out single.bin")
    assert Path("spread.bin").read_bytes() == Path("single.bin").read_bytes()


def test_a_second_run_does_only_the_shards_that_the_first_left(cluster, tmp_path):
    failing = write_program(
        "failing",
        f'case "$*" in *2/2*) [ -e {tmp_path}/mended ] || {{\n'
        f"  until [ -e {tmp_path}/out.jsonl.shards-*/1 ]; do sleep 0.05; done\n"
        "  echo disk full >&2; exit 1; };;\n"
        f'*) echo run >>{tmp_path}/runs;; esac\nexec "{PROGRAM}" "$@"',
    )
    words = f"analyze - --depth 1 --shards 2 --out out.jsonl --worker-outflank {failing}"
    assert "disk full" in spread(cluster, words, input="f5\nf5d6\n", status=1).stderr
    Path("mended").touch()
    spread(cluster, words, input="f5\nf5d6\n")
    assert [line["line"] for line in stored("out.jsonl")] == [1, 2]
    assert Path("runs").read_text() == "run\n"
    assert not list(tmp_path.glob("*.shards-*"))


def test_the_default_cluster_is_local_and_listens_on_loopback_only(tmp_path):
    waiting = write_program(
        "waiting",
        f"touch {tmp_path}/running; until [ -e {tmp_path}/go ]; do sleep 0.05; done\n"
        f'exec "{PROGRAM}" "$@"',
    )
    words = f"analyze f5 --depth 1 --workers 1 --shards 1 --out out --worker-outflank {waiting}"
    with psutil.Popen(script_command("cluster.py", words)) as client:
        try:
            wait_for(Path("running").exists)
            family = [client, *(p for p in client.children(True) if "python" in p.name())]
            sockets = [socket for process in family for socket in process.net_connections()]
        finally:
            Path("go").touch()
        assert client.wait(timeout=120) == 0
    assert {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"} == {"127.0.0.1"}
    assert len(stored("out")) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("perft 3 --out new", "must be match"),
        ("match --engine --engine --sprt 0 5 --out new", "--sprt cannot be used"),
        ("match --engine --engine --out precious", "precious exists"),
        ("analyze precious --out precious --overwrite", "precious is also an input"),
        ("match --engine --engine deep=3 --shards 1 --out new", "deep=3: unknown key"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_no_trace(cluster, words, cause):
    Path("precious").write_text("kept")
    complaint = spread(cluster, words, status=1).stderr
    assert cause in complaint and "Traceback" not in complaint
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"precious": "kept"}


def test_a_full_disk_leaves_the_old_file_and_the_finished_shards(cluster):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    Path("out").write_text("kept")
    words = f"analyze - --depth 1 --shards 8 --out out --overwrite --worker-outflank {PROGRAM}"
    failed = spread(cluster, words, input="f5\n" * 24, status=1, preexec_fn=fill_disk)
    assert "out stays as it was" in failed.stderr and Path("out").read_text() == "kept"
    assert "shards done" not in spread(cluster, words, input="f5\n" * 24).stderr
    assert len(stored("out")) == 24


def test_a_second_writer_is_refused_and_a_kill_leaves_the_old_file(cluster, tmp_path):
    waiting = write_program(
        "waiting",
        f"touch {tmp_path}/running; until [ -e {tmp_path}/go ]; do sleep 0.05; done\n"
        f'exec "{PROGRAM}" "$@"',
    )
    Path("out").write_text("kept")
    words = f"analyze f5 --depth 1 --shards 1 --out out --overwrite --worker-outflank {waiting}"
    command = script_command("cluster.py", f"{words} --scheduler {cluster.scheduler_address}")
    with subprocess.Popen(command) as first:
        try:
            wait_for(Path("running").exists)
            assert "out is in use" in spread(cluster, words, status=1).stderr
            assert "out is in use" in outflank("train init --out out --overwrite", status=1).stderr
        finally:
            first.kill()
            first.wait()
            Path("go").touch()
    assert Path("out").read_text() == "kept"
    spread(cluster, words)
    assert len(stored("out")) == 1


def test_a_book_has_the_positions_and_scores_of_a_single_run(cluster):
    build = "book build --positions 100 --depth 4 --scout-depth 2 --confidence 100 --hash 1"
    spread(cluster, f"{build} --shards 3 --out spread.book")
    outflank(f"{build} --threads 1 --out single.book")
    for words in ("", "f5"):
        shown = [
            json.loads(outflank(f"book show {words} --book {name}.book --json").stdout)
            for name in ("spread", "single")
        ]
        # Only the file of a single run also holds the settings with which it can be resumed.
        assert shown[0] | {"bytes": None} == shown[1] | {"bytes": None}
    assert shown[0]["depth"] == 4


def test_a_scheduler_without_workers_and_then_its_loss_are_told_in_a_line_each():
    empty = LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    words = f"analyze f5 --depth 1 --out out --scheduler {empty.scheduler_address}"
    command = script_command("cluster.py", words)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as client:
        with empty:
            assert "has no workers" in client.stderr.readline()
        (complaint,) = client.stderr.readlines()
    assert "lost the scheduler" in complaint and client.returncode == 1

    impatient = {**os.environ, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}
    (complaint,) = script("cluster.py", words, status=1, env=impatient).stderr.splitlines()
    assert "no Dask scheduler answers" in complaint


def proving(folder):
    """The words of a solve of some hundred jobs. Its engines wait for the file `go`."""
    Path("in.obf").write_text(f"{LATE_GAME}\n")
    waiting = write_program(
        "waiting",
        f"echo $PPID $$ >>{folder}/running; until [ -e {folder}/go ]; do sleep 0.05; done\n"
        f'exec "{PROGRAM}" "$@"',
    )
    return f"prove in.obf --job-nodes 40000 --hash 1 --out proof --json --worker-outflank {waiting}"


def assert_proven(stdout):
    score = json.loads(outflank("solve in.obf --json").stdout)["score"]
    assert json.loads(stdout).items() >= {"score": score, "exact": True}.items()
    verdict = json.loads(outflank("verify proof --json").stdout)
    assert verdict.items() >= {"score": score, "valid": True, "sampled": False}.items()
    assert not Path("proof.checkpoint").exists()


def test_a_proof_goes_on_from_a_single_run_and_survives_the_loss_of_a_worker(cluster, tmp_path):
    words = f"{proving(tmp_path)} --scheduler {cluster.scheduler_address}"
    outflank("solve in.obf --checkpoint proof.checkpoint --job-nodes 40000 --nodes 1")
    with subprocess.Popen(script_command("cluster.py", words), stdout=subprocess.PIPE) as client:
        running = Path("running")
        worker, engine, *_ = wait_for(lambda: running.exists() and running.read_text().split())
        assert int(worker) in [nanny.pid for nanny in cluster.workers.values()]
        os.kill(int(worker), signal.SIGKILL)
        os.kill(int(engine), signal.SIGKILL)
        Path("go").touch()
        assert_proven(client.communicate(timeout=120)[0])
    assert client.returncode == 0


def test_ctrl_c_ends_a_local_cluster_and_its_engines_without_a_traceback(tmp_path):
    command = script_command("cluster.py", f"{proving(tmp_path)} --workers 1")
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    # A shell's background job inherits that the signal is ignored.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, **options) as client:
        running = Path("running")
        try:
            _, engine, *_ = wait_for(lambda: running.exists() and running.read_text().split())
            os.killpg(client.pid, signal.SIGINT)
            complaint = client.communicate(timeout=120)[1]
            wait_for(lambda: has_ended(int(engine)))
        finally:
            Path("go").touch()
    assert "cluster: interrupted" in complaint and "Traceback" not in complaint
    assert client.returncode == 1 and not Path("proof").exists()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_proof_waits_for_its_scheduler_to_return(tmp_path):
    def local(port, workers):
        return LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            scheduler_port=port,
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        )

    first = local(0, 0)
    address = first.scheduler_address
    command = script_command("cluster.py", f"{proving(tmp_path)} --scheduler {address}")
    Path("go").touch()
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as client:
        try:
            with first:
                assert "has no workers" in client.stderr.readline()
            assert "waiting for it to return" in client.stderr.readline()
            with local(int(address.rpartition(":")[2]), 1):
                assert_proven(client.communicate(timeout=120)[0])
        finally:
            client.kill()


def test_a_proof_takes_the_flags_of_solve_and_keeps_a_named_checkpoint(cluster):
    Path("in.obf").write_text(f"{ENDGAME}\n")
    words = "prove in.obf --multipv all --checkpoint kept --out proof"
    assert " -22 " in spread(cluster, words).stdout
    assert Path("proof").read_text().count("result ") == 5
    assert "another position" in spread(cluster, words.replace("in.obf", "f5"), status=1).stderr
    failed = spread(cluster, "prove in.obf --out new --hash 0 --retries 0", status=1)
    assert "--hash" in failed.stderr and "Traceback" not in failed.stderr

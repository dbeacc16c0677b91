#!/usr/bin/env python3
"""Measures what the engine costs beside its search: start-up, memory, and overhead in a batch."""

import os
import statistics
import subprocess
import time

from program import add_program_flag, make_parser

STARTS = 20
BATCH = 5000
TABLES_MB = (1, 128, 4096)
# Few enough empty squares that solving it takes next to no time.
SMALL_ENDGAME = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O"


def seconds_to_first_move(program: str) -> float:
    began = time.perf_counter()
    commands = "uci\nposition startpos\ngo depth 1\n"
    output = subprocess.run([program], input=commands, capture_output=True, text=True, check=True)
    if "bestmove" not in output.stdout:
        raise SystemExit("the engine gave no move")
    return time.perf_counter() - began


def peak_megabytes(program: str, table_mb: int) -> float:
    """The peak resident memory of a search. A large table is touched only in part."""
    search = ["analyze", "f5d6c3", "--movetime", "2000", "--threads", "2", "--hash", str(table_mb)]
    with subprocess.Popen([program, *search], stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit("the search failed")
    return usage.ru_maxrss / 1024


def seconds_per_position(program: str, table_mb: int) -> float:
    """The whole run of a batch, start-up included, over its number of positions."""
    command = [program, "solve", "-", "--json", "--hash", str(table_mb)]
    began = time.perf_counter()
    lines = f"{SMALL_ENDGAME}\n" * BATCH
    subprocess.run(command, input=lines, stdout=subprocess.DEVNULL, text=True, check=True)
    return (time.perf_counter() - began) / BATCH


def main() -> None:
    parser = make_parser(__doc__)
    add_program_flag(parser)
    program = str(parser.parse_args().outflank)

    starts = [1000 * seconds_to_first_move(program) for _ in range(STARTS)]
    print(f"first move: median {statistics.median(starts):.0f} ms, worst {max(starts):.0f} ms")
    for table_mb in TABLES_MB:
        peak = peak_megabytes(program, table_mb)
        overhead = 1000 * seconds_per_position(program, table_mb)
        print(f"{table_mb} MB table: {peak:.0f} MB in all, {overhead:.3f} ms a position")


if __name__ == "__main__":
    main()

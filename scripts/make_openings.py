#!/usr/bin/env python3
"""Print balanced openings, one transcript a line. The built-in list is made by:

  make_openings.py > new.txt && mv new.txt src/matches/openings.txt

Every position after --plies moves is taken once, up to symmetry. Those that a shallow search finds
nearly level are searched deeply, in a fixed random order, until enough have proved level.
"""

import argparse
import hashlib
import json
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from subprocess import PIPE, Popen, check_output
from typing import Any

from program import add_program_flag, make_parser, positive

# The four first moves are mirror images.
FIRST_MOVE = "f5"
SCREENING_DEPTH = 5


def distinct(program: Path, transcripts: list[str]) -> list[str]:
    """The first transcript to each position, up to symmetry. All have the same length."""
    if not transcripts:
        return []
    flags = ["--to", "transcript", "--unique", "--ply", str(len(transcripts[0]) // 2)]
    command: list[str | Path] = [program, "convert", "-", *flags]
    return check_output(command, input="\n".join(transcripts), stderr=PIPE, text=True).split()


def analyses(
    program: Path, transcripts: list[str], depth: int, moves: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each transcript that reaches a new position with a disc to place, and its analysis."""
    # On one thread the answers are the same on every machine.
    flags = ["--json", "--threads", "1", "--depth", str(depth), "--multipv", moves]
    with Popen([program, "analyze", "-", *flags], stdin=PIPE, stdout=PIPE, text=True) as engine:
        assert engine.stdin and engine.stdout
        for transcript in distinct(program, transcripts):
            print(transcript, file=engine.stdin, flush=True)
            analysis = json.loads(engine.stdout.readline())
            if analysis["move"] not in (None, "pass"):
                yield transcript, analysis


def continuations(program: Path, transcripts: Iterable[str], depth: int) -> dict[str, float]:
    """The transcripts that are one move longer, with their scores."""
    return {
        transcript + line["move"]: line["score"]
        for transcript, analysis in analyses(program, sorted(transcripts), depth, "all")
        for line in analysis["moves"]
    }


def balanced_openings(args: argparse.Namespace) -> list[str]:
    scores = {FIRST_MOVE: 0.0}
    for ply in range(2, args.plies + 1):
        scores = continuations(args.outflank, scores, SCREENING_DEPTH if ply == args.plies else 1)
    candidates = [transcript for transcript, score in scores.items() if abs(score) <= args.margin]
    candidates.sort(key=lambda transcript: hashlib.sha256(transcript.encode()).digest())

    searched = analyses(args.outflank, candidates, args.depth, "1")
    level = (moves for moves, analysis in searched if abs(analysis["score"]) <= args.margin)
    return sorted(islice(level, None if args.all else args.count))


def main() -> None:
    parser = make_parser(__doc__)
    add = parser.add_argument
    amount = parser.add_mutually_exclusive_group().add_argument
    amount("--count", type=positive, default=2500, metavar="N", help="openings [default: 2500]")
    amount("--all", action="store_true", help="every one that is level")
    add("--plies", type=positive, default=8, metavar="N", help="moves in each [default: 8]")
    add("--depth", type=positive, default=12, metavar="N", help="of the deep search [default: 12]")
    add("--margin", type=float, default=2, metavar="DISCS", help="the largest lead [default: 2]")
    add_program_flag(parser)
    args = parser.parse_args()

    openings = balanced_openings(args)
    if len(openings) < (1 if args.all else args.count):
        sys.exit(f"make_openings: found only {len(openings)}; raise --plies or --margin")
    print("\n".join(openings))


if __name__ == "__main__":
    main()

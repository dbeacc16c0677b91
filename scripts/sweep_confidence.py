#!/usr/bin/env python3
"""Measure what each ProbCut confidence is worth at equal time, and print a table of Elo.

  sweep_confidence.py --games 1000 --concurrency 4
  sweep_confidence.py --confidences 60,73,87 --baseline 73 --each tc=2+0.02

Each confidence plays the baseline from the same openings. Other flags go to `outflank match`.
"""

import argparse
import json
import subprocess
import sys
from typing import Any

from program import add_program_flag, make_parser


def play(confidence: str, args: argparse.Namespace, match_flags: list[str]) -> dict[str, Any]:
    command = [args.outflank, "match", "--json", "--games", args.games, "--each", *args.each]
    for contender in (confidence, args.baseline):
        command += ["--engine", f"confidence={contender}"]
    run = subprocess.run(command + match_flags, stdout=subprocess.PIPE, check=True)
    result: dict[str, Any] = json.loads(run.stdout.splitlines()[-1])
    return result


def signed(number: float | None, otherwise: str, decimals: int = 0) -> str:
    return otherwise if number is None else f"{number:+.{decimals}f}"


def table_row(confidence: str, result: dict[str, Any]) -> str:
    low, high = result["elo_95"]
    cells = [
        confidence,
        signed(result["elo"], "+inf" if result["wins"] else "-inf"),
        f"{signed(low, '-inf')} to {signed(high, '+inf')}",
        "+{wins} ={draws} -{losses}".format(**result),
        signed(result["discs"], "-", decimals=2),
        "{:.1f} : {:.1f}".format(*result["seconds"]),
        str(result["forfeits"]),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = make_parser(__doc__)
    add = parser.add_argument
    add("--confidences", default="60,73,87,95,99", metavar="P,P", help="[default: %(default)s]")
    add("--baseline", default="100", metavar="P", help="[default: 100, which prunes nothing]")
    add("--each", nargs="+", default=["movetime=20"], metavar="WORD", help="[default: movetime=20]")
    add("--games", default="400", metavar="N", help="for each confidence [default: 400]")
    add_program_flag(parser)
    args, match_flags = parser.parse_known_args()

    print(f"| Confidence | Elo over {args.baseline} | 95% | Games | Discs | Seconds | Forfeits |")
    print("|---:" * 7 + "|", flush=True)
    try:
        for confidence in args.confidences.split(","):
            print(table_row(confidence, play(confidence, args, match_flags)), flush=True)
    except subprocess.CalledProcessError as error:
        return error.returncode
    except KeyboardInterrupt:
        sys.exit("sweep_confidence: interrupted")
    return 0


if __name__ == "__main__":
    sys.exit(main())

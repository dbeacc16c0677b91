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

import argparse
import sys
from pathlib import Path

from dask.system import CPU_COUNT
from distributed import KilledWorker

from cluster_connection import RESUME_ADVICE
from cluster_proofs import prove
from cluster_shards import MERGE_FLAGS, spread
from cluster_worker import ClusterError
from program import add_program_flag, make_parser, positive, sole_writer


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

#!/usr/bin/env python3
"""Test this working tree against a git revision by SPRT.

  sprt.py main
  sprt.py HEAD~3 --sprt -10 0 --each tc=5+0.05 --concurrency 8 --out test.jsonl

Both are built, and play as outside engines. Other flags go to `outflank match`. The exit status is
0 if the working tree passes (H1), 1 if it fails (H0), 3 if the games ran out first, and 2 after an
error.
"""

import argparse
import hashlib
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from program import ROOT, make_parser, replace_file

EXIT_STATUS = {"H1": 0, "H0": 1, None: 3}
EXIT_ERROR = 2


def output_of(*command: str | Path, folder: Path = ROOT) -> bytes:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def target_folder() -> Path:
    metadata = output_of("cargo", "metadata", "--no-deps", "--format-version", "1")
    return Path(json.loads(metadata)["target_directory"])


def build(source: Path, target: Path, profile: str) -> Path:
    command = ["cargo", "build", "--bin", "outflank", "--message-format=json-render-diagnostics"]
    messages = output_of(*command, "--profile", profile, "--target-dir", target, folder=source)
    programs = (json.loads(line).get("executable") for line in messages.splitlines())
    return Path(next(filter(None, programs)))


def keep(program: Path, copy: Path) -> None:
    """Copies a program to where no later build changes it during a match."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    replace_file(copy, program.read_bytes(), program.stat().st_mode)


def build_revision(commit: str, target: Path, profile: str) -> Path:
    copy = target / "sprt" / f"{commit}-{profile}"
    if not copy.exists():
        with tempfile.TemporaryDirectory() as source:
            # Cargo goes by the files' times, so they must be now (-m) and not the commit's.
            archive = output_of("git", "archive", commit)
            subprocess.run(["tar", "-xmf", "-", "-C", source], input=archive, check=True)
            keep(build(Path(source), target / "sprt" / "target", profile), copy)
    return copy


def build_working_tree(target: Path, profile: str) -> Path:
    """The copy is named by its contents, so --resume refuses the games of an earlier edit."""
    program = build(ROOT, target, profile)
    copy = target / "sprt" / f"tree-{hashlib.sha256(program.read_bytes()).hexdigest()[:12]}"
    keep(program, copy)
    return copy


def engine(name: str, program: Path) -> list[str]:
    return ["--engine", f"name={name}", f"cmd={shlex.quote(str(program))}"]


def run_test(args: argparse.Namespace, match_flags: list[str]) -> int:
    revision = f"{args.revision}^{{commit}}"
    commit = output_of("git", "rev-parse", "--verify", "--short", revision).decode().strip()
    target = target_folder()
    old = build_revision(commit, target, args.profile)
    new = build_working_tree(target, args.profile)

    with tempfile.TemporaryDirectory() as scratch:
        games = args.out or Path(scratch, "games.jsonl")
        players = [*engine("working-tree", new), *engine(commit, old), "--each", *args.each]
        command = [new, "match", *players, "--sprt", *args.sprt, "--out", games, *match_flags]
        subprocess.run(command, check=True)
        result = output_of(new, "match", "--merge", games, "--json", folder=Path.cwd())
    return EXIT_STATUS[json.loads(result.splitlines()[-1])["sprt"]["accepted"]]


def main() -> int:
    parser = make_parser(__doc__)
    add = parser.add_argument
    add("revision", help="the branch, tag or commit to beat")
    add("--sprt", nargs=2, default=["0", "10"], metavar=("ELO0", "ELO1"), help="[default: 0 10]")
    add("--each", nargs="+", default=["tc=1+0.02"], metavar="WORD", help="[default: tc=1+0.02]")
    add("--out", type=Path, metavar="FILE", help="keep the games, so that --resume can go on")
    add("--profile", default="release", help="the Cargo profile of both builds [default: release]")
    try:
        return run_test(*parser.parse_known_args())
    except subprocess.CalledProcessError as error:
        print(f"sprt: {Path(error.cmd[0]).name} {error.cmd[1]} failed", file=sys.stderr)
    except (OSError, KeyboardInterrupt) as error:
        print(f"sprt: {str(error) or 'interrupted'}", file=sys.stderr)
    return EXIT_ERROR


if __name__ == "__main__":
    sys.exit(main())

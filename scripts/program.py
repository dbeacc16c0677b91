"""Finds the outflank program for the other scripts."""

import argparse
import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def add_program_flag(parser: argparse.ArgumentParser) -> None:
    release_build = shutil.which(ROOT / "target" / "release" / "outflank")
    parser.add_argument(
        "--outflank",
        type=executable,
        default=os.environ.get("OUTFLANK") or release_build or "outflank",
        metavar="PROGRAM",
        help="the program to run [default: $OUTFLANK, the release build, or the one on the PATH]",
    )


def executable(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"no program {name}; `cargo build --release` makes one")
    return Path(found).absolute()


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)

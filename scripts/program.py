"""What the scripts share: their command lines, and finding the outflank program."""

import argparse
import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def make_parser(description: str | None, usage: str | None = None) -> argparse.ArgumentParser:
    """Flags may not be shortened, so that one meant for outflank is never taken for ours."""
    return argparse.ArgumentParser(
        usage=usage,
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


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

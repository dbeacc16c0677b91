"""What the scripts share: their command lines, finding the outflank program, and writing files."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Holds the lock that the program takes on a file that it writes. Windows goes without."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    marker = Path(f"{path.resolve()}.outflank-lock")
    with marker.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OSError(f"{path} is in use by another command") from None
        except OSError:
            pass  # Some network file systems have no locks.
        try:
            yield
        finally:
            marker.unlink(missing_ok=True)


def replace_file(path: Path, data: bytes, mode: int | None = None) -> None:
    """The file appears whole or not at all. Links and permissions outlast the replacement."""
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".outflank-") as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)
        elif path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)

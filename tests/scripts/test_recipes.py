import json
import shutil
from pathlib import Path

from conftest import PROGRAM, ROOT, outflank, run, script

# Stands in for the engine, so that a build takes a moment: it is the real one at a fixed depth.
WRAPPER = """
fn main() {{
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.is_empty() {{
        arguments.push("--depth={depth}".into());
    }}
    let status = std::process::Command::new(r"{program}").args(arguments).status().unwrap();
    std::process::exit(status.code().unwrap());
}}
"""


def test_sprt_builds_both_versions_and_tells_the_verdict_by_its_status(monkeypatch):
    def write_engine(depth):
        Path("src/main.rs").write_text(WRAPPER.format(depth=depth, program=PROGRAM))

    def test(revision, words, status):
        flags = f"{revision} --sprt 0 200 --each hash=1 --profile dev {words}"
        return run(["scripts/sprt.py", *flags.split()], status=status)

    monkeypatch.delenv("CARGO_TARGET_DIR", raising=False)
    shutil.copytree(ROOT / "scripts", "scripts")
    Path("src").mkdir()
    Path("Cargo.toml").write_text('[package]\nname = "outflank"\nedition = "2024"\n')
    run(["git", "init"])
    for depth in (1, 5):
        write_engine(depth)
        run(["git", "add", "src", "Cargo.toml"])
        run(["git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Set the depth"])
    write_engine(3)

    assert "H1 accepted" in test("HEAD~1", "", status=0).stdout
    assert "H0 accepted" in test("HEAD", "", status=1).stdout
    assert "undecided" in test("HEAD", "--games 2", status=3).stdout
    assert "git rev-parse failed" in test("no-such-branch", "", status=2).stderr


def test_made_openings_repeat_and_are_distinct_and_level():
    words = "--count 10 --plies 5 --depth 4 --margin 3"
    openings = script("make_openings.py", words).stdout
    assert openings == script("make_openings.py", words).stdout
    assert [len(line) for line in openings.split()] == [10] * 10

    every = script("make_openings.py", words.replace("--count 10", "--all")).stdout
    assert set(openings.split()) < set(every.split())

    analyses = outflank("analyze - --json --threads 1 --depth 4", input=every).stdout
    assert all(abs(json.loads(line)["score"]) <= 3 for line in analyses.splitlines())
    # A match warns of openings that repeat.
    match = "match --engine --engine --each depth=1 --games 20 --openings -"
    assert outflank(match, input=openings).stderr == ""

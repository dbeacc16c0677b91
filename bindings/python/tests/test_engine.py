import dataclasses
import math
import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from conftest import SAMPLES, command, rows

import outflank
from outflank import Engine, Position

ENDGAME = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O"


def flags(keywords):
    return [word for name, it in keywords.items() for word in (f"--{name.replace('_', '-')}", it)]


def assert_equal(result, row, unshared):
    """Every key of the command's row has its field, but for the `unshared`."""
    for key in row.keys() - unshared:
        ours, theirs = getattr(result, key), row[key]
        if key == "moves":
            for line, entry in zip(ours, theirs, strict=True):
                assert_equal(line, entry, unshared)
        elif key == "reason":
            assert_equal(ours, theirs, unshared)
        elif key == "chances":
            assert ours._asdict() == theirs
        else:
            assert {"position": lambda it: it.board, "range": list}.get(key, same)(ours) == theirs


def same(value):
    return value


@pytest.mark.parametrize(
    ("options", "limits"),
    [
        ({}, {"depth": 8}),
        ({"confidence": 96.5, "multipv": "all", "kernel": "portable"}, {"depth": 4}),
        ({"confidence_schedule": "60:60,40:99"}, {"nodes": 5000, "multipv": 2}),
        ({"level": 4}, {}),
        ({"algorithm": "mcts", "mcts_policy": "puct", "seed": 7}, {"nodes": 300}),
    ],
)
def test_searches_equal_the_commands(game, options, limits):
    positions = [*game.positions[::6], game.position]
    boards = "\n".join(position.board for position in positions)
    expected = rows("analyze", "-", *flags(options | limits), input=boards)
    engine = Engine(threads=2, **options)
    one_by_one = [engine.search(position, **limits) for position in positions]
    for reports in (one_by_one, engine.search_all(positions, **limits)):
        for report, row in zip(reports, expected, strict=True):
            assert_equal(report, row, {"line", "seconds"})


@pytest.mark.parametrize(("keywords", "words"), [({}, []), ({"wld": True}, ["--wld"])])
def test_a_solve_equals_the_commands(engine, keywords, words):
    [row] = rows("solve", ENDGAME, "--multipv", 3, *words)
    report = engine.solve(ENDGAME, multipv=3, **keywords)
    assert_equal(report, row, {"line", "seconds", "outcome"})


def test_a_solve_is_exact_unless_its_own_call_has_a_confidence(game):
    engine, position = Engine(confidence=60), game.positions[-21]
    assert not engine.solve(position, confidence=60).exact
    report = engine.solve(position)
    assert report.exact and report.range == (report.score, report.score)


def test_every_move_gets_its_score(engine):
    scores = {line.move: line.score for line in engine.score_moves(ENDGAME, solve=True)}
    assert scores == {"b7": 0, "h2": -2, "g8": -2, "c8": -4, "c7": -22}
    assert len(engine.score_moves("f5", depth=3)) == 3
    assert engine.evaluate("d3c3b3d2e1d6d7e3f4") == -64


@pytest.mark.parametrize("limits", [{}, {"depth": 3, "given": 8}])
def test_a_review_equals_the_commands(engine, game, limits):
    expected = rows("review", SAMPLES / "game.sgf", *flags(limits))
    for judged, row in zip(engine.review(game, **limits), expected, strict=True):
        assert_equal(judged, row, {"game", "player"})


def test_a_review_blames_only_what_a_closer_look_confirms(engine):
    best = "----XXO-XXX-XXX--XXXOXO--OXOOOO---OXO-O--O-OXXOOO-OOOXOO-OOOOOOO O h1"
    [cleared], [blamed] = engine.review(best), engine.review(f"{ENDGAME} h2")
    assert (cleared.loss, cleared.mark, cleared.lesson) == (0, None, None)
    assert (blamed.mark, blamed.swing, repr(blamed.loss)) == ("?!", "draw_to_loss", "2.0")


def test_labels_equal_the_commands_scores_on_any_number_of_threads(game):
    boards = [position.board for position in game.positions]
    expected = [row["score"] for row in rows("analyze", "-", "--depth", 6, input="\n".join(boards))]
    for threads, positions in [(1, boards), (2, iter(game.positions)), (5, np.array(boards))]:
        scores = Engine(threads=threads).label(positions, depth=6)
        assert scores.dtype == np.float64 and scores.flags.writeable
        assert scores.tolist() == expected
    assert Engine().label([], depth=1).shape == (0,)


def test_solved_labels_are_the_known_scores(engine):
    problems = [it for it in outflank.read(SAMPLES / "endgames.obf") if it.position.empties <= 18]
    assert problems
    best = [max(problem.known.values()) for problem in problems]
    assert engine.label(problems, solve=True).tolist() == best


def test_play_uses_the_book_only_where_the_command_would(engine):
    assert engine.play("f5", clock=60_000, increment=100).nodes == 0
    assert engine.play("f5", depth=4).nodes > 0
    assert engine.search("f5", level=8).nodes > 0
    engine.configure(book="off")
    assert engine.play("f5", level=8).nodes > 0


def test_results_are_plain_data(engine):
    report = engine.search("f5", depth=2)
    assert pickle.loads(pickle.dumps(report)) == report
    assert dataclasses.asdict(report)["moves"][0]["move"] == report.move
    assert sum(report.chances) == pytest.approx(100, abs=0.2)


def test_threads_may_share_an_engine(engine, game):
    with ThreadPoolExecutor(4) as pool:
        scores = pool.map(lambda position: engine.search(position, depth=5).score, game.positions)
    assert list(scores) == engine.label(game.positions, depth=5).tolist()


def test_the_stubs_and_the_docstring_name_every_option_of_the_command():
    section = command("play", "--help").stdout.partition("Engine options:")[2]
    names = re.findall(r"^ +--([a-z-]+) <", section.partition("\nExample")[0], re.MULTILINE)
    stubs = Path(outflank.__file__).with_name("_outflank.pyi").read_text()
    assert len(names) > 15
    for name in (name.replace("-", "_") for name in names):
        assert f"    {name}: " in stubs and name in Engine.__doc__


def test_a_refused_option_changes_nothing(engine):
    with pytest.raises(ValueError, match="threads=0"):
        engine.configure(multipv=3, threads=0)
    assert len(engine.search("f5", depth=1, nodes=None).moves) == 1


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda _: Engine(confidence=0.9), ValueError, "confidence=0.9: .*50 to 100"),
        (lambda _: Engine(colour="red"), TypeError, "colour"),
        (lambda _: Engine(hash=2**24), MemoryError, "no room"),
        (lambda _: Engine(weights=Path("missing")), FileNotFoundError, "missing"),
        (lambda _: Engine(weights=__file__), ValueError, "not an Outflank weights file"),
        (lambda _: Engine(book="missing"), FileNotFoundError, "missing"),
        (lambda it: it.search("f5", depth=0), ValueError, "depth=0: .*from 1"),
        (lambda it: it.search("f5", depth=2.5), ValueError, "whole number"),
        (lambda it: it.search("f5", nodes=-1), ValueError, "nodes=-1"),
        (lambda it: it.search("f5", movetime=math.nan), ValueError, "milliseconds"),
        (lambda it: it.search("f5", movetime=math.inf), ValueError, "milliseconds"),
        (lambda it: it.search("f5", level=61), ValueError, "1 to 60"),
        (lambda it: it.search("f5", multipv=0), ValueError, "multipv=0"),
        (lambda it: it.search("f5", dept=3), TypeError, "dept"),
        (lambda it: it.search(None), TypeError, "not NoneType"),
        (lambda it: it.solve(ENDGAME, level=3), TypeError, "level"),
        (lambda it: it.label("f5d6", depth=1), TypeError, "iterable"),
        (lambda it: it.label(["f5", "f5f5"], depth=1), ValueError, r"positions\[1\]: .*taken"),
        (lambda it: it.label([3], depth=1), TypeError, r"positions\[0\]: .*not int"),
        (lambda it: it.label(["f5"], multipv=2), TypeError, "multipv"),
        (lambda it: it.review(Position()), TypeError, "a Game"),
        (lambda it: it.play("f5", increment=5), ValueError, "needs a clock"),
        (lambda it: it.play("f5", clock=-1), ValueError, "clock=-1"),
    ],
)
def test_bad_input_names_its_cause(engine, call, error, words):
    with pytest.raises(error, match=words):
        call(engine)


def test_an_engines_level_caps_its_clock_and_its_depth():
    engine = outflank.Engine(level=4, hash=1)
    assert engine.play("e6f4", clock=3_600_000).depth == engine.search("e6", depth=9).depth == 4

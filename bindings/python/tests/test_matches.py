import math
import re
import shlex
import sys
import threading

import pytest
from conftest import ROOT, rows

import outflank
from outflank import Engine

PROGRAM = f"{shlex.quote(sys.executable)} -m outflank"


def first(position):
    return position.legal_moves()[0]


def failing_at(call, fault):
    calls = iter(range(10**9))
    return lambda position: fault() if next(calls) == call else first(position)


def interrupt():
    raise KeyboardInterrupt


def test_a_match_of_engines_has_the_commands_result():
    engine = Engine(elo=100)
    engine.configure(elo=900)
    assert engine.words == ["elo=900"]
    result = outflank.match(engine, "elo=700", games=20, seed=3)
    words = "match --engine elo=900 --engine elo=700 --games 20 --seed 3"
    row = rows(*words.split())[-1]
    assert (result.name, result.wins, result.elo) == ("elo=900", row["wins"], row["elo"])
    assert list(result.elo_95) == row["elo_95"]


def test_a_command_plays_and_a_perfect_score_is_infinite():
    result = outflank.match(first, f"{PROGRAM} --depth 4", games=4)
    assert (result.losses, result.elo, result.elo_95[0]) == (4, -math.inf, -math.inf)


def test_a_function_runs_on_the_callers_thread_and_never_has_to_pass():
    seen = set()

    def bot(position):
        seen.add((threading.get_ident(), position.legal_moves() == ["pass"]))
        return first(position)

    alone = outflank.match(bot, Engine(elo=300), games=20)
    assert outflank.match(bot, Engine(elo=300), games=20, concurrency=3) == alone
    assert seen == {(threading.get_ident(), False)}


def test_a_rating_finds_an_engine_of_the_dial():
    rating = outflank.rate(Engine(elo=500), games=200)
    low, high = rating.elo_95
    assert rating.games == 200
    assert abs(rating.elo - 500) < 150
    assert low < rating.elo < high < low + 150
    assert outflank.rate(first, games=40).elo < 350


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda: 1 / 0, r"\(crash\): ZeroDivisionError.* line \d+"),
        (lambda: "d4", "d4 is illegal"),
        (lambda: None, "illegal-move.*None"),
        (lambda: "\udc80", "illegal-move"),
    ],
)
def test_a_fault_forfeits_one_game_with_a_warning(fault, message):
    with pytest.warns(RuntimeWarning, match=message) as caught:
        result = outflank.match(failing_at(30, fault), Engine(elo=0), games=4)
    assert (result.games, result.forfeits, caught[0].filename) == (4, 1, __file__)


def test_a_player_that_cannot_move_ends_the_match():
    with pytest.raises(AttributeError, match="moves"):
        outflank.rate(lambda position: position.moves[0])
    with pytest.raises(RuntimeError, match="never played"):
        outflank.match(lambda _: 19, first)
    with pytest.raises(RuntimeError, match="no-such-bot"):
        outflank.rate("./no-such-bot")


def test_ctrl_c_costs_no_finished_game_and_the_call_can_go_on(tmp_path):
    out = tmp_path / "games.jsonl"
    settings = {"games": 20, "name": "bot", "concurrency": 2}
    with pytest.raises(KeyboardInterrupt):
        outflank.rate(failing_at(200, interrupt), out=out, **settings)
    assert 4 <= len(list(outflank.read(out))) < 20
    with pytest.raises(OSError, match=r"games\.jsonl"):
        outflank.rate(first, out=out, **settings)
    resumed = outflank.rate(first, out=out, resume=True, **settings)
    assert resumed == outflank.rate(first, **settings)


def test_openings_are_games_or_text(tmp_path, game):
    outflank.match(first, first, games=2, openings=iter(["f5d6"]), out=tmp_path / "out")
    assert [it.moves[:2] for it in outflank.read(tmp_path / "out")] == [["f5", "d6"]] * 2
    with pytest.raises(ValueError, match="over"):
        outflank.match(first, first, openings=[game])


@pytest.mark.parametrize(
    ("keywords", "error"),
    [
        ({"games": 0}, ValueError),
        ({"resume": True}, ValueError),
        ({"deep": 3}, ValueError),
        ({"openings": "f5"}, TypeError),
        ({"second": 600}, TypeError),
    ],
)
def test_a_bad_argument_is_refused(keywords, error):
    with pytest.raises(error):
        outflank.match(**{"first": first, "second": first} | keywords)


def test_the_manuals_function_is_better_than_chance():
    page = (ROOT / "docs/bot.md").read_text()
    names = {}
    exec(re.findall("```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["rating"].elo_95[0] > 0

import json

import pytest
from conftest import SAMPLES, command, rows

import outflank
from outflank import Book, Drill, MoveCounts, Position

# White draws with b7 alone.
ENDGAME = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O"


def plain(result):
    """As the command's JSON has it."""
    return json.loads(outflank._results.dump(result))


def test_puzzles_equal_the_commands_and_are_solved_move_by_move(engine):
    games = [f"{ENDGAME} c7", "f5", f"{ENDGAME} h2"]
    puzzles = engine.puzzles(games)
    expected = rows("puzzles", "-", input="\n".join(games))
    assert [(it.game, it.solution[0]) for it in puzzles] == [(1, "b7"), (3, "b7")]
    assert [plain(it) for it in puzzles] == [{"reason": None} | row for row in expected]
    assert engine.puzzles(games[0], color="black") == engine.puzzles(games, player="One") == []

    puzzle, so_far = puzzles[0], []
    while (answer := engine.answer(puzzle, puzzle.solution[len(so_far)], so_far)).reply:
        assert answer.verdict == "right"
        so_far += [puzzle.solution[len(so_far)], *answer.reply]
    assert (answer.verdict, so_far) == ("solved", puzzle.solution[:-1])
    wrong = engine.answer(puzzle, "C7")
    assert (wrong.verdict, wrong.judgement.loss) == ("wrong", 22)
    with pytest.raises(ValueError, match="a1 is illegal"):
        engine.answer(puzzle, "a1")


def test_a_mistake_has_its_reason_and_may_decide_the_game(engine):
    wiped_out = engine.review("d3c3b3d2e1d6d7e3f4", given=7)[7]
    assert (wiped_out.reason.kind, wiped_out.reason.after) == ("wipe_out", ["e3", "f4"])
    judged = engine.review(f"{ENDGAME} h2")
    assert outflank.deciding_move(judged) is judged[0]
    assert outflank.deciding_move(engine.review(f"{ENDGAME} b7")) is None


@pytest.mark.parametrize("who", [{}, {"player": "outflank level 5", "color": "white"}])
def test_move_counts_equal_the_commands(who):
    flags = [word for name, value in who.items() for word in (f"--{name}", value)]
    [row] = rows("book", "show", "f5", "--games", SAMPLES / "games.pgn", *flags)
    counts = MoveCounts(outflank.read(SAMPLES / "games.pgn"))
    assert plain(counts.moves("f5", **who)) == row["moves"]
    assert sum(it.games for it in counts.moves("f5", **who)) > 0
    assert MoveCounts(["f5d6c3", "c4e3f6", "f5f6"]).usual_line("f5") == ["d6", "c3"]


def test_a_repertoire_is_the_commands_and_replaces_no_file(tmp_path):
    ours, theirs = tmp_path / "ours.book", tmp_path / "theirs.book"
    book = Book().cut(max_loss=1, plies=9, color="white", opening="Tiger")
    book.save(ours)
    flags = ["--max-loss", 1, "--plies", 9, "--color", "white", "--opening", "tiger"]
    command("book", "cut", "builtin", *flags, "--out", theirs)
    assert ours.read_bytes() == theirs.read_bytes() and 0 < len(book) < len(Book())
    with pytest.raises(FileExistsError):
        Book().save(ours)
    with pytest.raises(ValueError, match="max_loss=-1"):
        Book().cut(max_loss=-1)
    assert str(outflank.opening("the TIGER")) == "f5d6c3d3c4"
    with pytest.raises(ValueError, match="no opening is called"):
        outflank.opening("Tigr")


def test_a_drill_stops_at_a_slip_and_goes_on_from_its_memory():
    drill = Drill("white", opening="f5", plies=4, seed=1)
    turn = drill.start()
    assert (turn.status, turn.position) == ("your_move", Position("f5"))
    slip = drill.answer("f4")
    assert (slip.status, slip.moves, slip.progress.missed) == ("slip", ["f5"], 1)
    assert slip.loss > 1 and "f4" not in slip.expected
    while turn.status != "done":
        turn = drill.answer(Book().moves(turn.position)[0].move)
    later = Drill("white", opening="f5", plies=4, memory=drill.memory)
    assert later.progress == turn.progress and later.progress.missed == 1
    with pytest.raises(ValueError, match="start a line"):
        drill.answer("f4")
    with pytest.raises(ValueError, match="version 9"):
        Drill("white", memory='{"version":9}')

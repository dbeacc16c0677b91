import json
import pickle

import pytest
from conftest import SAMPLES, command, rows

import outflank
from outflank import Book, Game, Position


@pytest.mark.parametrize("name", ["games.pgn", "game.sgf", "endgames.obf", "openings.txt"])
def test_games_are_read_and_written_as_by_the_command_and_can_be_pickled(name):
    games = list(outflank.read(SAMPLES / name))
    for form in ["transcript", "obf", "ggf", "sgf"]:
        expected = command("convert", SAMPLES / name, "--to", form).stdout.splitlines()
        assert expected and [game.to_text(form) for game in games] == expected
    assert pickle.loads(pickle.dumps(games)) == games


def test_a_game_that_was_pickled_in_ggf_loads():
    game = Game("(;GM[Othello]PB[One]B[f5];)")
    load, (_, *rest) = game.__reduce__()
    assert load(game.to_text("ggf"), *rest) == game


def test_a_game_knows_its_players_moves_and_result():
    game = Game("(;GM[2]PB[Åsa]RE[W+R];B[fe];W[df];B[cc];W[dc];B[cd])")
    assert (game.black, game.white, game.result, game.margin) == ("Åsa", None, "W+R", None)
    assert (str(game), game.opening, game.moves[:2]) == ("f5d6c3d3c4", "Tiger", ["f5", "d6"])
    assert game.positions[2] == Position("f5d6")
    assert (game.start, game.position) == (Position(), game.positions[5])
    with pytest.raises(ValueError, match="pgn"):
        game.to_text("docx")


def test_a_game_keeps_its_tree_and_says_what_a_format_drops():
    text = "(;GM[2]FF[4]CA[UTF-8]SZ[8]C[Before]RO[2]XY[a][b];B[dc]C[Hm](;W[cc])(;W[ec]BM[2]))"
    game = pickle.loads(pickle.dumps(Game(text)))
    assert (game.to_text("sgf"), game.comment) == (text, "Before")
    assert game.tags == {"Round": "2", "XY": "a"}
    assert [game.to_dict()] == [json.loads(command("convert", text, "--to", "json").stdout)]
    with pytest.warns(UserWarning, match="ggf cannot hold: Round, variations"):
        game.to_text("ggf")


def test_a_file_is_read_in_the_encoding_that_is_named(tmp_path):
    path = tmp_path / "game.pgn"
    path.write_bytes('[Black "名人"]\nf5 *'.encode("shift_jis"))
    assert next(outflank.read(path, encoding="shift_jis")).black == "名人"


def test_a_bad_record_costs_no_other(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("f5d6\nf5f5\nf5f6\n")
    games = outflank.read(path)
    assert next(games).line == 1
    with pytest.raises(ValueError, match=r"games\.txt: line 2: .*taken"):
        next(games)
    assert [str(game) for game in games] == ["f5f6"]
    with pytest.warns(UserWarning, match="line 2"):
        assert [game.line for game in outflank.read(path, skip_bad=True)] == [1, 3]


@pytest.mark.parametrize("opener", [outflank.read, Book])
def test_a_file_that_cannot_be_used_is_named(opener, tmp_path):
    path = tmp_path / "file"
    with pytest.raises(FileNotFoundError) as missing:
        opener(path)
    assert missing.value.filename == str(path)
    path.write_bytes(b"\x1f\x8b" + bytes(100))
    with pytest.raises(ValueError, match="file: "):
        opener(path)


def test_the_book_says_what_the_command_does(game):
    [row] = rows("book", "show", "f5")
    expected = [(entry["move"], entry["score"], entry["depth"]) for entry in row["moves"]]
    assert expected and [(it.move, it.score, it.depth) for it in Book().moves("f5")] == expected
    assert len(Book()) > 0 and Book().moves(game) == []

import pickle
import random
from xml.etree import ElementTree

import pyspiel
import pytest
from conftest import rows

from outflank import Position


def test_a_position_is_an_immutable_value():
    position = Position("f5d6c3")
    assert position == Position().play("F5").play("d6").play("c3") != Position()
    assert len({position, Position(position.board), Position("startpos"), Position("")}) == 2
    assert pickle.loads(pickle.dumps(position)) == position == eval(repr(position))
    position.play("d3")
    assert (position.empties, position.side_to_move) == (57, "white")
    with pytest.raises(AttributeError):
        position.empties = 3


def test_it_prints_as_a_board_that_is_read_back():
    position = Position("f5")
    assert str(position).splitlines()[3:5] == ["- - - O X - - -", "- - - X X X - -"]
    assert Position(str(position)) == position
    from_stdin = rows("analyze", "-", "--depth", 1, input=f"{position}\n{position}\n")
    from_argument = rows("analyze", position, "--depth", 1)
    assert [row["position"] for row in from_stdin + from_argument] == [position.board] * 3


def test_it_draws_each_disc_and_legal_move():
    image = ElementTree.fromstring(Position("f5")._repr_svg_())
    circles = [(it.get("fill"), it.get("r")) for it in image.findall(".//{*}circle")]
    assert sorted(circles) == [("black", "16")] * 4 + [("white", "16")] + [("white", "4")] * 3


def test_the_array_is_from_the_movers_side():
    position = Position("f5")
    cells = position.to_numpy()
    assert (cells[3, 3], cells[4, 5], cells[5, 4], cells.sum()) == (1, -1, 0, -3)
    assert [position.disc(square) for square in ("d4", "f5", "e6")] == ["white", "black", None]


def test_empty_squares_go_to_the_winner():
    end = Position("d3c3b3d2e1d6d7e3f4")
    assert (end.is_over, end.margin, end.disc_count("black")) == (True, 64, 13)
    assert Position().margin is None


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Position("f5f5"), ValueError, "the square is taken"),
        (lambda: Position("X" * 63 + " O"), ValueError, "63 cells"),
        (lambda: Position("f5\n\nd3"), ValueError, "several records"),
        (lambda: Position("f5\0é"), ValueError, "."),
        (lambda: Position("hello"), ValueError, "."),
        (lambda: Position(5), TypeError, "str"),
        (lambda: Position().play("a1"), ValueError, "turns no disc"),
        (lambda: Position().play("pass"), ValueError, "there is a legal move"),
        (lambda: Position().play("z9"), ValueError, "not a move"),
        (lambda: Position().disc("pass"), ValueError, "not a square"),
        (lambda: Position().disc_count("red"), ValueError, "black"),
    ],
)
def test_bad_input_names_its_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_thousand_random_games_agree_with_openspiel():
    rules, dice = pyspiel.load_game("othello"), random.Random(1)
    passes, results = 0, set()
    for _ in range(1000):
        state, position = rules.new_initial_state(), Position()
        while not state.is_terminal():
            actions = {state.action_to_string(action): action for action in state.legal_actions()}
            assert position.legal_moves() == list(actions)
            assert position.side_to_move == ("black", "white")[state.current_player()]
            move = dice.choice(list(actions))
            passes += position.must_pass
            state.apply_action(actions[move])
            position = position.play(move)
        assert position.is_over and position.legal_moves() == []
        result = (position.margin > 0) - (position.margin < 0)
        assert result == state.returns()[0]
        # Its planes are the empty squares, Black's discs and White's.
        planes = state.observation_tensor(0)
        assert [cell == "X" for cell in position.board[:64]] == planes[64:128]
        assert [cell == "O" for cell in position.board[:64]] == planes[128:]
        results.add(result)
    assert passes > 100 and results == {-1, 0, 1}

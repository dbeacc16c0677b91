"""Plays your own agent against the engine. Put yours in place of `my_agent`.

Run it with `python bindings/python/examples/agent.py --level 1 --games 4`.
"""

import argparse

import outflank

CORNERS = {"a1", "h1", "a8", "h8"}


def my_agent(position: outflank.Position) -> str:
    """Takes a corner if it can, and leaves the opponent as few moves as possible."""

    def cost(move: str) -> tuple[bool, int]:
        return move not in CORNERS, len(position.play(move).legal_moves())

    return min(position.legal_moves(), key=cost)


def play_game(engine: outflank.Engine, agents_side: str) -> outflank.Game:
    engine.new_game()
    position, moves = outflank.Position(), []
    while not position.is_over:
        is_agents_turn = position.side_to_move == agents_side
        move = my_agent(position) if is_agents_turn else engine.play(position).pv[0]
        position = position.play(move)
        moves.append(move)
    return outflank.Game(" ".join(moves))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", type=int, default=1)
    parser.add_argument("--games", type=int, default=4)
    args = parser.parse_args()

    engine = outflank.Engine(level=args.level)
    for number in range(args.games):
        side = ("black", "white")[number % 2]
        game = play_game(engine, side)
        print(f"The agent has {side}: {game.result} after {game}")


if __name__ == "__main__":
    main()

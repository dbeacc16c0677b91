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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", type=int, default=1)
    parser.add_argument("--games", type=int, default=4)
    args = parser.parse_args()

    result = outflank.match(my_agent, outflank.Engine(level=args.level), games=args.games)
    print(f"Against level {args.level}: +{result.wins} ={result.draws} -{result.losses}")
    rating = outflank.rate(my_agent)
    print(f"Its rating is {rating.elo:.0f}, where a random mover has 0.")


if __name__ == "__main__":
    main()

"""Labels a data set: every position of some games, with the engine's score for its mover.

Run it with `python bindings/python/examples/label.py samples/games.pgn labels.npz`.
"""

import argparse

import numpy as np

import outflank


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", help="a file of games or positions")
    parser.add_argument("out", help="the .npz file to write")
    parser.add_argument("--depth", type=int, default=8)
    args = parser.parse_args()

    games = outflank.read(args.games, skip_bad=True)
    # Positions are hashable, so a dict drops the repeats and keeps the order.
    positions = list(dict.fromkeys(position for game in games for position in game.positions))
    scores = outflank.Engine().label(positions, depth=args.depth)
    boards = np.array([position.to_numpy() for position in positions])
    np.savez_compressed(args.out, boards=boards, scores=scores)
    print(f"{len(positions)} model-labelled positions are in {args.out}.")


if __name__ == "__main__":
    main()

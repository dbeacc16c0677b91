"""Plots Black's lead through a game, with its range and the mistakes. It needs matplotlib.

Run it with `python bindings/python/examples/plot.py samples/game.sgf game.png`.
"""

import argparse

from matplotlib.figure import Figure

import outflank

LEVEL = 10


def for_black(position: outflank.Position, score: float) -> float:
    return score if position.side_to_move == "black" else -score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", help="a file whose first game is drawn")
    parser.add_argument("out", help="the image to write")
    args = parser.parse_args()

    game = next(outflank.read(args.games))
    engine = outflank.Engine(level=LEVEL)
    reports = engine.search_all(game.positions)
    lead = [for_black(report.position, report.score) for report in reports]
    low, high = ([for_black(it.position, it.range[end]) for it in reports] for end in (0, 1))
    sides = list(zip(low, high, strict=True))

    figure = Figure(figsize=(9, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="grey", linewidth=0.5)
    axes.fill_between(
        range(len(lead)), list(map(min, sides)), list(map(max, sides)), alpha=0.2, label="range"
    )
    axes.plot(lead, label="score")
    for judged in engine.review(game):
        if judged.mark:
            axes.annotate(f"{judged.played}{judged.mark}", (judged.ply, lead[judged.ply]))
    title = f"{game.black or 'Black'} against {game.white or 'White'}"
    axes.set_title(title, parse_math=False)
    axes.set(xlabel="ply", ylabel="Black's lead in discs")
    axes.legend()
    figure.savefig(args.out)
    print(f"The plot is in {args.out}.")


if __name__ == "__main__":
    main()

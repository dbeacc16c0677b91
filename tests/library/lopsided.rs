//! Scores at the ends of the range.

use outflank::{Bound, Limits, Position};

use crate::{engine, moves};

fn before_wipe_out() -> Position {
    let play = |position: Position, choice| position.play(choice).unwrap();
    moves("d3 c3 b3 d2 e1 d6 d7 e3").into_iter().fold(Position::START, play)
}

#[test]
fn nothing_is_searched_beyond_a_wipe_out() {
    for limits in [Limits::solve(), Limits::default().depth(20), Limits::infinite()] {
        let report = engine("").search(before_wipe_out(), limits.nodes(1000));
        assert_eq!((report.best_move(), report.score().discs()), (Some(moves("f4")[0]), 64.0));
        assert!(report.nodes() < 100 && report.depth() >= 20, "{report:?}");
        assert_eq!(report.lines()[0].bound(), None);
    }
}

#[test]
fn a_wipe_out_is_exact_even_if_only_the_winner_was_asked_for() {
    let report = engine("").search(before_wipe_out(), Limits::win_loss_draw());
    assert_ne!(report.lines()[0].bound(), Some(Bound::AtLeast));
    assert_eq!(report.score().to_string(), "+64");
}

#[test]
fn lopsided_positions_are_cheap_to_solve() {
    for (board, score) in [
        ("OOOOO---OOOO----OOOOX---OOOOX---OOOOX---OOXOX---OOOOOOO-OOOOOOOO X", "-64"),
        ("---------X-O----O-X-----OXXXXXX-OOOXXX--OOOOXXX-OOXOOX--OOOOOO-- X", "-64"),
        ("--XXXXXX---XXXXXOOOOXXXX--OOXOXX-OOXOO-X--OO--O--XO------------- O", "-62"),
    ] {
        let report = engine("").search(board.parse().unwrap(), Limits::solve());
        assert_eq!(report.score().to_string(), score);
        assert!(report.nodes() < 1_000_000, "{board} took {} nodes", report.nodes());
    }
}

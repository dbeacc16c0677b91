//! Each reason for a mistake, held against its lines by the rules. No search takes part.

use std::collections::HashSet;

use outflank::review::{Judgement, Overview, Reason, ReasonKind};
use outflank::{Color, Move, Position, Square};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};

use super::{moves, positions};

fn keys(position: Position, played: &[Move], best: &[Move], loss: i32) -> Value {
    json!({"ply": 1, "position": position, "played_line": played, "best_line": best,
        "score": 0, "played_score": -loss, "exact": true, "mark": "?"})
}

fn judged(keys: Value) -> Judgement {
    serde_json::from_value(keys).unwrap()
}

fn after(position: Position, line: &[Move]) -> Position {
    line.iter().fold(position, |position, &choice| position.play(choice).unwrap())
}

fn random_line(mut position: Position, plies: usize, rng: &mut Pcg64Mcg) -> Vec<Move> {
    let next = || {
        let choice = *position.legal_moves().choose(rng)?;
        position = position.play(choice).unwrap();
        Some(choice)
    };
    std::iter::from_fn(next).take(plies).collect()
}

fn squares() -> impl Iterator<Item = Square> + Clone {
    (0..64).filter_map(|index| Square::new(index % 8, index / 8))
}

fn touch(one: Square, other: Square) -> bool {
    one.column().abs_diff(other.column()) <= 1 && one.row().abs_diff(other.row()) <= 1
}

fn playable(position: Position) -> Vec<Square> {
    squares().filter(|&square| position.play(Move::Place(square)).is_ok()).collect()
}

fn frontier(position: Position, side: Color) -> Vec<Square> {
    let is_open = |disc| squares().any(|it| touch(disc, it) && position.disc(it).is_none());
    squares().filter(|&disc| position.disc(disc) == Some(side) && is_open(disc)).collect()
}

/// Checks all that `reason` claims.
fn check(judged: &Judgement, reason: &Reason, rng: &mut Pcg64Mcg) {
    use ReasonKind::*;
    let Judgement { position, ref played_line, ref best_line, .. } = *judged;
    let (own, other, plies) = (judged.side(), !judged.side(), reason.after.len());
    let is_played = played_line.starts_with(&reason.after);
    assert!(is_played || best_line.starts_with(&reason.after));
    let (shown, marked) = (after(position, &reason.after), &reason.squares);
    let rival = if is_played { best_line } else { played_line };
    let (instead, end) =
        (after(position, &rival[..plies.min(rival.len())]), after(position, rival));
    let is_corner = matches!(marked[..], [it] if it.column() % 7 == 0 && it.row() % 7 == 0);
    let says = |words: String| reason.text.to_lowercase().contains(&words);
    let holds = match reason.kind {
        WipeOut => is_played && shown.disc_count(own) == 0 && end.disc_count(own) > 0,
        CornerGiven | CornerMissed => {
            let taker = if is_played { other } else { own };
            is_corner
                && is_played == (reason.kind == CornerGiven)
                && reason.after.last() == Some(&Move::Place(marked[0]))
                && shown.disc(marked[0]) == Some(taker)
                && end.disc(marked[0]) != Some(taker)
                && says(format!("corner {}", marked[0]))
        }
        CornerOpened => {
            (is_corner && is_played && shown.side_to_move() == other)
                && playable(shown).contains(&marked[0])
                && end.disc(marked[0]) != Some(other)
                && says(format!("{} to {other}", marked[0]))
        }
        Parity => {
            let is_in = |choice: &Move| matches!(choice, Move::Place(it) if marked.contains(it));
            let owner_is_last = |line: &[Move]| line.iter().rposition(is_in).unwrap() % 2 == 0;
            let belongs =
                |it| position.disc(it).is_none() && marked.iter().any(|&to| touch(it, to));
            let opener = if marked.len() % 2 == 1 { judged.best } else { judged.played };
            (squares().filter(|&it| belongs(it)).eq(marked.iter().copied()) && is_in(&opener))
                && (owner_is_last(best_line) && !owner_is_last(played_line))
                && says(other.to_string())
        }
        Pass => {
            let side = if is_played { own } else { other };
            let passes = |(ply, it): (usize, &Move)| *it == Move::Pass && ply % 2 == plies % 2;
            shown.must_pass()
                && shown.side_to_move() == side
                && !rival.iter().enumerate().any(passes)
        }
        StableDiscs => {
            let side = Some(if is_played { other } else { own });
            let keeps = |end: Position| marked.iter().all(|&disc| end.disc(disc) == side);
            (0..20).all(|_| keeps(after(shown, &random_line(shown, 99, rng))))
                && (!end.is_over() || !after(position, played_line).is_over() || !keeps(end))
                && says(format!(" {} stable discs", marked.len()))
        }
        MovesLost | MovesGiven => {
            let (side, usual) = (shown.side_to_move(), playable(instead).len());
            (is_played && *marked == playable(shown) && (side == own) == (reason.kind == MovesLost))
                && (if side == own { marked.len() < usual } else { marked.len() > usual })
                && says(format!("{side} has {} move", marked.len()))
                && says(format!("against {usual} "))
        }
        Frontier => {
            let usual = frontier(instead, own).len();
            (is_played && *marked == frontier(shown, own) && marked.len() > usual)
                && says(format!("{own} with {} frontier discs, against {usual} ", marked.len()))
        }
        _ => false,
    };
    assert!(holds, "{reason:?} of {judged:?}");
}

#[test]
fn every_reason_is_borne_out_by_its_lines() {
    let (mut rng, mut kinds, mut unexplained) = (Pcg64Mcg::seed_from_u64(1), HashSet::new(), 0);
    let doomed = after(Position::START, &moves("d3 c3 b3 d2 e1 d6 d7"));
    let escapes = doomed.legal_moves().into_iter();
    let mut cases = Vec::from_iter(escapes.map(|it| (doomed, [moves("e3 f4"), vec![it]])));
    for (empties, plies) in [(5, 99), (9, 99), (14, 99), (22, 6), (30, 4), (40, 5), (45, 1)] {
        for position in positions(empties).take(400) {
            cases.push((position, [(); 2].map(|()| random_line(position, plies, &mut rng))));
        }
    }
    for (position, [played, best]) in cases.into_iter().filter(|(_, it)| it[0][0] != it[1][0]) {
        let mistake = judged(keys(position, &played, &best, 10));
        match mistake.reason() {
            Some(reason) => {
                check(&mistake, &reason, &mut rng);
                assert!(mistake.lesson().unwrap().ends_with(&reason.text));
                kinds.insert(reason.kind);
            }
            None => unexplained += 1,
        }
        // Lines that show no difference give no reason, and nor does a small loss.
        assert_eq!(judged(keys(position, &played, &played, 10)).reason(), None);
        assert_eq!(judged(keys(position, &played, &best, 2)).reason(), None);
    }
    assert!(kinds.len() == 10 && unexplained > 500, "{kinds:?}, {unexplained}");
}

#[test]
fn a_corner_that_is_paid_for_with_another_is_no_reason() {
    let rows = "--O----- -O------ -X------ ---XO--- ---OX--- ------O- ------X- -----X-- X";
    let squares = |played| {
        let keys = keys(rows.parse().unwrap(), &moves(played), &moves("f4 f3 e3 d3 c4"), 10);
        let reason = judged(keys).reason().filter(|reason| reason.text.contains("corner"));
        reason.map(|reason| (reason.kind, json!(reason.squares)))
    };
    assert_eq!(squares("b1 a1 f4"), Some((ReasonKind::CornerGiven, json!(["a1"]))));
    assert_eq!(squares("b1 f5 f4 d3").map(|it| it.0), Some(ReasonKind::CornerOpened));
    assert_eq!([squares("b1 a1 f4 g8 h8"), squares("b1 a1 f4 g8 c5")], [None, None]);
}

#[test]
fn a_judgement_with_an_illegal_line_is_refused() {
    for line in [vec![], moves("a1"), moves("f5 f5")] {
        let keys = keys(Position::START, &line, &moves("f5"), 4);
        assert!(serde_json::from_value::<Judgement>(keys).is_err());
    }
}

#[test]
fn the_deciding_move_is_the_last_swing_that_stands() {
    let line = moves("f5 d6 c3");
    let deciding = |plies: [(i32, Option<&str>); 3]| {
        let ply = |index: usize| {
            let (played, (score, swing)) = (&line[index..=index], plies[index]);
            let mut keys = keys(after(Position::START, &line[..index]), played, played, -score);
            (keys["ply"], keys["swing"]) = (json!(index + 1), json!(swing));
            judged(keys)
        };
        Overview::of(&[0, 1, 2].map(ply)).deciding_ply
    };
    let (lost, drawn) = (Some("win_to_loss"), Some("win_to_draw"));
    assert_eq!(deciding([(-4, lost), (4, None), (-8, None)]), Some(1));
    assert_eq!(deciding([(-4, lost), (0, drawn), (0, None)]), Some(2));
    assert_eq!(deciding([(-4, lost), (-2, None), (2, None)]), None);
    assert_eq!(deciding([(4, None), (-4, None), (4, None)]), None);
}

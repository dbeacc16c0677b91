//! Puzzles against exact solves.

use outflank::formats::Record;
use outflank::review::{self, AnswerError, Judgement, Puzzle, Verdict};
use outflank::{Control, Engine, Game, Limits, Move, Options, Position};
use serde_json::json;

use super::{engine, positions};

/// Every move with its exact score, best first.
fn solved(engine: &mut Engine, position: Position) -> Vec<(Move, f64)> {
    let report = engine.search(position, Limits::solve().lines(Options::ALL_MOVES));
    report.lines().iter().map(|line| (line.first_move(), line.score().discs())).collect()
}

fn is_plain(scores: &[(Move, f64)]) -> bool {
    let outcome = |score: f64| score.total_cmp(&0.0);
    matches!(scores, [(_, best), (_, next), ..] if best - next >= 4.0 || outcome(*best) != outcome(*next))
}

/// The worst move of some endgames, as a review judges it.
fn mistakes(engine: &mut Engine) -> Vec<Judgement> {
    let judge = |position| {
        let (worst, _) = *solved(engine, position).last().unwrap();
        review::judge(engine, position, worst, Limits::default(), &Control::new()).unwrap().unwrap()
    };
    [3, 7, 11].into_iter().flat_map(|empties| positions(empties).take(30)).map(judge).collect()
}

#[test]
fn a_mistake_is_a_puzzle_just_if_one_move_is_plainly_best_and_is_solved_move_by_move() {
    let (engine, control, mut lengths) = (&mut engine("hash=1"), &Control::new(), Vec::new());
    for judged in mistakes(engine) {
        let (puzzle, scores) =
            (Puzzle::of(engine, &judged, control), solved(engine, judged.position));
        assert_eq!(puzzle.is_some(), is_plain(&scores), "{judged:?}");
        let Some(puzzle) = puzzle else { continue };
        assert_eq!(serde_json::from_value::<Puzzle>(json!(puzzle)).unwrap(), puzzle);
        assert_eq!((puzzle.score.discs(), puzzle.margin), (scores[0].1, scores[0].1 - scores[1].1));
        assert_eq!((puzzle.solution[0], puzzle.loss), (judged.best, judged.loss()));

        let mut game = Game::new(puzzle.position);
        loop {
            let (so_far, scores) = (Vec::from_iter(game.moves()), solved(engine, game.position()));
            assert!(
                scores[0].1 == puzzle.score.discs() && (is_plain(&scores) || scores.len() == 1)
            );
            if let Some(&(second, score)) = scores.get(1) {
                let wrong = puzzle.answer(engine, &so_far, second, control).unwrap();
                let tried = wrong.judgement.unwrap();
                assert_eq!((wrong.verdict, tried.played_score.discs()), (Verdict::Wrong, score));
                assert_eq!(wrong.reply.first(), tried.played_line.get(1));
            }
            let answer = puzzle.answer(engine, &so_far, scores[0].0, control).unwrap();
            [scores[0].0].iter().chain(&answer.reply).for_each(|&it| game.play(it).unwrap());
            if answer.verdict == Verdict::Solved {
                break;
            }
            assert!(answer.verdict == Verdict::Right && !game.position().must_pass());
        }
        assert!(game.moves().eq(puzzle.solution.iter().copied()));
        let beyond = puzzle.answer(engine, &puzzle.solution, Move::Pass, control);
        assert_eq!(beyond, Err(AnswerError::NotAsked));
        lengths.push(puzzle.solution.len());
    }
    assert!(lengths.contains(&1) && lengths.iter().any(|&plies| plies >= 5), "{lengths:?}");
}

#[test]
fn a_stopped_search_gives_no_puzzle_and_no_verdict() {
    let (engine, stopped) = (&mut engine("hash=1"), Control::new());
    stopped.stop();
    let found = |it: Judgement| Some((Puzzle::of(engine, &it, &Control::new())?, it));
    let all = mistakes(&mut super::engine("hash=1"));
    let (puzzle, judged) = all.into_iter().rev().find_map(found).unwrap();
    assert_eq!(Puzzle::of(engine, &judged, &stopped), None);
    assert_eq!(puzzle.answer(engine, &[], judged.played, &stopped), Err(AnswerError::Stopped));
}

#[test]
fn a_mistakes_proven_lines_are_whole_and_survive_their_serialised_shape() {
    for judged in mistakes(&mut engine("hash=1")).into_iter().filter(|it| it.loss() > 0.0) {
        for (line, score) in
            [(&judged.best_line, judged.best_score), (&judged.played_line, judged.played_score)]
        {
            let end = line.iter().fold(judged.position, |position, &it| position.play(it).unwrap());
            assert_eq!(end.margin().map(i32::abs), Some(score.discs().abs() as i32));
        }
        assert_eq!(serde_json::from_value::<Judgement>(json!(judged)).unwrap(), judged);
    }
}

/// The page shares a review out among its workers in this way.
#[test]
fn a_review_is_the_same_in_pieces_of_four_plies() {
    let (engine, limits) = (&mut engine("hash=8"), Limits::default().depth(2));
    let record: Record = "f5f6e6f4g5g6g7h8d3c3".parse().unwrap();
    let whole = review::game(engine, &record, limits);
    for (first, plies) in (0..).step_by(4).zip(record.game.plies().chunks(4)) {
        let mut piece = Game::new(plies[0].0);
        plies.iter().for_each(|&(_, choice)| piece.play(choice).unwrap());
        for mut judged in review::game(engine, &piece.into(), limits) {
            judged.ply += first;
            assert_eq!(judged, whole[judged.ply - 1]);
        }
    }
}

//! The real searches against the textbook ones.

use std::collections::BTreeSet;

use super::*;
use crate::board::samples::random_positions;
use crate::board::{Color, Move, Symmetry};
use crate::score::Confidence;
use crate::search::textbook::{Method, Reversi, Textbook};

/// An engine with a 1 MB table, and `words` as in `threads=8 confidence=100`.
fn engine(words: &str) -> Engine {
    let mut options = Options { hash_mb: 1, ..Options::default() };
    for (name, value) in words.split(' ').filter_map(|word| word.split_once('=')) {
        options.set(name, value).unwrap();
    }
    Engine::new(options).unwrap()
}

fn textbook(method: Method, position: Position, depth: u32) -> Estimate {
    let weights = Weights::embedded();
    let (evaluator, board) = (&weights.evaluator(), position.board());
    let root = Reversi { kernel: Portable, evaluator, board, depth, choice: Move::Pass };
    Estimate(Textbook::new(method, u64::MAX).search(&root).unwrap().0)
}

/// Alpha-beta with fastest-first ordering and nothing else, for endgames beyond the textbook's reach.
fn plain_solve(board: Board, mut alpha: i32, beta: i32) -> i32 {
    let moves = board.moves(Portable).into_iter();
    let mut children: Vec<_> = moves.map(|square| board.play(Portable, square)).collect();
    if children.is_empty() {
        let is_over = board.pass().moves(Portable).is_empty();
        return if is_over {
            board.final_score().0
        } else {
            -plain_solve(board.pass(), -beta, -alpha)
        };
    }
    children.sort_by_key(|child| child.moves(Portable).len());
    for child in children {
        if alpha < beta {
            alpha = alpha.max(-plain_solve(child, -beta, -alpha));
        }
    }
    alpha
}

fn solve(engine: &mut Engine, position: Position) -> Estimate {
    let score = engine.search(position, Limits::solve()).score();
    assert!(score.is_exact());
    score.value
}

fn simulate(engine: &mut Engine, position: Position, simulations: u64) -> Report {
    engine.search(position, Limits::default().nodes(simulations))
}

fn visits(report: &Report) -> Vec<u64> {
    report.lines.iter().map(|line| line.samples.unwrap().visits).collect()
}

#[test]
fn exact_scores_equal_plain_minimax() {
    let mut engines = [engine("threads=1"), engine("threads=8")];
    for (empties, count) in
        (1..=7).map(|empties| (empties, 150)).chain([(8, 40), (9, 12), (10, 4), (11, 1)])
    {
        for position in random_positions(empties.into(), empties).take(count) {
            let expected = textbook(Method::Minimax, position, empties);
            for engine in &mut engines {
                assert_eq!(solve(engine, position), expected, "{position}");
            }
        }
    }
}

#[test]
fn solves_large_enough_to_split_equal_plain_alpha_beta() {
    let mut engines = [engine("threads=1"), engine("threads=8")];
    for position in random_positions(3, 15).take(6) {
        let expected = Estimate::discs(plain_solve(position.board(), -64, 64));
        for engine in &mut engines {
            assert_eq!(solve(engine, position), expected, "{position}");
        }
    }
}

#[test]
fn eight_threads_solve_as_one_does_also_after_pruned_solves() {
    let (mut alone, mut team) = (engine("threads=1"), engine("threads=8"));
    for position in random_positions(4, 18).take(8) {
        team.search(position, Limits::default().depth(18));
        assert_eq!(solve(&mut team, position), solve(&mut alone, position), "{position}");
    }
}

#[test]
fn every_kernel_makes_the_same_search() {
    for position in [50, 30, 15].map(|empties| random_positions(5, empties).next().unwrap()) {
        let search = |kernel: AnyKernel| {
            let limits = Limits::default().depth(if position.empties() > 15 { 9 } else { 15 });
            let report = engine(&format!("kernel={}", kernel.name())).search(position, limits);
            (report.nodes, report.score(), report.best_move())
        };
        let expected = search(AnyKernel::Portable(Portable));
        AnyKernel::available().for_each(|kernel| assert_eq!(search(kernel), expected));
    }
}

#[test]
fn full_confidence_gives_the_score_of_plain_alpha_beta_also_after_pruned_searches() {
    let mut pruning_showed = 0;
    for threads in [1, 4] {
        let mut engine = engine(&format!("threads={threads}"));
        for position in
            [56, 45, 34, 23, 12, 9].into_iter().flat_map(|n| random_positions(threads, n).take(2))
        {
            let expected = textbook(Method::AlphaBeta, position, 6);
            let mut score = |percent, depth| {
                let confidence = Confidence::whole(percent);
                engine.configure(Options { confidence, ..engine.options().clone() }).unwrap();
                engine.search(position, Limits::default().depth(depth)).score().value
            };
            pruning_showed += usize::from(score(50, 6) != expected);
            score(50, 8);
            assert_eq!(score(100, 6), expected, "{position}");
        }
    }
    assert!(pruning_showed >= 2, "pruning changed {pruning_showed} scores");
}

#[test]
fn every_move_of_a_multipv_search_has_its_own_score() {
    let mut engine = engine("multipv=all confidence=100");
    for (empties, depth) in [(40, 4), (10, 10)] {
        for position in
            random_positions(6, empties).filter(|position| !position.must_pass()).take(5)
        {
            let report = engine.search(position, Limits::default().depth(depth));
            assert_eq!(report.lines.len(), position.legal_moves().len());
            for line in &report.lines {
                let child = position.play(line.first_move()).unwrap();
                assert_eq!(line.score.value, -textbook(Method::AlphaBeta, child, depth - 1));
            }
        }
    }
}

#[test]
fn symmetric_endgames_have_one_exact_score() {
    let mut engine = engine("");
    for position in random_positions(7, 14).take(4) {
        let expected = solve(&mut engine, position);
        for symmetry in Symmetry::all() {
            let image = Position::new(symmetry.board(position.board()), position.side_to_move());
            assert_eq!(solve(&mut engine, image), expected);
        }
    }
}

#[test]
fn a_solve_climbs_the_ladder_to_the_confidence_asked_for() {
    let position = random_positions(8, 20).next().unwrap();
    let mut levels = Vec::new();
    engine("hash=16").search_with(position, Limits::solve(), &Control::new(), |event| {
        if let Event::Finished(report) = event
            && report.reaches_end()
        {
            levels.push((report.confidence, report.score().is_exact()));
        }
    });
    assert_eq!(levels.pop(), Some((Confidence::CERTAIN, true)));
    assert!(!levels.is_empty() && levels.is_sorted() && levels.iter().all(|&(_, exact)| !exact));
}

#[test]
fn two_engines_search_side_by_side() {
    let search = |words| engine(words).search(Position::START, Limits::default().depth(9)).nodes;
    let settings = ["confidence=60", "confidence=100"];
    let together = std::thread::scope(|scope| {
        settings
            .map(|words| scope.spawn(move || search(words)))
            .map(|thread| thread.join().unwrap())
    });
    assert_eq!(together, settings.map(search));
    assert!(together[0] < together[1]);
}

#[test]
fn mcts_repeats_with_one_seed_and_not_with_another() {
    let run = |seed| {
        let mut engine = engine(&format!("algorithm=mcts multipv=all seed={seed}"));
        visits(&simulate(&mut engine, Position::START, 2000))
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn mcts_spends_exactly_its_budget_on_any_number_of_threads_and_in_a_full_tree() {
    for words in [
        "threads=1",
        "threads=4",
        "mcts-policy=ucb1-tuned",
        "mcts-leaf=eval",
        "mcts-policy=puct",
        "mcts-policy=puct mcts-leaf=eval threads=4",
    ] {
        let mut engine = engine(&format!("algorithm=mcts multipv=all {words}"));
        let report = simulate(&mut engine, Position::START, 30_000);
        assert_eq!((report.nodes, visits(&report).iter().sum()), (30_000, 30_000), "{words}");
    }
}

#[test]
fn moves_without_visits_come_last_with_the_evaluations_score_and_no_win_rate() {
    for (words, simulations) in [("mcts-policy=puct mcts-leaf=eval", 40), ("mcts-leaf=eval", 2)] {
        let mut engine = engine(&format!("algorithm=mcts multipv=all max-loss=64 {words}"));
        let mut priors = 0;
        for position in
            [9, 30].into_iter().flat_map(|empties| random_positions(3, empties).take(20))
        {
            let limits = Limits::default().nodes(simulations);
            let report = engine.play(position, limits, &Control::new(), |_| ());
            assert!(report.lines.is_sorted_by_key(|line| line.is_prior()), "{position}");
            for line in report.lines.iter().filter(|line| line.is_prior()) {
                let after = position.play(line.first_move()).unwrap();
                assert_eq!(line.score.value, -engine.estimate(after.board()));
                assert_eq!(line.samples.unwrap().win_rate, None);
                priors += 1;
            }
        }
        assert!(priors > 20, "{words}");
    }
}

#[test]
fn flat_sampling_shares_alike_and_builds_no_tree() {
    let report =
        simulate(&mut engine("algorithm=mcts mcts-policy=flat multipv=all"), Position::START, 400);
    assert_eq!((visits(&report), report.depth), (vec![100; 4], 1));
}

#[test]
fn mcts_keeps_its_tree_between_moves_but_not_between_games() {
    let mut engine = engine("algorithm=mcts multipv=all hash=8");
    let first = simulate(&mut engine, Position::START, 10_000);
    let later = first.lines[0].moves[..2]
        .iter()
        .fold(Position::START, |at, &choice| at.play(choice).unwrap());
    assert!(visits(&simulate(&mut engine, later, 100)).iter().sum::<u64>() > 500);
    engine.new_game();
    assert_eq!(visits(&simulate(&mut engine, later, 100)).iter().sum::<u64>(), 100);
}

/// For 100 endgames: the sign of the exact score, and whether MCTS gives the win rate of a proof with
/// a move that keeps that outcome.
fn proofs(words: &str, empties: u32) -> Vec<(i32, bool)> {
    let (mut mcts, mut solver) = (engine(&format!("algorithm=mcts {words}")), engine(""));
    let attempt = |position: Position| {
        let report = simulate(&mut mcts, position, 3000);
        let outcome = solve(&mut solver, position).0.signum();
        let reached = -solve(&mut solver, position.play(report.best_move().unwrap()).unwrap());
        let is_proven =
            report.lines[0].samples.unwrap().win_rate == Some(50.0 * f64::from(outcome + 1));
        (outcome, is_proven && reached.0.signum() == outcome)
    };
    random_positions(9, empties).take(100).map(attempt).collect()
}

#[test]
fn mcts_proves_the_wins_draws_and_losses_of_small_endgames() {
    let all = proofs("mcts-leaf=playout", 5);
    assert_eq!(BTreeSet::from_iter(all), [(-1, true), (0, true), (1, true)].into());
}

/// Not all: beside a move that draws, one that the evaluation takes for lost gets hardly a simulation.
#[test]
fn with_the_evaluation_mcts_proves_nearly_all_larger_ones() {
    for (policy, least) in [("ucb1", 97), ("puct", 90)] {
        let all = proofs(&format!("mcts-leaf=eval mcts-policy={policy}"), 12);
        let proven = all.iter().filter(|(_, is_proven)| *is_proven).count();
        assert!(proven >= least, "{policy}: {proven}");
    }
}

#[test]
fn priors_beat_plain_uct_with_as_many_simulations() {
    const GAMES: i32 = 60;
    let mut players = ["puct", "ucb1"]
        .map(|policy| engine(&format!("algorithm=mcts mcts-leaf=eval mcts-policy={policy}")));
    let mut lead = 0;
    for opening in random_positions(10, 56).take(GAMES as usize / 2) {
        for puct in [Color::Black, Color::White] {
            let mut position = opening;
            while !position.is_over() {
                let player = &mut players[usize::from(position.side_to_move() != puct)];
                let choice = simulate(player, position, 20).best_move().unwrap();
                position = position.play(choice).unwrap();
            }
            lead += position.final_score(puct).0.signum();
        }
    }
    // Between equals the lead's standard deviation is the root of the number of games.
    assert!(lead > 2 * GAMES.isqrt(), "{lead}");
}

#[test]
fn ranges_hold_the_exact_score_nine_times_in_ten_and_narrow_ones_err_less() {
    let mut engine = engine("");
    let mut results = Vec::new();
    for position in random_positions(11, 14).take(1200) {
        engine.new_game();
        let report = engine.search(position, Limits::default().depth(4));
        let (range, truth) = (report.range(), solve(&mut engine, position));
        let holds = range.contains(&truth.result_at_most().0);
        results.push((range.end() - range.start(), holds, (truth - report.score().value).0.abs()));
    }
    let held = results.iter().filter(|(_, holds, _)| *holds).count();
    assert!((1020..=1140).contains(&held), "{held} of 1200");
    results.sort_by_key(|(width, ..)| *width);
    let [narrow, wide] = [&results[..400], &results[800..]]
        .map(|third| third.iter().map(|(.., error)| error).sum::<i32>());
    // By chance the two would differ by some 6%.
    assert!(10 * narrow < 9 * wide, "{narrow} {wide}");
}

//! What a search does within its limits, and with the settings that it is given.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use outflank::{
    Bound, Confidence, Control, Engine, EngineError, Event, Level, Limits, OptionError, Options,
    Position,
};

use crate::{engine, moves, positions};

#[test]
fn with_no_time_left_it_still_plays_perfectly_from_ten_empty_squares() {
    let (mut hurried, mut solver) = (engine(""), engine(""));
    let no_time = [
        Limits::default().clock(Duration::ZERO, Duration::ZERO),
        Limits::default().move_time(Duration::ZERO),
    ];
    for (position, limits) in positions(10).zip(no_time.into_iter().cycle()).take(60) {
        let expected = solver.search(position, Limits::solve()).score();
        assert_eq!(hurried.search(position, limits).score(), expected, "{position}");
    }
    assert!(no_time.iter().all(|&limits| hurried.search(Position::START, limits).depth() >= 4));
}

#[test]
fn a_search_that_nothing_can_prune_is_exact() {
    let mut engine = engine("");
    let mut is_exact = |empties| {
        let position = positions(empties).next().unwrap();
        engine.search(position, Limits::default().depth(empties)).score().is_exact()
    };
    assert_eq!([8, 11, 14].map(&mut is_exact), [true, true, false]);
}

#[test]
fn a_better_move_from_an_unfinished_step_is_played_and_marked() {
    let (mut engine, mut overtaken) = (engine("confidence=100"), 0);
    for position in positions(40).take(12) {
        let mut steps = Vec::new();
        engine.new_game();
        engine.search_with(position, Limits::default().depth(7), &Control::new(), |event| {
            if let Event::Finished(report) = event {
                steps.push(report.clone());
            }
        });
        for pair in steps[3..].windows(2).filter(|pair| pair[0].best_move() != pair[1].best_move())
        {
            engine.new_game();
            let cut = engine.search(position, Limits::default().nodes(pair[1].nodes() * 19 / 20));
            if cut.depth() == pair[0].depth() && cut.best_move() != pair[0].best_move() {
                assert_eq!(cut.lines()[0].bound(), Some(Bound::AtLeast));
                assert!(cut.score().discs() <= pair[1].score().discs());
                overtaken += 1;
            }
        }
    }
    assert!(overtaken > 0);
}

#[test]
fn a_panic_of_the_observer_reaches_the_caller_from_any_thread() {
    // Only the helpers of MCTS send events. Those of alpha-beta are at work when the caller panics.
    for (words, helpers_report) in [("threads=4", false), ("threads=4 algorithm=mcts", true)] {
        let (mut engine, caller) = (engine(words), std::thread::current().id());
        let search = AssertUnwindSafe(|| {
            engine.search_with(Position::START, Limits::infinite(), &Control::new(), |event| {
                assert_eq!(std::thread::current().id(), caller);
                assert!(helpers_report || !matches!(event, Event::Finished(it) if it.depth() > 10));
            })
        });
        assert!(catch_unwind(search).is_err());
        assert!(
            engine.search(Position::START, Limits::default().nodes(20_000)).best_move().is_some()
        );
    }
}

#[test]
fn the_size_of_the_table_changes_nothing_until_it_is_full() {
    let search = |words| engine(words).search(Position::START, Limits::default().depth(12)).nodes();
    assert_eq!(search("hash=16"), search("hash=1024"));
}

#[test]
fn settings_hold_for_one_search_alone() {
    let (mut engine, depth) = (engine("confidence-schedule=60:65"), Limits::default().depth(5));
    let special = engine.search(Position::START, depth.confidence(Confidence::CERTAIN).lines(3));
    assert_eq!((special.confidence().percent(), special.lines().len()), (100.0, 3));
    let usual = engine.search(Position::START, depth);
    assert_eq!((usual.confidence().percent(), usual.lines().len()), (65.0, 1));
    let level = Limits::default().level(Level::new(3).unwrap());
    assert_eq!(engine.search(Position::START, level).depth(), 3);
}

#[test]
fn a_search_keeps_to_the_moves_that_it_is_given() {
    for words in ["multipv=all", "multipv=all algorithm=mcts"] {
        let (mut engine, limits) = (engine(words), Limits::default().nodes(2000));
        for (given, count) in [("c4 e6 a1", 2), ("a1", 4), ("f5", 1)] {
            let report = engine.search(Position::START, limits.only_moves(&moves(given)));
            assert_eq!(report.lines().len(), count);
            assert!(count == 4 || moves(given).contains(&report.best_move().unwrap()));
        }
    }
}

#[test]
fn a_largest_loss_varies_play_but_never_a_solve() {
    let (mut engine, position) = (engine("max-loss=64"), positions(9).next().unwrap());
    let best = engine.search(position, Limits::solve()).score();
    let mut scores = |limits| {
        Vec::from_iter(
            (0..30).map(|_| engine.play(position, limits, &Control::new(), |_| ()).score()),
        )
    };
    assert_eq!(scores(Limits::solve()), [best; 30]);
    assert_ne!(scores(Limits::default().depth(9)), [best; 30]);
}

#[test]
fn options_out_of_range_are_refused_by_kind() {
    let refusal = |change: fn(&mut Options)| {
        let mut options = Options::default();
        change(&mut options);
        Engine::new(options).err().unwrap()
    };
    assert!(matches!(
        refusal(|options| options.threads = 0),
        EngineError::Option(OptionError::Invalid { option: "threads", .. })
    ));
    assert!(matches!(refusal(|options| options.hash_mb = 1 << 24), EngineError::Memory { .. }));
    let missing = refusal(|options| options.weights = Some("missing.bin".into()));
    assert!(matches!(missing, EngineError::Weights { .. }));
}

/// The depth and confidence of each iteration, up to the first of depth `stop_at` if that is given.
fn iterations(words: &str, empties: u32, limits: Limits, stop_at: Option<u32>) -> Vec<(u32, f64)> {
    let (position, control) = (positions(empties).next().unwrap(), Control::new());
    let mut finished = Vec::new();
    engine(words).search_with(position, limits, &control, |event| {
        if let Event::Finished(report) = event {
            finished.push((report.depth(), report.confidence().percent()));
            if Some(report.depth()) == stop_at {
                control.stop();
            }
        }
    });
    finished
}

#[test]
fn a_search_for_a_move_repeats_its_last_depth_more_confidently_before_the_ladder() {
    let for_a_move = iterations("", 29, Limits::default().nodes(u64::MAX), Some(29));
    assert_eq!(for_a_move.last_chunk(), Some(&[(21, 73.0), (21, 85.0), (21, 93.0), (29, 73.0)]));
    let for_a_solve = iterations("", 29, Limits::solve(), Some(29));
    assert!(for_a_solve.iter().all(|&(_, confidence)| confidence == 73.0));
}

#[test]
fn a_limited_search_climbs_the_ladder_at_a_high_confidence_too() {
    let depth_and_ladder = |words| {
        let finished = iterations(words, 18, Limits::default().nodes(u64::MAX), None);
        let (deepening, ladder) = finished.split_at(finished.partition_point(|it| it.0 < 18));
        (deepening.len(), Vec::from_iter(ladder.iter().map(|it| it.1)))
    };
    let [usual, high] = ["confidence=73", "confidence=99"].map(depth_and_ladder);
    assert!(high.0 < usual.0, "{high:?} {usual:?}");
    assert_eq!([usual.1, high.1], [[73.0, 100.0]; 2]);
    assert_eq!(depth_and_ladder("confidence=60").1, [60.0, 100.0]);
    assert_eq!(depth_and_ladder("confidence=100").1, [100.0]);
}

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use outflank::formats::Reader;
use outflank::{Control, Limits, Line, Report, review};

use super::*;

/// A report without its time.
type Row = (Position, Vec<Line>, u64);

fn row(report: Report) -> Row {
    (report.position(), report.lines().to_vec(), report.nodes())
}

fn rows(engine: &mut Engine, positions: &[Position], limits: Limits) -> Vec<Row> {
    let mut rows = Vec::new();
    engine.search_each(positions.to_vec(), limits, &Control::new(), |it| rows.push(row(it)));
    rows
}

fn mixed(count: usize) -> Vec<Position> {
    [44, 6, 30, 15].into_iter().flat_map(|empties| positions(empties).take(count)).collect()
}

#[test]
fn a_batch_equals_fresh_searches_on_any_number_of_threads() {
    let positions = mixed(6);
    for (words, limits) in [
        ("multipv=2", Limits::default().depth(6)),
        ("algorithm=mcts", Limits::default().nodes(300)),
    ] {
        let fresh = |&position| row(engine(words).search(position, limits));
        let expected: Vec<_> = positions.iter().map(fresh).collect();
        for threads in [1, 2, 7] {
            let mut engine = engine(&format!("{words} threads={threads}"));
            assert_eq!(rows(&mut engine, &positions, limits), expected);
            assert_eq!(rows(&mut engine, &positions[3..4], limits), expected[3..4]);
            assert_eq!(rows(&mut engine, &[], limits), []);
        }
    }
}

#[test]
fn deep_searches_repeat_on_any_number_of_threads_also_in_a_full_table() {
    let positions: Vec<_> = positions(46).take(3).collect();
    let on = |words| rows(&mut engine(words), &positions, Limits::default().depth(13));
    assert_eq!(on("hash=1 threads=1"), on("hash=1 threads=4"));
}

#[test]
fn solves_of_every_size_stay_in_order() {
    let positions: Vec<_> = positions(19).take(2).chain(positions(10).take(5)).collect();
    let positions = [&positions[..], &positions[..3]].concat();
    let scores = |words| {
        let rows = rows(&mut engine(words), &positions, Limits::solve());
        Vec::from_iter(rows.into_iter().map(|(position, lines, _)| (position, lines[0].score())))
    };
    let alone = scores("threads=1");
    assert!(alone.iter().map(|(position, _)| position).eq(&positions));
    assert_eq!(scores("threads=2"), alone);
}

#[test]
fn new_options_reach_every_thread() {
    let (mut changed, positions) = (engine("threads=2"), mixed(2));
    let limits = Limits::default().depth(5);
    rows(&mut changed, &positions, limits);
    let mut fresh = engine("threads=2 multipv=3 confidence=100");
    changed.configure(fresh.options().clone()).unwrap();
    assert_eq!(rows(&mut changed, &positions, limits), rows(&mut fresh, &positions, limits));
}

#[test]
fn a_stop_ends_an_endless_batch_and_delivers_nothing_that_it_cut_short() {
    // Solving the start would never end.
    let batch = positions(8).take(5).chain(std::iter::repeat(Position::START));
    let (control, (sender, reports)) = (&Control::new(), mpsc::channel());
    std::thread::scope(|scope| {
        let deliver = move |report| sender.send(report).unwrap();
        scope.spawn(|| engine("threads=3").search_each(batch, Limits::solve(), control, deliver));
        assert!(reports.iter().take(5).all(|report| report.score().is_exact()));
        control.stop();
    });
    assert_eq!(reports.iter().count(), 0);
}

#[test]
fn the_input_is_read_only_a_bounded_way_ahead() {
    let (read, control, mut delivered) = (AtomicUsize::new(0), Control::new(), 0);
    let slow_then_quick =
        positions(40).take(1).chain(std::iter::repeat(positions(2).next().unwrap()));
    let batch = slow_then_quick.inspect(|_| _ = read.fetch_add(1, Relaxed));
    engine("threads=2").search_each(batch, Limits::default().depth(12), &control, |_| {
        delivered += 1;
        control.stop();
    });
    assert_eq!(delivered, 1);
    assert!(read.into_inner() < 1000);
}

#[test]
fn a_panic_of_the_caller_ends_every_thread() {
    let (mut engine, limits) = (engine("threads=4"), Limits::default().depth(3));
    let batch = || engine.search_each(positions(30), limits, &Control::new(), |_| panic!("no"));
    assert!(catch_unwind(AssertUnwindSafe(batch)).is_err());
    assert_eq!(rows(&mut engine, &mixed(1), limits).len(), 4);
}

#[test]
fn a_review_is_the_same_on_any_number_of_threads_and_can_be_stopped() {
    let record = Reader::open("samples/game.sgf").unwrap().next().unwrap().unwrap();
    let limits = Limits::default().depth(5);
    let alone = review::game(&mut engine("threads=1"), &record, limits);
    assert!(alone.iter().map(|judged| judged.ply).eq(1..=record.game.plies().len()));
    assert_eq!(review::game(&mut engine("threads=5"), &record, limits), alone);

    let control = Control::new();
    control.stop();
    assert_eq!(review::game_with(&mut engine(""), &record, Limits::solve(), &control), []);
}

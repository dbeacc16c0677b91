//! The book, the counts of people's moves, and the drill.

use std::cell::RefCell;
use std::sync::Arc;

use outflank::book::{Book, named_openings};
use outflank::formats::{PlayerFilter, Record};
use outflank::openings::{Continuations, Drill, DrillMemory, MoveCounts};
use outflank::{Game, Move, Position};
use serde_json::{Value, json};

use crate::Outcome;

const EVEN_OPENINGS: &str = include_str!("../../../src/matches/openings.txt");

thread_local! {
    static BOOK: RefCell<Arc<Book>> = RefCell::new(Book::embedded());
    static COUNTS: RefCell<MoveCounts> = RefCell::default();
}

/// The moves of one of the openings that matches start from.
pub(crate) fn even(seed: usize) -> Outcome<Value> {
    let line = EVEN_OPENINGS.lines().nth(seed % EVEN_OPENINGS.lines().count());
    Ok(json!(Vec::from_iter(line.unwrap_or_default().parse::<Game>()?.moves())))
}

pub(crate) fn names() -> Value {
    named_openings().map(|(name, game)| (game.to_string(), name)).collect()
}

/// An empty `file` stands for the built-in book.
pub(crate) fn set_book(file: &[u8]) -> Outcome {
    BOOK.set(if file.is_empty() { Book::embedded() } else { Book::from_bytes(file)?.into() });
    Ok(())
}

pub(crate) fn count(records: &[String], is_first: bool) {
    if is_first {
        COUNTS.take();
    }
    let records = records.iter().filter_map(|text| text.parse::<Record>().ok());
    COUNTS.with_borrow_mut(|counts| records.for_each(|record| counts.count(&record)));
}

pub(crate) fn continuations(position: Position, filter: &PlayerFilter) -> Value {
    COUNTS.with_borrow(|counts| json!(Continuations::of(&book(), position, Some(counts), filter)))
}

pub(crate) fn progress(drill: &Drill, memory: &DrillMemory) -> Value {
    json!(drill.progress(&book(), memory))
}

/// Answers a choice at the end of its line, or without one starts a line.
pub(crate) fn drill(
    drill: &Drill,
    mut memory: DrillMemory,
    answer: Option<(Game, Move)>,
    seed: u64,
) -> Outcome<Value> {
    let turn = match answer {
        Some((game, choice)) => drill.answer(&book(), &mut memory, &game, choice, seed)?,
        None => drill.start(&book(), &mut memory, seed),
    };
    Ok(json!({ "turn": turn, "memory": memory }))
}

fn book() -> Arc<Book> {
    BOOK.with_borrow(Arc::clone)
}

//! The library through its public API alone.

mod batch;
mod limits;
mod lopsided;
mod openings;
mod proofs;
mod puzzles;
mod reasons;
mod study;
mod unreached;

use outflank::{Engine, Move, Options, Position};

/// An engine with `words` as in `threads=8 confidence=100`.
fn engine(words: &str) -> Engine {
    let mut options = Options::default();
    for (name, value) in words.split(' ').filter_map(|word| word.split_once('=')) {
        options.set(name, value).unwrap();
    }
    Engine::new(options).unwrap()
}

/// Different unfinished positions with `empties` empty squares, from arbitrary play.
fn positions(empties: u32) -> impl Iterator<Item = Position> {
    let game = move |number: usize| {
        let mut position = Position::START;
        while position.empties() > empties && !position.is_over() {
            let moves = position.legal_moves();
            let dice = (number * 7919 + 13) * (position.empties() as usize + 3) / 11;
            position = position.play(moves[dice % moves.len()]).unwrap();
        }
        position
    };
    (0..).map(game).filter(|position| !position.is_over() && !position.must_pass())
}

fn moves(names: &str) -> Vec<Move> {
    names.split(' ').map(|name| name.parse().unwrap()).collect()
}

//! Moves that are played at a rating of the [dial](super::dial).

#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::dial::{Elo, roll_rung};
use super::{BookChoice, Engine, Options};
use crate::board::Position;
use crate::search::{Control, Event, Limits, Report};

/// More than the highest rung can fill.
const TABLE_MB: usize = 4;

/// An engine's search for rated moves. It is apart from the engine's own, so that no option and no
/// earlier search, such as a hint, changes the strength.
#[derive(Default)]
pub(super) struct RatedSearch(Option<Box<Engine>>);

impl Engine {
    /// The move of a player rated `elo`. Of the `limits`, only time and the choice of moves hold.
    pub(super) fn play_rated(
        &mut self,
        elo: Elo,
        position: Position,
        limits: Limits,
        control: &Control,
        observer: &mut (dyn FnMut(Event<'_>) + Send),
    ) -> Report {
        let mut dice = self.variety.dice_for(position);
        let rung = roll_rung(elo, &mut dice).at(position);
        let Limits { move_time, clock, only_moves, .. } = limits;
        let own = Limits { move_time, clock, only_moves, ..Limits::default() }.nodes(rung.nodes);
        let scored = if rung.is_sharp() { 1 } else { Options::ALL_MOVES };
        let mut report =
            self.fresh_searcher().search_lines(position, own, scored, control, observer);
        if report.lines.len() > 1 {
            let chosen = rung.choose(position, &report.lines, &mut dice);
            report.lines[..=chosen].rotate_right(1);
        }
        report.lines.truncate(self.lines(&limits));
        report
    }

    fn fresh_searcher(&mut self) -> &mut Self {
        let engine = self.rated.0.get_or_insert_with(|| {
            let options =
                Options { hash_mb: TABLE_MB, book: BookChoice::Off, ..Options::default() };
            let engine = Self::with_weights(options, Arc::clone(&self.weights));
            Box::new(engine.expect("a small table fits, and the other options are the defaults"))
        });
        (engine.kernel, engine.options.move_overhead) = (self.kernel, self.options.move_overhead);
        engine.new_game();
        engine
    }
}

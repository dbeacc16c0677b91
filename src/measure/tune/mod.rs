//! What each confidence buys and costs, and which to use.
//!
//! Each [`Budget`] has a way to measure: [`at_depth`], [`at_cost`] and [`by_games`]. It gives a row
//! for each confidence, in each [`phase`] if asked, and a choice that becomes the [`advice`].

mod phase;
mod settings;

mod advice;
mod margins;
mod rows;

mod charts;
mod reference;

mod at_cost;
mod at_depth;
mod by_games;

use std::collections::BTreeSet;

pub use advice::{Advice, Choice};
pub use margins::CutSample;
pub use phase::Phase;
pub use rows::{Figures, TuneRow, Tuning};
pub use settings::{Budget, Tune};

use super::error::Error;
use crate::progress::{Observer, Stopped};

impl Tune {
    /// Measures each confidence. If it is stopped, the figures rest on the work that was finished.
    pub fn run(mut self, observer: &Observer) -> Result<Tuning, Error> {
        let mut seen = BTreeSet::new();
        self.confidences.retain(|&confidence| seen.insert(confidence));
        let tuning = match self.budget.clone() {
            _ if seen.is_empty() => Err(Error::Empty),
            Budget::Depth { depth, max_loss, sample_size, sample_depth } => {
                at_depth::run(&self, depth, max_loss, sample_size, sample_depth, observer)
            }
            Budget::Cost(limits) => at_cost::run(&self, limits, observer),
            Budget::Games { clock, games, baseline, openings } => {
                by_games::run(&self, &clock, games, baseline, openings, observer)
            }
        }?;
        if tuning.rows.is_empty() { Err(Stopped.into()) } else { Ok(tuning) }
    }
}

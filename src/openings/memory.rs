//! What a learner knows, and when each position is to be asked again.
//!
//! Time is counted in lines, so a drill needs no calendar and goes on where it was left.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::counts::image_of;
use crate::board::{Color, Move, Position, Symmetry};

const VERSION: u32 = 1;

/// A missed position is due this many lines later: after one other, so that it must be recalled.
const AFTER_A_MISS: u64 = 2;
/// Each right answer in a row multiplies the wait by this,
const GROWTH: u64 = 4;
/// up to this many times.
const LONGEST_STREAK: u32 = 6;

/// A learner's answers. One serves all [drills](super::Drill) and books, and is stored in its
/// serialised shape, which has a version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrillMemory {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// The lines that were begun.
    round: u64,
    /// By the image that stands for all eight, with the mover's discs as Black's.
    cards: BTreeMap<String, Card>,
}

/// One position in which the learner has had to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Card {
    /// The last right answer, as it lies on the board of the key.
    #[serde(rename = "move")]
    choice: Option<Move>,
    /// The right answers since the last miss.
    streak: u32,
    /// The round from which it is to be asked again.
    due: u64,
}

/// What is to be asked first is least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    /// Missed, and due since this round.
    Missed(u64),
    /// Known, and due since this round.
    Due(u64),
    New,
    /// Not due before this round.
    Waiting(u64),
}

impl Card {
    pub(super) fn is_known(self) -> bool {
        self.streak > 0
    }

    pub(super) fn was_answered_with(self, position: Position, choice: Move) -> bool {
        self.choice == Some(image_of(position, choice))
    }
}

impl DrillMemory {
    pub(super) fn begin_line(&mut self) {
        self.round = self.round.saturating_add(1);
    }

    pub(super) fn card(&self, position: Position) -> Option<Card> {
        self.cards.get(&key(position)).copied()
    }

    pub(super) fn urgency(&self, card: Option<Card>) -> Urgency {
        match card {
            None => Urgency::New,
            Some(card) if card.due > self.round => Urgency::Waiting(card.due),
            Some(card) if card.is_known() => Urgency::Due(card.due),
            Some(card) => Urgency::Missed(card.due),
        }
    }

    /// Notes the `right` answer that was given in `position`, or else a miss.
    pub(super) fn note(&mut self, position: Position, right: Option<Move>) {
        let card = self.cards.entry(key(position)).or_default();
        // An answer that has just been shown is not one that is known.
        let is_retry = !card.is_known() && card.due == self.round.saturating_add(AFTER_A_MISS);
        let is_recalled = right.is_some() && !is_retry;
        card.streak = if is_recalled { card.streak.min(LONGEST_STREAK - 1) + 1 } else { 0 };
        card.choice = right.map(|choice| image_of(position, choice)).or(card.choice);
        card.due = self.round.saturating_add(AFTER_A_MISS * GROWTH.pow(card.streak));
    }
}

impl Default for DrillMemory {
    fn default() -> Self {
        Self { version: VERSION, round: 0, cards: BTreeMap::new() }
    }
}

fn key(position: Position) -> String {
    Position::new(Symmetry::canonical(position.board()), Color::Black).to_string()
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format_args!(
            "a drill's memory of version {other}, which this release does not read"
        ))),
    }
}

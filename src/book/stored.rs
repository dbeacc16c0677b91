//! One position as it is stored. All records have one size, so a book is searched in place.
//!
//! | Bytes | Content, little-endian |
//! |---|---|
//! | 8, 8 | the mover's discs and the opponent's; bit 0 is a1 |
//! | 8 | the moves that the leaf covers; none if there is no leaf |
//! | 1 | its best move, or 64 |
//! | 5 | its value: hundredths of a disc (2), depth (1), hundredths of a percent of confidence (2) |
//! | 5 | the backed-up value of the position, likewise |
//! | 3 | the depth and the confidence that this value has earned |

use bytemuck::{Pod, Zeroable, bytes_of_mut};

use super::key::{Key, after_any_pass};
use super::value::{BookLeaf, TO_THE_END, Value};
use crate::board::{Board, Square, SquareSet};
use crate::score::{Confidence, Estimate};
use crate::table::Effort;

const NO_MOVE: u8 = 64;
const VERSION_1_BYTES: usize = 35;

#[cfg(target_endian = "big")]
compile_error!("a book is read in place, which needs a little-endian CPU");

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct StoredPosition {
    mover: u64,
    opponent: u64,
    covered: u64,
    best: u8,
    found: PackedValue,
    backed_up: PackedValue,
    earned: PackedEffort,
}

impl StoredPosition {
    pub(super) fn new(key: Key, leaf: Option<BookLeaf>, value: Value) -> Self {
        let best = leaf.and_then(|leaf| leaf.best);
        Self {
            mover: key.board.mover.0,
            opponent: key.board.opponent.0,
            covered: leaf.map_or(0, |leaf| leaf.covered.0),
            best: best.map_or(NO_MOVE, |square| square.index() as u8),
            found: leaf.map_or_else(PackedValue::zeroed, |leaf| leaf.value.into()),
            backed_up: value.into(),
            earned: value.earned.into(),
        }
    }

    /// Its value has yet to be backed up anew.
    pub(super) fn from_version_1(bytes: [u8; VERSION_1_BYTES]) -> Self {
        let mut record = Self::zeroed();
        bytes_of_mut(&mut record)[..VERSION_1_BYTES].copy_from_slice(&bytes);
        Self { earned: record.backed_up.effort, ..record }
    }

    pub(super) fn key(&self) -> Key {
        let (mover, opponent) = (SquareSet(self.mover), SquareSet(self.opponent));
        Key::of_canonical(Board { mover, opponent })
    }

    pub(super) fn leaf(&self) -> Option<BookLeaf> {
        (self.covered != 0).then(|| BookLeaf {
            covered: SquareSet(self.covered),
            best: (self.best < NO_MOVE).then(|| Square::from_index(self.best.into())),
            value: self.found.into(),
        })
    }

    pub(super) fn value(&self) -> Value {
        Value { earned: self.earned.into(), ..self.backed_up.into() }
    }

    /// Whether a look-up can find it, and every field is in its range.
    pub(super) fn is_well_formed(&self) -> bool {
        let is_possible = |Effort { depth, confidence }| {
            depth <= TO_THE_END
                && (Confidence::whole(50)..=Confidence::CERTAIN).contains(&confidence)
        };
        let is_valid = |Value { score, effort, earned }| {
            (-Estimate::MAX..=Estimate::MAX).contains(&score)
                && is_possible(effort)
                && is_possible(earned)
        };
        self.mover & self.opponent == 0
            && Key::reached_by(self.key().board) == Some(self.key())
            && is_valid(self.value())
            && self.leaf().is_none_or(|leaf| is_valid(leaf.value))
    }
}

/// Finds `key` among `records`, which are in order.
pub(super) fn find(records: &[StoredPosition], key: Key) -> Option<&StoredPosition> {
    records.binary_search_by_key(&key, StoredPosition::key).ok().map(|index| &records[index])
}

/// What `board` is worth to its mover, who may have to pass, if the rules or `records` say.
pub(super) fn value_in(records: &[StoredPosition], board: Board) -> Option<Value> {
    let Some(next) = after_any_pass(board) else {
        return Some(Value::of_finished_game(board));
    };
    let value = find(records, Key::of(next))?.value();
    Some(if next == board { value } else { -value })
}

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, packed)]
struct PackedValue {
    score: i16,
    effort: PackedEffort,
}

impl From<Value> for PackedValue {
    fn from(value: Value) -> Self {
        Self { score: value.score.0 as i16, effort: value.effort.into() }
    }
}

impl From<PackedValue> for Value {
    fn from(PackedValue { score, effort }: PackedValue) -> Self {
        Self::searched(Estimate(score.into()), effort.into())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, packed)]
struct PackedEffort {
    depth: u8,
    confidence: u16,
}

impl From<Effort> for PackedEffort {
    fn from(Effort { depth, confidence }: Effort) -> Self {
        Self { depth: depth as u8, confidence: confidence.0 }
    }
}

impl From<PackedEffort> for Effort {
    fn from(PackedEffort { depth, confidence }: PackedEffort) -> Self {
        Self { depth: depth.into(), confidence: Confidence(confidence) }
    }
}

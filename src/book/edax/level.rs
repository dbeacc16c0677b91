//! What a level of Edax means: the level is the depth, until the end of the game is in its reach.

use crate::board::Board;
use crate::book::value::{PROOF, TO_THE_END};
use crate::score::Confidence;
use crate::table::Effort;

pub(super) const HIGHEST: u32 = 60;

/// The search that Edax gives `board` at `level`. A confidence may be understated, never overstated.
pub(super) fn effort(level: u32, board: Board) -> Effort {
    // The most empty squares that it solves exactly, and at all.
    let (exact, selective) = match level {
        ..=10 => (2 * level, 2 * level),
        11..=12 => (21, 24),
        13..=18 => (21, 27),
        19..=21 => (24, 30),
        22..=24 => (24, 33),
        25..=27 => (27, 33),
        28..=29 => (27, 36),
        30..=31 => (30, 36),
        32..=35 => (30, 39),
        36..HIGHEST => (level - 6, level + 9),
        HIGHEST.. => (HIGHEST, HIGHEST),
    };
    let empties = board.empties().len();
    let (depth, confidence) = match empties.saturating_sub(exact) {
        _ if empties > selective => (level, Confidence::DEFAULT),
        0 => return PROOF,
        1..=3 => (TO_THE_END, Confidence::whole(98)),
        4..=6 => (TO_THE_END, Confidence::whole(87)),
        _ => (TO_THE_END, Confidence::DEFAULT),
    };
    Effort { depth, confidence }
}

/// The level that comes nearest to a search of `board` with `ours`, without passing for a deeper
/// one or for a proof. Of equals it is the `usual` one, or else the lowest.
pub(super) fn for_effort(ours: Effort, board: Board, usual: u32) -> u32 {
    let levels = (0..=HIGHEST).rev().map(|level| (level, effort(level, board)));
    levels
        .filter(|&(_, theirs)| theirs.depth <= ours.depth && (theirs != PROOF || ours == PROOF))
        .max_by_key(|&(level, theirs)| (theirs.depth, theirs == PROOF, level == usual))
        .map_or(0, |(level, _)| level)
}

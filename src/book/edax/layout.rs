//! The parts of a `book.dat`. Bit 0 is a1, and numbers are little-endian.

use bytemuck::{Pod, Zeroable};

pub(in crate::book) const MAGIC: [u8; 8] = *b"XADEKOOB";
pub(super) const VERSION: u8 = 4;
pub(super) const RELEASE: u8 = 6;
pub(super) const PASS: u8 = 64;
pub(super) const NO_LEAF: ScoredSquare = ScoredSquare { score: -127, number: 65 };

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Header {
    pub magic: [u8; 8],
    pub version: u8,
    pub release: u8,
    pub date: [u8; 8],
    pub level: i32,
    /// Edax looks up no position with fewer.
    pub fewest_empties: i32,
    pub midgame_error: i32,
    pub endgame_error: i32,
    pub verbosity: i32,
    pub positions: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Head {
    pub mover: u64,
    pub opponent: u64,
    /// Wins, draws, losses and all lines below, which Edax's `book fix` counts.
    pub lines: [u32; 4],
    pub value: i16,
    pub lower: i16,
    pub upper: i16,
    pub links: u8,
    pub level: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ScoredSquare {
    pub score: i8,
    pub number: u8,
}

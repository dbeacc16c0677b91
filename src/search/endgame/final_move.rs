//! The very last move, which is never played: a table counts its flips.

use crate::board::stability::{edge_flips, pack_column};
use crate::board::{Board, Square};
use crate::score::Discs;

/// By the place of the empty square in a full line, then by one side's discs in it: how many discs
/// that side turns.
static FLIP_COUNTS: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (disc, own) = (1 << (index / 256), index as u8);
        counts[index / 256][index % 256] = edge_flips(own, !own & !disc, disc).count_ones() as u8;
        index += 1;
    }
    counts
};

/// The two diagonals through each square.
static DIAGONALS: [[u64; 2]; 64] = {
    let mut diagonals = [[0; 2]; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (from, to) = (pair / 64, pair % 64);
        diagonals[from][0] |= ((from / 8 + from % 8 == to / 8 + to % 8) as u64) << to;
        diagonals[from][1] |= ((from / 8 + to % 8 == to / 8 + from % 8) as u64) << to;
        pair += 1;
    }
    diagonals
};

/// The score of a board whose only empty square is `square`.
#[inline(always)]
pub(super) fn final_move_score(board: Board, square: Square) -> Discs {
    let lead = 2 * board.mover.len() as i32 - 63;
    let gain = flip_count(board.mover.0, square);
    if gain > 0 {
        return Discs(lead + 1 + 2 * gain);
    }
    let loss = flip_count(board.opponent.0, square);
    Discs(if loss > 0 { lead - 1 - 2 * loss } else { lead + lead.signum() })
}

/// How many discs `own` turns on the only empty square. The missing squares of a short diagonal
/// pass for opposing discs, which is harmless: nothing closes their run.
#[inline(always)]
fn flip_count(own: u64, square: Square) -> i32 {
    let (column, row) = (square.index() % 8, square.index() / 8);
    let by_column =
        |line: u64| FLIP_COUNTS[column][(line.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize];
    let [rising, falling] = DIAGONALS[square.index()];
    let count = FLIP_COUNTS[column][usize::from((own >> (8 * row)) as u8)]
        + FLIP_COUNTS[row][usize::from(pack_column(own >> column))]
        + by_column(own & rising)
        + by_column(own & falling);
    count.into()
}

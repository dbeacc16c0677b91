//! Which rows a board picks, and how fast each of them learns.

use bytemuck::{Pod, Zeroable, cast_slice};

use super::hyperparameters::Hyperparameters;
use crate::board::Board;
use crate::eval::features::{CENTRE_INPUTS, CORNER_INPUTS, CORNERS, Extractor, ROWS};
use crate::eval::folding::Folding;
use crate::kernel::Kernel;

/// Room for any [`Pick`], so that no lookup needs a bounds check. Spare rows are never touched, and
/// so take no memory.
pub(super) const ROW_SPACE: usize = ROWS.next_power_of_two();

/// Rows that are picked about equally often share a class, with this many classes to a doubling.
pub(super) const CLASSES: usize = 1 << u8::BITS;
const CLASSES_PER_DOUBLING: f32 = 6.0;
const CLASS_SHIFT: u32 = u32::BITS - u8::BITS;

/// One row of the network's table: its class, above the number of the folded half-row that is its
/// first half. One word holds both, so that they cost one cache miss.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Pick(u32);

impl Pick {
    #[inline(always)]
    pub(super) fn halves(self) -> [usize; 2] {
        const { assert!(2 * ROW_SPACE <= 1 << CLASS_SHIFT) };
        let first = self.0 as usize % (2 * ROW_SPACE);
        [first, first ^ 1]
    }

    /// The number of the folded row.
    #[inline(always)]
    pub(super) fn kind(self) -> usize {
        self.halves()[0] / 2
    }

    #[inline(always)]
    pub(super) fn class(self) -> usize {
        (self.0 >> CLASS_SHIFT) as usize
    }
}

/// The rows that one board picks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Picks {
    pub corners: [[Pick; CORNER_INPUTS]; CORNERS],
    pub centre: [Pick; CENTRE_INPUTS],
}

impl Picks {
    #[inline(always)]
    pub(super) fn all(&self) -> &[Pick] {
        cast_slice(std::slice::from_ref(self))
    }
}

/// What is the same for the rows of one class.
#[derive(Clone, Copy)]
pub(super) struct Class {
    /// How often each is picked in an epoch.
    pub count: f32,
    pub rate: f32,
    /// The weight decay of an epoch: it leaves e^-decay of the row.
    pub decay: f32,
}

pub(super) struct RowIndex {
    pub folding: Folding,
    /// By row of the network's table. With room for any state, no lookup needs a bounds check.
    picks: Box<[Pick; ROWS + (1 << u16::BITS)]>,
    /// By folded row.
    pub class_of: Vec<u8>,
    pub classes: [Class; CLASSES],
}

impl RowIndex {
    /// `counts` has how often each folded row is picked in an epoch; missing ones are 0.
    pub(super) fn new(counts: &[u64], settings: &Hyperparameters) -> Self {
        let (folding, count) =
            (Folding::new(), |kind| counts.get(kind).map_or(0.0, |&it| it as f32));
        let class = |kind| (count(kind).max(1.0).log2() * CLASSES_PER_DOUBLING).round() as u8;
        let class_of: Vec<u8> = (0..folding.count).map(class).collect();
        let mut picks: Box<[Pick; _]> = bytemuck::zeroed_box();
        for (pick, source) in picks.iter_mut().zip(folding.sources()) {
            let first_half = 2 * source.kind() + source.halves()[0];
            *pick = Pick(u32::from(class_of[source.kind()]) << CLASS_SHIFT | first_half as u32);
        }
        let classes = std::array::from_fn(|class| {
            let count = (class as f32 / CLASSES_PER_DOUBLING).exp2();
            let rate = settings.row_rate / (1.0 + count / settings.common_count).sqrt();
            Class { count, rate, decay: rate * (settings.row_decay * count + settings.prior_count) }
        });
        Self { picks, folding, class_of, classes }
    }

    #[inline(always)]
    pub(super) fn picks(&self, kernel: impl Kernel, board: Board) -> Picks {
        let (extractor, moves, threats) =
            (Extractor::get(), board.moves(kernel), board.pass().moves(kernel));
        let inputs = extractor.inputs(&extractor.features(board), moves, threats);
        // Reading the states back from memory is faster than picking them out of registers.
        let (inputs, mut picks) = (std::hint::black_box(&inputs), Picks::zeroed());
        for (corner, rows) in picks.corners.iter_mut().enumerate() {
            self.fill(rows, inputs.corner_rows(corner));
        }
        self.fill(&mut picks.centre, inputs.centre_rows());
        picks
    }

    #[inline(always)]
    fn fill<const N: usize>(&self, picked: &mut [Pick; N], rows: [usize; N]) {
        for place in 0..N {
            picked[place] = self.picks[rows[place]];
        }
    }
}

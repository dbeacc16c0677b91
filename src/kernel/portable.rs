//! The kernel in safe Rust, which runs everywhere and is the twin that the others are tested against.

use super::Kernel;
use super::geometry::{INSIDE, RAYS, STEPS};
use super::layers::{
    HIDDEN_SHIFT, Head, LARGEST_INPUT, Lanes, PackedRow, Row, SQUARE_SHIFT, Terms, WIDTH,
};
use super::rules::{Bridges, span_down, span_up};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Kernel for Portable {
    #[inline]
    fn moves(self, mover: u64, opponent: u64) -> u64 {
        let mut ends = 0;
        for axis in 0..4 {
            let bridges = Bridges::new(opponent & INSIDE[axis], STEPS[axis]);
            ends |= bridges.below(mover) | bridges.above(mover);
        }
        ends & !(mover | opponent)
    }

    #[inline]
    fn flips(self, mover: u64, opponent: u64, square: usize) -> u64 {
        let (rays, mut spans) = (&RAYS[square], 0);
        for (axis, inside) in INSIDE.into_iter().enumerate() {
            let gaps = !(mover | opponent & inside);
            spans |= span_up(mover, gaps, rays.up[axis]) | span_down(mover, gaps, rays.down[axis]);
        }
        spans & opponent
    }

    #[inline]
    fn add_rows(self, row: PackedRow, other: PackedRow) -> PackedRow {
        let [row, other]: [Row; 2] = bytemuck::cast([row, other]);
        bytemuck::cast::<Row, _>(std::array::from_fn(|lane| row[lane].saturating_add(other[lane])))
    }

    #[inline]
    fn widen_sum(self, row: PackedRow, other: PackedRow) -> Lanes {
        let (row, other) = (row.row(), other.row());
        std::array::from_fn(|lane| i16::from(row[lane]) + i16::from(other[lane]))
    }

    #[inline]
    fn add_lanes(self, sums: Lanes, more: Lanes) -> Lanes {
        std::array::from_fn(|lane| sums[lane].wrapping_add(more[lane]))
    }

    #[inline]
    fn add_squares(self, squares: Lanes, sums: Lanes) -> Lanes {
        const HALF: i32 = 1 << (SQUARE_SHIFT - 1);
        std::array::from_fn(|lane| {
            let square =
                (i32::from(sums[lane].clamp(0, LARGEST_INPUT)).pow(2) + HALF) >> SQUARE_SHIFT;
            squares[lane].saturating_add(square as i16)
        })
    }

    #[inline]
    fn apply(self, head: &Head, terms: &Terms) -> i32 {
        let mut output = head.output_bias.wrapping_add(self.weigh(&head.direct_weights, terms));
        let mut hidden = head.hidden_biases;
        for (lane, square) in terms.corner_squares.into_iter().map(i32::from).enumerate() {
            for (sum, pair) in hidden.iter_mut().zip(&head.hidden_weights[lane / 2]) {
                *sum = sum.wrapping_add(square * i32::from(pair[lane % 2]));
            }
        }
        for (sum, weight) in hidden.into_iter().zip(head.output_weights) {
            output = output.wrapping_add((sum.max(0) >> HIDDEN_SHIFT).wrapping_mul(weight));
        }
        output
    }

    #[inline]
    fn weigh(self, weights: &Terms, terms: &Terms) -> i32 {
        let [weights, values]: [&[i16; 3 * WIDTH]; 2] = [weights, terms].map(bytemuck::cast_ref);
        let products = weights.iter().zip(values).map(|(&a, &b)| i32::from(a) * i32::from(b));
        products.fold(0, i32::wrapping_add)
    }
}

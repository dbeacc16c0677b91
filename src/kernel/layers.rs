//! The shape of the evaluation's layers, as the kernels read them.

use bytemuck::{Pod, Zeroable};

/// The lanes of a row, and so the inputs of a head.
pub(crate) const WIDTH: usize = 32;
pub(crate) const HIDDEN: usize = 16;

pub(crate) type Row = [i8; WIDTH];

/// An input's activation is the square of its positive part, cut off here, less this many bits.
pub(crate) const LARGEST_INPUT: i16 = 2047;
pub(crate) const SQUARE_SHIFT: i32 = 8;

/// Hidden sums lose this many bits before they meet the output weights.
pub(crate) const HIDDEN_SHIFT: i32 = 10;

/// A linear term in the inputs, one in their activations, and one hidden layer on the activations.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head {
    /// By pair of inputs, then by unit: the order in which a multiply-add instruction wants them.
    pub hidden_weights: [[[i16; 2]; HIDDEN]; WIDTH / 2],
    pub hidden_biases: [i32; HIDDEN],
    pub output_weights: [i32; HIDDEN],
    pub linear_weights: [i16; WIDTH],
    pub square_weights: [i16; WIDTH],
    pub output_bias: i32,
    pub padding: [i32; 15],
}

/// One vector of the floating-point numbers that training works in.
pub(crate) type Floats = [f32; 16];

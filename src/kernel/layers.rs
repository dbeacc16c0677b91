//! The shape of the evaluation's layers, as the kernels read them.

use bytemuck::{Pod, Zeroable};

/// The lanes of a row, and so the inputs of a head.
pub(crate) const WIDTH: usize = 32;
pub(crate) const HIDDEN: usize = 16;

/// Hidden sums lose this many bits before they meet the output weights.
pub(crate) const HIDDEN_SHIFT: i32 = 10;

/// A linear term in the inputs, plus one hidden layer on their positive parts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Head {
    /// By pair of inputs, then by unit: the order in which a multiply-add instruction wants them.
    pub hidden_weights: [[[i16; 2]; HIDDEN]; WIDTH / 2],
    pub hidden_biases: [i32; HIDDEN],
    pub output_weights: [i32; HIDDEN],
    pub linear_weights: [i16; WIDTH],
    pub output_bias: i32,
    pub padding: [i32; 7],
}

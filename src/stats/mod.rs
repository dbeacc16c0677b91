//! The statistics of testing engines. They know nothing of boards, engines or files.

mod graph;
mod laplacian;
mod student;

mod pentanomial;
mod ratings;
mod sprt;
mod staircase;

#[cfg(test)]
mod simulations;

pub use pentanomial::Pentanomial;
pub use ratings::{HeadToHead, Rating, anchored_ratings, ratings};
pub use sprt::{Hypothesis, Sprt};
pub(crate) use staircase::Staircase;
pub use student::student_t_95;

//! The statistics of testing engines. They know nothing of boards, engines or files.

mod graph;
mod laplacian;
mod student;

mod pentanomial;
mod ratings;
mod sprt;

#[cfg(test)]
mod simulations;

pub use pentanomial::Pentanomial;
pub use ratings::{HeadToHead, Rating, ratings};
pub use sprt::{Hypothesis, Sprt};
pub use student::student_t_95;

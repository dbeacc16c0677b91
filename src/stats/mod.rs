//! The statistics of testing engines. They know nothing of boards, engines or files.

mod pentanomial;
mod sprt;

#[cfg(test)]
mod simulations;

use statrs::distribution::{ContinuousCDF, StudentsT};

pub use pentanomial::Pentanomial;
pub use sprt::{Hypothesis, Sprt};

/// The standard errors that a 95% interval spans either way; infinite without a degree of freedom.
pub fn student_t_95(degrees: f64) -> f64 {
    StudentsT::new(0.0, 1.0, degrees).map_or(f64::INFINITY, |t| t.inverse_cdf(0.975))
}

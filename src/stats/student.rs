//! Student's t.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The standard errors that a 95% interval spans either way; infinite without a degree of freedom.
pub fn student_t_95(degrees: f64) -> f64 {
    StudentsT::new(0.0, 1.0, degrees).map_or(f64::INFINITY, |t| t.inverse_cdf(0.975))
}

//! Tunes an engine's options by SPSA. `docs/spsa.md` has the method and the files.

mod parameter;

mod descent;
mod file;
mod result;
mod run;

pub use parameter::Parameter;
pub use result::{ParameterValues, SpsaResult};
pub use run::{Spsa, SpsaEvent};

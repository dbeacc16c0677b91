//! All that the library asks of the machine: the time, large memory and threads.
//!
//! WebAssembly has none of the three in the usual form, and this is the only module that knows.

pub(crate) mod memory;
pub(crate) mod threads;

#[cfg(not(target_family = "wasm"))]
pub(crate) use std::time::Instant;

#[cfg(target_family = "wasm")]
pub(crate) use web_time::Instant;

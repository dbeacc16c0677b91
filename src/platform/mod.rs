//! All that the library asks of the machine: the time, large memory and threads.
//!
//! WebAssembly has none of the three in the usual form, and this is the only module that knows.

pub(crate) mod memory;
pub(crate) mod pool;
pub(crate) mod threads;

cfg_select! {
    not(target_family = "wasm") => { pub(crate) use std::time::Instant; }
    outflank_host_clock => { mod host_clock; pub(crate) use host_clock::Instant; }
    _ => { pub(crate) use web_time::Instant; }
}

/// How often a search tells that it is at work: half of the promised second, so that a busy machine
/// still keeps the promise. Without threads this is also the only chance to stop it.
pub(crate) const PROGRESS_INTERVAL: std::time::Duration =
    std::time::Duration::from_millis(if cfg!(target_family = "wasm") { 15 } else { 500 });

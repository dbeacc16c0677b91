//! The time in a WebAssembly module that is linked without `wasm-bindgen`.

use std::ops::Add;
use std::time::Duration;

#[allow(unsafe_code, reason = "the import takes nothing and touches no memory")]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds, which never go back, as from `performance.now`.
    safe fn now() -> f64;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Instant(Duration);

impl Instant {
    pub(crate) fn now() -> Self {
        Self(Duration::from_secs_f64(now() / 1000.0))
    }

    pub(crate) fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0 + time)
    }
}

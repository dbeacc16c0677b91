//! Why a measurement gives no result.

/// Why a measurement gives no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An engine cannot be made.
    #[error(transparent)]
    Engine(#[from] crate::engine::EngineError),
    /// The games cannot be played.
    #[error(transparent)]
    Match(#[from] crate::matches::MatchError),
    /// There is no position, or no confidence.
    #[error("there is nothing to measure")]
    Empty,
    /// It was stopped before the first position or pair of games was finished.
    #[error(transparent)]
    Stopped(#[from] crate::progress::Stopped),
}

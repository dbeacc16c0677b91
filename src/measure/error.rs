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
    /// Its file cannot be written or resumed.
    #[error(transparent)]
    Storage(#[from] crate::storage::Error),
    /// Lost discs cannot judge a clock.
    #[error("a clock is spent over a whole game, so only games can judge it")]
    ClockWithoutGames,
    /// There is no position, or no confidence.
    #[error("there is nothing to measure")]
    Empty,
    /// It was stopped before the first position or pair of games was finished.
    #[error(transparent)]
    Stopped(#[from] crate::progress::Stopped),
}

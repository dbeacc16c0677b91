//! Engine against engine. `examples/match.rs` plays a [`Match`]; `docs/matches.md` has the rules.
//!
//! A `plan` fixes every game by its number, so any worker, shard or resumed run plays the same
//! one. The `runner` hands games to the workers of an [`Arena`], where the `referee` plays them
//! between two `player`s. Each finished game goes to the `files` and into the [`Standings`].

// What is played.
mod error;
mod openings;
mod schedule;
mod time_control;

mod command;
mod config;
mod game;
mod time_use;

// How it is kept and counted.
mod adaptive;
mod files;
mod format;
mod merge;
mod rating_list;
mod result;
mod standings;

// How it is played.
mod arena;
mod context;
mod plan;
mod player;
mod referee;
mod report;
mod runner;
mod scale;
mod spsa;

pub use arena::Arena;
pub use config::EngineConfig;
pub use error::MatchError;
pub use files::MatchFiles;
pub use game::{Forfeit, ForfeitReason, PlayedGame, PlayedPly};
pub use plan::Match;
pub use rating_list::{RatingList, RatingRow, Ratings};
pub use referee::Participant;
pub use report::ReportPage;
pub use result::{ForfeitCount, MatchResult, ResultRow, SprtState};
pub use runner::MatchEvent;
pub use scale::measure_scale;
pub use spsa::{Parameter, ParameterValues, Spsa, SpsaEvent, SpsaResult};
pub use standings::Standings;
pub use time_control::parse_clock;

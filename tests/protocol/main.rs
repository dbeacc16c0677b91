//! The protocols and `outflank play`, tested through the real program.

#[path = "../common/mod.rs"]
mod common;

mod client;

mod cassio;
mod faults;
mod gtp;
mod lifecycle;
mod nboard;
mod play;
mod reference;
mod uci;

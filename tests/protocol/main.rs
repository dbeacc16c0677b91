//! The protocols and `outflank play`, tested through the real program and through the library.

#[path = "../common/mod.rs"]
mod common;

mod client;

mod book;
mod caps;
mod cassio;
mod edax;
mod faults;
mod gtp;
mod library;
mod lifecycle;
mod nboard;
mod play;
mod reference;
mod uci;

//! The protocols of GUIs and match runners: UCI, UGI, GTP, NBoard and Cassio. `protocol.md` is
//! their reference.
//!
//! A [`Session`] takes lines and gives lines, and has no input, output or thread of its own.
//!
//! ```
//! use outflank::protocol::Session;
//! use outflank::{Engine, Options};
//!
//! let mut session = Session::new(Engine::new(Options::default())?, |line, _| println!("{line}"));
//! session.send("position startpos moves f5 d6");
//! session.send("go depth 8"); // prints `info` lines as they come, then `bestmove`
//! # Ok::<(), outflank::EngineError>(())
//! ```

// A line passes through these from the bottom up: the `remote` puts it in the `inbox`, and the
// `session` hands it to a `dialect`, which only translates. The game and the engine are in the
// `context`.
mod error;
mod words;

mod context;
mod dialect;

mod cassio;
mod gtp;
mod nboard;
mod uci;

mod selection;

mod backlog;
mod inbox;
mod remote;
mod session;

#[cfg(test)]
mod tests;

pub use remote::Remote;
pub use selection::Protocol;
pub use session::Session;

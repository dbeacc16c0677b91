//! The rules of the game, and the notation for squares, moves, positions and transcripts.

mod bitboard;
mod by_color;
mod game;
mod moves;
mod position;
#[cfg(test)]
pub(crate) mod samples;
mod square;
mod square_set;
pub(crate) mod stability;
mod symmetry;

pub(crate) use bitboard::Board;
pub(crate) use by_color::ByColor;
pub use game::{Game, TranscriptError};
pub use moves::{Move, ParseMoveError};
pub use position::{Color, IllegalMove, ParsePositionError, Position};
pub use square::Square;
pub(crate) use square_set::SquareSet;
pub(crate) use symmetry::Symmetry;

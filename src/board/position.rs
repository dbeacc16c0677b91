use std::fmt;
use std::ops::Not;
use std::str::FromStr;

use super::{Board, Move, Square, SquareSet};
use crate::choice::ChoiceError;
use crate::kernel::Portable;
use crate::score::Discs;

/// A player. Black moves first; `!color` is the other player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Written `X` on a board.
    Black,
    /// Written `O` on a board.
    White,
}

impl Color {
    pub(crate) fn letter(self) -> char {
        match self {
            Self::Black => 'X',
            Self::White => 'O',
        }
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "black",
            Self::White => "white",
        })
    }
}

/// The discs on the board and the side to move.
///
/// As text it is 64 cells (a1, b1 .. h8; `X` black, `O` white, `-` empty) and the mover's letter.
///
/// ```
/// let position = outflank::Position::START.play("f5".parse()?)?;
/// assert_eq!(position.to_string().parse(), Ok(position));
/// assert_eq!(position.legal_moves().len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    side: Color,
}

impl Position {
    /// The position in which every standard game starts.
    pub const START: Self = Self::new(Board::START, Color::Black);

    pub(crate) const fn new(board: Board, side: Color) -> Self {
        Self { board, side }
    }

    pub(crate) fn board(self) -> Board {
        self.board
    }

    /// The player whose turn it is, even if that player must pass.
    pub fn side_to_move(self) -> Color {
        self.side
    }

    /// The colour of the disc on `square`, if there is one.
    pub fn disc(self, square: Square) -> Option<Color> {
        [Color::Black, Color::White].into_iter().find(|&color| self.discs(color).contains(square))
    }

    pub(crate) fn discs(self, color: Color) -> SquareSet {
        if color == self.side { self.board.mover } else { self.board.opponent }
    }

    /// How many discs `color` has.
    pub fn disc_count(self, color: Color) -> u32 {
        self.discs(color).len()
    }

    /// How many squares are empty.
    pub fn empties(self) -> u32 {
        self.board.empties().len()
    }

    /// The mover's choices in reading order: only a pass if it is forced, and none after the end.
    pub fn legal_moves(self) -> Vec<Move> {
        if self.must_pass() {
            return vec![Move::Pass];
        }
        self.playable().into_iter().map(Move::Place).collect()
    }

    /// The squares where the mover may place a disc.
    pub(crate) fn playable(self) -> SquareSet {
        self.board.moves(Portable)
    }

    /// Whether the mover has no move in a game that goes on.
    pub fn must_pass(self) -> bool {
        self.playable().is_empty() && !self.is_over()
    }

    /// Whether neither player can place a disc.
    pub fn is_over(self) -> bool {
        self.playable().is_empty() && self.board.pass().moves(Portable).is_empty()
    }

    /// Black's discs less White's, with empty squares going to the winner. None until the game
    /// is over.
    pub fn margin(self) -> Option<i32> {
        self.is_over().then(|| self.final_score(Color::Black).0)
    }

    /// The score of `color` if the game ends here.
    pub(crate) fn final_score(self, color: Color) -> Discs {
        if color == self.side { self.board.final_score() } else { -self.board.final_score() }
    }

    /// The position after `choice`.
    ///
    /// # Errors
    /// If `choice` is not one of the [legal moves](Self::legal_moves).
    pub fn play(self, choice: Move) -> Result<Self, IllegalMove> {
        let refusal =
            |reason| Err(IllegalMove { choice, side: self.side, empties: self.empties(), reason });
        let board = match choice {
            Move::Place(square) if let Some(board) = self.board.try_play(Portable, square) => board,
            _ if self.is_over() => return refusal("the game is over"),
            Move::Place(square) if self.disc(square).is_some() => {
                return refusal("the square is taken");
            }
            Move::Place(_) => return refusal("it turns no disc"),
            Move::Pass if self.must_pass() => self.board.pass(),
            Move::Pass => return refusal("there is a legal move"),
        };
        Ok(Self::new(board, !self.side))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell = |square| self.disc(square).map_or('-', Color::letter);
        write!(f, "{} {}", Square::all().map(cell).collect::<String>(), self.side.letter())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Color {
    type Err = ChoiceError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_named = |color: &Self| color.to_string().eq_ignore_ascii_case(text);
        [Self::Black, Self::White]
            .into_iter()
            .find(is_named)
            .ok_or(ChoiceError(&["black", "white"]))
    }
}

impl FromStr for Position {
    type Err = ParsePositionError;

    /// Spaces may stand anywhere, and the mover's letter may touch the cells.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut cells = text
            .chars()
            .filter(|character| !character.is_whitespace())
            .map(read_cell)
            .collect::<Result<Vec<_>, _>>()?;

        // A letter that stands alone is meant as the mover, so 63 cells are not taken for 64.
        let last_word = text.split_whitespace().next_back().unwrap_or_default();
        let has_mover = last_word.chars().count() == 1 || cells.len() == 65;
        let side = cells.pop_if(|last| has_mover && last.is_some()).flatten();
        if cells.len() != 64 {
            return Err(ParsePositionError::CellCount(cells.len()));
        }
        let side = side.ok_or(ParsePositionError::NoMover)?;

        let mut board = Board::default();
        for (square, cell) in Square::all().zip(cells) {
            match cell {
                Some(color) if color == side => board.mover |= square.set(),
                Some(_) => board.opponent |= square.set(),
                None => {}
            }
        }
        Ok(Self::new(board, side))
    }
}

fn read_cell(character: char) -> Result<Option<Color>, ParsePositionError> {
    match character {
        'X' | 'x' | '*' | 'B' | 'b' => Ok(Some(Color::Black)),
        'O' | 'o' | 'W' | 'w' => Ok(Some(Color::White)),
        '-' | '.' | '_' => Ok(None),
        other => Err(ParsePositionError::BadCell(other)),
    }
}

/// Why text is not a [`Position`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParsePositionError {
    /// The board has this many cells instead of 64.
    #[error("{0} cells, expected 64")]
    CellCount(usize),
    /// This character stands for no disc and no empty square.
    #[error("{0:?} is not a cell; expected X, O or -")]
    BadCell(char),
    /// The letter of the side to move is missing.
    #[error("no side to move; expected X or O after the 64 cells")]
    NoMover,
}

/// A move that the rules do not allow, with the reason.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{choice} is illegal for {side}: {reason}")]
pub struct IllegalMove {
    choice: Move,
    side: Color,
    empties: u32,
    reason: &'static str,
}

impl IllegalMove {
    /// Its number as players count, by the discs since the usual start. Passes have none.
    pub fn number(&self) -> u32 {
        (Position::START.empties() + 1).saturating_sub(self.empties)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::FORCED_PASS;

    #[test]
    fn the_size_of_a_board_is_checked() {
        for count in [0, 63, 65] {
            let text = format!("{} X", "O".repeat(count));
            assert_eq!(text.parse::<Position>(), Err(ParsePositionError::CellCount(count)));
        }
        assert_eq!("-".repeat(65).parse::<Position>(), Err(ParsePositionError::CellCount(65)));
    }

    #[test]
    fn a_missing_mover_is_not_read_as_black() {
        assert_eq!(FORCED_PASS[..64].parse::<Position>(), Err(ParsePositionError::NoMover));
    }

    #[test]
    fn other_cell_characters_and_spacing_give_the_same_position() {
        let usual = FORCED_PASS.replace('X', "*").replace('O', "w").replace('-', " . ");
        assert_eq!(usual.parse::<Position>(), FORCED_PASS.parse());
        assert_eq!(FORCED_PASS.replace(' ', "").parse::<Position>(), FORCED_PASS.parse());
    }

    #[test]
    fn a_forced_pass_is_not_the_end() {
        let position: Position = FORCED_PASS.parse().unwrap();
        assert!(!position.is_over());
        assert_eq!(position.legal_moves(), [Move::Pass]);
    }
}

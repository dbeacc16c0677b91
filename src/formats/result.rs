//! How a game ended, and the ways to write that.

use std::cmp::Ordering;
use std::fmt;

use crate::board::Color;

/// Who won, and if it is known, by how much. It prints as in SGF: `B+4`, `W+R`, or `0` for a draw.
///
/// ```
/// use outflank::formats::{Ending, GameResult};
///
/// assert_eq!(GameResult::by_margin(-4).to_string(), "W+4");
/// let late = GameResult::won_by(outflank::Color::Black).ended_by(Ending::Time);
/// assert_eq!((late.to_string().as_str(), late.margin()), ("B+T", None));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    winner: Option<Color>,
    margin: Option<i32>,
    ending: Ending,
}

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It was played out, or the record does not say.
    Played,
    /// The loser gave up.
    Resignation,
    /// The loser's clock ran out.
    Time,
    /// The loser left, or broke a rule.
    Forfeit,
}

impl GameResult {
    /// Black has `margin` discs more than White. It is held within ±64.
    pub fn by_margin(margin: i32) -> Self {
        let winner = match margin.cmp(&0) {
            Ordering::Greater => Some(Color::Black),
            Ordering::Less => Some(Color::White),
            Ordering::Equal => None,
        };
        Self { winner, margin: Some(margin.clamp(-64, 64)), ending: Ending::Played }
    }

    /// A win by a margin that is not known.
    pub fn won_by(winner: Color) -> Self {
        Self { winner: Some(winner), margin: None, ending: Ending::Played }
    }

    /// This result, reached by `ending`. A draw has no loser, and stays as it is.
    #[must_use]
    pub fn ended_by(self, ending: Ending) -> Self {
        if self.winner.is_some() { Self { ending, ..self } } else { self }
    }

    /// None for a draw.
    pub fn winner(self) -> Option<Color> {
        self.winner
    }

    /// Black's discs less White's.
    pub fn margin(self) -> Option<i32> {
        self.margin
    }

    /// What ended the game.
    pub fn ending(self) -> Ending {
        self.ending
    }

    /// Reads SGF's `B+4` and `W+R`, PGN's `1-0`, where Black comes first, and discs: `34-30`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_lowercase();
        match text.as_str() {
            "0" | "draw" | "1/2-1/2" | "½-½" => return Some(Self::by_margin(0)),
            "1-0" => return Some(Self::won_by(Color::Black)),
            "0-1" => return Some(Self::won_by(Color::White)),
            _ => {}
        }
        let (winner, sign, how) = match text.split_once('+') {
            Some(("b", how)) => (Color::Black, 1, how),
            Some(("w", how)) => (Color::White, -1, how),
            _ => {
                let (black, white) = text.split_once(['-', ':'])?;
                let count = |text: &str| text.trim().parse::<u8>().ok().map(i32::from);
                let (black, white) = count(black).zip(count(white))?;
                return (black + white <= 64).then(|| Self::by_margin(black - white));
            }
        };
        let ending = match how {
            "" => Ending::Played,
            "r" | "resign" => Ending::Resignation,
            "t" | "time" => Ending::Time,
            "f" | "forfeit" => Ending::Forfeit,
            _ => return Some(Self::by_margin(sign * parse_margin(how)?)),
        };
        Some(Self::won_by(winner).ended_by(ending))
    }
}

/// Reads a number of discs, which may have decimals.
pub(super) fn parse_margin(text: &str) -> Option<i32> {
    let discs: f64 = text.trim().replace(',', ".").parse().ok()?;
    (discs.abs() <= 64.0).then(|| discs.round() as i32)
}

impl Ending {
    /// As PGN's `Termination` has it.
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Played => "",
            Self::Resignation => "resignation",
            Self::Time => "time forfeit",
            Self::Forfeit => "abandoned",
        }
    }

    /// The ending that words such as `time forfeit` or `LOSE:RESIGN` tell of.
    pub(super) fn in_words(words: &str) -> Self {
        let words = words.to_ascii_lowercase();
        let signs = [
            ("resign", Self::Resignation),
            ("time", Self::Time),
            ("forfeit", Self::Forfeit),
            ("abandon", Self::Forfeit),
            ("disconnect", Self::Forfeit),
            ("illegal", Self::Forfeit),
        ];
        signs.iter().find(|(sign, _)| words.contains(sign)).map_or(Self::Played, |found| found.1)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(winner) = self.winner else { return f.write_str("0") };
        f.write_str(if winner == Color::Black { "B+" } else { "W+" })?;
        match self.ending {
            Ending::Played => self.margin.map_or(Ok(()), |margin| write!(f, "{}", margin.abs())),
            Ending::Resignation => f.write_str("R"),
            Ending::Time => f.write_str("T"),
            Ending::Forfeit => f.write_str("F"),
        }
    }
}

//! Practice of opening lines: the learner has one colour, and the book plays the other.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use super::lines::{DrillLines, DrillProgress};
use super::memory::DrillMemory;
use crate::board::{Color, Game, IllegalMove, Move};
use crate::book::{Book, Repertoire};
use crate::json::Number;

/// What is to be practised. It holds no state: that is the line so far and a [`DrillMemory`].
///
/// ```
/// use outflank::openings::{Drill, DrillMemory, DrillStatus};
/// use outflank::{Color, book::Book};
///
/// let (book, mut memory) = (Book::embedded(), DrillMemory::default());
/// let drill = Drill { color: Color::White, plies: 6, ..Drill::default() };
/// let mut turn = drill.start(&book, &mut memory, 1);
/// while turn.status == DrillStatus::YourMove {
///     let choice = book.moves(turn.game.position())[0].choice();
///     turn = drill.answer(&book, &mut memory, &turn.game, choice, 1)?;
/// }
/// assert_eq!((turn.status, turn.progress.learned), (DrillStatus::Done, 1));
/// # Ok::<(), outflank::openings::DrillError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct Drill {
    /// The learner's.
    pub color: Color,
    /// Every line begins with these moves, which are not asked.
    pub opening: Game,
    /// The discs that each of the opponent's moves may lose: 2 by default.
    pub max_loss: f64,
    /// The lines end after this many moves, the opening's included: 12 by default.
    pub plies: u32,
    /// The discs that a move of the learner's may lose without being a slip. The default is 1, by
    /// which a book's score may be off.
    pub tolerance: f64,
}

impl Default for Drill {
    fn default() -> Self {
        let (color, opening) = (Color::Black, Game::default());
        Self {
            color,
            opening,
            max_loss: Repertoire::MAX_LOSS,
            plies: Repertoire::PLIES,
            tolerance: 1.0,
        }
    }
}

/// Where a line of a drill stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DrillStatus {
    /// The learner is to move.
    YourMove,
    /// The line was played to its end.
    Done,
    /// The answer was not one of the book's. The same position may be answered again, but counts
    /// as missed until a later line has asked it.
    Slip,
}

/// What a [`Drill`] says after its start or an answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Turn {
    /// What comes next.
    pub status: DrillStatus,
    /// The line so far, with the opponent's reply and forced passes, but without a slip.
    #[serde(flatten, serialize_with = "line_keys")]
    pub game: Game,
    /// After a slip: the moves that were right, best first.
    pub expected: Vec<Move>,
    /// The discs that a slip loses, if the book has a score for it.
    pub loss: Option<Number>,
    /// With this answer counted.
    pub progress: DrillProgress,
}

fn line_keys<S: Serializer>(game: &Game, serializer: S) -> Result<S::Ok, S::Error> {
    json!({ "moves": Vec::from_iter(game.moves()), "position": game.position() })
        .serialize(serializer)
}

/// Why an answer is neither right nor a slip.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrillError {
    /// The rules do not allow it.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// The line is over, or it is not the learner's turn.
    #[error("the drill asks for no move here; start a line")]
    NotAsked,
}

impl Drill {
    /// The lines to learn, and how many of them are known.
    pub fn progress(&self, book: &Book, memory: &DrillMemory) -> DrillProgress {
        self.lines(book, memory).progress()
    }

    /// Begins a line. The opponent steers for a missed position that is due, else for a known one
    /// that is due, else for a new one. `seed` picks among equals.
    pub fn start(&self, book: &Book, memory: &mut DrillMemory, seed: u64) -> Turn {
        memory.begin_line();
        self.play_on(book, memory, self.opening.clone(), seed)
    }

    /// Judges `choice` at the end of `game`, the line so far, and notes it in `memory`.
    ///
    /// # Errors
    /// If it is illegal, or no move is asked for there. Nothing is noted then.
    pub fn answer(
        &self,
        book: &Book,
        memory: &mut DrillMemory,
        game: &Game,
        choice: Move,
        seed: u64,
    ) -> Result<Turn, DrillError> {
        let position = game.position();
        let expected = self.lines(book, memory).right_answers(position);
        if position.side_to_move() != self.color || expected.is_empty() || position.must_pass() {
            return Err(DrillError::NotAsked);
        }
        let mut answered = game.clone();
        answered.play(choice)?;
        let is_right = expected.contains(&choice);
        memory.note(position, is_right.then_some(choice));
        if is_right {
            return Ok(self.play_on(book, memory, answered, seed));
        }
        let known = book.moves(position);
        let score = |choice| Some(known.iter().find(|it| it.choice() == choice)?.score().discs());
        let loss = score(expected[0]).zip(score(choice)).map(|(best, own)| Number(best - own));
        let progress = self.progress(book, memory);
        Ok(Turn { status: DrillStatus::Slip, game: game.clone(), expected, loss, progress })
    }

    /// Plays until the learner has a choice, or the line ends.
    fn play_on(&self, book: &Book, memory: &DrillMemory, mut game: Game, seed: u64) -> Turn {
        let mut lines = self.lines(book, memory);
        // First, as a learner who has left the lines would add positions to the count.
        let progress = lines.progress();
        let mut rng = Pcg64Mcg::seed_from_u64(seed ^ game.position().board().hash());
        let status = loop {
            let position = game.position();
            let choices = match position.side_to_move() == self.color {
                true => lines.right_answers(position),
                false => lines.most_urgent_replies(position),
            };
            match choices.choose(&mut rng) {
                None => break DrillStatus::Done,
                Some(Move::Place(_)) if position.side_to_move() == self.color => {
                    break DrillStatus::YourMove;
                }
                Some(&choice) => game.play(choice).expect("a book's moves are legal"),
            }
        };
        Turn { status, game, expected: Vec::new(), loss: None, progress }
    }

    fn lines<'a>(&self, book: &'a Book, memory: &'a DrillMemory) -> DrillLines<'a> {
        let Self { color, ref opening, max_loss, plies, tolerance } = *self;
        let repertoire = Repertoire { opening: opening.clone(), color: None, max_loss, plies };
        DrillLines::new(book, repertoire, (color, tolerance), memory)
    }
}

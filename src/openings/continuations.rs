//! All that a book and some games say of one position.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::counts::{MoveCount, MoveCounts};
use crate::board::{Game, Move, Position};
use crate::book::{Book, BookMove, opening_name};
use crate::formats::PlayerFilter;
use crate::score::Score;

/// How the opening goes on from a position. It serialises as `book show --json` has it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Continuations {
    /// The book's score of the position.
    pub score: Option<Score>,
    /// The depth of that.
    pub depth: Option<u32>,
    /// The book's moves, best first, and then the others that were played, most often first.
    pub moves: Vec<Continuation>,
    /// As [`Book::others_at_most`].
    pub others_at_most: Option<Score>,
    /// As [`MoveCounts::usual_line`], if there are games and all their positions were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usual_line: Option<Vec<Move>>,
}

/// A move that the book scores, or that was played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Continuation {
    /// The move.
    #[serde(rename = "move")]
    pub choice: Move,
    /// What the book says of it.
    #[serde(flatten, serialize_with = "book_keys")]
    pub known: Option<BookMove>,
    /// As [`Book::range`].
    pub range: Option<(i32, i32)>,
    /// The opening that it leads to, if that very position has a name.
    pub name: Option<&'static str>,
    /// Set if there are games.
    #[serde(flatten)]
    pub count: Option<MoveCount>,
}

fn book_keys<S: Serializer>(known: &Option<BookMove>, serializer: S) -> Result<S::Ok, S::Error> {
    let score = known.map(BookMove::score);
    json!({
        "score": score,
        "depth": known.map(BookMove::depth),
        "confidence": known.map(BookMove::confidence),
        "exact": score.is_some_and(Score::is_exact),
    })
    .serialize(serializer)
}

impl Continuations {
    /// `filter` picks among the games of `counts`, as in [`MoveCounts::get`].
    pub fn of(
        book: &Book,
        position: Position,
        counts: Option<&MoveCounts>,
        filter: &PlayerFilter,
    ) -> Self {
        let describe = |choice, known: Option<BookMove>| Continuation {
            choice,
            known,
            range: known.map(|known| book.range(position, known).into_inner()),
            name: position.play(choice).ok().and_then(|after| opening_name(&Game::new(after))),
            count: counts.map(|counts| counts.get(position, choice, filter)),
        };
        let games = |next: &Continuation| next.count.as_ref().map_or(0, |count| count.games);
        let (known, mut others) = (book.moves(position), position.legal_moves());
        others.retain(|&other| known.iter().all(|known| known.choice() != other));
        let others = others.into_iter().map(|choice| describe(choice, None));
        let mut played: Vec<_> = others.filter(|next| games(next) > 0).collect();
        played.sort_by_key(|next| Reverse(games(next)));

        let scored = known.into_iter().map(|known| describe(known.choice(), Some(known)));
        let (score, depth) = book.score(position).unzip();
        Self {
            score,
            depth,
            moves: scored.chain(played).collect(),
            others_at_most: book.others_at_most(position),
            usual_line: counts
                .filter(|it| it.is_whole())
                .map(|counts| counts.usual_line(position, filter)),
        }
    }
}

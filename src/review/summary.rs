//! Each player's figures over many games.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use super::judgement::{Judgement, WORST_SHOWN};
use super::verdict::{Severity, Swing};
use crate::board::{Board, Color, Move, Symmetry};
use crate::formats::Record;

/// A third of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// More than 40 empty squares.
    Opening,
    /// From 40 to 21.
    Midgame,
    /// The last 20.
    Endgame,
}

impl Phase {
    /// In the order of a game.
    pub const ALL: [Self; 3] = [Self::Opening, Self::Midgame, Self::Endgame];

    /// The empty squares before each of its moves in a game from the usual start.
    pub fn empties(self) -> RangeInclusive<u32> {
        match self {
            Self::Opening => 41..=60,
            Self::Midgame => 21..=40,
            Self::Endgame => 1..=20,
        }
    }

    fn of(judged: &Judgement) -> Self {
        let holds = |phase: &Self| phase.empties().contains(&judged.position.empties());
        Self::ALL.into_iter().find(holds).unwrap_or(Self::Opening)
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Opening => "opening",
            Self::Midgame => "midgame",
            Self::Endgame => "endgame",
        })
    }
}

/// What some moves came to. Passes and given moves are not among them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MoveStats {
    /// How many there were.
    pub moves: u64,
    /// Those that lost nothing.
    pub best_moves: u64,
    /// Those that were a [`Severity::Inaccuracy`].
    pub inaccuracies: u64,
    /// Those that were a [`Severity::Mistake`].
    pub mistakes: u64,
    /// Those that were a [`Severity::Blunder`].
    pub blunders: u64,
    /// The discs that they lost together.
    pub loss: f64,
}

impl MoveStats {
    /// Of the moves that `side` chose in one game.
    pub fn of(judgements: &[Judgement], side: Color) -> Self {
        let mut stats = Self::default();
        chosen_by(side, judgements).for_each(|judged| stats.add(judged));
        stats
    }

    /// The discs lost with each move; none if there was no move.
    pub fn mean_loss(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.loss / self.moves as f64)
    }

    fn add(&mut self, judged: &Judgement) {
        self.moves += 1;
        self.best_moves += u64::from(judged.played == judged.best);
        self.inaccuracies += u64::from(judged.severity() == Some(Severity::Inaccuracy));
        self.mistakes += u64::from(judged.severity() == Some(Severity::Mistake));
        self.blunders += u64::from(judged.severity() == Some(Severity::Blunder));
        self.loss += judged.loss();
    }
}

/// What the review of one game comes to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overview {
    /// Black's moves.
    pub black: MoveStats,
    /// White's moves.
    pub white: MoveStats,
    /// The move that settled the result: the last with a [`Swing`], if no later score contradicts it.
    pub deciding_ply: Option<usize>,
}

impl Overview {
    /// `judgements` are in the order of their plies, but some may be missing.
    pub fn of(judgements: &[Judgement]) -> Self {
        let [black, white] = [Color::Black, Color::White].map(|it| MoveStats::of(judgements, it));
        let stands = |&index: &usize| {
            let turn = &judgements[index];
            judgements[index..].iter().all(|later| {
                let sign = if later.side() == turn.side() { 1.0 } else { -1.0 };
                let score = sign * later.played_score.discs();
                if turn.swing == Some(Swing::WinToDraw) { score.abs() < 1.0 } else { score < 0.0 }
            })
        };
        let last = judgements.iter().rposition(|judged| judged.swing.is_some());
        Self { black, white, deciding_ply: last.filter(stands).map(|index| judgements[index].ply) }
    }
}

/// A bad move, and where it was played.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mistake {
    /// The games in which it was, by the numbers that [`Summary::add`] was given.
    pub games: Vec<u64>,
    /// As it was judged in the first of them.
    pub judgement: Judgement,
}

/// One player's part of a [`Summary`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayerSummary {
    /// Players without a name are pooled as `Black` and `White`.
    pub name: String,
    /// Those without a result included.
    pub games: u64,
    /// The games that the player won.
    pub wins: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// The games that the player lost.
    pub losses: u64,
    /// All of the player's moves.
    pub total: MoveStats,
    /// The three moves that lost most, worst first.
    pub worst: Vec<Mistake>,
    phases: [MoveStats; Phase::ALL.len()],
    /// Only in the opening do positions come again. The key is the board before and after the move,
    /// up to symmetry.
    opening_mistakes: BTreeMap<[Board; 2], Mistake>,
}

impl PlayerSummary {
    /// The player's moves in `phase`.
    pub fn in_phase(&self, phase: Phase) -> MoveStats {
        self.phases[phase as usize]
    }

    /// The three dearest mistakes that the player made in several games, however the board was
    /// turned.
    pub fn repeated(&self) -> Vec<&Mistake> {
        let cost = |mistake: &Mistake| mistake.games.len() as f64 * mistake.judgement.loss();
        let mut repeated: Vec<_> =
            self.opening_mistakes.values().filter(|mistake| mistake.games.len() > 1).collect();
        repeated.sort_by(|one, other| cost(other).total_cmp(&cost(one)));
        repeated.truncate(WORST_SHOWN);
        repeated
    }

    fn add_move(&mut self, game: u64, judged: &Judgement) {
        let phase = Phase::of(judged);
        self.total.add(judged);
        self.phases[phase as usize].add(judged);
        if judged.severity().is_none() {
            return;
        }
        let mistake = |games| Mistake { games, judgement: judged.clone() };
        let place = self.worst.partition_point(|worse| worse.judgement.loss() >= judged.loss());
        self.worst.insert(place, mistake(vec![game]));
        self.worst.truncate(WORST_SHOWN);

        if let (Phase::Opening, Ok(after)) = (phase, judged.position.play(judged.played)) {
            let key = [judged.position, after].map(|it| Symmetry::canonical(it.board()));
            self.opening_mistakes
                .entry(key)
                .or_insert_with(|| mistake(Vec::new()))
                .games
                .push(game);
        }
    }
}

/// Gathers reviewed games by player.
///
/// ```
/// use outflank::{Engine, Limits, Options, formats::Reader, review};
///
/// let (mut engine, mut summary) = (Engine::new(Options::default())?, review::Summary::default());
/// for (number, record) in (1..).zip(Reader::open("samples/games.pgn")?) {
///     let record = record?;
///     summary.add(number, &record, &review::game(&mut engine, &record, Limits::default().depth(1)));
/// }
/// assert_eq!(summary.players()[0].games, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary(BTreeMap<String, PlayerSummary>);

impl Summary {
    /// Adds a game, which [`Mistake`]s will call by `number`.
    pub fn add(&mut self, number: u64, record: &Record, judgements: &[Judgement]) {
        for (side, nameless) in [(Color::Black, "Black"), (Color::White, "White")] {
            let name = &record.player(side).name;
            let name = if name.is_empty() { nameless } else { name };
            let new = || PlayerSummary { name: name.to_owned(), ..PlayerSummary::default() };
            let player = self.0.entry(name.to_lowercase()).or_insert_with(new);

            player.games += 1;
            match record.result.map(|result| result.winner()) {
                Some(None) => player.draws += 1,
                Some(Some(winner)) if winner == side => player.wins += 1,
                Some(Some(_)) => player.losses += 1,
                None => {}
            }
            chosen_by(side, judgements).for_each(|judged| player.add_move(number, judged));
        }
    }

    /// Those with the most games first, and then by name. A name's case makes no difference.
    pub fn players(&self) -> Vec<&PlayerSummary> {
        let mut players: Vec<_> = self.0.values().collect();
        players.sort_by_key(|player| Reverse(player.games));
        players
    }
}

fn chosen_by(side: Color, judgements: &[Judgement]) -> impl Iterator<Item = &Judgement> {
    judgements.iter().filter(move |it| it.side() == side && it.played != Move::Pass && !it.is_given)
}

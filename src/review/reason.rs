//! Why a move is a mistake, as far as its line and the best line show that.
//!
//! Every reason is a difference between the two lines that the rules alone confirm. Counts of
//! moves and discs are compared after equally many plies.

use serde::{Deserialize, Serialize};

use super::trace::{Trace, name, region_of};
use crate::board::{Color, Move, Position, Square, SquareSet};

/// As much of a line as a person follows without a board.
pub(super) const MOVES_SHOWN: usize = 6;

/// Where less is lost, the best line has a fault about as often as the mistake's.
const CLEAR_LOSS: f64 = 4.0;
/// The same for the faults that a best line often has on purpose, such as a corner given up.
const LARGE_LOSS: f64 = 6.0;

/// A corner that comes open after more plies than these is the doing of a later move.
const OPENED_WITHIN: usize = 3;
/// Parity is of use in regions that are small enough to be counted at a glance.
const LARGEST_REGION: u32 = 6;
/// With fewer empty squares the discs are counted, and the moves no longer.
const LEAST_EMPTIES_FOR_MOBILITY: u32 = 18;
/// The lines must differ by so many moves of both sides together,
const LEAST_MOVES: i32 = 4;
/// and by this share of one side's;
const LEAST_SHARE_OF_MOVES: f64 = 0.25;
/// or by so many discs.
const LEAST_FRONTIER_DISCS: i32 = 4;
const LEAST_STABLE_DISCS: i32 = 4;

/// What a mistake gives away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReasonKind {
    /// The mover loses every disc.
    WipeOut,
    /// The opponent takes a corner.
    CornerGiven,
    /// The mover does not get a corner that the best line takes.
    CornerMissed,
    /// The opponent can take a corner where the line ends.
    CornerOpened,
    /// The opponent gets the last move in a region.
    Parity,
    /// The mover has to pass, or the opponent no longer has to.
    Pass,
    /// The opponent gets discs that can never be flipped, or the mover does not.
    StableDiscs,
    /// The mover is left with fewer moves.
    MovesLost,
    /// The opponent gets more moves.
    MovesGiven,
    /// The mover gets more discs beside empty squares, which give the opponent moves later.
    Frontier,
}

/// Why a move is a mistake. See [`Judgement::reason`](super::Judgement::reason).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reason {
    /// What it gives away.
    pub kind: ReasonKind,
    /// That in a sentence.
    pub text: String,
    /// The start of one of the two lines, after which the board shows it.
    pub after: Vec<Move>,
    /// The squares to mark on that board.
    pub squares: Vec<Square>,
}

/// The first reason that holds for a move that loses `loss` discs, the most concrete first.
pub(super) fn find(
    position: Position,
    played: &[Move],
    best: &[Move],
    loss: f64,
) -> Option<Reason> {
    let (played, best) = (Trace::new(position, played)?, Trace::new(position, best)?);
    let horizon = played.len().min(best.len()).min(MOVES_SHOWN);
    let (own, other) = (position.side_to_move(), !position.side_to_move());
    let lines = Lines { position, own, other, played, best, horizon };
    // Each with the least loss that it explains.
    let reasons: [(f64, Finder); _] = [
        (CLEAR_LOSS, Lines::wipe_out),
        (LARGE_LOSS, Lines::corner),
        (LARGE_LOSS, Lines::corner_opened),
        (CLEAR_LOSS, Lines::parity),
        (LARGE_LOSS, Lines::stable_discs),
        (CLEAR_LOSS, Lines::pass),
        (LARGE_LOSS, Lines::mobility),
        (CLEAR_LOSS, Lines::frontier),
    ];
    reasons.iter().filter(|(least, _)| loss >= *least).find_map(|(_, reason)| reason(&lines))
}

type Finder = fn(&Lines) -> Option<Reason>;

struct Lines {
    position: Position,
    own: Color,
    other: Color,
    played: Trace,
    best: Trace,
    /// The plies that are shown of both lines.
    horizon: usize,
}

impl Trace {
    fn shows(&self, kind: ReasonKind, plies: usize, squares: SquareSet, text: String) -> Reason {
        Reason { kind, text, after: self.first(plies), squares: squares.into_iter().collect() }
    }
}

impl Lines {
    fn are_whole(&self) -> bool {
        self.played.is_whole() && self.best.is_whole()
    }

    fn wipe_out(&self) -> Option<Reason> {
        let is_wiped_out = |line: &Trace| line.at(usize::MAX).discs(self.own).is_empty();
        (is_wiped_out(&self.played) && !is_wiped_out(&self.best)).then(|| {
            let text = format!("{} loses every disc.", name(self.own));
            self.played.shows(ReasonKind::WipeOut, self.played.len(), SquareSet::EMPTY, text)
        })
    }

    /// A corner that is only exchanged for another, or taken a little later, is not lost.
    fn loses_a_corner(&self) -> bool {
        let corners = |line: &Trace, side| count(line.held_or_open(side) & SquareSet::CORNERS);
        let lead = |line| corners(line, self.own) - corners(line, self.other);
        lead(&self.played) < lead(&self.best)
    }

    fn corner(&self) -> Option<Reason> {
        let Self { own, other, ref played, ref best, horizon, .. } = *self;
        if !self.loses_a_corner() {
            return None;
        }
        let taken = |side, line: &Trace, rival: &Trace| {
            let corners = SquareSet::CORNERS & !rival.held_or_open(side);
            line.placed(side, corners).find(|&(ply, _)| ply < horizon)
        };
        let given = taken(other, played, best).map(|(ply, corner)| {
            let text = format!("It lets {} take the corner {corner}.", name(other));
            played.shows(ReasonKind::CornerGiven, ply + 1, corner.set(), text)
        });
        let missed = taken(own, best, played).map(|(ply, corner)| {
            let text = match ply {
                0 => format!("It misses the corner {corner}."),
                _ => format!(
                    "It misses the corner {corner}, which {} takes after {}.",
                    name(own),
                    best.text(ply)
                ),
            };
            best.shows(ReasonKind::CornerMissed, ply + 1, corner.set(), text)
        });
        given.into_iter().chain(missed).min_by_key(|reason| reason.after.len())
    }

    /// A corner that cannot be defended is often left for later, beyond the end of a line.
    fn corner_opened(&self) -> Option<Reason> {
        let Self { other, ref played, ref best, horizon, .. } = *self;
        let corners = SquareSet::CORNERS & played.held_or_open(other) & !best.held_or_open(other);
        if played.is_whole() || !self.loses_a_corner() {
            return None;
        }
        (1..=horizon.min(OPENED_WITHIN)).step_by(2).find_map(|plies| {
            let corner = (played.at(plies).playable() & corners).nth(0)?;
            let text = format!("It opens the corner {corner} to {}.", name(other));
            Some(played.shows(ReasonKind::CornerOpened, plies, corner.set(), text))
        })
    }

    /// Whoever plays first in an odd region also plays last there, and in an even one does not.
    fn parity(&self) -> Option<Reason> {
        let Self { own, other, ref played, ref best, .. } = *self;
        let empties = self.position.board().empties();
        let last_moves = |line: &Trace| {
            let regions = empties.into_iter().map(|square| (square, region_of(square, empties)));
            let regions = regions.filter(|(square, region)| region.first() == *square);
            regions.filter(|&(_, region)| line.last_in(region) == Some(own)).count()
        };
        let explain = |line: &Trace, is_odd: bool| {
            let Move::Place(square) = line.first(1)[0] else { return None };
            let region = region_of(square, empties);
            let holds = region != empties
                && region.len() <= LARGEST_REGION
                && (region.len() % 2 == 1) == is_odd
                && (played.last_in(region), best.last_in(region)) == (Some(other), Some(own));
            let (size, own, other) = (region.len(), name(own), name(other));
            let text = match size {
                1 => format!("It leaves {other} the lone square {square}."),
                _ if is_odd => format!(
                    "It gives {other} the last move in an odd region of {size} squares, which \
                    {square} keeps for {own}."
                ),
                _ => format!(
                    "It plays first into an even region of {size} squares, so {other} gets the \
                    last move there."
                ),
            };
            holds.then(|| line.shows(ReasonKind::Parity, 0, region, text))
        };
        let is_net_loss = self.are_whole() && last_moves(played) < last_moves(best);
        is_net_loss.then(|| explain(played, false).or_else(|| explain(best, true)))?
    }

    /// Only discs count that the other line does not win as well.
    fn stable_discs(&self) -> Option<Reason> {
        let Self { own, other, ref played, ref best, horizon, .. } = *self;
        let only = |side, line: &Trace, rival: &Trace| {
            let also = match self.are_whole() {
                true => rival.at(usize::MAX).discs(side),
                false => rival.stable(side, usize::MAX),
            };
            line.stable(side, horizon) & !also
        };
        let (given, missed) = (only(other, played, best), only(own, best, played));
        let in_return = count(only(own, played, best)) + count(only(other, best, played));
        if count(given).max(count(missed)) - in_return < LEAST_STABLE_DISCS {
            return None;
        }
        let (line, side, discs) =
            if given.len() >= missed.len() { (played, other, given) } else { (best, own, missed) };
        let plies = (1..=horizon).find(|&plies| (discs & !line.stable(side, plies)).is_empty())?;
        let (moves, who, many) = (line.text(plies), name(side), discs.len());
        let text = match side == other {
            true => {
                format!(
                    "After {moves}, {who} gains {many} stable discs that the best line withholds."
                )
            }
            false => format!("It misses {many} stable discs that {who} gains with {moves}."),
        };
        Some(line.shows(ReasonKind::StableDiscs, plies, discs, text))
    }

    /// A pass can be a gain, so it counts only if the mover then gets fewer of the squares.
    fn pass(&self) -> Option<Reason> {
        let Self { own, other, ref played, ref best, horizon, .. } = *self;
        let reach = if self.are_whole() { usize::MAX } else { played.len().min(best.len()) };
        let placed = |line: &Trace| {
            line.placed(own, !SquareSet::EMPTY).filter(|&(ply, _)| ply < reach).count()
        };
        let only = |side, line: &Trace, rival: &Trace| {
            line.first_pass(side).filter(|&ply| ply < horizon && rival.first_pass(side).is_none())
        };
        let forced = only(own, played, best).map(|ply| {
            (played, ply, format!("After {}, {} has to pass.", played.text(ply), name(own)))
        });
        let spared = only(other, best, played).map(|ply| {
            (
                best,
                ply,
                format!("It spares {} the pass that {} forces.", name(other), best.text(ply)),
            )
        });
        let (line, ply, text) = forced.or(spared).filter(|_| placed(played) < placed(best))?;
        Some(line.shows(ReasonKind::Pass, ply, SquareSet::EMPTY, text))
    }

    /// The balance of moves must be worse at each side's last turn, and never better before.
    fn mobility(&self) -> Option<Reason> {
        let Self { own, other, ref played, ref best, horizon, .. } = *self;
        let moves = |line: &Trace, plies| line.at(plies).playable();
        // The opponent is to move after an odd number of plies.
        let harm = |plies: usize| {
            let more = count(moves(played, plies)) - count(moves(best, plies));
            if plies % 2 == 1 { more } else { -more }
        };
        if self.position.empties() < LEAST_EMPTIES_FOR_MOBILITY
            || horizon < 2
            || harm(horizon - 1) + harm(horizon) < LEAST_MOVES
            || (1..horizon).any(|plies| harm(plies) + harm(plies + 1) < 0)
        {
            return None;
        }
        let plies = (1..=horizon).rev().max_by_key(|&plies| harm(plies))?;
        let (squares, instead) = (moves(played, plies), moves(best, plies).len());
        let (kind, who) = match plies % 2 {
            1 => (ReasonKind::MovesGiven, name(other)),
            _ => (ReasonKind::MovesLost, name(own)),
        };
        let (line, many) = (played.text(plies), squares.len());
        let noun = if many == 1 { "move" } else { "moves" };
        let text =
            format!("After {line}, {who} has {many} {noun}, against {instead} in the best line.");
        let is_felt = f64::from(harm(plies)) >= LEAST_SHARE_OF_MOVES * f64::from(many.max(instead));
        (many > 0 && is_felt).then(|| played.shows(kind, plies, squares, text))
    }

    /// The move itself must build the wall, and that must still stand at the end of what is shown.
    fn frontier(&self) -> Option<Reason> {
        let Self { own, other, ref played, ref best, horizon, .. } = *self;
        let more =
            |side, plies| count(played.frontier(side, plies)) - count(best.frontier(side, plies));
        let stands = |plies| more(own, plies) - more(other, plies) >= LEAST_FRONTIER_DISCS;
        let holds = self.position.empties() >= LEAST_EMPTIES_FOR_MOBILITY
            && more(own, 1) >= LEAST_FRONTIER_DISCS - 1
            && (1..=horizon).all(stands);
        holds.then(|| {
            let (discs, instead) = (played.frontier(own, 1), best.frontier(own, 1).len());
            let text = format!(
                "It leaves {} with {} frontier discs, against {instead} after {}.",
                name(own),
                discs.len(),
                best.text(1)
            );
            played.shows(ReasonKind::Frontier, 1, discs, text)
        })
    }
}

fn count(squares: SquareSet) -> i32 {
    squares.len() as i32
}

//! The discs that the players lost, in a sample of the games.
//!
//! A review of every game would take longer than most matches. This has a budget of nodes, so the
//! same games give the same page on any machine.

use std::collections::HashSet;

use super::field::{Field, KeptGame, Turn};
use crate::engine::Engine;
use crate::matches::plan::mix;
use crate::review::{self, Judgement, Phase};
use crate::search::{Control, Limits};

/// The budget is under a second, and a twentieth of the time that the players thought.
const LEAST_NODES: f64 = 5e6;
const NODES_A_GAME: f64 = 100.0;
const NODES_A_THINKING_SECOND: f64 = 0.5e6;
const MOST_NODES: f64 = 300e6;
/// A deeper judge is taken if the budget has room for so many games with it.
const WANTED_GAMES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Judge {
    pub depth: u32,
    pub exact_empties: u32,
    /// About what a game costs.
    nodes: f64,
}

const JUDGES: [Judge; 4] = [
    Judge { depth: 6, exact_empties: 14, nodes: 0.06e6 },
    Judge { depth: 8, exact_empties: 16, nodes: 0.25e6 },
    Judge { depth: 10, exact_empties: 18, nodes: 1.5e6 },
    Judge { depth: 12, exact_empties: 20, nodes: 8e6 },
];

/// So many of each player's worst moves get a closer look. It is half that in a large field.
const WORST_MOVES: usize = 4;
const LARGE_FIELD: usize = 5;
/// With this depth a review looks closer at level 12.
const REVIEW_DEPTH: u32 = 8;

pub(super) struct Losses<'a> {
    pub judge: Judge,
    /// The games that were looked at.
    pub games: usize,
    /// One for each featured player.
    pub players: Vec<PlayerLosses<'a>>,
}

#[derive(Default)]
pub(super) struct PlayerLosses<'a> {
    pub games: u32,
    /// Summed over those games. None for a phase in which it never moved.
    pub by_phase: [Option<f64>; Phase::ALL.len()],
    /// Worst first.
    pub worst: Vec<(&'a KeptGame, Judgement)>,
    suspects: Vec<(f64, &'a KeptGame, Turn)>,
}

impl<'a> Losses<'a> {
    /// None if `control` stops it.
    pub(super) fn of(field: &'a Field<'_>, engine: &mut Engine, control: &Control) -> Option<Self> {
        let cost = |it: &KeptGame| NODES_A_GAME + NODES_A_THINKING_SECOND * it.thinking_seconds();
        let budget = (LEAST_NODES + field.games.iter().map(cost).sum::<f64>()).min(MOST_NODES);
        let (sample, least) = sample(field);
        let wanted = sample.len().min(WANTED_GAMES.max(2 * field.featured.len())) as f64;
        let judge = JUDGES.into_iter().rfind(|it| it.nodes * wanted <= budget).unwrap_or(JUDGES[0]);

        let players = field.featured.iter().map(|_| PlayerLosses::default()).collect();
        let (mut losses, mut nodes) = (Self { judge, games: 0, players }, 0);
        for game in sample {
            if nodes as f64 >= budget && losses.games >= least {
                break;
            }
            nodes += losses.add(field, game, engine, control)?;
        }
        let count = if field.featured.len() < LARGE_FIELD { WORST_MOVES } else { WORST_MOVES / 2 };
        losses.players.iter_mut().try_for_each(|it| it.look_closer(count, engine, control))?;
        Some(losses)
    }

    /// Gives the nodes that the game cost.
    fn add(
        &mut self,
        field: &Field<'_>,
        game: &'a KeptGame,
        engine: &mut Engine,
        control: &Control,
    ) -> Option<u64> {
        let mut nodes = 0;
        engine.new_game();
        // From the end, so that the table tells each search what came of the move.
        for turn in Vec::from_iter(game.turns()).into_iter().rev() {
            let Some(place) = field.place(turn.player) else { continue };
            let (loss, cost) = self.judge.loss(&turn, engine, control);
            let player = &mut self.players[place];
            let is_in = |phase: &Phase| phase.empties().contains(&turn.position.empties());
            let phase = Phase::ALL.iter().position(is_in).unwrap_or_default();
            *player.by_phase[phase].get_or_insert(0.0) += loss;
            player.suspects.extend((loss >= 1.0).then_some((loss, game, turn)));
            nodes += cost;
        }
        for place in game.players.0.into_iter().filter_map(|player| field.place(player)) {
            self.players[place].games += 1;
        }
        self.games += 1;
        (!control.is_stopped()).then_some(nodes)
    }
}

impl Judge {
    /// The discs that the move lost, and the nodes that it took to tell. A shallower search names
    /// the rival, which is then compared with the played move alone.
    fn loss(self, turn: &Turn, engine: &mut Engine, control: &Control) -> (f64, u64) {
        let [first, second] = match turn.position.empties() <= self.exact_empties {
            true => [Limits::solve(); 2],
            false => [self.depth - 2, self.depth].map(|depth| Limits::default().depth(depth)),
        };
        let mut search = |it| engine.search_with(turn.position, it, &control.for_part(), |_| ());
        let first = search(first);
        let Some(rival) = first.best_move().filter(|&best| best != turn.choice) else {
            return (0.0, first.nodes());
        };
        let both = search(second.only_moves(&[rival, turn.choice]).lines(2));
        let played = both.lines().iter().find(|line| line.first_move() == turn.choice);
        let loss = played.map_or(0.0, |line| both.score().discs() - line.score().discs());
        (loss.max(0.0), first.nodes() + both.nodes())
    }
}

impl PlayerLosses<'_> {
    /// Keeps those of the `count` worst moves that a review blames too.
    fn look_closer(&mut self, count: usize, engine: &mut Engine, control: &Control) -> Option<()> {
        self.suspects.sort_by(|one, other| other.0.total_cmp(&one.0));
        // One oversight often lasts for several moves, and one game may be played twice.
        let (mut games, mut positions) = (HashSet::new(), HashSet::new());
        let distinct = self.suspects.iter().filter(|(_, game, turn)| {
            games.insert((game.number, turn.position.empties() / 10))
                && positions.insert(turn.position)
        });
        for &(_, game, ref turn) in distinct.take(count) {
            let limits = Limits::default().depth(REVIEW_DEPTH);
            let judged =
                review::judge(engine, turn.position, turn.choice, limits, control).ok()??;
            self.worst.extend(judged.severity().map(|_| (game, judged)));
        }
        self.worst.sort_by(|one, other| other.1.loss().total_cmp(&one.1.loss()));
        Some(())
    }
}

/// The games of the featured players in a random order, in which each of them has a game in turn,
/// and the length of the first such round.
fn sample<'a>(field: &'a Field<'_>) -> (Vec<&'a KeptGame>, usize) {
    let mut order = Vec::new();
    for &player in &field.featured {
        let mut own = Vec::from_iter(field.games_of(player).filter(|game| game.has_moves()));
        own.sort_by_cached_key(|game| mix(0, game.number));
        order.extend(own.into_iter().enumerate());
    }
    order.sort_by_key(|&(round, _)| round);
    let mut seen = HashSet::new();
    order.retain(|(_, game)| seen.insert(game.number));
    let least = order.partition_point(|&(round, _)| round == 0);
    (order.into_iter().map(|(_, game)| game).collect(), least)
}

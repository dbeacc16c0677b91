//! An outside engine that speaks version 2 of NBoard's protocol.

use std::time::Duration;

use super::link::Link;
use super::{Fault, Player, Seat, Turn, read_move};
use crate::board::{Game, Move};
use crate::formats::ggf::{GgfClock, GgfGame, GgfPlayer};

pub(super) struct NBoard<'a> {
    link: Link<'a>,
    pings: u64,
}

impl<'a> NBoard<'a> {
    pub(super) fn start(seat: Seat<'a>) -> Result<Self, Fault> {
        let mut link = Link::open(seat, &seat.flags_for(&["nodes", "movetime"]))?;
        link.send("nboard 2");
        if let Some(depth) = seat.entrant.limits.depth {
            link.send(format!("set depth {depth}"));
        }
        seat.entrant.init_lines().for_each(|line| link.send(line));
        Ok(Self { link, pings: 0 })
    }

    /// Waits until the engine has caught up.
    fn ping(&mut self) -> Result<(), Fault> {
        self.pings += 1;
        let number = self.pings.to_string();
        self.link.send(format!("ping {number}"));
        self.link.reply(|line| line.split_whitespace().eq(["pong", &number]).then_some(()))
    }
}

impl Player for NBoard<'_> {
    fn new_game(&mut self, _seed: u64) -> Result<(), Fault> {
        self.ping()
    }

    fn prepare(&mut self, turn: &Turn<'_>) -> Result<(), Fault> {
        self.link.send(format!("set game {}", ggf(turn)));
        self.ping()
    }

    fn choose(&mut self, turn: &Turn<'_>) -> Result<Move, Fault> {
        self.link.send("go");
        self.link.reply_within(turn.patience, |line| {
            // An evaluation and a time may follow, after slashes or spaces.
            line.strip_prefix("===")?.trim_start().split(['/', ' ', '\t']).next().map(read_move)
        })?
    }

    fn move_time(&self) -> Option<Duration> {
        None
    }
}

/// The protocol has no command for the clock: an engine works it out from the game's first clock
/// and its moves. So a timed game starts at the present position, which leaves nothing to work out.
fn ggf(turn: &Turn<'_>) -> GgfGame {
    let Some(own) = turn.own_clock() else {
        return GgfGame { game: turn.game.clone(), ..GgfGame::default() };
    };
    let clock = Some(GgfClock { main: own.remaining, increment: own.increment });
    let player = GgfPlayer { clock, ..GgfPlayer::default() };
    let game = Game::new(turn.game.position());
    GgfGame { game, black: player.clone(), white: player, ..GgfGame::default() }
}

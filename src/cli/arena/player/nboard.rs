//! An outside engine that speaks version 2 of NBoard's protocol.

use std::time::Duration;

use super::link::Link;
use super::{Fault, Player, Seat, Turn, read_move};
use crate::board::{Color, Game, Move};
use crate::cli::arena::entrant::Entrant;
use crate::clock::Clock;
use crate::formats::{self, Format, Record};
use crate::search::Level;

/// The depth that suits a game of one second, and the plies gained when the time grows e-fold.
/// They are set so that NTest, which goes by its depth alone, needs a small part of its clock.
const DEPTH_AT_ONE_SECOND: f64 = 8.0;
const DEPTH_PER_LOG_SECOND: f64 = 2.0;
const MOVES_PER_GAME: u32 = 30;

pub(super) struct NBoard<'a> {
    link: Link<'a>,
    pings: u64,
    /// Whether the engine has introduced itself by this program's name.
    is_ours: bool,
}

impl<'a> NBoard<'a> {
    pub(super) fn start(seat: Seat<'a>) -> Result<Self, Fault> {
        let link = Link::open(seat, &seat.flags_for(&["nodes", "movetime"]))?;
        let mut engine = Self { link, pings: 0, is_ours: false };
        engine.link.send("nboard 2");
        if let Some(depth) = seat.entrant.limits.depth {
            engine.link.send(format!("set depth {depth}"));
        }
        seat.entrant.init_lines().for_each(|line| engine.link.send(line));
        engine.ping()?;
        if engine.is_ours && !seat.entrant.mentions_book() {
            engine.link.send("set option book off");
        }

        // The GUI always sets a depth, and some engines will not move without one.
        let has_depth = seat.entrant.limits.depth.is_some()
            || seat.entrant.init_lines().any(|line| line.starts_with("set depth"));
        if !has_depth && !engine.is_ours {
            let depth = fitting_depth(seat.entrant);
            seat.warn(format_args!(
                "NBoard needs a depth, so it gets {depth}; depth=N sets another"
            ));
            engine.link.send(format!("set depth {depth}"));
        }
        Ok(engine)
    }

    /// Waits until the engine has caught up.
    fn ping(&mut self) -> Result<(), Fault> {
        self.pings += 1;
        let number = self.pings.to_string();
        self.link.send(format!("ping {number}"));
        self.link.reply(|line| {
            let name = line.strip_prefix("set myname ").unwrap_or_default();
            self.is_ours |= name.eq_ignore_ascii_case(env!("CARGO_PKG_NAME"));
            line.split_whitespace().eq(["pong", &number]).then_some(())
        })
    }
}

impl Player for NBoard<'_> {
    fn new_game(&mut self, _seed: u64) -> Result<(), Fault> {
        self.ping()
    }

    fn prepare(&mut self, turn: &Turn<'_>) -> Result<(), Fault> {
        // GGF counts whole seconds. This extension is exact, and others ignore it.
        if let Some(own) = turn.own_clock() {
            let (main, increment) = (own.remaining().as_millis(), own.increment().as_millis());
            let side =
                if turn.game.position().side_to_move() == Color::Black { "Black" } else { "White" };
            self.link.send(format!("set time {side} main {main} inc {increment} byoyomi 0"));
        }
        self.link.send(format!("set game {}", record(turn).to_text(Format::Ggf)));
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

fn fitting_depth(entrant: &Entrant) -> u32 {
    let by_clock =
        entrant.clock.map(|clock| clock.remaining() + clock.increment() * MOVES_PER_GAME);
    let time = by_clock.or(entrant.limits.move_time.map(|time| time * MOVES_PER_GAME));
    let Some(time) = time else { return entrant.options.level.unwrap_or(Level::DEFAULT).number() };
    (DEPTH_AT_ONE_SECOND + DEPTH_PER_LOG_SECOND * time.as_secs_f64().ln()).clamp(1.0, 60.0) as u32
}

/// The protocol itself has no command for the clock: an engine works it out from the game's first clock
/// and its moves. So a timed game starts at the present position, which leaves nothing to work out.
fn record(turn: &Turn<'_>) -> Record {
    let Some(own) = turn.own_clock() else { return turn.game.clone().into() };
    // Less than a second would be written as 0, which is no clock at all.
    let clock = Some(Clock::new(own.remaining().max(Duration::from_secs(1)), own.increment()));
    let player = formats::Player { clock, ..formats::Player::default() };
    Record { black: player.clone(), white: player, ..Game::new(turn.game.position()).into() }
}

//! An outside engine that speaks version 2 of NBoard's protocol.

use std::time::Duration;

use super::connection::Connection;
use super::interface::{Answer, EngineFault, MatchPlayer, MoveRequest, read_move, read_number};
use crate::board::{Color, Game};
use crate::clock::Clock;
use crate::formats::{self, Format, Record};
use crate::matches::config::EngineConfig;
use crate::matches::context::EngineContext;
use crate::search::Level;

/// The depth that suits a game of one second, and the plies gained when the time grows e-fold.
/// They are set so that NTest, which goes by its depth alone, needs a small part of its clock.
const DEPTH_AT_ONE_SECOND: f64 = 8.0;
const DEPTH_PER_LOG_SECOND: f64 = 2.0;
const MOVES_PER_GAME: u32 = 30;

pub(super) struct NBoard<'a> {
    connection: Connection<'a>,
    pings: u64,
    /// Whether the engine has introduced itself by this program's name.
    is_ours: bool,
}

impl<'a> NBoard<'a> {
    pub(super) fn start(context: EngineContext<'a>) -> Result<Self, EngineFault> {
        let connection = Connection::open(context, &context.flags_for(&["nodes", "movetime"]))?;
        let mut engine = Self { connection, pings: 0, is_ours: false };
        engine.connection.send("nboard 2");
        if let Some(depth) = context.config.limits.depth {
            engine.connection.send(format!("set depth {depth}"));
        }
        context.config.init_lines().for_each(|line| engine.connection.send(line));
        engine.ping()?;
        if engine.is_ours && !context.config.mentions_book() {
            engine.connection.send("set option book off");
        }

        // The GUI always sets a depth, and some engines will not move without one.
        let has_depth = context.config.limits.depth.is_some()
            || context.config.init_lines().any(|line| line.starts_with("set depth"));
        if !has_depth && !engine.is_ours {
            let depth = fitting_depth(context.config);
            context.warn(format_args!(
                "NBoard needs a depth, so it gets {depth}; depth=N sets another"
            ));
            engine.connection.send(format!("set depth {depth}"));
        }
        Ok(engine)
    }

    /// Waits until the engine has caught up.
    fn ping(&mut self) -> Result<(), EngineFault> {
        self.pings += 1;
        let number = self.pings.to_string();
        self.connection.send(format!("ping {number}"));
        let read = |line: &str| {
            let name = line.strip_prefix("set myname ").unwrap_or_default();
            self.is_ours |= name.eq_ignore_ascii_case(env!("CARGO_PKG_NAME"));
            line.split_whitespace().eq(["pong", &number]).then_some(())
        };
        if self.pings == 1 { self.connection.greeting(read) } else { self.connection.reply(read) }
    }
}

impl MatchPlayer for NBoard<'_> {
    fn new_game(&mut self, _seed: u64) -> Result<(), EngineFault> {
        self.ping()
    }

    fn prepare(&mut self, request: &MoveRequest<'_>) -> Result<(), EngineFault> {
        // GGF counts whole seconds. This extension is exact, and others ignore it.
        let (own, side) = (request.own_clock(), request.game.position().side_to_move());
        let move_time = self.connection.context.config.limits.move_time.filter(|_| own.is_none());
        if own.is_some() || move_time.is_some() {
            // Without any time it would be no clock.
            let [main, byoyomi] = [own.map(Clock::remaining), move_time]
                .map(|time| time.map_or(0, |time| time.as_millis().max(1)));
            let increment = own.unwrap_or_default().increment().as_millis();
            let side = if side == Color::Black { "Black" } else { "White" };
            self.connection
                .send(format!("set time {side} main {main} inc {increment} byoyomi {byoyomi}"));
        }
        self.connection.send(format!("set game {}", record(request).to_text(Format::Ggf)));
        self.ping()
    }

    fn choose(&mut self, request: &MoveRequest<'_>) -> Result<Answer, EngineFault> {
        self.connection.send("go");
        self.connection.reply_within(request.timeout, |line| {
            // An evaluation and a time may follow, after slashes or spaces.
            let mut words = line.strip_prefix("===")?.trim_start().split(['/', ' ', '\t']);
            let (choice, score) = (read_move(words.next()?), words.next().and_then(read_number));
            Some(choice.map(|choice| Answer { choice, score }))
        })?
    }

    fn move_time(&self) -> Option<Duration> {
        None
    }
}

fn fitting_depth(config: &EngineConfig) -> u32 {
    let by_clock = config.clock.map(|clock| clock.remaining() + clock.increment() * MOVES_PER_GAME);
    let time = by_clock.or(config.limits.move_time.map(|time| time * MOVES_PER_GAME));
    let level = config.options.level.map(Level::number);
    let Some(time) = time else { return level.unwrap_or(Level::DEFAULT.number()) };
    let depth = DEPTH_AT_ONE_SECOND + DEPTH_PER_LOG_SECOND * time.as_secs_f64().ln();
    (depth as u32).clamp(1, level.unwrap_or(60).max(1))
}

/// The protocol itself has no command for the clock: an engine works it out from the game's first clock
/// and its moves. So a timed game starts at the present position, which leaves nothing to work out.
fn record(request: &MoveRequest<'_>) -> Record {
    let Some(own) = request.own_clock() else { return request.game.clone().into() };
    // Less than a second would be written as 0, which is no clock at all.
    let clock = Some(Clock::new(own.remaining().max(Duration::from_secs(1)), own.increment()));
    let player = formats::Player { clock, ..formats::Player::default() };
    Record { black: player.clone(), white: player, ..Game::new(request.game.position()).into() }
}

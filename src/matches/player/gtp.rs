//! An outside engine that speaks GTP. Passes stay implicit, the one form that all engines take.

use std::time::Duration;

use super::connection::Connection;
use super::interface::{EngineFault, MatchPlayer, MoveRequest, read_move};
use crate::board::Move;
use crate::matches::context::EngineContext;
use crate::matches::game::ForfeitReason;

/// The text of an `=` reply, or of a `?` reply.
type Reply = Result<String, String>;

pub(super) struct Gtp<'a> {
    connection: Connection<'a>,
    /// How many plies of this game the engine knows.
    known_plies: usize,
    /// GTP counts whole seconds. Decimals are tried if the time limit needs them.
    sends_decimals: bool,
}

impl<'a> Gtp<'a> {
    pub(super) fn start(context: EngineContext<'a>) -> Result<Self, EngineFault> {
        let connection = Connection::open(context, &context.flags_for(&["depth", "nodes"]))?;
        let mut engine = Self { connection, known_plies: 0, sends_decimals: false };
        // An engine that knows only this game and size may not know these commands.
        for command in ["set_game Othello", "boardsize 8"] {
            engine.offer(command.into())?;
        }
        if context.config.is_named_as_ours() && !context.config.mentions_book() {
            engine.offer("outflank-option book off".into())?;
        }
        for line in context.config.init_lines() {
            let refused = |cause| EngineFault::Fatal(format!("it refused `{line}`: {cause}"));
            engine.ask(line.into(), context.config.reply_timeout())?.map_err(refused)?;
        }
        Ok(engine)
    }

    fn ask(&mut self, command: String, timeout: Duration) -> Result<Reply, EngineFault> {
        self.connection.send(command);
        let mut reply = None;
        self.connection.reply_within(timeout, |line| {
            if reply.is_none() {
                let text = |mark| line.strip_prefix(mark).map(|text| text.trim().to_owned());
                reply = text('=').map(Ok).or_else(|| text('?').map(Err));
            }
            reply.take_if(|_| line.is_empty())
        })
    }

    /// Sends a command that the engine may refuse, and tells whether it took it.
    fn offer(&mut self, command: String) -> Result<bool, EngineFault> {
        Ok(self.ask(command, self.connection.context.config.reply_timeout())?.is_ok())
    }

    /// Sends a command that the game cannot go on without.
    fn demand(&mut self, command: String, timeout: Duration) -> Result<String, EngineFault> {
        let reply = self.ask(command.clone(), timeout)?;
        reply.map_err(|cause| {
            EngineFault::forfeit(ForfeitReason::Refusal, format!("`{command}`: {cause}"))
        })
    }

    /// The main time, the time of a period and the moves in it. A period of no moves is how
    /// Othello programs write an increment.
    fn time_settings(&self) -> Option<(Duration, Duration, u8)> {
        let clock = self.connection.context.config.clock;
        let by_clock = clock.map(|clock| (clock.remaining(), clock.increment(), 0));
        by_clock.or(self.move_time_asked().map(|time| (Duration::ZERO, time, 1)))
    }

    /// The move time, unless a clock takes its place: GTP has room for only one of them.
    fn move_time_asked(&self) -> Option<Duration> {
        let config = self.connection.context.config;
        config.limits.move_time.filter(|_| config.clock.is_none())
    }

    fn set_clock(&mut self) -> Result<(), EngineFault> {
        let Some((main, period, moves)) = self.time_settings() else { return Ok(()) };
        let context = self.connection.context;
        if main.subsec_nanos() != 0 || period.subsec_nanos() != 0 {
            let (main, period) = (main.as_secs_f64(), period.as_secs_f64());
            self.sends_decimals = self.offer(format!("time_settings {main} {period} {moves}"))?;
            if self.sends_decimals {
                return Ok(());
            }
            context.warn("it is told its time in whole seconds, since it refuses decimals");
        }
        let period = self.move_time().unwrap_or(period);
        if !self.offer(format!("time_settings {} {} {moves}", main.as_secs(), period.as_secs()))? {
            context.warn("it refuses time_settings, but is held to its time all the same");
        }
        Ok(())
    }

    /// Rounded down, so that the engine never counts on time that it does not have.
    fn seconds(&self, time: Duration) -> String {
        let decimals = format!("{}.{:03}", time.as_secs(), time.subsec_millis());
        if self.sends_decimals { decimals } else { time.as_secs().to_string() }
    }
}

impl MatchPlayer for Gtp<'_> {
    fn new_game(&mut self, _seed: u64) -> Result<(), EngineFault> {
        self.known_plies = 0;
        self.demand("clear_board".into(), self.connection.context.config.reply_timeout())?;
        self.set_clock()
    }

    fn prepare(&mut self, request: &MoveRequest<'_>) -> Result<(), EngineFault> {
        let timeout = self.connection.context.config.reply_timeout();
        for (position, choice) in &request.game.plies()[self.known_plies..] {
            if *choice != Move::Pass {
                self.demand(format!("play {} {choice}", position.side_to_move()), timeout)?;
            }
        }
        let side = request.game.position().side_to_move();
        let by_clock = request.own_clock().map(|clock| (clock.remaining(), 0));
        if let Some((time, moves)) = by_clock.or(self.move_time().map(|time| (time, 1))) {
            self.offer(format!("time_left {side} {} {moves}", self.seconds(time)))?;
        }
        Ok(())
    }

    fn choose(&mut self, request: &MoveRequest<'_>) -> Result<Move, EngineFault> {
        // The engine plays its own move on its board.
        self.known_plies = request.game.plies().len() + 1;
        let side = request.game.position().side_to_move();
        read_move(&self.demand(format!("genmove {side}"), request.timeout)?)
    }

    /// In whole seconds it is rounded up, because a period of 0 would mean no limit.
    fn move_time(&self) -> Option<Duration> {
        let whole = |time: Duration| Duration::from_secs_f64(time.as_secs_f64().ceil().max(1.0));
        self.move_time_asked().map(|time| if self.sends_decimals { time } else { whole(time) })
    }
}

//! An outside engine that speaks GTP. Passes stay implicit, the one form that all engines take.

use std::time::Duration;

use super::connection::Connection;
use super::gtp_clock::GtpClock;
use super::interface::{Answer, EngineFault, MatchPlayer, MoveRequest, read_move};
use crate::board::Move;
use crate::matches::context::EngineContext;
use crate::matches::game::ForfeitReason;

/// The text of an `=` reply, or of a `?` reply.
type Reply = Result<String, String>;

pub(super) struct Gtp<'a> {
    connection: Connection<'a>,
    /// How many plies of this game the engine knows.
    known_plies: usize,
    is_edax: bool,
    /// The form in which it took its limit of time.
    clock: Option<GtpClock>,
}

impl<'a> Gtp<'a> {
    pub(super) fn start(context: EngineContext<'a>) -> Result<Self, EngineFault> {
        let mut connection = Connection::open(context, &context.flags_for(&["depth", "nodes"]))?;
        // An engine that knows only this game and size may not know these commands.
        connection.send("set_game Othello");
        connection.greeting(reply_reader())?.ok();
        let mut engine = Self { connection, known_plies: 0, is_edax: false, clock: None };
        engine.offer("boardsize 8".into())?;
        if context.config.limits.move_time.is_some() {
            let name = engine.ask("name".into(), context.config.reply_timeout())?;
            engine.is_edax = name.is_ok_and(|name| name.to_ascii_lowercase().starts_with("edax"));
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
        self.connection.reply_within(timeout, reply_reader())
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

    fn set_clock(&mut self) -> Result<(), EngineFault> {
        let context = self.connection.context;
        let forms = match (context.config.clock, context.config.limits.move_time) {
            (Some(clock), None) => GtpClock::for_game(clock),
            (Some(clock), Some(_)) => {
                context.warn("movetime is not sent, since GTP has no room for it beside tc");
                GtpClock::for_game(clock)
            }
            (None, Some(time)) => GtpClock::for_move(time, self.is_edax),
            (None, None) => return Ok(()),
        };
        for (refused, form) in forms.into_iter().enumerate() {
            if !self.offer(format!("time_settings {}", form.settings()))? {
                continue;
            }
            match form.move_time() {
                None if refused > 0 => context
                    .warn("it refuses decimals, so its clock is rounded down to whole seconds"),
                Some(told) if Some(told) != self.move_time() => {
                    context.warn(format_args!(
                        "it is told {told:.0?} a move, the nearest that it can be"
                    ));
                }
                _ => {}
            }
            self.clock = Some(form);
            return Ok(());
        }
        let is_short = context.config.clock.is_some_and(|clock| clock.remaining().as_secs() == 0);
        if is_short && self.offer("time_settings 1 0 0".into())? {
            const CAUSE: &str = "it counts whole seconds, and would take this tc for another kind \
                                 of clock; begin with 1 second or more, or use movetime";
            return Err(EngineFault::Fatal(CAUSE.into()));
        }
        context.warn("it refuses time_settings, but is held to its time all the same");
        Ok(())
    }
}

/// Reads lines up to the empty one that ends a reply.
fn reply_reader() -> impl FnMut(&str) -> Option<Reply> {
    let mut reply = None;
    move |line| {
        if reply.is_none() {
            let text = |mark| line.strip_prefix(mark).map(|text| text.trim().to_owned());
            reply = text('=').map(Ok).or_else(|| text('?').map(Err));
        }
        reply.take_if(|_| line.is_empty())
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
        if let Some(clock) = self.clock {
            let position = request.game.position();
            let left = request.own_clock().unwrap_or_default().remaining();
            let (side, empties) = (position.side_to_move(), position.empties());
            self.offer(format!("time_left {side} {}", clock.time_left(left, empties)))?;
        }
        Ok(())
    }

    fn choose(&mut self, request: &MoveRequest<'_>) -> Result<Answer, EngineFault> {
        // The engine plays its own move on its board.
        self.known_plies = request.game.plies().len() + 1;
        let side = request.game.position().side_to_move();
        let choice = read_move(&self.demand(format!("genmove {side}"), request.timeout)?)?;
        Ok(Answer { choice, score: None })
    }

    fn move_time(&self) -> Option<Duration> {
        let config = self.connection.context.config;
        config.limits.move_time.filter(|_| config.clock.is_none())
    }
}

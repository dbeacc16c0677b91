//! An outside engine that speaks UCI or UGI.

use std::time::Duration;

use super::connection::Connection;
use super::interface::{EngineFault, MatchPlayer, MoveRequest, read_move, reseeding};
use crate::board::{Color, Game, Move, Position};
use crate::matches::context::EngineContext;

const SEED_OPTION: &str = "Seed";
/// An engine may keep a number option in 32 signed bits.
const SEED_MASK: u64 = i32::MAX as u64;

/// The words in which the two protocols differ.
pub(super) struct UciDialect {
    name: &'static str,
    /// What stands before `time` and `inc`, for Black and for White.
    sides: [&'static str; 2],
}

pub(super) const UCI: UciDialect = UciDialect { name: "uci", sides: ["b", "w"] };
pub(super) const UGI: UciDialect = UciDialect { name: "ugi", sides: ["p1", "p2"] };

pub(super) struct Uci<'a> {
    connection: Connection<'a>,
    dialect: &'static UciDialect,
    /// The names of the options that the engine lists.
    listed: Vec<String>,
    /// Whether the engine has introduced itself by this program's name.
    is_ours: bool,
}

impl<'a> Uci<'a> {
    pub(super) fn start(
        context: EngineContext<'a>,
        dialect: &'static UciDialect,
    ) -> Result<Self, EngineFault> {
        let connection = Connection::open(context, &[])?;
        let mut engine = Self { connection, dialect, listed: Vec::new(), is_ours: false };
        engine.greet()?;
        engine.configure()?;
        Ok(engine)
    }

    fn greet(&mut self) -> Result<(), EngineFault> {
        let done = format!("{}ok", self.dialect.name);
        self.connection.send(self.dialect.name);
        self.connection.reply(|line| {
            let option =
                line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type"));
            self.listed.extend(option.map(|(name, _)| name.trim().to_owned()));
            let name = line.strip_prefix("id name ").and_then(|rest| rest.split(' ').next());
            self.is_ours |=
                name.is_some_and(|name| name.eq_ignore_ascii_case(env!("CARGO_PKG_NAME")));
            (line == done).then_some(())
        })
    }

    fn configure(&mut self) -> Result<(), EngineFault> {
        let context = self.connection.context;
        if self.is_ours && self.lists("Book") && !context.config.mentions_book() {
            self.set_option("Book", "off");
        }
        let by_flag = context.config.engine_options();
        let by_flag = by_flag.map(|(spec, value)| (spec.uci.unwrap_or(spec.flag), value));
        for (name, value) in by_flag.chain(context.config.uci_options()) {
            if !self.lists(name) {
                context.warn(format_args!("it lists no option {name}, and may ignore it"));
            }
            self.set_option(name, value);
        }
        context.config.init_lines().for_each(|line| self.connection.send(line));
        let refusal = self.synchronize()?;
        refusal.map_or(Ok(()), |cause| {
            Err(EngineFault::Fatal(format!("it refused a setting: {cause}")))
        })
    }

    fn lists(&self, option: &str) -> bool {
        self.listed.iter().any(|name| name.eq_ignore_ascii_case(option))
    }

    fn set_option(&mut self, name: &str, value: &str) {
        self.connection.send(format!("setoption name {name} value {value}"));
    }

    /// Waits until the engine has caught up, and returns the last error that it reported.
    fn synchronize(&mut self) -> Result<Option<String>, EngineFault> {
        let mut refusal = None;
        self.connection.send("isready");
        self.connection.reply(|line| {
            if let Some(cause) = line.strip_prefix("info string error:") {
                refusal = Some(cause.trim().to_owned());
            }
            (line == "readyok").then(|| refusal.take())
        })
    }

    fn go_command(&self, request: &MoveRequest<'_>) -> String {
        let limits = self.connection.context.config.limits;
        let mut words = vec!["go".to_owned()];
        if let Some(own) = request.own_clock() {
            for (color, side) in [Color::Black, Color::White].into_iter().zip(self.dialect.sides) {
                // Engines expect both clocks, even if the opponent plays without one.
                let clock = request.clocks[color].unwrap_or(own);
                words.push(format!("{side}time {}", clock.remaining().as_millis()));
                words.push(format!("{side}inc {}", clock.increment().as_millis()));
            }
        }
        words.extend(limits.depth.map(|depth| format!("depth {depth}")));
        words.extend(limits.nodes.map(|nodes| format!("nodes {nodes}")));
        words.extend(limits.move_time.map(|time| format!("movetime {}", time.as_millis())));
        words.join(" ")
    }
}

impl MatchPlayer for Uci<'_> {
    fn new_game(&mut self, seed: u64) -> Result<(), EngineFault> {
        let mut options = self.connection.context.config.uci_options();
        let is_fixed = options.any(|(name, _)| name.eq_ignore_ascii_case(SEED_OPTION));
        if self.lists(SEED_OPTION) && !is_fixed {
            for seed in reseeding(seed & SEED_MASK) {
                self.set_option(SEED_OPTION, &seed.to_string());
            }
        }
        self.connection.send(format!("{}newgame", self.dialect.name));
        self.synchronize().map(drop)
    }

    fn choose(&mut self, request: &MoveRequest<'_>) -> Result<Move, EngineFault> {
        self.connection.send(position_command(request.game));
        self.connection.send(self.go_command(request));
        self.connection.reply_within(request.timeout, |line| {
            let mut words = line.split_whitespace();
            (words.next()? == "bestmove").then(|| read_move(words.next().unwrap_or_default()))
        })?
    }

    fn move_time(&self) -> Option<Duration> {
        self.connection.context.config.limits.move_time
    }
}

fn position_command(game: &Game) -> String {
    let start = match game.start() {
        Position::START => "startpos".to_owned(),
        position => format!("fen {position}"),
    };
    let moves: String = game.plies().iter().map(|(_, choice)| format!(" {choice}")).collect();
    format!("position {start}{}{moves}", if moves.is_empty() { "" } else { " moves" })
}

//! An outside engine that speaks UCI or UGI.

use std::collections::HashMap;
use std::time::Duration;

use super::connection::Connection;
use super::interface::{
    Answer, EngineFault, MatchPlayer, MoveRequest, read_move, read_number, reseeding,
};
use super::uci_option::{AllowedValues, ListedOption};
use crate::board::{Color, Game, Move, Position};
use crate::engine::OptionSpec;
use crate::matches::config::EngineProtocol;
use crate::matches::context::EngineContext;

const SEED_OPTION: &str = "Seed";
/// An engine may keep a number option in 32 signed bits.
const SEED_MASK: u64 = i32::MAX as u64;

pub(super) struct Uci<'a> {
    connection: Connection<'a>,
    listed: Vec<ListedOption>,
    /// Whether the engine has introduced itself by this program's name.
    is_ours: bool,
}

impl<'a> Uci<'a> {
    pub(super) fn start(context: EngineContext<'a>) -> Result<Self, EngineFault> {
        let connection = Connection::open(context, &[])?;
        let mut engine = Self { connection, listed: Vec::new(), is_ours: false };
        engine.greet()?;
        context.config.required.iter().try_for_each(|option| engine.require(option))?;
        engine.configure()?;
        Ok(engine)
    }

    fn protocol(&self) -> EngineProtocol {
        self.connection.context.config.protocol
    }

    fn greet(&mut self) -> Result<(), EngineFault> {
        let done = format!("{}ok", self.protocol());
        self.connection.send(self.protocol().to_string());
        self.connection.greeting(|line| {
            self.listed.extend(ListedOption::parse(line));
            let name = line.strip_prefix("id name ").and_then(|rest| rest.split(' ').next());
            self.is_ours |=
                name.is_some_and(|name| name.eq_ignore_ascii_case(env!("CARGO_PKG_NAME")));
            (line == done).then_some(())
        })
    }

    /// Fails unless the engine takes this value.
    fn require(&mut self, option @ (name, value): &(String, String)) -> Result<(), EngineFault> {
        let Some(listed) = self.listed(name) else {
            let names = Vec::from_iter(self.listed.iter().map(|option| &*option.name)).join(", ");
            let has =
                if names.is_empty() { "it has none".into() } else { format!("it has {names}") };
            return Err(EngineFault::Fatal(format!("it lists no option {name}; {has}")));
        };
        match listed.objection_to(value) {
            Some(allowed) => {
                Err(EngineFault::Fatal(format!("{name} cannot be {value}: it lists {allowed}")))
            }
            // UCI has no range for a fraction, but this program refuses a bad one.
            None if self.is_ours && matches!(listed.values, AllowedValues::Any) => {
                self.set_options(std::slice::from_ref(option))
            }
            None => Ok(()),
        }
    }

    fn configure(&mut self) -> Result<(), EngineFault> {
        let context = self.connection.context;
        if self.is_ours && self.listed("Book").is_some() && !context.config.mentions_book() {
            self.set_option("Book", "off");
        }
        let by_flag = context.config.engine_options();
        let by_flag = by_flag.flat_map(|(spec, value)| match spec.flag {
            "elo" if context.config.options.elo.is_none() => vec![("UCI_LimitStrength", "false")],
            "elo" => vec![("UCI_LimitStrength", "true"), ("UCI_Elo", value)],
            _ => vec![(spec.uci.unwrap_or(spec.flag), value)],
        });
        for (name, value) in by_flag.chain(context.config.uci_options()) {
            match self.listed(name).map(|option| option.objection_to(value)) {
                None => context.warn(format_args!("it lists no option {name}, and may ignore it")),
                // This program takes more spellings than UCI can list, and refuses a bad value.
                Some(Some(allowed)) if !self.is_ours => context.warn(format_args!(
                    "option {name}={value} may be ignored or changed: the engine lists {allowed}"
                )),
                Some(_) => {}
            }
            self.set_option(name, value);
        }
        context.config.init_lines().for_each(|line| self.connection.send(line));
        self.confirm_settings()
    }

    fn confirm_settings(&mut self) -> Result<(), EngineFault> {
        let refusal = self.synchronize()?;
        refusal.map_or(Ok(()), |cause| {
            Err(EngineFault::Fatal(format!("it refused a setting: {cause}")))
        })
    }

    fn listed(&self, name: &str) -> Option<&ListedOption> {
        // This program also takes the name of an option's flag.
        let by_flag = OptionSpec::named(name).filter(|_| self.is_ours).and_then(|spec| spec.uci);
        self.listed.iter().find(|option| option.name.eq_ignore_ascii_case(by_flag.unwrap_or(name)))
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let listed = self.listed(name);
        let is_button = listed.is_some_and(|it| matches!(it.values, AllowedValues::Nothing));
        // Not every engine ignores the case of a name, as it should.
        let name = listed.map_or(name, |option| &option.name);
        let value = if is_button { String::new() } else { format!(" value {value}") };
        let command = format!("setoption name {name}{value}");
        self.connection.send(command);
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
        // Many engines take a time of 0 for no limit.
        let millis = |time: Duration| time.as_millis().max(1);
        let sides = if self.protocol() == EngineProtocol::Ugi { ["p1", "p2"] } else { ["b", "w"] };
        let mut words = vec!["go".to_owned()];
        if let Some(own) = request.own_clock() {
            for (color, side) in [Color::Black, Color::White].into_iter().zip(sides) {
                // Engines expect both clocks, even if the opponent plays without one.
                let clock = request.clocks[color].unwrap_or(own);
                words.push(format!("{side}time {}", millis(clock.remaining())));
                words.push(format!("{side}inc {}", clock.increment().as_millis()));
            }
        }
        words.extend(limits.depth.map(|depth| format!("depth {depth}")));
        words.extend(limits.nodes.map(|nodes| format!("nodes {nodes}")));
        words.extend(limits.move_time.map(|time| format!("movetime {}", millis(time))));
        words.join(" ")
    }
}

impl MatchPlayer for Uci<'_> {
    fn set_options(&mut self, options: &[(String, String)]) -> Result<(), EngineFault> {
        options.iter().for_each(|(name, value)| self.set_option(name, value));
        self.confirm_settings()
    }

    fn new_game(&mut self, seed: u64) -> Result<(), EngineFault> {
        let mut options = self.connection.context.config.uci_options();
        let is_fixed = options.any(|(name, _)| name.eq_ignore_ascii_case(SEED_OPTION));
        if let Some(option) = self.listed(SEED_OPTION).filter(|_| !is_fixed) {
            for seed in reseeding(seed & SEED_MASK).map(|seed| option.wrapped(seed)) {
                self.set_option(SEED_OPTION, &seed.to_string());
            }
        }
        self.connection.send(format!("{}newgame", self.protocol()));
        self.synchronize().map(drop)
    }

    fn choose(&mut self, request: &MoveRequest<'_>) -> Result<Answer, EngineFault> {
        self.connection.send(position_command(request.game));
        self.connection.send(self.go_command(request));
        let mut scores = Scores::default();
        let choice = self.connection.reply_within(request.timeout, |line| {
            scores.note(line);
            let mut words = line.split_whitespace();
            (words.next()? == "bestmove").then(|| read_move(words.next().unwrap_or_default()))
        })??;
        Ok(Answer { choice, score: scores.of(choice) })
    }

    fn move_time(&self) -> Option<Duration> {
        self.connection.context.config.limits.move_time
    }
}

/// The last scores that the `info` lines of a search gave, in discs.
#[derive(Default)]
struct Scores {
    best: Option<f64>,
    by_move: HashMap<Move, f64>,
}

impl Scores {
    fn note(&mut self, line: &str) -> Option<()> {
        let words = line.strip_prefix("info ")?.split_whitespace();
        let words = words.take_while(|&word| word != "string");
        let after = |key| words.clone().skip_while(|&word| word != key).nth(1);
        let discs = read_number(after("cp")?)? / 100.0;
        if after("multipv").is_none_or(|rank| rank == "1") {
            self.best = Some(discs);
        }
        self.by_move.insert(after("pv")?.parse().ok()?, discs).map(drop)
    }

    /// An engine that varies its play may not choose the move of its best line.
    fn of(&self, choice: Move) -> Option<f64> {
        self.by_move.get(&choice).copied().or(self.best)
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

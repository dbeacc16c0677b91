//! One engine of a match, as its `key=value` words describe it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::command::{split_command, split_quoted};
use super::error::{MatchError, ensure};
use super::time_control::{milliseconds, parse_clock, seconds};
use crate::board::Position;
use crate::choice::named_choices;
use crate::clock::Clock;
use crate::engine::{OptionSpec, Options, Purpose, Settings};
use crate::search::Limits;

/// How long an engine may take over anything but a move. Some need ten seconds to start.
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);
/// How long it may take over a move that no time limits.
const MOVE_TIMEOUT: Duration = Duration::from_secs(60);
/// A move time is a target and not a deadline, so engines overrun it a little.
const MOVE_TIME_MARGIN: Duration = Duration::from_secs(1);

const UCI_OPTION_PREFIX: &str = "option.";
const OUTSIDE_ONLY_KEYS: [&str; 3] = ["proto", "dir", "init"];

pub(super) type Words = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum EngineProtocol {
    #[default]
    Uci,
    Ugi,
    Gtp,
    Nboard,
}
named_choices!(EngineProtocol { Uci => "uci", Ugi => "ugi", Gtp => "gtp", Nboard => "nboard" });

type ChooseMove = dyn Fn(Position) -> Result<String, String> + Send + Sync;

#[derive(Clone)]
pub(super) struct MoveFunction(pub Arc<ChooseMove>);

impl fmt::Debug for MoveFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("MoveFunction")
    }
}

/// One engine of a match: this one or an outside program, with its options and limits.
/// `docs/matches.md` lists the words.
#[derive(Clone, Debug, Default)]
pub struct EngineConfig {
    pub(super) name: String,
    /// Every word that was given, with an engine option under its flag's name.
    pub(super) words: Words,
    /// The keys of those that are its own, and not shared with the other engines.
    own_keys: Vec<String>,
    /// A program and its arguments; empty if this engine plays, inside this process.
    pub(super) command: Vec<String>,
    /// It plays in place of either.
    pub(super) function: Option<MoveFunction>,
    pub(super) folder: Option<PathBuf>,
    pub(super) protocol: EngineProtocol,
    pub(super) restart: bool,
    pub(super) options: Options,
    /// Options with values that they will be given later, and that the engine must therefore take.
    pub(super) required: Vec<(String, String)>,
    /// Without the clock, which changes from move to move.
    pub(super) limits: Limits,
    pub(super) clock: Option<Clock>,
    time_margin: Option<Duration>,
    pub(super) timeout: Option<Duration>,
}

/// Splits the words as a shell would.
impl FromStr for EngineConfig {
    type Err = MatchError;

    fn from_str(text: &str) -> Result<Self, MatchError> {
        Self::new(&split_quoted(text).map_err(MatchError::Config)?, &[])
    }
}

impl EngineConfig {
    /// An engine from its `own` words, which win, and those that are `shared` with other engines.
    pub fn new(own: &[String], shared: &[String]) -> Result<Self, MatchError> {
        Self::from_words(own, shared).map_err(MatchError::Config)
    }

    /// This engine's name and clock, with `choose` making its moves. That gives a square's name, or
    /// the cause of a crash. It is never asked to pass, and cannot be stopped while it thinks.
    #[must_use]
    pub fn played_by(
        self,
        choose: impl Fn(Position) -> Result<String, String> + Send + Sync + 'static,
    ) -> Self {
        Self { function: Some(MoveFunction(Arc::new(choose))), ..self }
    }

    fn from_words(own: &[String], shared: &[String]) -> Result<Self, String> {
        let words: Words = shared.iter().chain(own).map(split_word).collect::<Result<_, _>>()?;
        let folder = words.get("dir").map(PathBuf::from);
        let mut config = Self { options: Purpose::Match.defaults(), folder, ..Self::default() };
        for (key, value) in &words {
            if OptionSpec::named(key).is_some() {
                config.options.set(key, value).map_err(|cause| cause.to_string())?;
            } else if ["depth", "nodes"].contains(&&**key) {
                config.limits.set(key, value).map_err(|cause| cause.to_string())?;
            } else {
                config.set(key, value).map_err(|cause| format!("{key}={value}: {cause}"))?;
            }
        }
        if config.is_built_in() {
            // Such a word may be shared, but among its own it shows that `cmd` was forgotten.
            if let Some(word) = own.iter().find(|word| OUTSIDE_ONLY_KEYS.contains(&key_of(word))) {
                return Err(format!("{word} is for an outside engine, but there is no cmd"));
            }
            for (name, value) in uci_options(&words) {
                config.options.set(name, value).map_err(|cause| cause.to_string())?;
            }
        }
        if config.name.is_empty() {
            config.name = config.default_name(own);
        }
        let own_keys = own.iter().flat_map(split_word).map(|(key, _)| key).collect();
        Ok(Self { words, own_keys, ..config })
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "name" => self.name = value.into(),
            "cmd" => self.command = split_command(value, self.folder.as_deref())?,
            "proto" => self.protocol = value.parse().map_err(|cause| format!("{cause}"))?,
            "restart" => {
                ensure!(["on", "off"].contains(&value), "expected on or off");
                self.restart = value == "on";
            }
            "movetime" => self.limits.move_time = Some(milliseconds(value)?),
            "tc" => self.clock = Some(parse_clock(value)?),
            "timemargin" => self.time_margin = Some(milliseconds(value)?),
            "timeout" => {
                self.timeout = Some(seconds(value)?);
                ensure!(self.timeout > Some(Duration::ZERO), "expected more than 0 seconds");
            }
            "dir" | "init" => {}
            _ if key.strip_prefix(UCI_OPTION_PREFIX).is_some_and(|name| !name.is_empty()) => {}
            _ => return Err("unknown key; `outflank match --help` lists the keys".into()),
        }
        Ok(())
    }

    /// As the word `option.NAME=VALUE`, but the option is not checked until the engine starts.
    pub(super) fn add_option(&mut self, name: &str, value: String) {
        let key = format!("{UCI_OPTION_PREFIX}{name}");
        self.words.retain(|other, _| !other.eq_ignore_ascii_case(&key));
        self.words.insert(key.clone(), value);
        self.own_keys.push(key);
    }

    /// A warning for each word that has no effect. A shared one is idle only if it is for all.
    pub(super) fn idle_words(engines: &[Self]) -> BTreeSet<String> {
        let mut warnings = BTreeSet::new();
        for engine in engines {
            for key in engine.words.keys() {
                let Some(why) = engine.why_idle(key) else { continue };
                let is_idle_for_all = engines.iter().all(|other| other.why_idle(key).is_some());
                if engine.own_keys.contains(key) || is_idle_for_all {
                    warnings.insert(format!("{}: {key} has no effect {why}", engine.name));
                }
            }
        }
        warnings
    }

    fn why_idle(&self, key: &str) -> Option<&'static str> {
        if key == "timemargin" && self.clock.is_none() && self.limits.move_time.is_none() {
            return Some("without a limit of time");
        }
        if !self.is_built_in() {
            return None;
        }
        if key == "timeout" || OUTSIDE_ONLY_KEYS.contains(&key) {
            return Some("without cmd");
        }
        let mut settings = Settings::new(Purpose::Match);
        let by_flag = self.engine_options().map(|(spec, value)| (spec.flag, value));
        for (name, value) in by_flag.chain(self.uci_options()) {
            settings.set(name, value).ok()?;
        }
        settings.limits = Limits { clock: self.clock, ..self.limits };
        let spec = OptionSpec::named(key.strip_prefix(UCI_OPTION_PREFIX).unwrap_or(key));
        settings.idle(spec.map_or(key, |spec| spec.flag)).map(|idle| idle.why)
    }

    /// What tells this engine from the others: its program, and its own settings.
    fn default_name(&self, own: &[String]) -> String {
        let settings = own.iter().map(String::as_str).filter(|word| {
            !OUTSIDE_ONLY_KEYS.contains(&key_of(word)) && !["cmd", "name"].contains(&key_of(word))
        });
        let parts: Vec<_> = self.program_name().into_iter().chain(settings).collect();
        if parts.is_empty() { env!("CARGO_PKG_NAME").into() } else { parts.join(" ") }
    }

    pub(super) fn is_built_in(&self) -> bool {
        self.command.is_empty()
    }

    pub(super) fn is_named_as_ours(&self) -> bool {
        self.program_name() == Some(env!("CARGO_PKG_NAME"))
    }

    fn program_name(&self) -> Option<&str> {
        Path::new(self.command.first()?).file_stem()?.to_str()
    }

    /// The weights that an outside engine is told to load, by a word or by a flag of its command.
    pub(super) fn outside_weights(&self) -> Option<PathBuf> {
        let by_option = self.uci_options().find(|(name, _)| name.eq_ignore_ascii_case("weights"));
        let by_word =
            by_option.map(|(_, path)| path).or(self.words.get("weights").map(|path| &**path));
        let mut arguments = self.command.iter().flat_map(|word| word.splitn(2, '='));
        let path = by_word
            .or_else(|| arguments.find(|&word| word == "--weights").and(arguments.next()))?;
        Some(self.folder.clone().unwrap_or_default().join(path))
    }

    /// Every file that it may read: its program, and what its arguments and options name.
    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let arguments = self.command.iter().flat_map(|word| word.splitn(2, '=').chain([&**word]));
        let options = self.uci_options().map(|(_, value)| value);
        let words =
            arguments.chain(options).chain(self.init_lines().flat_map(str::split_whitespace));
        let paths = words.map(Path::new).chain(self.options.files());
        let folder = self.folder.clone().unwrap_or_default();
        paths.flat_map(move |path| [folder.join(path), path.into()]).filter(|path| path.is_file())
    }

    /// Whether any word, flag or line for an outside engine is about its book.
    pub(super) fn mentions_book(&self) -> bool {
        let flags = self.command.iter().filter(|word| word.starts_with('-'));
        let names = flags.map(|flag| flag.trim_start_matches('-'));
        let names = names.chain(self.uci_options().map(|(name, _)| name));
        let mut names = names.chain(self.init_lines().flat_map(str::split_whitespace));
        self.words.contains_key("book")
            || names.any(|name| name.to_ascii_lowercase().starts_with("book"))
    }

    /// The engine options that were given by their flags' names, with their values.
    pub(super) fn engine_options(&self) -> impl Iterator<Item = (&'static OptionSpec, &str)> {
        self.words.iter().filter_map(|(key, value)| Some((OptionSpec::named(key)?, value.as_str())))
    }

    /// The names and values of the `option.NAME` words.
    pub(super) fn uci_options(&self) -> impl Iterator<Item = (&str, &str)> {
        uci_options(&self.words)
    }

    pub(super) fn init_lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.words.get("init").into_iter().flat_map(|lines| lines.split(';'));
        lines.map(str::trim).filter(|line| !line.is_empty())
    }

    /// The time after which a move loses the game, if any time limits it.
    pub(super) fn time_allowed(
        &self,
        clock: Option<Clock>,
        move_time: Option<Duration>,
    ) -> Option<Duration> {
        let by_clock = clock.map(|clock| clock.remaining() + self.time_margin.unwrap_or_default());
        let by_move = move_time.map(|time| time + self.time_margin.unwrap_or(MOVE_TIME_MARGIN));
        by_clock.into_iter().chain(by_move).min()
    }

    pub(super) fn reply_timeout(&self) -> Duration {
        self.timeout.unwrap_or(REPLY_TIMEOUT)
    }

    pub(super) fn move_timeout(&self) -> Duration {
        self.timeout.unwrap_or(MOVE_TIMEOUT)
    }
}

fn split_word(word: &String) -> Result<(String, String), String> {
    let (key, value) = word.split_once('=').ok_or_else(|| {
        format!("expected KEY=VALUE, not {word:?}; a command with spaces needs quotes")
    })?;
    ensure!(!word.contains(['\n', '\r']), "{word:?} has a line break");
    Ok((OptionSpec::named(key).map_or(key, |spec| spec.flag).into(), value.into()))
}

fn key_of(word: &str) -> &str {
    word.split_once('=').map_or(word, |(key, _)| key)
}

fn uci_options(words: &Words) -> impl Iterator<Item = (&str, &str)> {
    words.iter().filter_map(|(key, value)| Some((key.strip_prefix(UCI_OPTION_PREFIX)?, &**value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn own_words_win_over_shared_ones_however_they_are_spelled() {
        let words = |text| split_quoted(text).unwrap();
        let [one, two] = ["depth=2 Hash=4", "option.Threads=3"]
            .map(|own| EngineConfig::new(&words(own), &words("depth=5 hash=8")).unwrap());
        assert_eq!((one.limits.depth, one.options.hash_mb), (Some(2), 4));
        assert_eq!((two.limits.depth, two.options.threads), (Some(5), 3));
    }

    #[test]
    fn a_bad_word_is_named() {
        let bad = ["deep=3", "depth=0", "depth=9999999999", "tc=x", "proto=gtp", "cmd=", "fast"];
        for word in bad {
            let error = word.parse::<EngineConfig>().unwrap_err().to_string();
            assert!(word.split('=').all(|part| error.contains(part)), "{error}");
        }
    }
}

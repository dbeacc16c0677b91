//! One engine of a match, as its `key=value` words describe it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use clap::ValueEnum;

use super::time_control::{self, milliseconds, seconds};
use crate::cli::flags::LimitFlags;
use crate::cli::flags::usage::{self, Request, Usage};
use crate::clock::Clock;
use crate::engine::{OptionSpec, Options};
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Protocol {
    #[default]
    Uci,
    Ugi,
    Gtp,
    Nboard,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Entrant {
    pub name: String,
    /// Every word that was given, with an engine option under its flag's name.
    pub words: Words,
    /// The keys of those that came from `--engine`, and not from `--each`.
    own_keys: Vec<String>,
    /// A program and its arguments; empty if this engine plays, inside this process.
    pub command: Vec<String>,
    pub folder: Option<PathBuf>,
    pub protocol: Protocol,
    pub restart: bool,
    pub options: Options,
    /// Without the clock, which changes from move to move.
    pub limits: Limits,
    pub clock: Option<Clock>,
    time_margin: Option<Duration>,
    timeout: Option<Duration>,
}

impl Entrant {
    /// The entrants of a match, each with a name of its own.
    pub(super) fn all(engines: &[Vec<String>], each: &[String]) -> anyhow::Result<Vec<Self>> {
        ensure!(engines.len() >= 2, "a match needs --engine at least twice");
        let mut entrants: Vec<Self> = Vec::new();
        for (number, own) in (1..).zip(engines) {
            let mut entrant = Self::new(own, each).with_context(|| format!("engine {number}"))?;
            while entrants.iter().any(|other| other.name == entrant.name) {
                entrant.name += &format!(" #{number}");
            }
            entrants.push(entrant);
        }
        Ok(entrants)
    }

    /// A warning for each word that has no effect. One from `--each` is idle only if it is for all.
    pub(super) fn idle_words(entrants: &[Self]) -> Vec<String> {
        let mut warnings = Vec::new();
        for entrant in entrants {
            for key in entrant.words.keys() {
                let Some(why) = entrant.why_idle(key) else { continue };
                let is_idle_for_all = entrants.iter().all(|other| other.why_idle(key).is_some());
                if entrant.own_keys.contains(key) || is_idle_for_all {
                    warnings.push(format!("{}: {key} has no effect {why}", entrant.name));
                }
            }
        }
        warnings
    }

    fn why_idle(&self, key: &str) -> Option<&'static str> {
        let movetime = self.limits.move_time.map(|time| time.as_millis() as u64);
        if key == "timemargin" && self.clock.is_none() && movetime.is_none() {
            return Some("without a limit of time");
        }
        if !self.is_built_in() {
            return None;
        }
        if key == "timeout" || OUTSIDE_ONLY_KEYS.contains(&key) {
            return Some("without cmd");
        }
        let by_uci_name = self.uci_options().filter_map(|(name, _)| OptionSpec::named(name));
        let given = self.engine_options().map(|(spec, _)| spec).chain(by_uci_name);
        let request = Request {
            given: given.map(|spec| spec.flag).collect(),
            options: self.options.clone(),
            limits: LimitFlags { depth: self.limits.depth, nodes: self.limits.nodes, movetime },
            has_clock: self.clock.is_some(),
        };
        let spec = OptionSpec::named(key.strip_prefix(UCI_OPTION_PREFIX).unwrap_or(key))?;
        usage::idle_by::<usage::Match>(spec.flag, &request).map(|rule| rule.why)
    }

    fn new(own: &[String], shared: &[String]) -> anyhow::Result<Self> {
        let words: Words = shared.iter().chain(own).map(split_word).collect::<Result<_, _>>()?;
        let mut entrant = Self { options: usage::Match::defaults(), ..Self::default() };
        for (key, value) in &words {
            entrant.set(key, value)?;
        }
        if entrant.is_built_in() {
            entrant.take_outside_words(&words, own)?;
        }
        if entrant.name.is_empty() {
            entrant.name = entrant.default_name(own);
        }
        let own_keys = own.iter().flat_map(split_word).map(|(key, _)| key).collect();
        Ok(Self { words, own_keys, ..entrant })
    }

    fn set(&mut self, key: &str, value: &str) -> anyhow::Result<()> {
        if OptionSpec::named(key).is_some() {
            return Ok(self.options.set(key, value)?);
        }
        self.set_match_word(key, value).with_context(|| format!("{key}={value}"))
    }

    fn set_match_word(&mut self, key: &str, value: &str) -> anyhow::Result<()> {
        match key {
            "name" => self.name = value.into(),
            "cmd" => self.command = split_command(value)?,
            "dir" => self.folder = Some(value.into()),
            "proto" => {
                let known = Protocol::from_str(value, true).ok();
                self.protocol = known.context("expected uci, ugi, gtp or nboard")?;
            }
            "restart" => self.restart = on_or_off(value)?,
            "depth" => self.limits.depth = Some(positive(value)?.try_into()?),
            "nodes" => self.limits.nodes = Some(positive(value)?),
            "movetime" => self.limits.move_time = Some(milliseconds(value)?),
            "tc" => self.clock = Some(time_control::clock(value)?),
            "timemargin" => self.time_margin = Some(milliseconds(value)?),
            "timeout" => {
                self.timeout = Some(seconds(value)?);
                ensure!(self.timeout > Some(Duration::ZERO), "expected more than 0 seconds");
            }
            "init" => {}
            _ if key.strip_prefix(UCI_OPTION_PREFIX).is_some_and(|name| !name.is_empty()) => {}
            _ => bail!("unknown key; `outflank match --help` lists the keys"),
        }
        Ok(())
    }

    /// This engine knows its options by their UCI names too. Other words for outside programs
    /// may come from `--each`, but among its own they show that `cmd` was forgotten.
    fn take_outside_words(&mut self, words: &Words, own: &[String]) -> anyhow::Result<()> {
        if let Some(word) = own.iter().find(|word| OUTSIDE_ONLY_KEYS.contains(&key_of(word))) {
            bail!("{word} is for an outside engine, but there is no cmd");
        }
        Ok(uci_options(words).try_for_each(|(name, value)| self.options.set(name, value))?)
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

    pub(super) fn program_name(&self) -> Option<&str> {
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

fn split_word(word: &String) -> anyhow::Result<(String, String)> {
    let (key, value) = word.split_once('=').ok_or_else(|| {
        anyhow!("expected KEY=VALUE, not {word:?}; a command with spaces needs quotes")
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

fn split_command(text: &str) -> anyhow::Result<Vec<String>> {
    // On Windows a backslash separates folders and escapes nothing.
    let text = if cfg!(windows) { text.replace('\\', r"\\") } else { text.into() };
    let command = shlex::split(&text).context("a quote is not closed")?;
    ensure!(!command.is_empty(), "expected a program and its arguments");
    Ok(command)
}

fn positive(text: &str) -> anyhow::Result<u64> {
    text.parse().ok().filter(|&number| number > 0).context("expected a whole number from 1 up")
}

fn on_or_off(text: &str) -> anyhow::Result<bool> {
    ensure!(["on", "off"].contains(&text), "expected on or off");
    Ok(text == "on")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entrants(engines: &[&str], each: &str) -> anyhow::Result<Vec<Entrant>> {
        let words = |text: &str| shlex::split(text).unwrap();
        Entrant::all(&engines.iter().map(|text| words(text)).collect::<Vec<_>>(), &words(each))
    }

    #[test]
    fn own_words_win_over_shared_ones_however_they_are_spelled() {
        let all = entrants(&["depth=2 Hash=4", "option.Threads=3"], "depth=5 hash=8").unwrap();
        assert_eq!((all[0].limits.depth, all[0].options.hash_mb), (Some(2), 4));
        assert_eq!((all[1].limits.depth, all[1].options.threads), (Some(5), 3));
    }

    #[test]
    fn every_engine_gets_a_name_of_its_own() {
        let engines = ["", "", "depth=2", "cmd='/bin/rhino -m 3' proto=gtp", "name=outflank"];
        let names: Vec<_> = entrants(&engines, "").unwrap().into_iter().map(|e| e.name).collect();
        assert_eq!(names, ["outflank", "outflank #2", "depth=2", "rhino", "outflank #5"]);
    }

    #[test]
    fn a_bad_word_is_named_with_its_engine() {
        let bad = ["deep=3", "depth=0", "depth=9999999999", "tc=x", "proto=gtp", "cmd=", "fast"];
        for word in bad {
            let error = format!("{:#}", entrants(&["", word], "").unwrap_err());
            assert!(error.starts_with("engine 2") && error.contains(word), "{error}");
        }
    }
}

//! The flags of Edax and its kin, which clients add to any engine's command line and which scripts
//! pass to whatever stands in for Edax.

use std::ffi::OsString;
use std::iter::Peekable;
use std::vec;

use clap::error::ErrorKind;

use crate::Level;

/// Edax sizes its table by the power of two of its entries. So many fill one MB here.
const ENTRY_BITS_PER_MB: u32 = 15;
const MOST_ENTRY_BITS: u32 = 39;
const ON: [&str; 4] = ["on", "true", "yes", "1"];
const OFF: [&str; 4] = ["off", "false", "no", "0"];

/// Rewrites Edax's flags in a command line, whose first word is the program, as this program's own.
/// The arguments of a command such as `solve` stay as they are.
pub(crate) fn translate_flags(mut words: Vec<OsString>) -> Result<Vec<OsString>, clap::Error> {
    if !words.get(1).is_some_and(|word| word.as_encoded_bytes().starts_with(b"-")) {
        return Ok(words);
    }
    let rest = words.split_off(1).into_iter().peekable();
    let mut translation = Translation { rest, flags: vec![], input: None, is_book_off: false };
    let refusal = |cause| clap::Error::raw(ErrorKind::InvalidValue, format!("{cause}\n"));
    while let Some(word) = translation.rest.next() {
        translation.take(word).map_err(refusal)?;
    }
    words.extend(translation.finish().map_err(refusal)?);
    Ok(words)
}

struct Translation {
    rest: Peekable<vec::IntoIter<OsString>>,
    flags: Vec<OsString>,
    /// The file after `-solve`.
    input: Option<OsString>,
    is_book_off: bool,
}

impl Translation {
    fn take(&mut self, word: OsString) -> Result<(), String> {
        let flag = word.to_str().unwrap_or_default();
        // Edax takes any number of dashes, but with two the names that we share are ours.
        let name = match flag.strip_prefix('-').unwrap_or_default() {
            "-level" | "-depth" => "",
            name => name.trim_start_matches('-'),
        };
        match name {
            "gtp" | "nboard" | "cassio" => self.add("protocol", name),
            "solve" => self.input = Some(self.rest.next().ok_or_else(|| needs(flag, "a file"))?),
            // Level 0 looks no move ahead, and the nearest to that is 1.
            "l" | "level" => {
                let level =
                    self.value(flag, "a level from 0 to 60", |text| text.parse::<u32>().ok())?;
                self.add("level", level.max(1));
            }
            "d" | "depth" => self.rename(flag, "depth")?,
            // `-t` is Egaroucid's. Edax means the time for a game by it.
            "n" | "n-tasks" | "t" => self.rename(flag, "threads")?,
            "h" if !self.is_before_number() => self.flags.push(word),
            "h" | "hash-table-size" => {
                let read = |text: &str| text.parse().ok().filter(|&bits| bits <= MOST_ENTRY_BITS);
                let bits: u32 =
                    self.value(flag, "the power of two of the table's entries", read)?;
                self.add("hash", 1_u64 << bits.saturating_sub(ENTRY_BITS_PER_MB));
            }
            "move-time" => {
                let milliseconds = self.value(flag, "a time in seconds", read_milliseconds)?;
                self.add("movetime", milliseconds);
            }
            "book-usage" => self.is_book_off = !self.value(flag, "on or off", read_switch)?,
            // These ask for what is always so: no chatter and no thinking unasked.
            "q" => {}
            "verbose" => self.expect(flag, &["0", "1"], "there is no more verbose output")?,
            "ponder" => self.expect(flag, &OFF, "only UCI's go ponder thinks ahead")?,
            "help" | "?" => self.flags.push("--help".into()),
            "version" | "v" | "V" => self.flags.push("--version".into()),
            _ if name.starts_with(char::is_alphabetic) && !flag.starts_with("--") => {
                return Err(format!("unexpected argument '{flag}'; --help lists the flags"));
            }
            _ => self.flags.push(word),
        }
        Ok(())
    }

    fn finish(self) -> Result<Vec<OsString>, String> {
        let mut flags = self.flags;
        let Some(input) = self.input else {
            flags.extend(self.is_book_off.then(|| "--book=off".into()));
            return Ok(flags);
        };
        let has = |flags: &[OsString], name: &str| {
            flags.iter().any(|flag| flag.as_encoded_bytes().starts_with(name.as_bytes()))
        };
        if has(&flags, "--protocol") {
            return Err("-solve cannot be used with a protocol".into());
        }
        // Edax's `-solve` searches at its level, and only the highest reaches the end of any game.
        flags.retain(|flag| *flag != *format!("--level={}", Level::MAX));
        let stops_short = has(&flags, "--level") || has(&flags, "--depth");
        let command = if stops_short { "analyze" } else { "solve" };
        Ok([command.into(), input].into_iter().chain(flags).collect())
    }

    fn add(&mut self, own: &str, value: impl std::fmt::Display) {
        self.flags.push(format!("--{own}={value}").into());
    }

    fn rename(&mut self, flag: &str, own: &str) -> Result<(), String> {
        let count = self.value(flag, "a whole number", |text| text.parse::<u64>().ok())?;
        self.add(own, count);
        Ok(())
    }

    /// Takes a value that must be one of `allowed`, for the reason `why`.
    fn expect(&mut self, flag: &str, allowed: &[&str], why: &str) -> Result<(), String> {
        let is_allowed = |text: &str| allowed.iter().any(|word| word.eq_ignore_ascii_case(text));
        self.value(flag, &format!("{}: {why}", allowed[0]), |text| is_allowed(text).then_some(()))
    }

    fn value<T>(
        &mut self,
        flag: &str,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, String> {
        let word = self.rest.next().ok_or_else(|| needs(flag, expected))?;
        word.to_str().and_then(read).ok_or_else(|| format!("{flag} {word:?}: expected {expected}"))
    }

    fn is_before_number(&mut self) -> bool {
        let next = self.rest.peek().and_then(|word| word.to_str());
        next.is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit()))
    }
}

fn needs(flag: &str, expected: &str) -> String {
    format!("{flag} needs {expected}")
}

fn read_switch(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    (is_among(ON) || is_among(OFF)).then_some(is_among(ON))
}

/// Reads `[[hours:]minutes:]seconds`.
fn read_milliseconds(text: &str) -> Option<u64> {
    let part = |text: &str| text.parse().ok().filter(|number: &f64| (0.0..1e9).contains(number));
    let seconds = text.split(':').try_fold(0.0, |sum, text| Some(60.0 * sum + part(text)?))?;
    Some((1000.0 * seconds).round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translated(arguments: &str) -> Result<String, String> {
        let words = ["outflank"].into_iter().chain(arguments.split_whitespace());
        let words = translate_flags(words.map(OsString::from).collect());
        Ok(words.map_err(|error| error.to_string())?[1..].join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn foreign_flags_mix_with_our_own() {
        for (given, own) in [
            ("--hash 1 -gtp -l 5 -t 2", "--hash 1 --protocol=gtp --level=5 --threads=2"),
            ("--cassio -n-tasks 2 -q", "--protocol=cassio --threads=2"),
            ("-level 0 -book-usage OFF -ponder off -verbose 0", "--level=1 --book=off"),
            ("-book-usage on", ""),
            ("-h 23 -hash-table-size 10", "--hash=256 --hash=1"),
            ("-d 8 -move-time 1:01.5", "--depth=8 --movetime=61500"),
            ("-n 1 -l 60 -solve a.obf -h 20 --json", "solve a.obf --threads=1 --hash=32 --json"),
            ("-solve a.obf -l 10", "analyze a.obf --level=10"),
        ] {
            assert_eq!(translated(given).as_deref(), Ok(own));
        }
    }

    #[test]
    fn our_own_words_are_left_alone() {
        for line in
            ["", "-h", "-h --hash 1", "--level 0 --seed -5", "match --engine cmd=other -gtp -x"]
        {
            assert_eq!(translated(line).as_deref(), Ok(line));
        }
    }

    #[test]
    fn a_refusal_names_the_whole_flag() {
        for (given, cause) in [
            ("-hash 5", "'-hash'"),
            ("-eval-file eval.dat", "'-eval-file'"),
            ("-book-usage maybe", "-book-usage \"maybe\": expected on or off"),
            ("-n-tasks", "-n-tasks needs a whole number"),
            ("-level high", "-level \"high\""),
            ("-h 64", "-h \"64\""),
            ("-solve", "-solve needs a file"),
            ("-gtp -solve a.obf", "-solve cannot be used with a protocol"),
        ] {
            assert!(translated(given).unwrap_err().contains(cause), "{given}");
        }
    }
}

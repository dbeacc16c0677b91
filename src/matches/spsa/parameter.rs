//! An option to be tuned, and the file that lists them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::json::rounded;
use crate::matches::error::{MatchError, ensure};

const LONGEST_FILE: u64 = 1 << 20;
/// Whole numbers beyond this have no exact `f64`.
const LARGEST_NUMBER: f64 = 1e15;
const LINE: &str = "name, int or float, value, min, max, c_end, r_end";
const NUMBERS: [&str; 5] = ["value", "min", "max", "c_end", "r_end"];
/// A line is split at the first of these that makes enough fields of it.
const SEPARATORS: [u8; 5] = *b";\t,| ";

/// One option of the engine, as a line of OpenBench describes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// The option's name.
    pub name: String,
    /// Whether the engine is given only whole numbers.
    pub is_int: bool,
    /// Where it starts.
    pub value: f64,
    /// The least that it may be.
    pub min: f64,
    /// The most that it may be.
    pub max: f64,
    /// How far from its value it is tried, at the end of the run.
    pub c_end: f64,
    /// The learning rate at the end of the run: a game moves it by `r_end * c_end`.
    pub r_end: f64,
}

impl Parameter {
    /// Reads a file with a line `name, int, value, min, max, c_end, r_end` for each. `warn` hears
    /// of the lines that are taken for titles.
    pub fn read_all(path: &Path, mut warn: impl FnMut(&str)) -> Result<Vec<Self>, MatchError> {
        let (mut bytes, bad) = (Vec::new(), |cause| MatchError::Read(path.into(), cause));
        let read =
            File::open(path).and_then(|it| it.take(LONGEST_FILE + 1).read_to_end(&mut bytes));
        if read.map_err(|cause| bad(cause.to_string()))? as u64 > LONGEST_FILE {
            return Err(bad("it is over 1 MiB".into()));
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        parse_all(&text, |text| warn(&format!("{}: {text}", path.display()))).map_err(bad)
    }

    pub(super) fn check_all(all: &[Self]) -> Result<(), String> {
        ensure!(!all.is_empty(), "there is no parameter; each has a line `{LINE}`");
        (0..all.len()).try_for_each(|index| all[index].check(&all[..index]))
    }

    fn check(&self, earlier: &[Self]) -> Result<(), String> {
        let Self { ref name, is_int, value, min, max, c_end, r_end } = *self;
        ensure!(!name.is_empty() && !name.contains(char::is_control), "{name:?} is no name");
        ensure!(!earlier.iter().any(|it| it.name.eq_ignore_ascii_case(name)), "{name} comes twice");
        let is_sane = [value, min, max, c_end, r_end].iter().all(|it| it.abs() <= LARGEST_NUMBER);
        ensure!(is_sane, "{name}: a number is beyond {LARGEST_NUMBER:e}");
        ensure!(min < max, "{name}: min {min} is not below max {max}");
        ensure!((min..=max).contains(&value), "{name}: {value} is not from {min} to {max}");
        let is_whole = min.fract() == 0.0 && max.fract() == 0.0;
        ensure!(!is_int || is_whole, "{name}: the min and max of an int must be whole");
        ensure!(c_end >= 1e-12 && r_end > 0.0, "{name}: c_end and r_end must be above 0");
        Ok(())
    }

    /// The nearest that the engine can be given. A float keeps a thousandth of `c_end`.
    pub fn nearest(&self, value: f64) -> f64 {
        rounded(value, self.decimals()).clamp(self.min, self.max)
    }

    fn decimals(&self) -> i32 {
        if self.is_int { 0 } else { (3 - self.c_end.log10().floor() as i32).max(1) }
    }

    /// An engine that takes these is likely to take all of the range.
    pub(super) fn extremes(&self) -> [f64; 3] {
        [self.min, self.max, self.nearest(self.min + 10_f64.powi(-self.decimals()))]
    }
}

fn parse_all(text: &str, mut warn: impl FnMut(&str)) -> Result<Vec<Parameter>, String> {
    let mut all = Vec::new();
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let line = ["#", "//"].iter().fold(line, |it, mark| it.split(mark).next().unwrap_or(it));
        let mut take = || {
            match kind_of(line)? {
                LineKind::Parameter => {
                    let parameter = parse(line)?;
                    parameter.check(&all)?;
                    all.push(parameter);
                }
                LineKind::Title => warn(&format!("line {number} is taken for a title")),
                LineKind::Nothing => {}
            }
            Ok(())
        };
        take().map_err(|cause: String| format!("line {number}: {cause}"))?;
    }
    Parameter::check_all(&all).map(|()| all)
}

enum LineKind {
    Parameter,
    Title,
    /// An empty row, or the header.
    Nothing,
}

fn kind_of(line: &str) -> Result<LineKind, String> {
    let line = line.to_lowercase();
    let is_gap = |it: char| it.is_whitespace() || ";,|\"'\u{feff}".contains(it);
    let words = Vec::from_iter(line.split(is_gap).filter(|word| !word.is_empty()));
    let numbers = words.iter().filter(|word| word.parse::<f64>().is_ok()).count();
    let columns =
        Vec::from_iter(words.iter().filter_map(|it| NUMBERS.iter().position(|n| n == it)));
    let kind = words.iter().position(|word| is_int(word).is_some());
    // A spreadsheet's `#VALUE!` looks like a comment, and leaves only a name and a type.
    if numbers >= 3 || kind.is_some_and(|at| numbers > 0 || at + 1 == words.len()) {
        return Ok(LineKind::Parameter);
    }
    ensure!(columns.len() < 3 || columns.is_sorted(), "the columns must be `{LINE}`");
    Ok(if words.is_empty() || columns.len() >= 2 { LineKind::Nothing } else { LineKind::Title })
}

fn parse(line: &str) -> Result<Parameter, String> {
    let mut splits = SEPARATORS.iter().map(|&separator| fields(line, separator));
    // Spaces would split a line of commas that lacks a field.
    let mut fields = splits.find(|fields| fields.len() > 3).unwrap_or_default();
    let is_number = |word: &String| number(word).is_ok();
    // A sheet may have columns of notes.
    while fields.len() > 2 + NUMBERS.len() && fields.pop_if(|last| !is_number(last)).is_some() {}
    let (head, tail) = fields.split_at(fields.len().saturating_sub(NUMBERS.len()));
    let (name, kind) = match head {
        [name @ .., kind] if !name.is_empty() && is_int(kind).is_some() => (name, is_int(kind)),
        // Fishtest's lines have no type.
        [_] if is_int(&tail[0]).is_none() => (head, None),
        [_, kind] if !is_number(kind) => return Err(format!("{kind:?} is neither int nor float")),
        _ => return Err(format!("expected `{LINE}`")),
    };
    let mut numbers = [0.0; NUMBERS.len()];
    for ((slot, column), text) in numbers.iter_mut().zip(NUMBERS).zip(tail) {
        *slot = number(text).map_err(|cause| format!("{column} {text:?} {cause}"))?;
    }
    let [value, min, max, c_end, r_end] = numbers;
    let is_whole = [value, min, max].iter().all(|it| it.fract() == 0.0);
    ensure!(kind.is_some() || is_whole, "expected `{LINE}`");
    Ok(Parameter {
        // As in the words of a match.
        name: name.join(" ").trim_start_matches("option.").replace(char::is_whitespace, " "),
        is_int: kind != Some(false),
        value,
        min,
        max,
        c_end,
        r_end,
    })
}

/// Those that are not empty.
fn fields(line: &str, separator: u8) -> Vec<String> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.has_headers(false).delimiter(separator).from_reader(line.as_bytes());
    let record = reader.into_records().next().and_then(Result::ok).unwrap_or_default();
    let is_padding = |it: char| it.is_whitespace() || ",;\"'\u{feff}".contains(it);
    let cells = record.iter().map(|cell| cell.trim_matches(is_padding));
    cells.filter(|cell| !cell.is_empty()).map(String::from).collect()
}

fn is_int(word: &str) -> Option<bool> {
    match &*word.to_ascii_lowercase() {
        "int" | "integer" | "spin" => Some(true),
        "float" | "double" | "real" => Some(false),
        _ => None,
    }
}

fn number(text: &str) -> Result<f64, &'static str> {
    let text = text.replace('\u{2212}', "-");
    if let Some((whole, decimals)) = text.trim_start_matches('-').split_once(',')
        && decimals.len() == 3
        && whole != "0"
    {
        return Err("may have decimals or thousands; write it without the comma");
    }
    let number = text.replace(',', ".").parse().ok();
    number.filter(|number: &f64| number.is_finite()).ok_or("is no number")
}

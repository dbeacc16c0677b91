//! A record keeps its date as it was written. PGN and SGF each have one spelling for it.

use jiff::Timestamp;
use jiff::civil;
use jiff::tz::Offset;

/// A year, with its month and day as far as they are known.
#[derive(Debug)]
pub(super) struct Date {
    year: i16,
    month: Option<i8>,
    day: Option<i8>,
    /// The time of day with its zone, or empty.
    pub time: String,
}

impl Date {
    /// None for what is no date, or might be either of two, as `03/04/2026`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        const SPELLINGS: [&str; 6] =
            ["%Y%m%d", "%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y"];
        let spelt = |spelling| civil::Date::strptime(spelling, text).ok();
        let named = || SPELLINGS.into_iter().find_map(spelt).filter(|date| date.year() >= 1000);
        let whole = || named().filter(|_| text.len() >= 8).map(|it| Self::of(it, String::new()));
        Self::year_first(text).or_else(|| Self::unix_time(text)).or_else(whole)
    }

    fn of(date: civil::Date, time: String) -> Self {
        Self { year: date.year(), month: Some(date.month()), day: Some(date.day()), time }
    }

    /// In seconds, as GGS has it, or in milliseconds.
    fn unix_time(text: &str) -> Option<Self> {
        let moment = match (text.len(), text.parse::<u64>().ok()? as i64) {
            (9 | 10, seconds) => Timestamp::from_second(seconds),
            (12 | 13, milliseconds) => Timestamp::from_millisecond(milliseconds),
            _ => return None,
        };
        let moment = Offset::UTC.to_datetime(moment.ok()?);
        Some(Self::of(moment.date(), format!("{} UTC", moment.time())))
    }

    /// `2026-03-04T12:00Z`, `2003.12.15_13:24:03.MET`, `2024.??.??` or Edax's `2024.0.0`.
    fn year_first(text: &str) -> Option<Self> {
        let (year, rest) = split_number(text);
        let year = year.parse().ok().filter(|_| year.len() == 4)?;
        let (month, rest) = split_part(rest)?;
        let (day, rest) = split_part(rest)?;
        civil::Date::new(year, month.unwrap_or(1), day.unwrap_or(1)).ok()?;

        let time = rest.trim_start_matches([' ', '_', 'T', '月', '日']);
        let is_time = split_number(time).1.starts_with([':', '_']);
        let is_whole = (time.is_empty() || is_time) && (month.is_some() || day.is_none());
        is_whole.then(|| Self { year, month, day, time: time.replace('_', ":") })
    }

    pub(super) fn in_pgn(&self) -> String {
        let part = |part: Option<i8>| part.map_or("??".to_owned(), |part| format!("{part:02}"));
        format!("{:04}.{}.{}", self.year, part(self.month), part(self.day))
    }

    pub(super) fn in_sgf(&self) -> String {
        self.in_pgn().trim_end_matches(['.', '?']).replace('.', "-")
    }
}

fn split_number(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '?').unwrap_or(text.len()))
}

/// Reads a month or a day after its separator. One that is left out, zero or `??` is not known.
fn split_part(text: &str) -> Option<(Option<i8>, &str)> {
    let Some(text) = text.strip_prefix(['.', '-', '/', '_', '年', '月']) else {
        return Some((None, text));
    };
    let (digits, rest) = split_number(text);
    let is_unknown = digits.trim_start_matches(['?', '0']).is_empty();
    Some((if is_unknown { None } else { Some(digits.parse().ok()?) }, rest))
}

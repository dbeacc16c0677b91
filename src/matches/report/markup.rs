//! Small pieces of HTML.

use std::fmt::Display;

use crate::board::{Color, Move, Position, Square};

/// People's text, which neither is markup nor turns the direction of what follows it.
pub(super) fn text(words: &str) -> String {
    let spell = |character: char| match character {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", u32::from(character)),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}'.into(),
        _ if character.is_control() => '\u{fffd}'.into(),
        _ => character.into(),
    };
    words.chars().map(spell).collect()
}

/// The same, set apart from its neighbours if it runs from right to left.
pub(super) fn name(words: &str) -> String {
    format!("<bdi>{}</bdi>", text(words))
}

/// `12,345`.
pub(super) fn count(number: impl Display) -> String {
    let mut digits = number.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    digits
}

/// A dash if it is not finite.
pub(super) fn figure(value: f64, decimals: i32) -> String {
    let (value, decimals) = (crate::json::rounded(value, decimals), decimals as usize);
    if value.is_finite() { format!("{value:.decimals$}").replace('-', "−") } else { "–".into() }
}

pub(super) fn duration(seconds: f64) -> String {
    let (value, unit) = if seconds < 1.0 { (1000.0 * seconds, "ms") } else { (seconds, "s") };
    let decimals = i32::from(value < 100.0) + i32::from(value < 10.0);
    if value.is_finite() { format!("{} {unit}", figure(value, decimals)) } else { "–".into() }
}

pub(super) fn section(title: &str, note: &str, body: &str) -> String {
    format!("<section><h2>{title}</h2>\n<p class=note>{note}</p>\n{body}</section>\n")
}

/// It scrolls by itself on a narrow screen, and the names stay in sight.
pub(super) fn table(class: &str, header: &[impl Display], rows: &str) -> String {
    let header = String::from_iter(header.iter().map(|it| format!("<th scope=col>{it}</th>")));
    format!(
        "<div class=scroll tabindex=0><table class={class}>\
         <thead><tr>{header}</tr></thead>\n<tbody>{rows}</tbody></table></div>\n"
    )
}

pub(super) fn row(head: &str, cells: impl IntoIterator<Item = String>) -> String {
    let cells = String::from_iter(cells.into_iter().map(|cell| format!("<td>{cell}</td>")));
    format!("<tr><th scope=row>{head}</th>{cells}</tr>\n")
}

/// The position, with a cross on the `played` move and a ring on the `best`.
pub(super) fn board(position: Position, played: Move, best: Move) -> String {
    let centre = |it: Square| format!("M{} {}", 10 * it.column() + 5, 10 * it.row() + 5);
    // A line of no length with round ends is a disc.
    let discs = |color: Color| {
        let squares = Square::all().filter(|&square| position.disc(square) == Some(color));
        String::from_iter(squares.map(|square| centre(square) + "h0"))
    };
    let [played, best] = [(played, "m-2-2 4 4m0-4-4 4"), (best, "m-2.8 0a2.8 2.8 0 1 0 0-.01")]
        .map(|(choice, shape)| match choice {
            Move::Place(square) => centre(square) + shape,
            Move::Pass => String::new(),
        });
    let grid = String::from_iter((1..8).map(|line| format!("M{0} 0v80M0 {0}h80", 10 * line)));
    let labels = String::from_iter(('a'..='h').zip(1..).map(|(column, row)| {
        let at = 10 * row - 5;
        format!("<text x={at} y=-3>{column}</text><text x=-3 y={at}>{row}</text>")
    }));
    format!(
        "<svg class=board viewBox='-6 -6 86 86' role=img aria-label='{position}'>\
         <rect width=80 height=80 rx=1 /><path class=lines d='{grid}'/>{labels}\
         <path class=black d='{}'/><path class=white d='{}'/>\
         <path class=played d='{played}'/><path class=best d='{best}'/></svg>",
        discs(Color::Black),
        discs(Color::White)
    )
}

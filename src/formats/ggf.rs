//! GGF, the format of the Generic Game Server and of NBoard.

use std::fmt;
use std::time::Duration;

use super::tree::Tree;
use super::{FormatError, Record, play_as};
use crate::board::{Color, Game, Move, Position};

/// A game with what GGF says about its players and their thinking. It prints as one line of GGF.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GgfGame {
    pub game: Game,
    pub black: GgfPlayer,
    pub white: GgfPlayer,
    /// One for each of the game's plies, passes included. Those at the end may be left out.
    pub notes: Vec<MoveNote>,
    /// The `RE` tag, such as `+64.000:t`. Without it, Black's margin is written, or `?`.
    pub result: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct GgfPlayer {
    pub name: String,
    /// The clock at the start of the game.
    pub clock: Option<GgfClock>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GgfClock {
    pub main: Duration,
    pub increment: Duration,
}

/// What may follow a move: `f5/1.50/0.25`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MoveNote {
    /// In discs, for the mover.
    pub score: Option<f64>,
    pub time: Option<Duration>,
}

/// Reads the first game of `text`.
pub(crate) fn parse(text: &str) -> Result<GgfGame, FormatError> {
    read(&Tree::parse(text)?)
}

pub(super) fn is_ggf(tree: &Tree) -> bool {
    match tree.get("GM") {
        Some(game) => game.contains(char::is_alphabetic),
        None => tree.get("BO").or(tree.get("TY")).is_some(),
    }
}

pub(super) fn read(tree: &Tree) -> Result<GgfGame, FormatError> {
    check_rules(tree)?;
    let mut game = Game::new(tree.get("BO").map_or(Ok(Position::START), parse_board)?);
    let mut notes = Vec::new();
    for (name, value) in tree.properties() {
        let side = match name {
            "B" => Color::Black,
            "W" => Color::White,
            _ => continue,
        };
        let (choice, note) = split_move(value);
        let plies_before = game.plies().len();
        play_as(&mut game, side, choice.parse())?;
        if game.plies().len() > plies_before {
            notes.resize(game.plies().len() - 1, MoveNote::default());
            notes.push(note);
        }
    }
    let player = |name, clocks: [&str; 3]| GgfPlayer {
        name: tree.get(name).unwrap_or_default().to_owned(),
        clock: clocks.iter().find_map(|clock| tree.get(clock)).and_then(parse_clock),
    };
    let (black, white) = (player("PB", ["TB", "TI", "BT"]), player("PW", ["TW", "TI", "WT"]));
    Ok(GgfGame { game, black, white, notes, result: tree.get("RE").map(str::to_owned) })
}

/// Refuses other games, other boards and anti-Reversi, whose moves would be legal but misjudged.
fn check_rules(tree: &Tree) -> Result<(), FormatError> {
    let game = tree.get("GM").unwrap_or("Othello");
    if !["othello", "reversi"].iter().any(|name| game.eq_ignore_ascii_case(name)) {
        return Err(FormatError::unexpected(game, "the game Othello"));
    }
    let kind = tree.get("TY").unwrap_or_default();
    let size = kind.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
    if size.is_some_and(|size| size != "8") || kind.contains('a') {
        return Err(FormatError::unexpected(kind, "the usual rules on a board of size 8"));
    }
    Ok(())
}

fn parse_board(value: &str) -> Result<Position, FormatError> {
    let cells = value.trim_start_matches(|c: char| c.is_ascii_digit());
    if value.strip_suffix(cells) != Some("8") {
        return Err(FormatError::unexpected(value, "a board of size 8"));
    }
    Ok(cells.parse()?)
}

/// Splits `f5/1.50/0.25` into the move and its note. A note that makes no sense is left out.
pub(crate) fn split_move(text: &str) -> (&str, MoveNote) {
    let mut fields = text.split('/').map(str::trim);
    let choice = fields.next().unwrap_or_default();
    let score = fields.next().and_then(parse_number);
    (choice, MoveNote { score, time: fields.next().and_then(parse_time) })
}

/// Reads `main/increment/grace`, where each time may be followed by a comma and a move count.
fn parse_clock(text: &str) -> Option<GgfClock> {
    let mut times = text.split('/').map(|field| field.split(',').next().and_then(parse_time));
    Some(GgfClock { main: times.next()??, increment: times.next().flatten().unwrap_or_default() })
}

/// Reads `[[hours:]minutes:]seconds`.
fn parse_time(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + parse_number(part)?));
    Duration::try_from_secs_f64(seconds?).ok()
}

/// NBoard writes a decimal comma where its user's locale has one.
fn parse_number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

impl From<GgfGame> for Record {
    fn from(GgfGame { game, black, white, .. }: GgfGame) -> Self {
        Self { names: [black.name, white.name], ..game.into() }
    }
}

impl fmt::Display for GgfGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (black, white) = (escaped(&self.black.name), escaped(&self.white.name));
        write!(f, "(;GM[Othello]PC[Outflank]PB[{black}]PW[{white}]RE[{}]", self.result_tag())?;
        self.write_clocks(f)?;
        write!(f, "TY[8]BO[8 {}]", self.game.start().to_string().replace('X', "*"))?;
        for (index, &(position, choice)) in self.game.plies().iter().enumerate() {
            let side = if position.side_to_move() == Color::Black { 'B' } else { 'W' };
            let choice = if choice == Move::Pass { "PA".to_owned() } else { choice.to_string() };
            write!(f, "{side}[{choice}{}]", self.notes.get(index).copied().unwrap_or_default())?;
        }
        f.write_str(";)")
    }
}

impl GgfGame {
    fn result_tag(&self) -> String {
        let end = self.game.position();
        match &self.result {
            Some(result) => escaped(result),
            None if end.is_over() => format!("{:+}.000", end.final_score(Color::Black).0),
            None => "?".to_owned(),
        }
    }

    fn write_clocks(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (black, white) = (self.black.clock, self.white.clock);
        let tags: &[_] =
            if black == white { &[("TI", black)] } else { &[("TB", black), ("TW", white)] };
        tags.iter().try_for_each(|(name, clock)| match clock {
            Some(clock) => write!(f, "{name}[{clock}]"),
            None => Ok(()),
        })
    }
}

impl fmt::Display for GgfClock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&minutes_and_seconds(self.main))?;
        if !self.increment.is_zero() {
            write!(f, "/{}", minutes_and_seconds(self.increment))?;
        }
        Ok(())
    }
}

impl fmt::Display for MoveNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = self.score.map(|score| format!("{score:.2}")).unwrap_or_default();
        match self.time {
            Some(time) => write!(f, "/{score}/{:.3}", time.as_secs_f64()),
            None if score.is_empty() => Ok(()),
            None => write!(f, "/{score}"),
        }
    }
}

fn minutes_and_seconds(time: Duration) -> String {
    let whole = format!("{:02}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
    match time.subsec_millis() {
        0 => whole,
        millis => format!("{whole}.{millis:03}"),
    }
}

/// GGF has no escapes, so what could end a value, a game or a line is swapped for a look-alike.
fn escaped(text: &str) -> String {
    let swap = |character: char| match character {
        '[' => '{',
        ']' => '}',
        ';' => ',',
        '\\' => '/',
        _ if character.is_control() => ' ',
        _ => character,
    };
    text.chars().map(swap).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::BEFORE_PASS;

    fn clock(main: f64, increment: f64) -> Option<GgfClock> {
        let [main, increment] = [main, increment].map(Duration::from_secs_f64);
        Some(GgfClock { main, increment })
    }

    #[test]
    fn clocks_and_notes_are_read_in_every_spelling() {
        let read =
            parse("(;GM[Othello]TI[05:00/2/02:00]B[F5/1,50/0.25]W[d6//1:02]B[c3];)").unwrap();
        assert_eq!([read.black.clock, read.white.clock], [clock(300.0, 2.0); 2]);
        let notes: Vec<_> = read.notes.iter().map(MoveNote::to_string).collect();
        assert_eq!(notes, ["/1.50/0.250", "//62.000", ""]);

        let read = parse("(;GM[Othello]BT[00:01:00]TW[1:00:00,N30//2:00];)").unwrap();
        assert_eq!([read.black.clock, read.white.clock], [clock(60.0, 0.0), clock(3600.0, 0.0)]);
        assert_eq!(read.game, Game::default());
        assert_eq!(parse("(;GM[Othello]TI[1e400]TB[-1];)").unwrap().black.clock, None);
    }

    #[test]
    fn a_written_game_reads_back() {
        let game: Game = format!("{BEFORE_PASS}b2").parse().unwrap();
        let note = MoveNote { score: Some(-1.25), time: Some(Duration::from_millis(250)) };
        let written = GgfGame {
            notes: vec![note; game.plies().len()],
            game,
            black: GgfPlayer { name: "Émile".into(), clock: clock(61.5, 0.25) },
            white: GgfPlayer { name: String::new(), clock: clock(900.0, 0.0) },
            result: Some("-64.000:t".into()),
        };
        assert_eq!(parse(&written.to_string()).unwrap(), written);
    }

    #[test]
    fn a_name_cannot_break_out_of_its_tag() {
        let black = GgfPlayer { name: "a]B[f5];)\n\\".into(), clock: None };
        let read = parse(&GgfGame { black, ..GgfGame::default() }.to_string()).unwrap();
        assert_eq!((read.black.name.as_str(), read.game), ("a}B{f5},) /", Game::default()));
    }

    #[test]
    fn the_result_is_blacks_margin() {
        let game = "d3c3b3d2e1d6d7e3f4".parse().unwrap();
        assert!(GgfGame { game, ..GgfGame::default() }.to_string().contains("RE[+64.000]"));
        assert!(GgfGame::default().to_string().contains("RE[?]"));
    }
}

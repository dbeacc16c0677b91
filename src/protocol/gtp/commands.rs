//! The table of GTP's commands.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::record::{Record, turn_of};
use super::{Gtp, rules};
use crate::board::{Game, Move};
use crate::cli::play::diagram;
use crate::engine::OptionSpec;
use crate::formats::sgf;
use crate::protocol::session::Session;
use crate::protocol::task::{Purpose, Request};
use crate::protocol::words::{Words, read_game};
use crate::protocol::{ENGINE_NAME, ENGINE_VERSION};

const GAME_NAME: &str = "Othello";
const LARGEST_SGF_BYTES: u64 = 1 << 20;

/// Gives the text of the reply. If it starts a search, the reply waits for the move instead.
type Handler = fn(&mut Gtp, &mut Session, Words<'_>) -> Result<String>;

const COMMANDS: [(&str, Handler); 31] = [
    ("protocol_version", |_, _, _| Ok("2".into())),
    ("name", |_, _, _| Ok(ENGINE_NAME.into())),
    ("version", |_, _, _| Ok(ENGINE_VERSION.into())),
    ("known_command", |_, _, words| Ok(handler(words.0).is_some().to_string())),
    ("list_commands", |_, _, _| Ok(COMMANDS.map(|(name, _)| name).join("\n"))),
    ("quit", quit),
    ("list_games", |_, _, _| Ok(GAME_NAME.into())),
    ("set_game", set_game),
    ("boardsize", set_board_size),
    ("clear_board", clear_board),
    ("komi", |_, _, mut words| words.real("komi").map(|_| String::new())),
    ("play", play),
    ("genmove", |gtp, session, words| generate_move(gtp, session, words, true)),
    ("reg_genmove", |gtp, session, words| generate_move(gtp, session, words, false)),
    ("undo", |gtp, session, _| gtp.record.undo(&mut session.game).map(nothing)),
    ("time_settings", |gtp, _, words| gtp.clocks.time_settings(words).map(nothing)),
    ("kgs-time_settings", |gtp, _, words| gtp.clocks.kgs_time_settings(words).map(nothing)),
    ("time_left", |gtp, _, words| gtp.clocks.time_left(words).map(nothing)),
    ("final_score", |_, session, _| rules::final_score(session.game.position())),
    ("showboard", |_, session, _| Ok(format!("\n{}", diagram::plain(session.game.position())))),
    ("loadsgf", load_sgf),
    ("gogui-interrupt", |_, _, _| Ok(String::new())),
    ("gogui-rules_game_id", |_, _, _| Ok(GAME_NAME.into())),
    ("gogui-rules_board_size", |_, _, _| Ok("8".into())),
    ("gogui-rules_side_to_move", |_, session, _| Ok(side_to_move(session))),
    ("gogui-rules_legal_moves", |_, session, _| Ok(rules::legal_moves(session.game.position()))),
    ("gogui-rules_board", |_, session, _| Ok(rules::board(session.game.position()))),
    ("gogui-rules_final_result", |_, session, _| Ok(rules::result(session.game.position()))),
    ("outflank-position", position),
    ("outflank-confidence", |_, session, words| option(session, "confidence", words.0)),
    ("outflank-option", |_, session, mut words| option(session, words.word("the name")?, words.0)),
];

pub(super) fn handler(name: &str) -> Option<Handler> {
    let entry = COMMANDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    entry.map(|&(_, handler)| handler)
}

fn nothing((): ()) -> String {
    String::new()
}

fn side_to_move(session: &Session) -> String {
    session.game.position().side_to_move().to_string()
}

fn quit(_: &mut Gtp, session: &mut Session, _: Words<'_>) -> Result<String> {
    session.has_quit = true;
    Ok(String::new())
}

fn set_game(_: &mut Gtp, _: &mut Session, Words(name): Words<'_>) -> Result<String> {
    let is_ours = [GAME_NAME, "Reversi"].iter().any(|ours| ours.eq_ignore_ascii_case(name));
    ensure!(is_ours, "unsupported game");
    Ok(String::new())
}

fn set_board_size(gtp: &mut Gtp, session: &mut Session, mut words: Words<'_>) -> Result<String> {
    ensure!(words.whole::<u64>("the size")? == 8, "unacceptable size");
    clear_board(gtp, session, words)
}

fn clear_board(gtp: &mut Gtp, session: &mut Session, _: Words<'_>) -> Result<String> {
    session.new_game();
    gtp.record = Record::default();
    gtp.clocks.restart();
    Ok(String::new())
}

fn play(gtp: &mut Gtp, session: &mut Session, mut words: Words<'_>) -> Result<String> {
    let (color, choice) = (words.color()?, words.word("the move")?.parse()?);
    words.finish()?;
    gtp.record.play(&mut session.game, color, choice).context("illegal move").map(nothing)
}

fn generate_move(
    gtp: &mut Gtp,
    session: &mut Session,
    mut words: Words<'_>,
    plays_result: bool,
) -> Result<String> {
    let color = words.color()?;
    let Some(position) = turn_of(color, session.game.position())? else {
        if plays_result {
            gtp.record.play(&mut session.game, color, Move::Pass)?;
        }
        return Ok(Move::Pass.to_string());
    };
    let limits = session.standing_limits(gtp.clocks.for_search(color));
    session.start(Request { position, limits, purpose: Purpose::Play })?;
    gtp.plays_result = plays_result;
    Ok(String::new())
}

/// `loadsgf FILE [N]` sets up the position before move N, or after the last.
fn load_sgf(gtp: &mut Gtp, session: &mut Session, Words(arguments): Words<'_>) -> Result<String> {
    let numbered = arguments.rsplit_once(char::is_whitespace);
    let numbered = numbered.and_then(|(path, number)| Some((path.trim(), number.parse().ok()?)));
    let (path, move_number) = numbered.unwrap_or((arguments, usize::MAX));
    session.game = read_sgf(Path::new(path)).context("cannot load file")?;
    gtp.record = Record::of(&session.game);
    gtp.record.keep(&mut session.game, move_number.saturating_sub(1));
    Ok(side_to_move(session))
}

fn read_sgf(path: &Path) -> Result<Game> {
    // A pipe or a device might never end.
    ensure!(path.is_file(), "{path:?} is not a file");
    let mut bytes = Vec::new();
    if File::open(path)?.take(LARGEST_SGF_BYTES + 1).read_to_end(&mut bytes)? as u64
        > LARGEST_SGF_BYTES
    {
        bail!("{path:?} is larger than 1 MiB");
    }
    Ok(sgf::parse(&String::from_utf8_lossy(&bytes))?)
}

fn position(gtp: &mut Gtp, session: &mut Session, Words(setup): Words<'_>) -> Result<String> {
    if setup.is_empty() {
        return Ok(session.game.position().to_string());
    }
    session.game = read_game(setup)?;
    gtp.record = Record::of(&session.game);
    Ok(String::new())
}

/// Sets the option, or shows it if no value is given.
fn option(session: &mut Session, name: &str, value: &str) -> Result<String> {
    match OptionSpec::named(name) {
        Some(spec) if value.is_empty() => Ok((spec.get)(session.options())),
        _ => session.set_option(name, value).map(nothing),
    }
}

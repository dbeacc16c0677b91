//! The table of GTP's commands.

use std::path::Path;

use super::history::{History, turn_of};
use super::state::{Gtp, PendingReply};
use super::{analysis, rules};
use crate::board::Move;
use crate::engine::{OptionKind, OptionSpec, Options};
use crate::formats::diagram;
use crate::protocol::context::{Context, SearchRequest};
use crate::protocol::dialect::{ENGINE_NAME, ENGINE_VERSION};
use crate::protocol::error::{CommandError, Result};
use crate::protocol::words::{Words, read_game};

const GAME_NAME: &str = "Othello";

/// Gives the text of the reply. If it starts a search, the reply waits for its result instead.
type Handler = fn(&mut Gtp, &mut Context, Words<'_>) -> Result<String>;

const COMMANDS: [(&str, Handler); 35] = [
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
    ("komi", |_, _, mut words| words.number("komi").map(|_| String::new())),
    ("play", play),
    ("genmove", |gtp, context, words| generate_move(gtp, context, words, PendingReply::PlayMove)),
    ("reg_genmove", |gtp, context, words| {
        generate_move(gtp, context, words, PendingReply::NameMove)
    }),
    ("undo", |gtp, context, _| gtp.history.undo(&mut context.game).map(nothing)),
    ("time_settings", |gtp, _, words| gtp.clocks.time_settings(words).map(nothing)),
    ("kgs-time_settings", |gtp, _, words| gtp.clocks.kgs_time_settings(words).map(nothing)),
    ("time_left", |gtp, _, words| gtp.clocks.time_left(words).map(nothing)),
    ("final_score", |_, context, _| rules::final_score(context.game.position())),
    ("showboard", |_, context, _| Ok(format!("\n{}", diagram::plain(context.game.position())))),
    ("loadsgf", load_sgf),
    ("printsgf", |gtp, context, words| gtp.loaded.print(context, words.0)),
    ("gogui-analyze_commands", |_, _, _| Ok(analysis::GOGUI_MENU.into())),
    ("gogui-interrupt", |_, _, _| Ok(String::new())),
    ("gogui-rules_game_id", |_, _, _| Ok(GAME_NAME.into())),
    ("gogui-rules_board_size", |_, _, _| Ok("8".into())),
    ("gogui-rules_side_to_move", |_, context, _| Ok(side_to_move(context))),
    ("gogui-rules_legal_moves", |_, context, _| Ok(rules::legal_moves(context.game.position()))),
    ("gogui-rules_board", |_, context, _| Ok(rules::board(context.game.position()))),
    ("gogui-rules_final_result", |_, context, _| Ok(rules::result(context.game.position()))),
    ("outflank-scores", |gtp, context, words| analyze(gtp, context, words, PendingReply::Scores)),
    ("outflank-line", |gtp, context, words| analyze(gtp, context, words, PendingReply::BestLine)),
    ("outflank-position", position),
    ("outflank-confidence", |_, context, words| option(context, "confidence", words.0)),
    ("outflank-option", |_, context, mut words| match words.optional() {
        Some(name) => option(context, name, words.0),
        None => Ok(all_options(context.options())),
    }),
];

pub(super) fn handler(name: &str) -> Option<Handler> {
    let entry = COMMANDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    entry.map(|&(_, handler)| handler)
}

fn nothing((): ()) -> String {
    String::new()
}

fn side_to_move(context: &Context) -> String {
    context.game.position().side_to_move().to_string()
}

fn quit(_: &mut Gtp, context: &mut Context, _: Words<'_>) -> Result<String> {
    context.has_quit = true;
    Ok(String::new())
}

fn set_game(_: &mut Gtp, _: &mut Context, Words(name): Words<'_>) -> Result<String> {
    let is_ours = [GAME_NAME, "Reversi"].iter().any(|ours| ours.eq_ignore_ascii_case(name));
    is_ours.then(String::new).ok_or(CommandError::Plain("unsupported game"))
}

fn set_board_size(gtp: &mut Gtp, context: &mut Context, mut words: Words<'_>) -> Result<String> {
    if words.integer::<u64>("the size")? != 8 {
        return Err(CommandError::Plain("unacceptable size"));
    }
    clear_board(gtp, context, words)
}

fn clear_board(gtp: &mut Gtp, context: &mut Context, _: Words<'_>) -> Result<String> {
    context.new_game();
    gtp.history = History::default();
    gtp.loaded.forget();
    gtp.clocks.restart();
    Ok(String::new())
}

fn play(gtp: &mut Gtp, context: &mut Context, mut words: Words<'_>) -> Result<String> {
    let (color, choice) = (words.color()?, words.word("the move")?.parse()?);
    words.finish()?;
    gtp.history
        .play(&mut context.game, color, choice)
        .map_err(|cause| cause.prefixed("illegal move"))?;
    if choice != Move::Pass {
        gtp.clocks.note_clients_move(color);
    }
    Ok(String::new())
}

fn generate_move(
    gtp: &mut Gtp,
    context: &mut Context,
    mut words: Words<'_>,
    pending: PendingReply,
) -> Result<String> {
    let color = words.color()?;
    let Some(position) = turn_of(color, context.game.position())? else {
        if pending == PendingReply::PlayMove {
            gtp.history.play(&mut context.game, color, Move::Pass)?;
        }
        return Ok(Move::Pass.to_string());
    };
    context.start(SearchRequest::to_play(position, context.standing_limits(gtp.clocks.of(color))));
    gtp.pending = pending;
    Ok(String::new())
}

/// `[COLOR]`, which is needed only to look past a forced pass. No clock runs meanwhile.
fn analyze(
    gtp: &mut Gtp,
    context: &mut Context,
    mut words: Words<'_>,
    pending: PendingReply,
) -> Result<String> {
    let now = context.game.position();
    let color = if words.peek().is_some() { words.color()? } else { now.side_to_move() };
    words.finish()?;
    let position = match turn_of(color, now)? {
        None if color != now.side_to_move() && !now.is_over() => {
            return Err(CommandError::TurnOf(!color));
        }
        turn => turn.unwrap_or(now),
    };
    let lines = if pending == PendingReply::Scores { Options::ALL_MOVES } else { 1 };
    context.start(SearchRequest::to_analyze(position, context.standing_limits(None).lines(lines)));
    gtp.pending = pending;
    Ok(String::new())
}

/// `loadsgf FILE [N]` sets up the position before move N, or after the last.
fn load_sgf(gtp: &mut Gtp, context: &mut Context, Words(arguments): Words<'_>) -> Result<String> {
    let numbered = arguments.rsplit_once(char::is_whitespace);
    let numbered = numbered.and_then(|(path, number)| Some((path.trim(), number.parse().ok()?)));
    let (path, move_number) = numbered.unwrap_or((arguments, usize::MAX));
    context.game =
        gtp.loaded.load(Path::new(path)).map_err(|cause| cause.prefixed("cannot load file"))?;
    gtp.history = History::of(&context.game);
    gtp.history.keep(&mut context.game, move_number.saturating_sub(1));
    Ok(side_to_move(context))
}

fn position(gtp: &mut Gtp, context: &mut Context, Words(setup): Words<'_>) -> Result<String> {
    if setup.is_empty() {
        return Ok(context.game.position().to_string());
    }
    context.game = read_game(setup)?;
    gtp.loaded.forget();
    gtp.history = History::of(&context.game);
    Ok(String::new())
}

/// Sets the option, or shows it if no value is given.
fn option(context: &mut Context, name: &str, value: &str) -> Result<String> {
    match OptionSpec::named(name) {
        Some(spec) if value.is_empty() => Ok((spec.get)(context.options())),
        _ => context.set_option(name, value).map(nothing),
    }
}

/// A line for each option, with the kind of field that GoGui gives it in its dialog.
fn all_options(options: &Options) -> String {
    let describe = |spec: &OptionSpec| {
        let field = match spec.kind {
            OptionKind::Choice(names) => format!("list/{}", names.join("/")),
            OptionKind::Number(_) | OptionKind::Text => "string".into(),
        };
        format!("[{field}] {} {}", spec.flag, (spec.get)(options))
    };
    Options::SPECS.iter().map(describe).collect::<Vec<_>>().join("\n")
}

//! The players' figures for people.

use std::io;

use crate::cli::output::{print_line, table};
use crate::review::{Mistake, MoveStats, Phase, PlayerSummary, Summary};

pub(super) fn print(summary: &Summary) -> io::Result<()> {
    let players = summary.players();
    if players.is_empty() {
        return Ok(());
    }
    let mut figures = table(&[
        "player",
        "games",
        "W-D-L",
        "moves",
        "best",
        "?",
        "??",
        "mean loss",
        "opening",
        "midgame",
        "endgame",
    ]);
    figures.add_rows(players.iter().map(|player| row(player)));
    print_line(figures.trim_fmt())?;

    for player in players.iter().filter(|player| !player.worst.is_empty()) {
        print_line(format_args!("\nWorst moves of {}:", player.name))?;
        player.worst.iter().try_for_each(print_mistake)?;
        if !player.repeated().is_empty() {
            print_line("Made more than once:")?;
            player.repeated().into_iter().try_for_each(print_mistake)?;
        }
    }
    Ok(())
}

fn row(player: &PlayerSummary) -> Vec<String> {
    let PlayerSummary { name, games, wins, draws, losses, total, .. } = player;
    let mean = |stats: MoveStats| stats.mean_loss().map_or("-".into(), |loss| format!("{loss:.2}"));
    let best = (100 * total.best_moves + total.moves / 2).checked_div(total.moves);
    let counts = [
        name.clone(),
        games.to_string(),
        format!("{wins}-{draws}-{losses}"),
        total.moves.to_string(),
        best.map_or("-".into(), |percent| format!("{percent}%")),
        total.mistakes.to_string(),
        total.blunders.to_string(),
        mean(*total),
    ];
    counts.into_iter().chain(Phase::ALL.map(|phase| mean(player.in_phase(phase)))).collect()
}

fn print_mistake(Mistake { games, judgement, .. }: &Mistake) -> io::Result<()> {
    let times = match games.len() {
        1 => String::new(),
        count => format!(" ({count} times)"),
    };
    let lesson = judgement.lesson().unwrap_or_default();
    print_line(format_args!("  game {}, ply {}{times}: {lesson}", games[0], judgement.ply))
}

//! The text of NBoard's replies. Its parser opens a dialog for any that it cannot read.

use std::time::Duration;

use crate::board::{Color, Move};
use crate::search::{Line, Report};

pub(super) fn chosen_move(report: &Report) -> String {
    match report.best_move() {
        Some(choice @ Move::Place(_)) => {
            let (discs, seconds) = (report.score().discs(), report.elapsed().as_secs_f64());
            format!("=== {}/{discs:.2}/{seconds:.3}", spell(&choice))
        }
        // NBoardLocalGameServer crashes on a pass with a score.
        Some(Move::Pass) | None => "=== PA".into(),
    }
}

/// A line for each scored move, of the `kind` `search` or `book`. The book has no games to count,
/// and the form has no room to mark a mere prior.
pub(super) fn hint_lines(kind: &str, report: &Report) -> String {
    let describe = |line: &Line| {
        let moves = line.moves().iter().map(spell).collect::<Vec<_>>().join("-");
        format!("{kind} {moves} {:.2} 0 {}", line.score().discs(), depth(report, line))
    };
    let scored = report.lines().iter().filter(|line| !line.is_prior());
    scored.map(describe).collect::<Vec<_>>().join("\n")
}

/// Unlike every other score, this one is Black's.
pub(super) fn analysis(plies: usize, report: &Report) -> String {
    let is_black = report.position.side_to_move() == Color::Black;
    let score = if is_black { report.score() } else { -report.score() };
    format!("analysis {plies} {:.2}", score.discs())
}

pub(super) fn node_stats(nodes: u64, elapsed: Duration) -> String {
    format!("nodestats {nodes} {:.3}", elapsed.as_secs_f64())
}

/// NBoard takes `100%` for exact, and any other depth with a percentage for a probable solve. Its
/// column has room for four characters.
fn depth(report: &Report, line: &Line) -> String {
    if line.score().is_exact() {
        "100%".into()
    } else if report.reaches_end() {
        format!("{}%", report.confidence().percent().floor().min(99.0))
    } else {
        report.depth().to_string()
    }
}

fn spell(choice: &Move) -> String {
    choice.to_string()[..2].to_uppercase()
}

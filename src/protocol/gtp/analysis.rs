//! What the engine makes of a position, in the forms that GoGui draws on its board.

use crate::board::Move;
use crate::search::{Line, Report};

/// GoGui's menu of analyze commands: how to show the reply, the label, and the command.
pub(super) const GOGUI_MENU: &str = "\
pspairs/Move Scores/outflank-scores
var/Best Line/outflank-line
param/Options/outflank-option
string/Show Board/showboard
string/Position/outflank-position";

/// Each move with its score, best first. The form has no room to mark a mere prior.
pub(super) fn scores(report: &Report) -> String {
    let scored = report.lines().iter().filter(|line| !line.is_prior());
    Vec::from_iter(scored.map(|line| format!("{} {}", line.first_move(), line.score()))).join("\n")
}

/// The best move and the expected play after it.
pub(super) fn best_line(report: &Report) -> String {
    let moves = report.lines().first().map_or(&[][..], Line::moves);
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

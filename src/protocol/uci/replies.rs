//! The text of `option`, `info` and `bestmove` lines.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::board::Move;
use crate::engine::{OptionKind, OptionSpec, Options};
use crate::score::Score;
use crate::search::{Bound, Chances, Level, Line, Report};

pub(super) const LEVEL: &str = "level";
/// A spin has no word for `auto`. Nor can a real level stand for it: GUIs send back the defaults
/// that they were told, and that would cap every clock.
pub(super) const NO_LEVEL: u32 = 0;

/// What `info` lines show.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Detail {
    /// How many of the best moves.
    pub multipv: usize,
    pub chances: bool,
    pub range: bool,
}

/// The line that announces an option, if UCI lists it. Its default is the value in force.
pub(super) fn option(spec: &OptionSpec, options: &Options) -> Option<String> {
    let value = (spec.get)(options);
    let kind = match &spec.kind {
        OptionKind::Number(range) if spec.flag == LEVEL => {
            let level = options.level.map_or(NO_LEVEL, Level::number);
            format!("spin default {level} min {NO_LEVEL} max {}", range.end())
        }
        OptionKind::Number(range) => {
            format!("spin default {value} min {} max {}", range.start(), range.end())
        }
        OptionKind::Choice(names) => format!("combo default {value} var {}", names.join(" var ")),
        OptionKind::Text => format!("string default {value}"),
    };
    Some(format!("option name {} type {kind}", spec.uci?))
}

/// One `info` line for each of the best moves, or a single one for a finished game. A search for
/// a varied move scores more of them than `MultiPV` asks to see.
pub(super) fn info(report: &Report, detail: Detail) -> String {
    let head = format!("info depth {} confidence {}", report.depth(), report.confidence());
    let node_stats = node_stats(report.nodes(), report.elapsed());
    if report.lines().is_empty() {
        let wdl_and_range = wdl_and_range(report.chances(), report.range(), detail);
        return format!("{head} {}{wdl_and_range} {node_stats}", score(report.score()));
    }
    let describe = |(rank, line): (usize, &Line)| {
        let (score, bound, samples) = (score(line.score()), bound(line), samples(line));
        let wdl_and_range = wdl_and_range(line.chances(), line.range(), detail);
        let moves: Vec<_> = line.moves().iter().map(Move::to_string).collect();
        let moves = moves.join(" ");
        format!(
            "{head} multipv {rank} {score}{bound}{wdl_and_range}{samples} {node_stats} pv {moves}"
        )
    };
    (1..=detail.multipv).zip(report.lines()).map(describe).collect::<Vec<_>>().join("\n")
}

pub(super) fn node_stats(nodes: u64, elapsed: Duration) -> String {
    let nodes_per_second = u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1);
    format!("nodes {nodes} nps {nodes_per_second} time {}", elapsed.as_millis())
}

pub(super) fn best_move(report: &Report, with_reply: bool) -> String {
    match report.lines().first().map_or(&[][..], Line::moves) {
        [] => "bestmove none".into(),
        [best, reply, ..] if with_reply => format!("bestmove {best} ponder {reply}"),
        [best, ..] => format!("bestmove {best}"),
    }
}

fn score(score: Score) -> String {
    format!("score cp {}{}", score.value.0, if score.is_exact() { " exact" } else { "" })
}

fn bound(line: &Line) -> &'static str {
    match line.bound {
        None => "",
        Some(Bound::AtLeast) => " lowerbound",
        Some(Bound::AtMost) => " upperbound",
    }
}

fn wdl_and_range(chances: Chances, range: RangeInclusive<i32>, detail: Detail) -> String {
    let [win, draw, loss] = chances.in_parts_of(1000);
    let wdl = detail.chances.then(|| format!(" wdl {win} {draw} {loss}"));
    let range = detail.range.then(|| format!(" range {} {}", range.start(), range.end()));
    wdl.into_iter().chain(range).collect()
}

fn samples(line: &Line) -> String {
    line.samples.map_or_else(String::new, |samples| match samples.win_rate {
        Some(percent) => format!(" visits {} winrate {percent:.1}", samples.visits),
        None => " visits 0 prior".into(),
    })
}

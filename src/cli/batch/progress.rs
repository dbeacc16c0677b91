//! One line on a terminal's stderr that shows how the current search is getting on.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::check;
use crate::search::{Event, Report};

/// Output that comes faster than this is progress enough, and a line beside it would flicker.
const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) struct Progress {
    stderr_is_terminal: bool,
    stdout_is_terminal: bool,
    silent_since: Instant,
    shown: Option<ProgressBar>,
}

impl Progress {
    pub(crate) fn new() -> Self {
        Self {
            stderr_is_terminal: io::stderr().is_terminal(),
            stdout_is_terminal: io::stdout().is_terminal(),
            silent_since: Instant::now(),
            shown: None,
        }
    }

    /// An observer of searches that shows `label` and the last finished depth.
    pub(crate) fn observer(&mut self, label: String) -> impl FnMut(Event<'_>) + Send {
        let mut finding = String::new();
        move |event| {
            if !self.stderr_is_terminal {
                return;
            }
            let (nodes, elapsed) = match event {
                Event::Finished(report) => {
                    finding = describe(report);
                    (report.nodes(), report.elapsed())
                }
                Event::Progress { nodes, elapsed } => (nodes, elapsed),
            };
            let (nodes, seconds) = (HumanCount(nodes), elapsed.as_secs());
            self.show(format!("{label}: {finding}{nodes} nodes, {seconds} s"));
        }
    }

    /// Clears the line if stdout shares the screen with it.
    pub(crate) fn make_way_for_output(&mut self) {
        if self.stdout_is_terminal {
            self.clear();
        }
    }

    pub(crate) fn clear(&mut self) {
        self.silent_since = Instant::now();
        self.hide();
    }

    /// Clears the line, which comes back with the next news unless there is output before that.
    pub(crate) fn hide(&mut self) {
        if let Some(line) = self.shown.take() {
            line.finish_and_clear();
        }
    }

    fn show(&mut self, message: String) {
        if self.silent_since.elapsed() >= PATIENCE {
            let style = || ProgressStyle::with_template("{wide_msg}").expect("a valid template");
            let new_line = || ProgressBar::no_length().with_style(style());
            self.shown.get_or_insert_with(new_line).set_message(message);
        }
    }
}

fn describe(report: &Report) -> String {
    report.best_move().map_or_else(String::new, |best| {
        let (score, depth, confidence) = (report.score(), report.depth(), report.confidence());
        if check::is_sampled(report) {
            return format!("{best} {score} at depth {depth}, ");
        }
        format!("{best} {score} at depth {depth} and {confidence}%, ")
    })
}

//! One line on a terminal's stderr that shows how a current search is getting on. Where stderr is no
//! terminal, a long solve logs that line now and then.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::cli::output::warn;
use crate::prover::{Forecast, SolveStatus};
use crate::{Event, Report};

/// Output that comes faster than this is progress enough, and a line beside it would flicker.
const QUIET_PERIOD: Duration = Duration::from_millis(300);
/// Of searches that run side by side, one keeps the line until it has been silent for this long.
const HOLD_TIME: Duration = Duration::from_millis(700);
const LOG_INTERVAL: Duration = Duration::from_secs(30);

pub(crate) struct Progress {
    stderr_is_terminal: bool,
    stdout_is_terminal: bool,
    screen: Mutex<Screen>,
}

struct Screen {
    silent_since: Instant,
    shown: Option<Shown>,
}

struct Shown {
    line: ProgressBar,
    label: String,
    updated: Instant,
}

impl Progress {
    pub(crate) fn new() -> Self {
        Self {
            stderr_is_terminal: io::stderr().is_terminal(),
            stdout_is_terminal: io::stdout().is_terminal(),
            screen: Mutex::new(Screen { silent_since: Instant::now(), shown: None }),
        }
    }

    /// An observer of searches that shows `label` and the last finished depth.
    pub(crate) fn observer(&self, label: String) -> impl FnMut(Event<'_>) + Send {
        self.observer_with(label, None)
    }

    /// The same, and with a `forecast` also the time that is left.
    pub(super) fn observer_with(
        &self,
        label: String,
        mut forecast: Option<Forecast>,
    ) -> impl FnMut(Event<'_>) + Send {
        let mut finding = String::new();
        move |event| {
            if !self.stderr_is_terminal && forecast.is_none() {
                return;
            }
            let (nodes, elapsed) = if let Event::Finished(report) = event {
                finding = describe(report);
                (report.nodes(), report.elapsed())
            } else if let Event::Progress { nodes, elapsed, .. } = event {
                (nodes, elapsed)
            } else {
                return;
            };
            let left = forecast.as_mut().and_then(|it| it.time_left(event));
            if !self.stderr_is_terminal && elapsed < LOG_INTERVAL {
                return;
            }
            let (nodes, seconds) = (HumanCount(nodes), elapsed.as_secs());
            // First, since a narrow terminal cuts the line short.
            let left = left.map_or_else(String::new, |left| describe_time_left(left) + ", ");
            self.tell(&label, format_args!("{left}{finding}{nodes} nodes, {seconds} s"));
        }
    }

    pub(super) fn status(&self, status: &SolveStatus) {
        self.tell("solve", describe_status(status));
    }

    fn tell(&self, label: &str, news: impl Display) {
        let mut screen = self.screen.lock();
        if self.stderr_is_terminal {
            screen.show(label, news);
        } else if screen.silent_since.elapsed() >= LOG_INTERVAL {
            screen.silent_since = Instant::now();
            warn(format_args!("{label}: {news}"));
        }
    }

    /// Clears the line if stdout shares the screen with it.
    pub(crate) fn make_way_for_output(&self) {
        if self.stdout_is_terminal {
            self.clear();
        }
    }

    pub(crate) fn clear(&self) {
        let mut screen = self.screen.lock();
        screen.silent_since = Instant::now();
        if let Some(shown) = screen.shown.take() {
            shown.line.finish_and_clear();
        }
    }
}

impl Screen {
    fn show(&mut self, label: &str, news: impl Display) {
        let is_taken = |shown: &Shown| shown.label != label && shown.updated.elapsed() < HOLD_TIME;
        if self.silent_since.elapsed() < QUIET_PERIOD || self.shown.as_ref().is_some_and(is_taken) {
            return;
        }
        let style = || ProgressStyle::with_template("{wide_msg}").expect("a valid template");
        let new_line = || ProgressBar::no_length().with_style(style());
        let line = self.shown.take().map_or_else(new_line, |shown| shown.line);
        line.set_message(format!("{label}: {news}"));
        self.shown = Some(Shown { line, label: label.to_owned(), updated: Instant::now() });
    }
}

pub(super) fn describe_status(status: &SolveStatus) -> String {
    let likely = status.likely.map(|(choice, score)| format!("likely {choice} {score:+}, "));
    let plural = if status.jobs == 1 { "" } else { "s" };
    let (lower, upper) = (status.proven.start(), status.proven.end());
    let (jobs, left) = (HumanCount(status.jobs), describe_time_left(status.time_left));
    format!("{}proven {lower:+}..{upper:+}, {jobs} job{plural}, {left}", likely.unwrap_or_default())
}

fn describe_time_left(time: Duration) -> String {
    // Far more than this overflows the rounding, and says no more.
    const MILLION_YEARS: Duration = Duration::from_hours(1_000_000 * 365 * 24);
    format!("about {} left", HumanDuration(time.min(MILLION_YEARS)))
}

fn describe(report: &Report) -> String {
    report.best_move().map_or_else(String::new, |best| {
        let (score, depth, confidence) = (report.score(), report.depth(), report.confidence());
        if report.lines()[0].samples().is_some() {
            return format!("{best} {score} at depth {depth}, ");
        }
        format!("{best} {score} at depth {depth} and {confidence}%, ")
    })
}

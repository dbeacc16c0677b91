//! The library's UCI session, and `bench`.

use std::cell::RefCell;
use std::time::Duration;

use outflank::protocol::{Protocol, Remote, Session};
use outflank::{Engine, KernelChoice, Options, bench};

use crate::host;

/// A search calls back every 15 ms so that it can be stopped. The client hears of one call in so many.
const PROGRESS_LINES_PER_POST: u32 = 32;

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(new_session());
}

pub(crate) fn obey_input() {
    let text = input();
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["bench"] => run_bench(KernelChoice::Auto),
        ["bench", "portable"] => run_bench(KernelChoice::Portable),
        _ => SESSION.with_borrow_mut(|session| session.send(&text)),
    }
}

fn input() -> String {
    String::from_utf8_lossy(&host::input()).into_owned()
}

fn new_session() -> Session {
    let mut progress_lines = 0;
    let on_reply = move |line: &str, remote: &Remote| {
        let is_progress = line.starts_with("info nodes ");
        progress_lines = if is_progress { progress_lines + 1 } else { 0 };
        if progress_lines % PROGRESS_LINES_PER_POST == 0 {
            host::post(line);
        }
        if (is_progress || line.starts_with("info depth ")) && host::listen() {
            remote.send(&input());
        }
    };
    Session::new(new_engine(Options::default()), on_reply).speaking(Protocol::Uci)
}

fn new_engine(options: Options) -> Engine {
    Engine::new(options).unwrap_or_else(|cause| panic!("{cause}"))
}

fn run_bench(kernel: KernelChoice) {
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for part in bench::run(kernel).unwrap_or_else(|cause| panic!("{cause}")) {
        (nodes, time) = (nodes + part.nodes, time + part.elapsed);
    }
    host::post(&format!("{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64()));
}

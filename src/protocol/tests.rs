//! Properties that every dialect has, on seeded scripts of good, bad and mangled lines.

use std::io::Cursor;
use std::sync::mpsc;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::context::Context;
use super::{Protocol, Remote, Session};
use crate::board::samples::{BEFORE_PASS, FORCED_PASS};
use crate::board::{Position, Square};
use crate::engine::{Engine, Options};
use crate::search::Limits;

/// Only a hang takes this long, however busy the machine is.
const TIMEOUT: Duration = Duration::from_secs(60);

/// Lines with gaps: `{n}` takes a number, `{m}` a move, `{c}` a colour, `{p}` a position, `{t}` a
/// transcript and `{o}` an option. Every search that they can start is short, or is unbounded and
/// so is stopped by the end of input.
fn templates(protocol: Protocol) -> Vec<&'static str> {
    let lines = match protocol {
        Protocol::Uci => {
            "uci|ugi|isready|ucinewgame|stop|ponderhit|d|query result|query {n}|go|go infinite|\
             go ponder movetime {n}|go depth {n}|go solve nodes 300|go nodes {n}|\
             go mate {n} searchmoves {m} {m}|\
             go btime {n} wtime {n} binc {n} movestogo {n}|position startpos moves {t} {m}|\
             position startpos moves {t}|position fen {p}|position fen {p} moves {m}|\
             setoption name {o} value {n}|setoption name Ponder value true"
        }
        Protocol::Gtp => {
            "{n} name|clear_board|boardsize {n}|komi {n}|play {c} {m}|play {c} pass|genmove {c}|\
             genmove b|genmove w|reg_genmove {c}|undo|showboard|final_score|# interrupt|\
             outflank-scores|outflank-scores {c}|outflank-line|outflank-option|printsgf|printsgf {n}|\
             time_settings {n} {n} {n}|time_left {c} {n} {n}|kgs-time_settings canadian {n} {n} {n}|\
             loadsgf {n}|gogui-rules_legal_moves|gogui-rules_final_result|outflank-position {p}|\
             outflank-position startpos moves {t}|outflank-option {o} {n}|outflank-confidence {n}"
        }
        Protocol::Nboard => {
            "nboard 2|ping {n}|go|hint {n}|analyze|learn|move {m}|move {m}/{n}/{n}|{m}|\
             set depth {n}|set option {o} {n}|set time {c} main {n} inc {n} byoyomi {n}|\
             set game (;GM[Othello]TI[{n}/{n}]BO[8 {p}];)|set game (;GM[Othello]TI[{n}]B[{m}//{n}];)"
        }
        Protocol::Cassio => {
            "|ENGINE-PROTOCOL init|ENGINE-PROTOCOL stop|ENGINE-PROTOCOL get-search-infos|\
             ENGINE-PROTOCOL empty-hash|ENGINE-PROTOCOL feed-hash {p} {n} {n}|\
             ENGINE-PROTOCOL midgame-search {p} {n} {n} {n} {n}|\
             ENGINE-PROTOCOL midgame-search {p} -64 {n} 2 73|\
             ENGINE-PROTOCOL endgame-search {p} {n} {n} 100"
        }
    };
    lines.split('|').collect()
}

fn fillings(gap: &str) -> Vec<String> {
    let listed = |words: &str| words.split('|').map(str::to_owned).collect();
    match gap {
        "{n}" => listed("0|1|2|8|60|73|-1|-64|0.5|4294967295|18446744073709551615|1e308|NaN|é|"),
        "{m}" => Square::all().map(|s| s.to_string()).chain(listed("PA|f5|d6|b2|z9")).collect(),
        "{c}" => listed("b|w|Black|white|red"),
        "{t}" => listed(&format!("|f5d6|{BEFORE_PASS}|d3c3b3d2e1d6d7e3f4|f5 pa")),
        "{o}" => listed("confidence|multipv|level|max-loss|move-overhead|seed|weights|colour"),
        _ => {
            let (start, empty) = (Position::START, "-".repeat(64));
            listed(&format!("{start}|{FORCED_PASS}|{empty} O|{empty}|X{FORCED_PASS}"))
        }
    }
}

fn filled(template: &str, picks: &[Index]) -> String {
    picks.iter().fold(template.to_owned(), |line, pick| match line.find('{') {
        Some(at) => {
            let gap = &line[at..at + 3];
            line.replacen(gap, pick.get::<String>(&fillings(gap)), 1)
        }
        None => line,
    })
}

fn script() -> impl Strategy<Value = (Protocol, Vec<String>)> {
    let protocols = [Protocol::Uci, Protocol::Gtp, Protocol::Nboard, Protocol::Cassio];
    select(protocols.to_vec()).prop_flat_map(|protocol| {
        let whole = (select(templates(protocol)), any::<[Index; 5]>())
            .prop_map(|(template, picks)| filled(template, &picks));
        let mangled = (whole.clone(), any::<Index>(), ".{0,3}").prop_map(|(line, at, noise)| {
            let kept = at.index(line.len() + 1);
            // A solve that has lost its limit would rightly go on for years.
            line.replace("solve", "").chars().take(kept).chain(noise.chars()).collect()
        });
        (Just(protocol), prop::collection::vec(prop_oneof![5 => whole, 1 => mangled], 1..40))
    })
}

fn engine() -> Engine {
    Engine::new(Options { hash_mb: 1, ..Options::default() }).unwrap()
}

/// The output of a whole session, or none if it panics or hangs.
fn served(protocol: Protocol, input: String) -> Option<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let (replies, output) = mpsc::channel();
        let keep = move |line: &str, _: &Remote| replies.send(format!("{line}\n")).unwrap();
        let session =
            Session::new(engine(), keep).speaking(protocol).capped_by(Limits::default().nodes(300));
        let remote = session.remote();
        std::thread::scope(|scope| {
            scope.spawn(|| remote.send_all(Cursor::new(input)));
            session.serve();
        });
        sender.send(output.try_iter().collect())
    });
    receiver.recv_timeout(TIMEOUT).ok()
}

proptest! {
    #![proptest_config(Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn no_script_makes_a_dialect_panic_or_hang((protocol, lines) in script()) {
        let (question, answer) = match protocol {
            Protocol::Uci => ("uci", "ok\n"),
            Protocol::Gtp => ("77 name", "=77 Outflank\n\n"),
            Protocol::Nboard => ("ping 77", "pong 77\n"),
            Protocol::Cassio => ("ENGINE-PROTOCOL quit", "bye bye.\n"),
        };
        let output = served(protocol, format!("{}\n{question}\n", lines.join("\n")));
        prop_assert!(output.as_ref().is_some_and(|output| output.ends_with(answer)), "{output:?}");
    }

    #[test]
    fn a_refused_line_changes_nothing((protocol, lines) in script()) {
        let (mut dialect, mut context) = (protocol.dialect(), Context::new(engine()));
        for line in lines {
            let before = (format!("{dialect:?}"), context.game.clone(), context.options().clone());
            if dialect.execute(&line, &mut context).is_err() {
                let after = (format!("{dialect:?}"), context.game.clone(), context.options().clone());
                prop_assert_eq!(after, before, "{}", line);
                prop_assert!(context.request.is_none() && context.replies.is_empty());
            }
            (context.request, context.replies) = (None, Vec::new());
        }
    }
}

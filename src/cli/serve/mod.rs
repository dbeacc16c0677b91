//! `outflank` without a command: a protocol session on stdin and stdout.

mod edax_flags;
mod idle;

use std::io::{self, BufReader};
use std::path::Path;
use std::sync::mpsc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
pub(super) use edax_flags::translate_flags;

use super::flags::{EngineFlags, usage};
use super::output::{Outcome, print_verbatim, warn};
use crate::Engine;
use crate::protocol::{Protocol, Remote, Session};
use crate::storage::Destination;

const NAMES: [&str; 5] = ["uci", "ugi", "gtp", "nboard", "cassio"];

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The dialect to speak. Edax's flags work too, such as -cassio, -n 2, -l 5 and -solve FILE
    /// [default: the first line decides]
    #[arg(long, value_name = "NAME", ignore_case = true, help_heading = "Protocol")]
    #[arg(value_parser = PossibleValuesParser::new(NAMES).try_map(|name| name.parse::<Protocol>()))]
    protocol: Option<Protocol>,
    #[command(flatten)]
    engine: EngineFlags<usage::Serve>,
}

pub(super) fn run(Args { protocol, engine: flags }: Args) -> anyhow::Result<Outcome> {
    let engine = Engine::new(flags.options())?;
    let mut warnings = idle::warnings(engine.options(), |flag| flags.has(flag));
    let mut warn_once = move |spoken: Option<Protocol>| {
        let due = warnings.extract_if(.., |(protocol, _)| Some(*protocol) == spoken);
        due.for_each(|(_, warning)| warn(warning));
    };
    warn_once(protocol);

    let (failures, failure) = mpsc::channel();
    let mut has_failed = false;
    let print = move |line: &str, remote: &Remote| {
        warn_once(remote.protocol());
        if !has_failed && let Err(error) = print_verbatim(line) {
            has_failed = true;
            failures.send(error).ok();
            remote.abandon();
        }
    };

    let mut session = Session::new(engine, print).capped_by(flags.limits()).saving_with(save);
    if let Some(protocol) = protocol {
        session = session.speaking(protocol);
    }
    let remote = session.remote();
    let read = move || remote.send_all(BufReader::new(io::stdin()));
    std::thread::Builder::new().name("input".into()).spawn(read)?;
    session.serve();
    failure.try_recv().map_or(Ok(Outcome::Done), |error| Err(error.into()))
}

fn save(path: &Path, text: &str) -> io::Result<()> {
    let saved = Destination::claim(path, true).and_then(|file| file.write(text));
    saved.map_err(|error| io::Error::other(format!("{:#}", anyhow::Error::from(error))))
}

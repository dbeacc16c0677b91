//! The protocol loop: `outflank` without a command. `protocol.md` is its reference.
//!
//! Three threads take part. One reads lines into the [`inbox`], one searches, and the
//! [`server`] between them hands lines and the search's news to a [`dialect`] and writes its
//! replies. A dialect only translates: the game and the engine are in the [`session`].

mod cassio;
mod clock;
mod dialect;
mod edax_flags;
mod gtp;
mod inbox;
mod nboard;
mod server;
mod session;
mod task;
#[cfg(test)]
mod tests;
mod uci;
mod words;

use std::io::{self, BufReader};

pub(crate) use edax_flags::translate_flags;

use self::dialect::Dialect;
use self::inbox::Inbox;
use self::server::Server;
use self::session::Session;
use crate::cli::flags::{EngineFlags, LimitFlags};
use crate::cli::output::Outcome;
use crate::engine::Options;

const ENGINE_NAME: &str = "Outflank";
const ENGINE_VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The dialect to speak [default: the first line decides]
    #[arg(long, value_name = "NAME", ignore_case = true, help_heading = "Protocol")]
    protocol: Option<Protocol>,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Protocol {
    #[value(alias = "ugi")]
    Uci,
    Gtp,
    Nboard,
    Cassio,
}

impl Protocol {
    /// The protocol whose clients may begin with `line`.
    fn detect(line: &str) -> Option<Self> {
        let (command, _) = words::split_command(line);
        match command.as_str() {
            cassio::PREFIX => Some(Self::Cassio),
            command if uci::COMMANDS.contains(&command) => Some(Self::Uci),
            command if nboard::OPENING_COMMANDS.contains(&command) => Some(Self::Nboard),
            _ => gtp::recognizes(line).then_some(Self::Gtp),
        }
    }

    fn dialect(self) -> Box<dyn Dialect> {
        match self {
            Self::Uci => Box::<uci::Uci>::default(),
            Self::Gtp => Box::<gtp::Gtp>::default(),
            Self::Nboard => Box::<nboard::Nboard>::default(),
            Self::Cassio => Box::<cassio::Cassio>::default(),
        }
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let session = Session::new(args.engine.over(Options::default()), args.limits)?;
    let inbox = Inbox::reading(BufReader::new(io::stdin()))?;
    Server::new(args.protocol, session, inbox).serve(io::stdout())?;
    Ok(Outcome::Done)
}

//! Which dialect is spoken.

use super::dialect::{Dialect, Timing};
use super::{cassio, gtp, nboard, uci, words};
use crate::choice::named_choices;

/// What a [`Session`](super::Session) can speak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Protocol {
    /// UCI as chess engines speak it, and UGI with it.
    Uci,
    /// The Go Text Protocol, with GoGui's extensions.
    Gtp,
    /// NBoard's protocol, version 2.
    Nboard,
    /// Cassio's engine protocol.
    Cassio,
}
named_choices!(Protocol { Uci => "uci" | "ugi", Gtp => "gtp", Nboard => "nboard", Cassio => "cassio" });

impl Protocol {
    /// The protocol whose clients may begin with `line`.
    pub(super) fn detect(line: &str) -> Option<Self> {
        let (command, _) = words::split_command(line);
        match command.as_str() {
            cassio::PREFIX => Some(Self::Cassio),
            command if uci::COMMANDS.contains(&command) => Some(Self::Uci),
            command if nboard::OPENING_COMMANDS.contains(&command) => Some(Self::Nboard),
            _ => gtp::recognizes(line).then_some(Self::Gtp),
        }
    }

    pub(super) fn dialect(self) -> Box<dyn Dialect> {
        match self {
            Self::Uci => Box::<uci::Uci>::default(),
            Self::Gtp => Box::<gtp::Gtp>::default(),
            Self::Nboard => Box::<nboard::Nboard>::default(),
            Self::Cassio => Box::<cassio::Cassio>::default(),
        }
    }

    pub(super) fn timing(self, line: &str) -> Timing {
        match self {
            Self::Uci => uci::timing(line),
            Self::Gtp => gtp::timing(line),
            Self::Nboard => nboard::timing(line),
            Self::Cassio => cassio::timing(line),
        }
    }

    /// Whether the end of input stops even a search that would end by itself.
    pub(super) fn stops_at_end_of_input(self) -> bool {
        matches!(self, Self::Nboard | Self::Cassio)
    }
}

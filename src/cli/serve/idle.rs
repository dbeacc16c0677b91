//! The flags that a protocol has no use for. They draw a warning and no refusal, since clients add
//! flags unasked, and one command line may serve several of them.

use crate::cli::flags::{EngineFlags, usage};
use crate::cli::output::warn;
use crate::engine::Algorithm;
use crate::protocol::Protocol;

/// Where flags are idle, which they are, and why.
const RULES: [(Protocol, &[&str], &str); 5] = [
    (Protocol::Gtp, &["multipv"], "under GTP; outflank-scores scores every move"),
    (Protocol::Nboard, &["multipv"], "under NBoard, where each hint names its number of moves"),
    (Protocol::Cassio, &["multipv"], "under Cassio, whose results have one move"),
    (
        Protocol::Cassio,
        &["max-loss", "move-overhead", "book"],
        "under Cassio, where no move is played",
    ),
    (
        Protocol::Cassio,
        &["confidence", "endgame-confidence", "confidence-schedule"],
        "under Cassio, where each search names its precision",
    ),
];
/// The other protocols can change the algorithm later.
const MCTS_RULE: (Protocol, &[&str], &str) =
    (Protocol::Cassio, &["mcts-policy", "mcts-leaf", "exploration", "seed"], "under alpha-beta");

/// The flags of one command line.
pub(super) struct Given {
    pub engine: EngineFlags<usage::Serve>,
    pub algorithm: Algorithm,
    pub has_book: bool,
    pub has_warned: bool,
}

impl Given {
    /// Warns of the idle flags as soon as it is known what is `spoken`.
    pub(super) fn warn_once(&mut self, spoken: Option<Protocol>) {
        if spoken.is_none() || std::mem::replace(&mut self.has_warned, true) {
            return;
        }
        let rules =
            RULES.into_iter().chain((self.algorithm != Algorithm::Mcts).then_some(MCTS_RULE));
        for (_, flags, why) in rules.filter(|&(protocol, ..)| Some(protocol) == spoken) {
            for flag in flags.iter().filter(|flag| self.has(flag)) {
                warn(format_args!("--{flag} has no effect {why}"));
            }
        }
    }

    fn has(&self, flag: &str) -> bool {
        // Edax's clients turn the book off unasked.
        self.engine.has(flag) && (flag != "book" || self.has_book)
    }
}

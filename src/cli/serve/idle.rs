//! The flags that a protocol has no use for. They draw a warning and no refusal, since clients add
//! flags unasked, and one command line may serve several of them.

use crate::cli::flags::{EngineFlags, LimitFlags, usage};
use crate::cli::output::warn;
use crate::engine::Algorithm;
use crate::protocol::Protocol;

const EACH_NAMES_ITS_LIMITS: &str = "under Cassio, where each search names its depth and precision";

/// Where flags are idle, which they are, and why.
const RULES: [(Protocol, &[&str], &str); 6] = [
    (Protocol::Gtp, &["multipv"], "under GTP; outflank-scores scores every move"),
    (Protocol::Nboard, &["multipv"], "under NBoard, where each hint names its number of moves"),
    (Protocol::Cassio, &["multipv"], "under Cassio, whose results have one move"),
    (
        Protocol::Cassio,
        &["max-loss", "move-overhead", "book"],
        "under Cassio, where no move is played",
    ),
    (Protocol::Cassio, &["level", "depth", "nodes", "movetime"], EACH_NAMES_ITS_LIMITS),
    (
        Protocol::Cassio,
        &["confidence", "endgame-confidence", "confidence-schedule"],
        EACH_NAMES_ITS_LIMITS,
    ),
];
/// The other protocols can change the algorithm later.
const MCTS_RULE: (Protocol, &[&str], &str) =
    (Protocol::Cassio, &["mcts-policy", "mcts-leaf", "exploration", "seed"], "under alpha-beta");

/// The flags of one command line.
pub(super) struct Given {
    pub engine: EngineFlags<usage::Serve>,
    pub limits: LimitFlags,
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
        match flag {
            "depth" => self.limits.depth.is_some(),
            "nodes" => self.limits.nodes.is_some(),
            "movetime" => self.limits.movetime.is_some(),
            // Edax's clients turn it off unasked.
            "book" if !self.has_book => false,
            _ => self.engine.has(flag),
        }
    }
}

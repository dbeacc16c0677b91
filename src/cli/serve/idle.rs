//! The flags that a protocol has no use for. They draw a warning and no refusal, since clients add
//! flags unasked, and one command line may serve several of them.

use crate::protocol::Protocol::{self, Cassio, Gtp, Nboard};
use crate::{Algorithm, BookChoice, Options};

/// A warning for each flag that `is_given`, with the protocol under which it is due.
pub(super) fn warnings(
    options: &Options,
    is_given: impl Fn(&str) -> bool,
) -> Vec<(Protocol, String)> {
    const NO_PLAY: &str = "under Cassio, where no move is played";
    const CONFIDENCES: &[&str] = &["confidence", "endgame-confidence", "confidence-schedule"];
    let mut rules: Vec<(_, &[&str], _)> = vec![
        (Gtp, &["multipv"], "under GTP; outflank-scores scores every move"),
        (Nboard, &["multipv"], "under NBoard, where each hint names its number of moves"),
        (Cassio, &["multipv"], "under Cassio, whose results have one move"),
        (Cassio, &["max-loss", "move-overhead"], NO_PLAY),
        (Cassio, CONFIDENCES, "under Cassio, where each search names its precision"),
    ];
    // Edax's clients turn the book off unasked.
    if options.book != BookChoice::Off {
        rules.push((Cassio, &["book"], NO_PLAY));
    }
    // The other protocols can change the algorithm later.
    if options.algorithm != Algorithm::Mcts {
        let flags = &["mcts-policy", "mcts-leaf", "exploration", "seed"];
        rules.push((Cassio, flags, "under alpha-beta"));
    }
    let due = rules.into_iter().flat_map(|(protocol, flags, why)| {
        let given = flags.iter().filter(|flag| is_given(flag));
        given.map(move |flag| (protocol, format!("--{flag} has no effect {why}")))
    });
    due.collect()
}

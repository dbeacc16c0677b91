use clap::ValueEnum;

/// How simulations are shared out among the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Policy {
    Ucb1,
    #[value(name = "ucb1-tuned")]
    Ucb1Tuned,
    Flat,
}

/// How a new leaf of the tree is valued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Leaf {
    Playout,
    Eval,
}

//! Checks the proof of a solve, whose format is in `docs/proofs.md`.
//!
//! Reading a [`Proof`] checks its tree by the rules of the game alone. What then remains to be
//! trusted is the bound on each [leaf](ProofLeaf), which any solver can check. Nothing here is shared with
//! the code that plans and writes proofs.
//!
//! ```
//! use outflank::verify::Proof;
//! use outflank::{Bound, Control, Engine, Options};
//!
//! let text = "outflank proof 1
//!     position OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O
//!     result b7 >=+0
//!     b7 <=+0 leaf
//!     end";
//! let proof = Proof::read(text.as_bytes())?;
//! assert_eq!((proof.score(), proof.leaves().len()), ((0, Some(Bound::AtLeast)), 1));
//! let mut engine = Engine::new(Options::default())?;
//! proof.solve_leaves(1, 0, &mut engine, &Control::new(), || ())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod leaf;
mod statement;
mod text;
mod tree;

use std::io::Read;

use rand::SeedableRng;
use rand::seq::index;
use rand_pcg::Pcg64Mcg;

pub use self::error::ProofError;
pub use self::leaf::ProofLeaf;
use self::statement::Interval;
use crate::board::Position;
use crate::engine::{Engine, Job};
use crate::search::{Bound, Control, Limits};

/// A proof whose tree is sound: its result holds if the bounds on its leaves do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    position: Position,
    score: Interval,
    leaves: Vec<ProofLeaf>,
}

impl Proof {
    /// Reads a proof, and checks all but the bounds on its leaves.
    ///
    /// # Errors
    /// With the first line that is malformed, or is not the one that the lines before it call for.
    pub fn read(file: impl Read) -> Result<Self, ProofError> {
        let (position, score, leaves) = tree::check(text::ProofText::new(file))?;
        Ok(Self { position, score, leaves })
    }

    /// The position that it is about.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The score that it shows for the mover, in discs, and whether that is only a bound.
    pub fn score(&self) -> (i32, Option<Bound>) {
        match self.score {
            Interval { lower, upper } if lower == upper => (lower.0, None),
            Interval { lower, .. } if lower > Interval::ANY.lower => {
                (lower.0, Some(Bound::AtLeast))
            }
            Interval { upper, .. } => (upper.0, Some(Bound::AtMost)),
        }
    }

    /// All that it rests on, in the order of the file.
    pub fn leaves(&self) -> &[ProofLeaf] {
        &self.leaves
    }

    /// Solves `count` of the leaves, or all if there are no more, and calls `on_confirmed` for each.
    /// The `seed` picks them, each with the same chance.
    ///
    /// # Errors
    /// With the first leaf whose bound is false, or if `control` is stopped.
    pub fn solve_leaves(
        &self,
        count: usize,
        seed: u64,
        engine: &mut Engine,
        control: &Control,
        mut on_confirmed: impl FnMut() + Send,
    ) -> Result<(), ProofError> {
        let (all, mut rng) = (self.leaves.len(), Pcg64Mcg::seed_from_u64(seed));
        let mut sample = index::sample(&mut rng, all, count.min(all)).into_vec();
        sample.sort_unstable();
        let leaves = sample.into_iter().map(|index| &self.leaves[index]);
        let jobs = leaves.map(|task| Job { empties: task.position().empties(), task });
        let solve = |engine: &mut Engine, leaf: &ProofLeaf| leaf.solve(engine, &control.for_part());
        let deliver = |verdict: Result<(), _>| verdict.map(|()| on_confirmed());
        engine.share_out(jobs, Limits::solve(), control, solve, deliver)?;
        if control.is_stopped() { Err(ProofError::Interrupted) } else { Ok(()) }
    }
}

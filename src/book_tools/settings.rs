//! The settings of a build, which its book keeps for the run that resumes it.

use serde::{Deserialize, Serialize};

use super::{BookBuild, BookFile, BuildError};
use crate::book::growth::{GrowthPlan, Roots};
use crate::progress::Observer;
use crate::score::{Confidence, Estimate};
use crate::shard::Shard;
use crate::storage::{self, ensure_same_settings};

const DEFAULT_POSITIONS: usize = 1000;
const DEFAULT_DEPTH: u32 = 20;
/// Two such searches cost about a tenth of one at depth 20.
const DEFAULT_SCOUT_DEPTH: u32 = 12;
/// A line that loses a disc more is followed two moves less far, as in Othello Sensei's books.
const DEFAULT_MOVE_COST: f64 = 0.5;

/// A [`BookBuild`] with nothing left open. Its keys are stored, and named to the user.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct BuildSettings {
    pub positions: usize,
    pub depth: u32,
    pub scout_depth: u32,
    pub move_cost: f64,
    pub confidence: f64,
    pub endgame_confidence: Option<f64>,
    pub shard: String,
    pub outline: bool,
    pub weights_checksum: u32,
    pub has_own_weights: bool,
}

impl BuildSettings {
    /// What `build` says, else what the run in `file` had, else the defaults. Whatever that changes
    /// or has to guess is told.
    pub(super) fn settle(
        build: &BookBuild,
        file: &BookFile,
        weights_checksum: u32,
        observer: &Observer,
    ) -> Result<(Self, Roots), BuildError> {
        let (name, defaults) = (file.journal.destination().name().display(), Self::defaults(build));
        let Some(earlier) = &file.earlier else {
            return Ok((defaults.under(build, weights_checksum), build.roots.clone()));
        };
        let (old_roots, stored) = earlier.build_note();
        let Ok(old) = serde_json::from_slice::<Self>(stored) else {
            // A book that was finished is taken to be as large and as deep as it was meant to be.
            let least = earlier.summary().depths.map_or(DEFAULT_DEPTH, |[least, _]| least.max(1));
            let is_finished = file.journal.whereabouts().is_none();
            let guess = if is_finished {
                Self { positions: 0, depth: least, ..defaults }
            } else {
                defaults
            };
            let new = guess.under(build, weights_checksum);
            let (size, depth) = (new.positions.max(earlier.len()), new.depth);
            observer.warn(format_args!(
                "{name} does not hold its settings; going on to {size} positions at depth {depth}"
            ));
            return Ok((new, build.roots.clone()));
        };

        let new = old.clone().under(build, weights_checksum);
        if old.has_own_weights
            && build.options.weights.is_none()
            && old.weights_checksum != weights_checksum
        {
            return Err(BuildError::LacksWeights(old.weights_checksum));
        }
        let comparable =
            Self { outline: old.outline, has_own_weights: old.has_own_weights, ..new.clone() };
        if let Err(storage::Error::OtherSettings(changes)) = ensure_same_settings(&old, &comparable)
        {
            observer.warn(format_args!(
                "{name} was built with {}; going on with the new",
                changes.join("; ")
            ));
        }
        if build.roots.is_empty() {
            return Ok((new, old_roots));
        }
        if build.roots != old_roots {
            observer.warn(format_args!(
                "{name} was not built from these games; they are added, and it grows from them"
            ));
        }
        Ok((new, build.roots.clone()))
    }

    fn defaults(build: &BookBuild) -> Self {
        let grows = build.roots.is_empty() && build.from.is_none();
        Self {
            positions: if grows { DEFAULT_POSITIONS } else { 0 },
            depth: DEFAULT_DEPTH,
            scout_depth: DEFAULT_SCOUT_DEPTH,
            move_cost: DEFAULT_MOVE_COST,
            confidence: build.options.confidence.percent(),
            endgame_confidence: None,
            shard: Shard::default().to_string(),
            outline: false,
            weights_checksum: 0,
            has_own_weights: false,
        }
    }

    /// These, where `build` says nothing.
    fn under(self, build: &BookBuild, weights_checksum: u32) -> Self {
        let depth = build.depth.unwrap_or(self.depth);
        let endgame_confidence = build.options.endgame_confidence.map(Confidence::percent);
        Self {
            positions: build.positions.unwrap_or(self.positions),
            depth,
            scout_depth: build.scout_depth.unwrap_or(self.scout_depth.min(depth)),
            move_cost: build.move_cost.unwrap_or(self.move_cost),
            confidence: build.confidence.map_or(self.confidence, Confidence::percent),
            endgame_confidence: endgame_confidence.or(self.endgame_confidence),
            shard: build.shard.map_or(self.shard, |shard| shard.to_string()),
            outline: build.outline || self.outline && build.shard.is_none(),
            weights_checksum,
            has_own_weights: build.options.weights.is_some(),
        }
    }

    pub(super) fn plan(&self, roots: Roots) -> Result<GrowthPlan, BuildError> {
        let require = |holds, rule| if holds { Ok(()) } else { Err(BuildError::Setting(rule)) };
        require(self.scout_depth <= self.depth, "the scout depth cannot be more than the depth")?;
        require(self.scout_depth > 0 && self.depth <= 60, "a depth must be from 1 to 60")?;
        require((0.0..=64.0).contains(&self.move_cost), "the move cost must be from 0 to 64")?;
        let damaged = || BuildError::Setting("the book's settings are damaged");
        let confidence = |percent| Confidence::new(percent).map_err(|_| damaged());
        Ok(GrowthPlan {
            roots,
            positions: self.positions,
            move_cost: Estimate::from_discs(self.move_cost),
            scout_depth: self.scout_depth,
            depth: if self.outline { self.scout_depth } else { self.depth },
            confidence: confidence(self.confidence)?,
            endgame_confidence: confidence(self.endgame_confidence.unwrap_or(self.confidence))?,
            shard: self.shard.parse().map_err(|_| damaged())?,
        })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("numbers and words serialise")
    }
}

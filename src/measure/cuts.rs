//! Sampling the nodes at which searches try ProbCut, and finding out the truth about them.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::board::{Color, Position};
use crate::engine::{Engine, EngineError, Options};
use crate::progress::{Observer, Stopped};
use crate::score::{Confidence, Estimate};
use crate::search::{CutAttempt, CutLog, Limits};

/// A uniform sample of the attempts of each group, however many there are.
#[derive(Clone)]
pub(crate) struct CutSampler(Arc<Mutex<Reservoirs>>);

struct Reservoirs {
    size: usize,
    group_of: fn(&CutAttempt) -> u32,
    /// For each group, how many attempts were seen and those that are kept.
    groups: BTreeMap<u32, (u64, Vec<CutAttempt>)>,
    rng: Pcg64Mcg,
}

impl CutSampler {
    pub(crate) fn new(size: usize, seed: u64, group_of: fn(&CutAttempt) -> u32) -> Self {
        let rng = Pcg64Mcg::seed_from_u64(seed);
        Self(Arc::new(Mutex::new(Reservoirs { size, group_of, groups: BTreeMap::new(), rng })))
    }

    /// The listener to put among an engine's instruments. It hears only of `wanted` attempts.
    pub(crate) fn log(&self, wanted: impl Fn(&CutAttempt) -> bool + Send + 'static) -> CutLog {
        let sampler = self.clone();
        CutLog::new(move |attempt| {
            if wanted(&attempt) {
                sampler.offer(attempt);
            }
        })
    }

    pub(crate) fn offer(&self, attempt: CutAttempt) {
        let Reservoirs { size, group_of, groups, rng } = &mut *self.0.lock();
        let (seen, kept) = groups.entry(group_of(&attempt)).or_default();
        *seen += 1;
        let place = rng.random_range(0..*seen) as usize;
        if kept.len() < *size {
            kept.push(attempt);
            kept.swap(place, *seen as usize - 1);
        } else if let Some(slot) = kept.get_mut(place) {
            *slot = attempt;
        }
    }

    /// Each group's sample, in random order.
    pub(crate) fn take(&self) -> Vec<Vec<CutAttempt>> {
        std::mem::take(&mut self.0.lock().groups).into_values().map(|(_, kept)| kept).collect()
    }
}

/// An engine that checks ProbCut.
pub(crate) struct Judge(Engine);

/// The two scores whose difference ProbCut predicts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    pub shallow: Estimate,
    pub deep: Estimate,
    /// What it took to find them.
    pub nodes: u64,
}

impl Judge {
    /// A judge with the weights and the kernel of `engine`.
    pub(crate) fn new(engine: &Engine) -> Result<Self, EngineError> {
        const HASH_MB: usize = 32;
        let (confidence, kernel) = (Confidence::CERTAIN, engine.options().kernel);
        let options = Options { hash_mb: HASH_MB, confidence, kernel, ..Options::default() };
        Engine::with_weights(options, Arc::clone(engine.weights())).map(Self)
    }

    /// The shallow score as the probe finds it, and the deep one at `confidence`.
    pub(crate) fn verdict(
        &mut self,
        attempt: &CutAttempt,
        confidence: Confidence,
        observer: &Observer,
    ) -> Result<Verdict, Stopped> {
        let position = Position::new(attempt.board, Color::Black);
        self.0.new_game();
        let shallow = match attempt.prediction.shallow_depth {
            0 => self.0.estimate(attempt.board),
            depth => {
                let pruning = self.0.weights().calibration.margins.probe_confidence();
                let limits = Limits::default().depth(depth).confidence(pruning);
                observer.search(&mut self.0, position, limits)?.score().value
            }
        };
        let limits = Limits::default().depth(attempt.effort.depth).confidence(confidence);
        let report = observer.search(&mut self.0, position, limits)?;
        Ok(Verdict { shallow, deep: report.score().value, nodes: report.nodes })
    }
}

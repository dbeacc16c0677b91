//! What each use of the engine makes of the options: which it takes, their defaults, and when one
//! is idle, which is to say without effect. An idle option should never pass in silence.

use std::hash::{BuildHasher, RandomState};

use super::error::OptionError;
use super::opening::{BookChoice, level_uses_book};
use super::option_table::OptionSpec;
use super::options::{Algorithm, Options};
use crate::mcts::Policy;
use crate::score::Confidence;
use crate::search::{Level, Limits};

/// New seeds stay below this, to be easy to type again.
const SEED_LIMIT: u64 = 1_000_000;

/// What an engine is set up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// A protocol. Its client can change any option later, so none is known to be idle.
    Serve,
    /// A game against a person.
    Play,
    /// Solves. Here `confidence` stands for `endgame-confidence`, unless that is given too.
    Solve,
    /// Searches within limits.
    Analyze,
    /// Reviews of games.
    Review,
    /// The games of a match.
    Match,
    /// The searches that build a book.
    BookBuild,
    /// Measuring confidences.
    Tune,
    /// Measuring algorithms against each other.
    Compare,
    /// The jobs or the leaves of a proof, which set their own limits.
    Proof,
}

impl Purpose {
    /// The options before any is given.
    pub fn defaults(self) -> Options {
        let usual = Options::on_all_cores();
        match self {
            // The textbook searches have one thread, so those that are compared with them do too.
            Self::Serve | Self::Compare => Options::default(),
            Self::Play => Options { seed: RandomState::new().hash_one(0) % SEED_LIMIT, ..usual },
            Self::Solve => Options { endgame_confidence: Some(Confidence::CERTAIN), ..usual },
            // A match is about the engines' own moves, from openings that it deals.
            Self::Match => Options { book: BookChoice::Off, ..Options::default() },
            Self::Analyze | Self::Review | Self::BookBuild | Self::Tune | Self::Proof => usual,
        }
    }

    /// The default of an option, for a help text.
    pub fn shown_default(self, spec: &OptionSpec) -> String {
        match (self, spec.flag) {
            (Self::Play, "seed") => "a new one".into(),
            (Self::Solve, "confidence") => Confidence::CERTAIN.to_string(),
            (Self::Review, "level") => Level::REVIEW.to_string(),
            _ => (spec.get)(&self.defaults()),
        }
    }

    /// Whether the option with this `flag` can ever have an effect here.
    pub fn takes(self, flag: &str) -> bool {
        const PLAY: &[&str] = &["elo", "max-loss", "book"];
        const MCTS: &[&str] = &["algorithm", "mcts-policy", "mcts-leaf", "exploration"];
        // These set their own depth and confidence, and search for one move.
        const OWN_SEARCHES: &[&str] = &["level", "multipv", "confidence-schedule"];
        let left_out: &[&[&str]] = match self {
            Self::Serve | Self::Match => &[],
            Self::Proof => return ["threads", "hash", "weights", "kernel"].contains(&flag),
            Self::Play => &[&["multipv"]],
            Self::Solve => &[PLAY, MCTS, &["seed", "level", "confidence-schedule"]],
            Self::Analyze => &[PLAY],
            Self::Review => &[&["elo", "max-loss", "multipv"]],
            Self::BookBuild => &[PLAY, MCTS, OWN_SEARCHES, &["seed", "move-overhead"]],
            Self::Tune => &[PLAY, MCTS, OWN_SEARCHES, &["endgame-confidence"]],
            Self::Compare => &[
                PLAY,
                OWN_SEARCHES,
                &["endgame-confidence", "algorithm", "mcts-policy", "move-overhead"],
            ],
        };
        !left_out.iter().any(|flags| flags.contains(&flag))
    }
}

/// Options and limits that were given by name: as flags, or as the words of an engine in a match.
///
/// ```
/// use outflank::{Limits, Purpose, Settings};
///
/// let mut settings = Settings::new(Purpose::Analyze);
/// settings.set("depth", "8")?;
/// settings.set("exploration", "1.5")?;
/// assert_eq!(settings.limits, Limits::default().depth(8));
/// assert_eq!(settings.idle("exploration").unwrap().why, "unless the algorithm is mcts");
/// # Ok::<(), outflank::OptionError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Settings {
    purpose: Purpose,
    /// The flags of the options that were given.
    given: Vec<&'static str>,
    options: Options,
    /// A caller that keeps a clock adds it here, as it decides what some options do.
    pub limits: Limits,
}

/// Why an option that was given has no effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IdleOption {
    /// Completes "it has no effect ...".
    pub why: &'static str,
    /// The answer would not be the one that was asked for, so this is better refused than warned of.
    pub is_misleading: bool,
}

impl Settings {
    /// The defaults of `purpose`, and no limit.
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, given: Vec::new(), options: purpose.defaults(), limits: Limits::default() }
    }

    /// Sets an [option](Options::set) or a [limit](Limits::set).
    ///
    /// # Errors
    /// If there is none with this `name`, or `value` does not suit it. Nothing is changed then.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let Some(spec) = OptionSpec::named(name) else { return self.limits.set(name, value) };
        self.options.set(name, value).map(|()| self.given.push(spec.flag))
    }

    /// Whether the option with this `flag` was given.
    pub fn has(&self, flag: &str) -> bool {
        self.given.contains(&flag)
    }

    /// The defaults with the given options laid over them, and with those that follow from others.
    pub fn options(&self) -> Options {
        let mut options = self.options.clone();
        let is_solve = self.purpose == Purpose::Solve;
        if is_solve && self.has("confidence") && !self.has("endgame-confidence") {
            options.endgame_confidence = Some(options.confidence);
        }
        options
    }

    /// Why the option or limit with this `flag` has no effect, if it was given and has none.
    pub fn idle(&self, flag: &str) -> Option<IdleOption> {
        use Purpose::{Analyze, Match, Play, Review, Solve};
        const NO_ALGORITHM: &str = "unless the algorithm is mcts";
        const BESIDE_ELO: &str = "on moves that are played at a rating";

        let Self { purpose, ref options, limits, .. } = *self;
        let is_mcts = options.algorithm == Algorithm::Mcts;
        let is_timed = limits.clock.is_some() || limits.move_time.is_some();
        let plays = matches!(purpose, Play | Match);
        let is_rated = plays && options.elo.is_some();
        let why = match flag {
            "depth" if is_rated && limits.depth.is_some() => BESIDE_ELO,
            "nodes" if is_rated && limits.nodes.is_some() => BESIDE_ELO,
            // The others either know nothing of the limits, or judge these options themselves.
            _ if !self.has(flag) || !matches!(purpose, Play | Solve | Analyze | Review | Match) => {
                return None;
            }
            // These do not change the strength, or they serve the hints too.
            "elo" | "seed" | "weights" | "kernel" | "threads" | "hash" if is_rated => return None,
            _ if is_rated && flag != "move-overhead" => BESIDE_ELO,
            "mcts-policy" | "mcts-leaf" | "exploration" if !self.has("algorithm") => NO_ALGORITHM,
            // A script that tries both algorithms may give both the same flags.
            "mcts-policy" | "mcts-leaf" | "exploration" if !is_mcts => "under alpha-beta",
            "seed" if !is_mcts && !plays => "under alpha-beta",
            "confidence" | "endgame-confidence" | "confidence-schedule" if is_mcts => "under MCTS",
            "exploration" if !matches!(options.mcts_policy, Policy::Ucb1 | Policy::Puct) => {
                "unless the policy is ucb1 or puct"
            }
            // Only a depth can end a solve short of the endgame.
            "confidence" if purpose == Solve && self.has("endgame-confidence") => {
                limits.depth.is_none().then_some("beside --endgame-confidence")?
            }
            "move-overhead" if !is_timed => "without a limit of time",
            "book" if plays && (limits.depth.is_some() || limits.nodes.is_some()) => {
                "under a limit of depth or nodes"
            }
            "book" if plays && !options.level.is_none_or(level_uses_book) => "below level 8",
            _ => return None,
        };
        // Nobody is misled by spelling out a default.
        let differs = |spec: &OptionSpec| (spec.get)(options) != (spec.get)(&purpose.defaults());
        let is_misleading = why == NO_ALGORITHM && OptionSpec::named(flag).is_some_and(differs);
        Some(IdleOption { why, is_misleading })
    }
}

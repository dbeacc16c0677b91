//! What each command does with the engine's options: its defaults, and the options that are idle.
//!
//! An idle option never passes in silence. It is refused where the answer would not be the one that
//! was asked for, and draws a warning where it is harmless, as scripts pass such flags.

use std::hash::{BuildHasher, RandomState};

use super::limits::LimitFlags;
use crate::engine::{Algorithm, BookChoice, OptionSpec, Options, level_uses_book};
use crate::mcts::Policy;
use crate::score::Confidence;
use crate::search::Level;

/// One command's use of the options.
pub(crate) trait Usage {
    /// The first rule that covers an option decides. One that none covers has an effect.
    const RULES: &[&[Rule]];

    fn defaults() -> Options {
        Options::on_all_cores()
    }

    /// The default as the help shows it.
    fn shown_default(spec: &OptionSpec) -> String {
        (spec.get)(&Self::defaults())
    }

    /// Settles the options that follow from others.
    fn settle(_request: &mut Request) {}
}

/// The options and limits of one command line, or of one engine in a match.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// The flags' names of the options that were given.
    pub given: Vec<&'static str>,
    pub options: Options,
    pub limits: LimitFlags,
    pub has_clock: bool,
}

impl Request {
    pub(crate) fn has(&self, flag: &str) -> bool {
        self.given.contains(&flag)
    }

    fn is_mcts(&self) -> bool {
        self.options.algorithm == Algorithm::Mcts
    }

    fn is_weak(&self) -> bool {
        !self.options.level.is_none_or(level_uses_book)
    }

    fn is_timed(&self) -> bool {
        self.has_clock || self.limits.movetime.is_some()
    }

    fn is_limited(&self) -> bool {
        self.is_timed() || self.limits.depth.is_some() || self.limits.nodes.is_some()
    }
}

/// When some options have no effect.
pub(crate) struct Rule {
    flags: &'static [&'static str],
    /// None is always.
    when: Option<fn(&Request) -> bool>,
    /// Completes "--flag has no effect ...".
    pub why: &'static str,
    pub is_misleading: bool,
}

impl Rule {
    const fn harmless(flags: &'static [&'static str], why: &'static str) -> Self {
        Self { flags, when: None, why, is_misleading: false }
    }

    const fn misleading(flags: &'static [&'static str], why: &'static str) -> Self {
        Self { flags, when: None, why, is_misleading: true }
    }

    const fn when(self, condition: fn(&Request) -> bool) -> Self {
        Self { when: Some(condition), ..self }
    }
}

/// The rule by which `flag` has no effect on `request`, if there is one.
pub(crate) fn idle_by<U: Usage>(flag: &str, request: &Request) -> Option<&'static Rule> {
    rules_for::<U>(flag).find(|rule| rule.when.is_none_or(|holds| holds(request)))
}

pub(super) fn is_always_idle<U: Usage>(flag: &str) -> bool {
    rules_for::<U>(flag).any(|rule| rule.when.is_none())
}

fn rules_for<U: Usage>(flag: &str) -> impl Iterator<Item = &'static Rule> {
    U::RULES.iter().copied().flatten().filter(move |rule| rule.flags.contains(&flag))
}

const MCTS_FLAGS: &[&str] = &["mcts-policy", "mcts-leaf", "exploration"];
const PRUNING_FLAGS: &[&str] = &["confidence", "endgame-confidence", "confidence-schedule"];

/// For every command that lets the user choose the algorithm.
const EITHER_ALGORITHM: &[Rule] = &[
    Rule::misleading(MCTS_FLAGS, "unless the algorithm is mcts")
        .when(|request| !request.has("algorithm")),
    // A script that tries both algorithms may give both the same flags.
    Rule::harmless(MCTS_FLAGS, "under alpha-beta").when(|request| !request.is_mcts()),
    Rule::harmless(PRUNING_FLAGS, "under MCTS").when(Request::is_mcts),
    Rule::harmless(&["exploration"], "unless the policy is ucb1 or puct")
        .when(|request| !matches!(request.options.mcts_policy, Policy::Ucb1 | Policy::Puct)),
];
const UNTIMED: Rule = Rule::harmless(&["move-overhead"], "without a limit of time")
    .when(|request| !request.is_timed());
const NO_PLAY: Rule = Rule::harmless(&["max-loss", "book"], "where no move is played");
const NO_BOOK: Rule = Rule::harmless(&["book"], "under a limit of depth or nodes")
    .when(|request| request.limits.depth.is_some() || request.limits.nodes.is_some());
const WEAK_LEVEL: Rule = Rule::harmless(&["book"], "below level 8").when(Request::is_weak);
const ONE_LINE: Rule = Rule::harmless(&["multipv"], "here: it is for solve and analyze");
const NO_CHANCE: Rule =
    Rule::harmless(&["seed"], "under alpha-beta").when(|request| !request.is_mcts());

/// Under a protocol the client can change any option later, so none is known to be idle.
#[derive(Debug)]
pub(crate) struct Serve;

impl Usage for Serve {
    const RULES: &[&[Rule]] = &[];

    fn defaults() -> Options {
        Options::default()
    }
}

#[derive(Debug)]
pub(crate) struct Play;

impl Usage for Play {
    const RULES: &[&[Rule]] = &[EITHER_ALGORITHM, &[UNTIMED, ONE_LINE, NO_BOOK, WEAK_LEVEL]];

    fn defaults() -> Options {
        /// New seeds stay below this, to be easy to type again.
        const SEED_LIMIT: u64 = 1_000_000;
        Options { seed: RandomState::new().hash_one(0) % SEED_LIMIT, ..Options::on_all_cores() }
    }

    fn shown_default(spec: &OptionSpec) -> String {
        if spec.flag == "seed" { "a new one".into() } else { (spec.get)(&Self::defaults()) }
    }
}

/// Here `--confidence` stands for `--endgame-confidence`, unless that is given too.
#[derive(Debug)]
pub(crate) struct Solve;

impl Usage for Solve {
    const RULES: &[&[Rule]] = &[&[
        Rule::harmless(&["algorithm", "seed"], "on a solve, which is always by alpha-beta"),
        Rule::harmless(MCTS_FLAGS, "on a solve, which is always by alpha-beta"),
        Rule::harmless(&["level"], "on a solve; analyze searches at a level"),
        Rule::harmless(&["confidence-schedule"], "on a solve; --confidence prunes it"),
        // Only a depth can end the search short of the endgame.
        Rule::harmless(&["confidence"], "beside --endgame-confidence")
            .when(|request| request.has("endgame-confidence") && request.limits.depth.is_none()),
        NO_PLAY,
        UNTIMED,
    ]];

    fn defaults() -> Options {
        Options { endgame_confidence: Some(Confidence::CERTAIN), ..Options::on_all_cores() }
    }

    fn shown_default(spec: &OptionSpec) -> String {
        let stands_for =
            OptionSpec::named("endgame-confidence").filter(|_| spec.flag == "confidence");
        (stands_for.unwrap_or(spec).get)(&Self::defaults())
    }

    fn settle(request: &mut Request) {
        if request.has("confidence") && !request.has("endgame-confidence") {
            request.options.endgame_confidence = Some(request.options.confidence);
        }
    }
}

#[derive(Debug)]
pub(crate) struct Analyze;

impl Usage for Analyze {
    const RULES: &[&[Rule]] = &[EITHER_ALGORITHM, &[NO_PLAY, NO_CHANCE, UNTIMED]];
}

#[derive(Debug)]
pub(crate) struct Review;

impl Usage for Review {
    const RULES: &[&[Rule]] = &[EITHER_ALGORITHM, &[NO_PLAY, NO_CHANCE, UNTIMED, ONE_LINE]];

    fn defaults() -> Options {
        /// Quick enough for a file of games, and exact from 17 empty squares on.
        const LEVEL: u32 = 10;
        Options { level: Level::new(LEVEL), ..Options::on_all_cores() }
    }

    /// Only a level that the user set may cap another limit.
    fn settle(request: &mut Request) {
        if request.is_limited() && !request.has("level") {
            request.options.level = None;
        }
    }
}

/// The words of this engine in a match.
#[derive(Debug)]
pub(crate) struct Match;

impl Usage for Match {
    const RULES: &[&[Rule]] = &[EITHER_ALGORITHM, &[UNTIMED, NO_BOOK, WEAK_LEVEL]];

    /// A match is about the engines' own moves, from openings that it deals.
    fn defaults() -> Options {
        Options { book: BookChoice::Off, ..Options::default() }
    }
}

#[derive(Debug)]
pub(crate) struct BookBuild;

impl Usage for BookBuild {
    const RULES: &[&[Rule]] = &[&[
        Rule::misleading(&["level"], "here: --depth sets the depth"),
        Rule::misleading(&["book"], "here: --from names the book to begin with"),
        Rule::misleading(&["multipv"], "here: each position gets its best move outside the book"),
        Rule::misleading(&["confidence-schedule"], "here: --confidence holds for every position"),
        Rule::misleading(&["algorithm"], "here: a book is searched by alpha-beta"),
        Rule::misleading(MCTS_FLAGS, "here: a book is searched by alpha-beta"),
        NO_PLAY,
        NO_CHANCE,
        UNTIMED,
    ]];
}

/// For the commands that measure searches of their own making.
const MEASURING: &[Rule] = &[
    Rule::misleading(&["level"], "here: --depth sets the depth"),
    Rule::misleading(&["multipv"], "here: every search is for one move"),
    Rule::misleading(
        &["endgame-confidence", "confidence-schedule"],
        "here: --confidence lists what is measured",
    ),
    NO_PLAY,
];

/// Its own flags decide whether `--seed` and `--move-overhead` count, so it warns of those itself.
#[derive(Debug)]
pub(crate) struct Tune;

impl Usage for Tune {
    const RULES: &[&[Rule]] = &[
        MEASURING,
        &[
            Rule::misleading(&["algorithm"], "here: only alpha-beta has a confidence"),
            Rule::misleading(MCTS_FLAGS, "here: only alpha-beta has a confidence"),
        ],
    ];
}

#[derive(Debug)]
pub(crate) struct Compare;

impl Usage for Compare {
    const RULES: &[&[Rule]] = &[
        MEASURING,
        &[
            Rule::misleading(&["algorithm", "mcts-policy"], "here: each has a row of its own"),
            Rule::harmless(&["move-overhead"], "without a limit of time"),
        ],
    ];

    /// The textbook searches have one thread, so the others do too.
    fn defaults() -> Options {
        Options::default()
    }
}

//! Deals the pairs of a tuning run as the results allow, and keeps them.

use std::path::PathBuf;
use std::sync::Arc;

use super::descent::Descent;
use super::file::{self, Header, Ledger, SpsaSettings};
use super::parameter::Parameter;
use super::result::{CLOSING_NAMES, ParameterValues, SpsaResult};
use crate::board::Game;
use crate::matches::arena::{Arena, ArenaEvent};
use crate::matches::config::{EngineConfig, EngineProtocol};
use crate::matches::error::{MatchError, ensure};
use crate::matches::files::{MatchFiles, append, close};
use crate::matches::plan::{Match, Plan};
use crate::matches::referee::{GameOrder, Participant};
use crate::search::Control;
use crate::shard::Shard;
use crate::storage::{Destination, Journal};

/// The default batch is this, or two pairs for each worker.
const LEAST_BATCH: u64 = 8;
/// The closing match has a tenth of the games by default, but within these.
const MATCH_GAMES: [u64; 2] = [20, 2000];

/// A run that tunes an engine's options by games against itself. Set the `engine`, the
/// `parameters` and the `games`, and take the rest from the default.
#[derive(Clone, Debug, Default)]
pub struct Spsa {
    /// This one, or one that speaks UCI or UGI.
    pub engine: EngineConfig,
    /// The options to tune.
    pub parameters: Vec<Parameter>,
    /// The games to learn from, two an opening.
    pub games: u64,
    /// Those of the closing match, of the result against the start. None is a tenth as many, from
    /// 20 to 2,000.
    pub match_games: Option<u64>,
    /// How many pairs may be under way: each is given the values that all but so many before it
    /// have led to. None is 8, or twice the `concurrency`.
    pub batch: Option<u64>,
    /// With one, only this part of one batch is played.
    pub shard: Option<Shard>,
    /// As in a [`Match`].
    pub openings: Option<Vec<Game>>,
    /// As in a [`Match`]. It also decides what is tried in each pair.
    pub seed: u64,
    /// As in a [`Match`].
    pub adjudicate: Option<u32>,
    /// As in a [`Match`].
    pub concurrency: usize,
    /// Of these it writes `out`, in a format of its own, and `log`.
    pub files: MatchFiles,
}

/// What happens in a tuning run, told on the thread that runs it.
#[derive(Clone, Copy)]
pub enum SpsaEvent<'a> {
    /// Play begins, or a game has ended and is in the file.
    Progress {
        /// The finished games, with those of an earlier run.
        games: u64,
        /// All of them, the closing match included.
        total: u64,
        /// The values that are now played around.
        values: &'a ParameterValues,
    },
    /// Something that may make the result mean less than it seems to, such as a forfeit.
    Warning(&'a str),
}

impl Spsa {
    /// Plays until the run ends or `control` stops it. When this returns, every engine is gone.
    pub fn run(
        &self,
        control: &Control,
        mut on_event: impl FnMut(SpsaEvent<'_>),
    ) -> Result<SpsaResult, MatchError> {
        let mut warn = |text: &str| on_event(SpsaEvent::Warning(text));
        let (plan, header) = self.plan(&mut warn)?;
        let mut files = self.files.clone();
        files.inputs.extend(self.engine.files());
        let (out, stored) = files.open(files.out.as_deref(), |path| {
            let mut ledger = Some(Ledger::new(header.clone()));
            Ledger::read(&mut ledger, path).map(|length| (ledger, length))
        })?;
        let log = files.open_log()?;
        out.iter().chain(&log).filter_map(Journal::notice).for_each(|text| warn(&text));

        let arena = Arena::start(Arc::new(plan), self.concurrency, control, log.is_some())?;
        let ledger = stored.unwrap_or_else(|| Ledger::new(header));
        let descent = Descent::new(&self.parameters, ledger.pairs(), self.seed);
        let mut run = Run { asked: self, arena, ledger, out, log, descent, learned: 0, dealt: 0 };
        let played = run.play(&mut on_event);
        let result = SpsaResult::new(&run.ledger);
        close(run.out.into_iter().chain(run.log), result.complete && played.is_ok(), |text| {
            on_event(SpsaEvent::Warning(text));
        })?;
        played.map(|()| result)
    }

    /// Plays nothing, but joins the files at `paths`, which are parts of one run, into `files.out`.
    pub fn merge(paths: &[PathBuf], files: &MatchFiles) -> Result<SpsaResult, MatchError> {
        let out =
            files.out.as_ref().map(|it| Destination::claim(it, files.overwrite)).transpose()?;
        let mut ledger = None;
        for path in paths {
            Ledger::read(&mut ledger, path).map_err(|it| MatchError::Read(path.clone(), it))?;
        }
        let first = paths.first().cloned().unwrap_or_default();
        let ledger = ledger.ok_or(MatchError::Read(first, "the files hold no game".into()))?;
        out.map(|out| out.write(String::from_iter(ledger.lines()))).transpose()?;
        Ok(SpsaResult::new(&ledger))
    }

    fn plan(&self, warn: impl FnMut(&str)) -> Result<(Plan, Header), MatchError> {
        let even = |games: u64| games.div_ceil(2).saturating_mul(2);
        let [least, most] = MATCH_GAMES;
        let match_games = even(self.match_games.unwrap_or((self.games / 10).clamp(least, most)));
        let (games, params) = (even(self.games), self.parameters.clone());
        let spsa = SpsaSettings { version: file::VERSION, games, match_games, params };
        let engine =
            spsa.check().and_then(|()| self.engine_at_start()).map_err(MatchError::Config)?;
        let Self { seed, adjudicate, .. } = *self;
        let (engines, openings) = (vec![engine; 2], self.openings.clone());
        let games = Some(match_games);
        let closing = Match { engines, games, openings, seed, adjudicate, ..Match::default() };
        let mut plan = Plan::new(&closing, warn)?;
        // In messages the two copies are one engine.
        plan.engines[1].name.clone_from(&self.engine.name);
        let closing = plan.settings.clone();
        Ok((plan, Header { spsa, closing }))
    }

    fn engine_at_start(&self) -> Result<EngineConfig, String> {
        let mut engine = self.engine.clone();
        let has_options = matches!(engine.protocol, EngineProtocol::Uci | EngineProtocol::Ugi);
        ensure!(has_options || engine.is_built_in(), "only UCI and UGI have options to tune");
        for parameter @ Parameter { name, .. } in &self.parameters {
            let start = parameter.nearest(parameter.value);
            // The start comes last, so that it stays set.
            for value in parameter.extremes().into_iter().chain([start]).map(|it| it.to_string()) {
                if engine.is_built_in() {
                    engine.options.set(name, &value).map_err(|cause| cause.to_string())?;
                }
                engine.required.push((name.clone(), value));
            }
            engine.add_option(name, start.to_string());
        }
        Ok(engine)
    }
}

struct Run<'a> {
    asked: &'a Spsa,
    arena: Arena,
    ledger: Ledger,
    out: Option<Journal>,
    log: Option<Journal>,
    descent: Descent<'a>,
    /// The pairs that the descent has taken in, and those that were handed out or passed over.
    learned: u64,
    dealt: u64,
}

impl Run<'_> {
    fn play(&mut self, mut on_event: impl FnMut(SpsaEvent<'_>)) -> Result<(), MatchError> {
        self.deal();
        self.tell_progress(&mut on_event);
        while let Some(event) = self.arena.next_event()? {
            match event {
                ArenaEvent::Log(entry) => append(&mut self.log, || entry)?,
                ArenaEvent::Warning(text) => on_event(SpsaEvent::Warning(&text)),
                ArenaEvent::Game(game) => {
                    let (number, is_first) = (game.game, self.out.iter().any(Journal::is_empty));
                    if let Some(forfeit) = &game.forfeit {
                        on_event(SpsaEvent::Warning(&format!("game {number}: {forfeit}")));
                    }
                    let header = is_first.then(|| file::line(&self.ledger.header));
                    let lines = header.unwrap_or_default() + &self.ledger.add(*game);
                    append(&mut self.out, || lines)
                        .map_err(|it| MatchError::Dropped(number, it))?;
                    if self.asked.shard.is_none() {
                        self.deal();
                    }
                    self.tell_progress(&mut on_event);
                }
            }
        }
        Ok(self.arena.close().try_for_each(|entry| append(&mut self.log, || entry))?)
    }

    fn tell_progress(&self, mut on_event: impl FnMut(SpsaEvent<'_>)) {
        let [games, total] = self.ledger.progress();
        on_event(SpsaEvent::Progress {
            games,
            total,
            values: &self.settable(&self.descent.values),
        });
    }

    /// Hands out each pair whose values are known. The results are taken in by the order of the
    /// pairs, and no sooner than they must be, so that no race between workers changes a value.
    fn deal(&mut self) {
        let Spsa { batch, concurrency, shard, .. } = *self.asked;
        let batch = batch.unwrap_or(LEAST_BATCH.max(2 * concurrency as u64)).max(1);
        let (pairs, [_, total]) = (self.ledger.pairs(), self.ledger.progress());
        while 2 * self.dealt < total {
            let pair = self.dealt;
            let needed = if pair < pairs { (pair + 1).saturating_sub(batch) } else { pairs };
            while self.learned < needed {
                let Some(lead) = self.ledger.lead(self.learned) else { return };
                self.descent.learn(self.learned, lead);
                self.learned += 1;
            }
            self.dealt += 1;
            let is_played = self.ledger.has(2 * pair) && self.ledger.has(2 * pair + 1);
            if !is_played && shard.is_none_or(|shard| shard.holds(pair)) {
                let orders = GameOrder::pair(pair, pair, self.sides(pair), |_| None).into_iter();
                orders.filter(|it| !self.ledger.has(it.index)).for_each(|it| self.arena.add(it));
            }
        }
    }

    fn sides(&self, pair: u64) -> [Participant; 2] {
        let is_closing = pair >= self.ledger.pairs();
        let start = || self.asked.parameters.iter().map(|it| it.value).collect();
        let values = if is_closing {
            [self.descent.values.clone(), start()]
        } else {
            self.descent.candidates(pair)
        };
        [0, 1].map(|engine| Participant {
            engine,
            name: is_closing.then(|| CLOSING_NAMES[engine].into()),
            options: self.settable(&values[engine]).options(),
        })
    }

    fn settable(&self, values: &[f64]) -> ParameterValues {
        ParameterValues::nearest(&self.asked.parameters, values)
    }
}

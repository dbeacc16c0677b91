//! Hands the games of a match to the workers, and collects them as they end.

use std::path::PathBuf;
use std::sync::Arc;

use super::arena::{Arena, ArenaEvent};
use super::error::MatchError;
use super::files::{Journals, MatchFiles};
use super::game::PlayedGame;
use super::merge::merge;
use super::plan::{Match, Plan};
use super::referee::{GameOrder, Participant};
use super::report::ReportFile;
use super::result::MatchResult;
use super::schedule::ScheduledGame;
use super::standings::Standings;
use crate::search::Control;

/// After so many games for each pairing, the use of time is first judged. A long match need not
/// end before the user hears of it.
const EARLY_GAMES: usize = 20;

/// What happens in a match, told on the thread that runs it.
#[derive(Clone, Copy)]
pub enum MatchEvent<'a> {
    /// Play begins.
    Started {
        /// The games of the schedule, or of this shard of it.
        games: usize,
        /// Those of them that an earlier run finished.
        finished: usize,
    },
    /// A game has ended, and is in the files and the standings.
    Game(&'a PlayedGame, &'a Standings),
    /// Something that may make the result mean less than it seems to.
    Warning(&'a str),
}

impl Match {
    /// Plays the match, until it ends or `control` stops it. When this returns, for whatever
    /// reason, every engine is gone.
    pub fn play(
        &self,
        control: &Control,
        mut on_event: impl FnMut(MatchEvent<'_>),
    ) -> Result<MatchResult, MatchError> {
        let mut warn = |text: &str| on_event(MatchEvent::Warning(text));
        let plan = Arc::new(Plan::new(self, &mut warn)?);
        let mut files = self.files.clone();
        files.inputs.extend(self.engines.iter().flat_map(|engine| engine.files()));
        let mut report = ReportFile::claim(&files)?;
        let (journals, earlier) = Journals::open(&files, &plan.settings, self.shard, &mut warn)?;
        on_event(MatchEvent::Started { games: plan.games().count(), finished: earlier.len() });

        let standings = Standings::of(&plan.settings, &earlier);
        earlier.into_iter().for_each(|game| report.add(&game));
        let mut runner = Runner { plan: &plan, journals, report, standings, on_event };
        let played = runner.run(self.concurrency.max(1), control);
        let Runner { journals, report, standings, mut on_event, .. } = runner;
        standings.time_warnings().for_each(|text| on_event(MatchEvent::Warning(&text)));
        let off_the_dial = standings.rating.as_ref().and_then(|rating| rating.warning());
        off_the_dial.inspect(|text| on_event(MatchEvent::Warning(text)));
        let complete = standings.is_decided() || plan.games().all(|game| standings.has(game.index));
        journals.close(complete && played.is_ok(), |text| on_event(MatchEvent::Warning(text)))?;
        let result = played.map(|()| MatchResult::new(&standings, complete))?;
        report.write(&standings, &result, control, |text| on_event(MatchEvent::Warning(text)))?;
        Ok(result)
    }

    /// Plays nothing, but joins the files at `paths`, which are parts of one match, into `files`.
    pub fn merge(
        paths: &[PathBuf],
        files: &MatchFiles,
        mut on_event: impl FnMut(MatchEvent<'_>),
    ) -> Result<MatchResult, MatchError> {
        let mut report = ReportFile::claim(&MatchFiles { inputs: paths.into(), ..files.clone() })?;
        let (settings, games) = merge(paths, files, |text| on_event(MatchEvent::Warning(text)))?;
        let (standings, planned) = (Standings::of(&settings, &games), settings.schedule().len());
        on_event(MatchEvent::Started { games: planned as usize, finished: 0 });
        games.iter().for_each(|game| on_event(MatchEvent::Game(game, &standings)));
        standings.time_warnings().for_each(|text| on_event(MatchEvent::Warning(&text)));
        let complete = standings.is_decided() || games.len() as u64 == planned;
        let result = MatchResult::new(&standings, complete);
        games.into_iter().for_each(|game| report.add(&game));
        report.write(&standings, &result, &Control::new(), |_| ()).map(|()| result)
    }
}

struct Runner<'a, F> {
    plan: &'a Arc<Plan>,
    journals: Journals,
    report: ReportFile,
    standings: Standings,
    on_event: F,
}

impl<F: FnMut(MatchEvent<'_>)> Runner<'_, F> {
    fn run(&mut self, workers: usize, control: &Control) -> Result<(), MatchError> {
        let logs = self.journals.log.is_some();
        let mut arena = Arena::start(Arc::clone(self.plan), workers, control, logs)?;
        let (mut games, mut last_begun, mut played_games) = (self.plan.games().peekable(), None, 0);
        let early = EARLY_GAMES * self.standings.pairings().count();
        loop {
            while arena.pending < workers
                && !arena.is_stopped()
                && let Some(&game) = games.peek()
            {
                if self.is_due(game, last_begun) {
                    let Some(order) = self.order(game) else { break };
                    arena.add(order);
                    last_begun = Some(game.index);
                }
                games.next();
            }
            match arena.next_event()? {
                None => return arena.close().try_for_each(|entry| self.journals.log(entry)),
                Some(ArenaEvent::Log(entry)) => self.journals.log(entry)?,
                Some(ArenaEvent::Warning(text)) => (self.on_event)(MatchEvent::Warning(&text)),
                Some(ArenaEvent::Game(game)) => {
                    self.journals.add(&game)?;
                    self.standings.add(&game);
                    self.report.add(&game);
                    (self.on_event)(MatchEvent::Game(&game, &self.standings));
                    played_games += 1;
                    if played_games == early && self.plan.settings.games > 2 * EARLY_GAMES as u64 {
                        self.standings
                            .time_warnings()
                            .for_each(|text| (self.on_event)(MatchEvent::Warning(&text)));
                    }
                }
            }
        }
    }

    /// None if the opponent depends on games that are still being played.
    fn order(&self, game: ScheduledGame) -> Option<GameOrder> {
        let Some(rating) = &self.standings.rating else { return Some(game.into()) };
        let elo = rating.opponent(game.pair())?;
        let (name, options) = (Some(format!("elo={elo}")), vec![("elo".into(), elo.to_string())]);
        let sides = [Participant::new(0), Participant { engine: 1, name, options }];
        GameOrder::pair(game.pair(), game.round, sides, |_| None)
            .into_iter()
            .find(|it| it.index == game.index)
    }

    /// Once the SPRT has its answer, a game is played only to complete its pair.
    fn is_due(&self, game: ScheduledGame, last_begun: Option<u64>) -> bool {
        let standings = &self.standings;
        let completes_pair = last_begun == Some(game.partner()) || standings.has(game.partner());
        !standings.has(game.index) && (completes_pair || !standings.is_decided())
    }
}

//! Workers that play the games that they are given, and keep their engines running in between.

use std::collections::HashSet;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Instant;

use crossbeam::channel::{self, Receiver, Sender};

use super::context::{WorkerContext, WorkerMessage};
use super::error::MatchError;
use super::game::PlayedGame;
use super::plan::{Match, Plan};
use super::referee::{GameOrder, Participant, Referee};
use crate::search::{Control, CutLog};

/// A worker searches as the main thread does in other commands, so it gets as much stack.
const WORKER_STACK_BYTES: usize = 8 << 20;

/// For a caller that picks each pair of games by the results so far. Dropping it ends the engines.
///
/// ```
/// use outflank::matches::{Arena, Match, Participant};
///
/// let engines = vec!["depth=2".parse()?, "depth=2".parse()?];
/// let (asked, warn) = (Match { engines, ..Match::default() }, |text: &str| eprintln!("{text}"));
/// let mut arena = Arena::open(&asked, &outflank::Control::new(), warn)?;
/// let options = vec![("confidence".into(), "60".into())];
/// arena.add_pair(0, 0, [Participant { options, ..Participant::new(0) }, Participant::new(1)]);
/// while let Some(game) = arena.next_game(warn)? {
///     println!("{} v {}: {:+}", game.black, game.white, game.score);
/// }
/// # Ok::<(), outflank::matches::MatchError>(())
/// ```
pub struct Arena {
    plan: Arc<Plan>,
    control: Control,
    /// None once the workers are dismissed.
    orders: Option<Sender<GameOrder>>,
    inbox: Receiver<WorkerMessage>,
    workers: Vec<JoinHandle<()>>,
    /// The games that were ordered and have not come back.
    pub(super) pending: usize,
    warnings: HashSet<String>,
    /// It waits until the games that other workers have finished are given out.
    failure: Option<MatchError>,
}

pub(super) enum ArenaEvent {
    Game(Box<PlayedGame>),
    Warning(String),
    Log(String),
}

impl Arena {
    /// Takes the engines, openings, seed, adjudication and concurrency of `asked`.
    pub fn open(
        asked: &Match,
        control: &Control,
        warn: impl FnMut(&str),
    ) -> Result<Self, MatchError> {
        Self::start(Arc::new(Plan::new(asked, warn)?), asked.concurrency, control, false)
    }

    pub(super) fn start(
        plan: Arc<Plan>,
        workers: usize,
        control: &Control,
        logs: bool,
    ) -> Result<Self, MatchError> {
        let ((orders, queue), (messages, inbox)) = (channel::unbounded(), channel::unbounded());
        let mut arena = Self {
            plan,
            // A failure stops the workers, but not whatever else the caller's handle is for.
            control: control.for_part(),
            orders: Some(orders),
            inbox,
            workers: Vec::new(),
            pending: 0,
            warnings: HashSet::new(),
            failure: None,
        };
        let log_start = logs.then(Instant::now);
        for number in 1..=workers.max(1) {
            let (plan, queue) = (Arc::clone(&arena.plan), queue.clone());
            let (control, messages) = (arena.control.clone(), messages.clone());
            let work = move || {
                let worker = WorkerContext { number, control, messages, log_start };
                let mut referee = Referee::new(&plan, &worker);
                for order in queue {
                    worker.send(WorkerMessage::Played(
                        referee.play(&order).map(|it| it.map(Box::new)),
                    ));
                }
            };
            arena.workers.push(thread::Builder::new().stack_size(WORKER_STACK_BYTES).spawn(work)?);
        }
        Ok(arena)
    }

    /// Orders the games `2 * number + 1`, in which the `first` has Black, and `2 * number + 2`.
    /// The `round` decides their opening and their seed.
    ///
    /// # Panics
    /// Unless the two are different engines of the match.
    pub fn add_pair(&mut self, number: u64, round: u64, sides: [Participant; 2]) {
        self.add_logged_pair(number, round, sides, |_| None);
    }

    /// The same, with a listener for the cuts of side 0 or 1, which is asked for in each game.
    pub(crate) fn add_logged_pair(
        &mut self,
        number: u64,
        round: u64,
        [first, second]: [Participant; 2],
        log: impl FnMut(usize) -> Option<CutLog>,
    ) {
        let engines = self.plan.engines.len();
        assert!(first.engine != second.engine && first.engine.max(second.engine) < engines);
        GameOrder::pair(number, round, [first, second], log)
            .into_iter()
            .for_each(|order| self.add(order));
    }

    /// After so many rounds the openings repeat.
    pub fn openings(&self) -> usize {
        self.plan.openings.len()
    }

    /// The next game to end. None once all that were ordered have ended, or were stopped.
    pub fn next_game(
        &mut self,
        mut warn: impl FnMut(&str),
    ) -> Result<Option<PlayedGame>, MatchError> {
        loop {
            match self.next_event()? {
                Some(ArenaEvent::Game(game)) => return Ok(Some(*game)),
                Some(ArenaEvent::Warning(text)) => warn(&text),
                Some(ArenaEvent::Log(_)) => {}
                None => return Ok(None),
            }
        }
    }

    pub(super) fn add(&mut self, order: GameOrder) {
        let is_sent = |orders: &Sender<_>| !self.is_stopped() && orders.send(order).is_ok();
        self.pending += usize::from(self.orders.as_ref().is_some_and(is_sent));
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.control.is_stopped()
    }

    pub(super) fn next_event(&mut self) -> Result<Option<ArenaEvent>, MatchError> {
        while self.pending > 0
            && let Ok(message) = self.inbox.recv()
        {
            self.pending -= usize::from(matches!(message, WorkerMessage::Played(_)));
            match message {
                WorkerMessage::Log(entry) => return Ok(Some(ArenaEvent::Log(entry))),
                // Every worker starts each engine, and restarts it, but one warning is enough.
                WorkerMessage::Warning(text) if !self.warnings.insert(text.clone()) => {}
                WorkerMessage::Warning(text) => return Ok(Some(ArenaEvent::Warning(text))),
                WorkerMessage::Played(Ok(Some(game))) => return Ok(Some(ArenaEvent::Game(game))),
                WorkerMessage::Played(Ok(None)) => {}
                WorkerMessage::Played(Err(error)) => {
                    self.control.stop();
                    self.failure.get_or_insert(error);
                }
            }
        }
        self.failure.take().map_or(Ok(None), Err)
    }

    /// Ends the engines, and gives the rest of the log.
    pub(super) fn close(&mut self) -> impl Iterator<Item = String> {
        self.control.stop();
        self.orders = None;
        // A worker that panicked has said so.
        self.workers.drain(..).for_each(|worker| drop(worker.join()));
        self.inbox.try_iter().filter_map(|message| match message {
            WorkerMessage::Log(entry) => Some(entry),
            _ => None,
        })
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        self.close().for_each(drop);
    }
}

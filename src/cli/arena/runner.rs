//! Hands the games of a match to workers, and collects them as they end.

use std::thread;

use crossbeam::channel::{self, Receiver, Sender};

use super::plan::Plan;
use super::record::PlayedGame;
use super::referee::Referee;
use super::schedule::Fixture;
use super::standings::Standings;
use super::venue::Venue;

/// A finished game, nothing if it was abandoned, or the reason why the match cannot go on.
type Played = anyhow::Result<Option<PlayedGame>>;

/// Plays the games that `standings` lacks, and passes each to `on_game` as it ends. When this
/// returns, for whatever reason, every engine is gone.
pub(super) fn run(
    plan: &Plan,
    venue: &Venue,
    workers: u16,
    standings: &mut Standings,
    on_game: impl FnMut(&PlayedGame, &Standings) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (orders, queue) = channel::unbounded();
    let (report, results) = channel::unbounded();
    thread::scope(|scope| {
        for table in 1..=workers {
            let (queue, report) = (queue.clone(), report.clone());
            thread::Builder::new()
                .stack_size(WORKER_STACK_BYTES)
                .spawn_scoped(scope, move || {
                    work(Referee::new(plan, venue, table), queue, report)
                })?;
        }
        drop(report);
        let dispatcher = Dispatcher { plan, venue, orders, results };
        dispatcher.run(workers, standings, on_game).inspect_err(|_| venue.halt())
    })
}

/// A worker searches as the main thread does in other commands, so it gets as much stack.
const WORKER_STACK_BYTES: usize = 8 << 20;

fn work(mut referee: Referee<'_>, queue: Receiver<Fixture>, report: Sender<Played>) {
    for fixture in queue {
        if report.send(referee.play(fixture)).is_err() {
            break;
        }
    }
}

struct Dispatcher<'a> {
    plan: &'a Plan,
    venue: &'a Venue,
    orders: Sender<Fixture>,
    results: Receiver<Played>,
}

impl Dispatcher<'_> {
    fn run(
        self,
        workers: u16,
        standings: &mut Standings,
        mut on_game: impl FnMut(&PlayedGame, &Standings) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut fixtures = self.plan.fixtures();
        let (mut running, mut last_begun) = (0, None);
        loop {
            while running < workers && !self.venue.is_halted() {
                let is_due = |fixture: &Fixture| is_due(*fixture, last_begun, standings);
                let Some(fixture) = fixtures.find(is_due) else { break };
                self.orders.send(fixture)?;
                (running, last_begun) = (running + 1, Some(fixture.index));
            }
            if running == 0 {
                return Ok(());
            }
            running -= 1;
            if let Some(game) = self.results.recv()?? {
                standings.add(&game);
                on_game(&game, standings)?;
            }
        }
    }
}

/// Once the SPRT has its answer, a game is played only to complete its pair.
fn is_due(fixture: Fixture, last_begun: Option<u64>, standings: &Standings) -> bool {
    let completes_pair = last_begun == Some(fixture.partner()) || standings.has(fixture.partner());
    !standings.has(fixture.index) && (completes_pair || !standings.is_decided())
}

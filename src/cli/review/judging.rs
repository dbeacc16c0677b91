//! Has the engine judge games, with a line of progress meanwhile.

use std::io;
use std::sync::Arc;

use crate::cli::batch::progress::Progress;
use crate::engine::{Engine, Job, Sizing};
use crate::formats::{Place, Record};
use crate::review::{Judgement, Stretch};
use crate::search::{Control, Limits};

/// A game with its number in the input.
pub(super) struct Numbered {
    pub number: u64,
    pub record: Record,
}

/// A record that cannot be reviewed.
pub(super) struct Refusal {
    pub place: Place,
    pub error: String,
}

/// The next plies of a game.
pub(super) type Finding = Result<(Arc<Numbered>, Vec<Judgement>), Refusal>;

pub(crate) struct Judge {
    engine: Engine,
    limits: Limits,
}

impl Judge {
    pub(crate) fn new(engine: Engine, limits: Limits) -> Self {
        Self { engine, limits }
    }

    /// Gives each judgement to `show` as soon as it is ready.
    pub(crate) fn review(
        &mut self,
        record: &Record,
        show: fn(&Judgement) -> io::Result<()>,
    ) -> io::Result<Vec<Judgement>> {
        let (game, mut all) = (Numbered { number: 1, record: record.clone() }, Vec::new());
        self.review_all([Ok(game)].into_iter(), true, |finding| {
            let mut judgements = finding.into_iter().flat_map(|(_, judgements)| judgements);
            judgements.try_for_each(|judged| show(&judged).map(|()| all.push(judged)))
        })?;
        Ok(all)
    }

    /// Gives `take` the plies and the refusals in order; the progress makes way if it `prints`.
    /// A thread that is done with one game starts on the next.
    pub(super) fn review_all<E: Send>(
        &mut self,
        games: impl Iterator<Item = Result<Numbered, Refusal>> + Send,
        prints: bool,
        mut take: impl FnMut(Finding) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let (limits, progress, control) = (self.limits, &Progress::new(), &Control::new());
        let sizing = Sizing::new(self.engine.options(), limits);
        let jobs = games.flat_map(|game| jobs(game, sizing));
        let judge = |engine: &mut Engine, task: Task| {
            let (game, stretch) = task?;
            let observe = |ply| progress.observer(format!("game {}, ply {ply}", game.number));
            let judgements = stretch.judge(engine, &game.record, limits, control, observe);
            Ok((game, judgements))
        };
        let outcome = self.engine.share_out(jobs, limits, control, judge, |finding: Finding| {
            if finding.is_err() {
                progress.clear();
            } else if prints {
                progress.make_way_for_output();
            }
            take(finding)
        });
        progress.clear();
        outcome
    }
}

type Task = Result<(Arc<Numbered>, Stretch), Refusal>;

fn jobs(game: Result<Numbered, Refusal>, sizing: Sizing) -> Vec<Job<Task>> {
    match game.map(Arc::new) {
        Ok(game) => Stretch::jobs(&game.record, sizing)
            .into_iter()
            .map(|Job { empties, task }| Job { empties, task: Ok((Arc::clone(&game), task)) })
            .collect(),
        Err(refusal) => vec![Job { empties: 0, task: Err(refusal) }],
    }
}

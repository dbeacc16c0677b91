//! The searches behind one judgement: a first look at every move, and a closer one at a suspect.

use std::sync::Arc;

use super::pair::{MovePair, RatedMove, SURE};
use super::verdict::Severity;
use crate::board::{Game, Move, Position};
use crate::book::Book;
use crate::engine::{Algorithm, Engine, Options};
use crate::score::Confidence;
use crate::search::{Control, Event, Level, Limits, Report};

/// A closer look is this many levels above the first,
const EXTRA_LEVELS: u32 = 4;
/// but at least at this one, where a search takes milliseconds and a solve hundredths of a second.
const LEAST_CLOSER_LEVEL: Level = Level::new(12).expect("it is a level");
/// Its depth is that level's number, but at least this much more than the first look's.
const LEAST_EXTRA_PLIES: u32 = 2;
/// Its pruned solves start this many empty squares before its exact ones. One more would double
/// the cost of a game.
const PRUNED_SOLVE_LEAD: u32 = 3;
/// They are at this confidence.
const SOLVE_CONFIDENCE: Confidence = Confidence::whole(90);

/// A loss that the closer look leaves short of a blunder is verified: this many plies deeper,
const VERIFICATION_PLIES: u32 = 2;
/// or by a solve at this confidence, where about one score in a hundred is off by 2.
const VERIFICATION_CONFIDENCE: Confidence = Confidence(9950);

/// A proven line is completed from this many empty squares on, where that takes milliseconds.
const LONGEST_COMPLETION: u32 = 18;

/// How hard a review looks at each move.
pub(super) struct ReviewPlan {
    limits: Limits,
    /// The level of the closer look. Under a budget of nodes or time it is only the least.
    pub closer: Level,
    /// The engines of a batch's threads have none of their own.
    book: Option<Arc<Book>>,
    has_budget: bool,
    is_mcts: bool,
}

impl ReviewPlan {
    pub(super) fn new(engine: &Engine, limits: Limits) -> Self {
        let options = engine.options();
        let has_budget =
            limits.nodes.is_some() || limits.move_time.is_some() || limits.clock.is_some();
        let is_open = !has_budget && limits.depth.is_none();
        let level = limits.level_in_force(options.level.or(is_open.then_some(Level::REVIEW)));
        let depth = limits.depth.into_iter().chain(level.map(Level::number)).min();
        let above = |depth: u32| Level::new(depth.saturating_add(EXTRA_LEVELS));
        let closer = match has_budget {
            true => LEAST_CLOSER_LEVEL,
            false => depth.and_then(above).unwrap_or(Level::MAX).max(LEAST_CLOSER_LEVEL),
        };
        let is_mcts = options.algorithm == Algorithm::Mcts;
        let book = engine.book().cloned();
        Self { limits: Limits { level, ..limits }, closer, book, has_budget, is_mcts }
    }

    /// Limits of the same size, but with a fixed depth unless time is limited. A batch gives each
    /// such job one thread and a table to itself, so that it repeats.
    pub(super) fn for_sizing(&self) -> Limits {
        /// About what one more ply multiplies the nodes by.
        const BRANCHING: u64 = 3;
        let Limits { depth, nodes, move_time, clock, .. } = self.limits;
        let reached = nodes.map_or(self.closer.number(), |count| count.max(1).ilog(BRANCHING));
        let is_timed = move_time.is_some() || clock.is_some();
        Limits { depth: depth.or((!is_timed).then_some(reached)), ..self.limits }
    }

    /// What every closer look starts from. As a solve, it is alpha-beta's even under MCTS.
    pub(super) fn by_alpha_beta(&self) -> Limits {
        Limits { confidence: self.limits.confidence, ..Limits::solve() }
    }

    /// The depth of the closer look, which is `empties` for a solve.
    pub(super) fn closer_depth(&self, empties: u32) -> u32 {
        let is_solved = self.closer.solves_exactly(empties.saturating_sub(PRUNED_SOLVE_LEAD));
        let first = self.limits.level.filter(|_| !self.has_budget).map(|it| it.depth(empties));
        let beyond_first = first.map_or(0, |depth| depth + LEAST_EXTRA_PLIES);
        if is_solved { empties } else { self.closer.number().max(beyond_first).min(empties) }
    }
}

/// What the searches of one move have to hand.
pub(super) struct PlySearch<'a, O> {
    pub engine: &'a mut Engine,
    pub plan: &'a ReviewPlan,
    pub control: &'a Control,
    pub observer: O,
    pub position: Position,
    pub played: Move,
}

impl<O: FnMut(Event<'_>) + Send> PlySearch<'_, O> {
    /// A loss of a disc or more always comes from a proof, the book or a closer look. A move that
    /// `is_given` has no rival.
    pub(super) fn run(mut self, is_given: bool) -> MovePair {
        let pair = self.rate(is_given);
        self.with_whole_lines(pair)
    }

    /// The table may have lost the end of a proven line, which a mistake's reason is read from.
    pub(super) fn with_whole_lines(&mut self, mut pair: MovePair) -> MovePair {
        if !pair.is_exact() || pair.loss() == 0.0 {
            return pair;
        }
        let limits = Limits::solve().endgame_confidence(Confidence::CERTAIN).lines(1);
        for line in [&mut pair.best.line, &mut pair.played.line] {
            while let end = Game::new(self.position).with_legal(line).position()
                && (1..=LONGEST_COMPLETION).contains(&end.empties())
                && let report =
                    self.engine.search_with(end, limits, &self.control.for_part(), |_| ())
                && let Some(rest) = report.lines().first().filter(|it| it.score().is_exact())
            {
                line.extend(rest.moves());
            }
        }
        pair
    }

    fn rate(&mut self, is_given: bool) -> MovePair {
        let ReviewPlan { limits, has_budget, is_mcts, .. } = *self.plan;
        if is_given {
            return self.compare_among(&[self.played], limits);
        }
        let first = self.first_look();
        if first.is_exact() {
            return first;
        }
        let depth = self.plan.closer_depth(self.position.empties());
        let searched = if is_mcts { 0 } else { first.played.depth };
        if let Some(known) = self.look_up(depth.max(searched)) {
            known
        } else if Severity::of(first.loss()).is_none() && !self.is_near_the_end(&first) {
            first
        } else if has_budget && searched >= depth && depth < self.position.empties() {
            // The same budget goes further on two moves than it did on all.
            self.compare_among(&[first.best.choice(), self.played], limits)
        } else {
            self.look_closer(depth)
        }
    }

    /// A budget is spent once, on a search that scores every move.
    pub(super) fn first_look(&mut self) -> MovePair {
        let ReviewPlan { limits, has_budget, is_mcts, .. } = *self.plan;
        if has_budget || is_mcts { self.compare_among(&[], limits) } else { self.compare(limits) }
    }

    /// Whether a solve would settle even a loss that is too small to be blamed.
    fn is_near_the_end(&self, first: &MovePair) -> bool {
        let empties = self.position.empties();
        first.loss() > 0.0 && self.plan.closer_depth(empties) == empties
    }

    /// What the book knows, if that rests on searches of `depth` or more.
    pub(super) fn look_up(&self, depth: u32) -> Option<MovePair> {
        let book = self.plan.book.as_deref()?;
        MovePair::from_book(book, self.engine.weights(), self.position, self.played)
            .filter(|known| known.best.depth.min(known.played.depth) >= depth)
    }

    /// Searches to `depth`. Unless that settles the matter, the two moves get a harder search yet.
    fn look_closer(&mut self, depth: u32) -> MovePair {
        let limits = self.plan.by_alpha_beta();
        let empties = self.position.empties();
        let [closer, verification] = if depth < empties {
            [depth, depth + VERIFICATION_PLIES].map(|depth| limits.depth(depth))
        } else if self.plan.closer.solves_exactly(empties) {
            return self.compare(limits.endgame_confidence(Confidence::CERTAIN));
        } else {
            [SOLVE_CONFIDENCE, VERIFICATION_CONFIDENCE].map(|it| limits.endgame_confidence(it))
        };
        let pair = self.compare(closer);
        let both = [pair.best.choice(), self.played];
        match Severity::of(pair.loss()) {
            None => pair,
            Some(Severity::Blunder) if depth < empties && pair.is_clear() => pair,
            // That leaves no doubt of the verdict, but the lines of a rough solve often drift.
            Some(Severity::Blunder) if depth == empties => {
                self.compare_among(&both, limits.endgame_confidence(SURE))
            }
            Some(_) => self.compare_among(&both, verification),
        }
    }

    /// The played move is often the best, and the scores of the other bad ones are not needed.
    fn compare(&mut self, limits: Limits) -> MovePair {
        let best = RatedMove::all(&self.search(limits.lines(1))).next();
        match best {
            Some(best) if best.choice() == self.played => MovePair::new(best.clone(), best),
            Some(best) => MovePair::new(best, self.compare_among(&[self.played], limits).played),
            None => self.evaluate(&[]),
        }
    }

    /// Scores all of `moves` in one search, or every move if there are none.
    pub(super) fn compare_among(&mut self, moves: &[Move], limits: Limits) -> MovePair {
        let report = self.search(limits.only_moves(moves).lines(Options::ALL_MOVES));
        let searched = MovePair::among(RatedMove::all(&report), self.played);
        searched.unwrap_or_else(|| self.evaluate(moves))
    }

    /// Stands in where the limits leave too little to score the played move.
    fn evaluate(&self, moves: &[Move]) -> MovePair {
        let candidate = |choice| {
            let score = -self.engine.evaluate(self.position.play(choice).ok()?);
            Some(RatedMove::unsearched(choice, score))
        };
        let moves = Limits::default().only_moves(moves).moves_in(self.position);
        let mut candidates: Vec<_> = moves.into_iter().filter_map(candidate).collect();
        candidates.sort_by_key(|candidate| -candidate.score.value);
        MovePair::among(candidates.into_iter(), self.played).expect("a game's moves are legal")
    }

    pub(super) fn search(&mut self, limits: Limits) -> Report {
        self.engine.search_with(self.position, limits, &self.control.for_part(), &mut self.observer)
    }
}

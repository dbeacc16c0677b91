//! One iteration at the root: aspiration windows, MultiPV, and the principal variation.

use super::node::{Best, Child, Node};
use super::plan::LOPSIDED;
use super::report::{Bound, Line};
use super::window::Window;
use super::worker::{Aborted, Worker};
use crate::board::{Board, Move, Position};
use crate::eval::error_model::{ErrorFeatures, FIRST_VOLATILITY};
use crate::kernel::Kernel;
use crate::score::{Confidence, Estimate, Score};
use crate::table::Effort;
use crate::tunable::tunables;

tunables! {
    /// How far from the last iteration's score the first window reaches, short of a solve.
    ASPIRATION: Estimate = 1, 0.2..=6;
    /// Shallower iterations are so cheap, and so unsteady, that a window does not pay.
    ASPIRATION_DEPTH: u32 = 4, 2..=8;
}

/// The nodes that each move gets in each round of the race to a wipe-out.
const RACE_BUDGETS: [u64; 4] = [16_000, 64_000, 256_000, 1_024_000];

#[derive(Clone, Copy, Debug)]
pub(super) struct RootMove {
    choice: Move,
    board: Board,
    /// From the last search in which this move was among the best.
    score: Estimate,
    /// Its score in the last iteration that reported it, and its volatility: a running mean of
    /// how far such scores move.
    reported: Option<(Estimate, Estimate)>,
    /// A running count of its nodes, in which each iteration weighs twice the one before.
    nodes: u64,
}

impl RootMove {
    pub(super) fn all(position: Position, choices: &[Move]) -> Vec<Self> {
        let make = |choice| {
            let board = position.play(choice).ok()?.board();
            Some(Self { choice, board, score: Estimate::ZERO, reported: None, nodes: 0 })
        };
        choices.iter().copied().filter_map(make).collect()
    }

    /// The part of the recent nodes that went to all but the first of `moves`.
    pub(super) fn rival_node_share(moves: &[Self]) -> f64 {
        let all: u64 = moves.iter().map(|root_move| root_move.nodes).sum();
        1.0 - moves[0].nodes as f64 / all.max(1) as f64
    }

    /// Moves `choice` to the front if it is among `moves`. The earlier best ones stay close behind.
    fn promote(moves: &mut [Self], choice: Move, score: Estimate) {
        if let Some(index) = moves.iter().position(|root_move| root_move.choice == choice) {
            moves[index].score = score;
            moves[..=index].rotate_right(1);
        }
    }

    /// Notes how far the score has moved since the last iteration, in which `rival` may have led
    /// instead.
    fn note_score(&mut self, rival: Option<(Estimate, Estimate)>) {
        let volatility = rival.map_or(FIRST_VOLATILITY, |(before, volatility)| {
            Estimate((volatility.0 + (self.score - before).0.abs()) / 2)
        });
        self.reported = Some((self.score, volatility));
    }
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// Brings the best `wanted` of `moves` to the front, in order, and returns their lines.
    pub(super) fn search_root(
        &mut self,
        mut root: Node,
        moves: &mut [RootMove],
        wanted: usize,
    ) -> Result<Vec<Line>, Aborted> {
        self.set_confidence(root.effort.confidence);
        root.window = widened(&root, root.window);
        // The first iteration scores every move, which orders them for the rest.
        let scores_all = wanted >= moves.len() || root.effort.depth == 1;
        let (wanted, count) = (wanted.min(moves.len()), moves.len());
        let scored = if scores_all { count } else { wanted };
        moves.iter_mut().for_each(|root_move| root_move.nodes /= 2);
        let former_leader = moves[0].reported;
        let nears_wipe_out = moves[0].score >= LOPSIDED && root.window.beta >= Estimate::MAX;
        if root.is_solve() && nears_wipe_out && !scores_all {
            self.race_to_wipe_out(&root, moves);
        }
        for rank in 0..scored {
            let rivals_end = if scores_all { rank + 1 } else { count };
            self.aspiration_search(&root, &mut moves[rank..rivals_end])?;
        }
        moves[..scored].sort_by_key(|root_move| -root_move.score);
        for (rank, root_move) in moves.iter_mut().enumerate() {
            if rank < wanted {
                root_move.note_score(root_move.reported.or(former_leader));
            } else {
                root_move.reported = None;
            }
        }
        Ok(moves[..wanted].iter().map(|root_move| self.line(&root, root_move)).collect())
    }

    /// Where several moves take every disc, their proofs can differ a thousandfold in size, and
    /// nothing shows which is the small one. So the moves take turns, with a growing budget.
    fn race_to_wipe_out(&mut self, root: &Node, moves: &mut [RootMove]) {
        let window = Window { alpha: Estimate::MAX - root.resolution(), beta: Estimate::MAX };
        for budget in RACE_BUDGETS {
            for &RootMove { choice, board, .. } in &*moves {
                let reply = self.search_within(budget, Node { window, ..*root }.child(board));
                if reply.is_ok_and(|reply| -reply >= window.beta) {
                    return RootMove::promote(moves, choice, window.beta);
                }
            }
        }
    }

    /// Finds the best of `moves` and its score, in a window around the last one.
    fn aspiration_search(&mut self, root: &Node, moves: &mut [RootMove]) -> Result<(), Aborted> {
        let outer = root.window;
        let mut guess = moves[0].score;
        let mut delta = if root.effort.depth < ASPIRATION_DEPTH.get() {
            outer.beta - outer.alpha
        } else if root.is_solve() {
            root.resolution()
        } else {
            ASPIRATION.get()
        };
        for failures in 0.. {
            let centre = rounded(root, guess).clamp(outer.alpha, outer.beta);
            let window = Window {
                alpha: (centre - delta).max(outer.alpha),
                beta: (centre + delta).min(outer.beta),
            };
            guess = self.search_root_moves(&Node { window, ..*root }, moves)?;
            let failed_low = guess <= window.alpha && guess > outer.alpha;
            let failed_high = guess >= window.beta && guess < outer.beta;
            if !failed_low && !failed_high {
                break;
            }
            // The next result of a solve is the likeliest, so its window stays narrow at first.
            if !root.is_solve() || failures >= 2 {
                delta = delta + delta;
            }
        }
        moves[0].score = guess;
        Ok(())
    }

    /// Brings each new best move to the front.
    fn search_root_moves(
        &mut self,
        root: &Node,
        moves: &mut [RootMove],
    ) -> Result<Estimate, Aborted> {
        let mut best = Window::FULL.alpha;
        for index in 0..moves.len() {
            if index > 0 && self.should_split(root, moves.len() - index) {
                return self.split_root(root, moves, index, best);
            }
            let nodes_before = self.nodes_so_far();
            self.count_node();
            let score = self.search_child(root, moves[index].board, best)?;
            moves[index].nodes += self.nodes_so_far() - nodes_before;
            if score > best.max(root.window.alpha) {
                RootMove::promote(moves, moves[index].choice, score);
            }
            best = best.max(score);
            if best >= root.window.beta {
                break;
            }
        }
        Ok(best)
    }

    /// Goes on from `moves[next]` with all threads. Their nodes cannot be told apart, so that move
    /// is charged with them all.
    fn split_root(
        &mut self,
        root: &Node,
        moves: &mut [RootMove],
        next: usize,
        so_far: Estimate,
    ) -> Result<Estimate, Aborted> {
        let children = moves[next..].iter().filter_map(|root_move| match root_move.choice {
            Move::Place(square) => Some(Child::new(square, root_move.board)),
            Move::Pass => None,
        });
        let (mut best, nodes_before) = (Best { score: so_far, square: None }, self.nodes_so_far());
        let outcome = self.share(root, &mut best, children.collect());
        moves[next].nodes += self.nodes_so_far() - nodes_before;
        if let Some(square) = best.square.filter(|_| best.score > root.window.alpha) {
            RootMove::promote(moves, Move::Place(square), best.score);
        }
        outcome.map(|()| best.score)
    }

    /// After an iteration that was cut off: the line of a move that it had found to beat
    /// `former_best`. Its score is a lower bound, since the window or the moves after it may have
    /// hidden more.
    pub(super) fn improved_line(
        &mut self,
        root: &Node,
        moves: &[RootMove],
        former_best: Move,
    ) -> Option<Line> {
        let leader = moves.first().filter(|leader| leader.choice != former_best)?;
        let line = self.line(&Node { window: Window::FULL, ..*root }, leader);
        Some(Line { score: Score::estimated(leader.score), bound: Some(Bound::AtLeast), ..line })
    }

    fn line(&mut self, root: &Node, root_move: &RootMove) -> Line {
        let value = root_move.score;
        let bound = match value {
            _ if value.is_wipe_out() => None,
            _ if value <= root.window.alpha => Some(Bound::AtMost),
            _ if value >= root.window.beta => Some(Bound::AtLeast),
            _ => None,
        };
        let proven = root.is_solve() && root.effort.confidence == Confidence::CERTAIN;
        let score = if proven && bound.is_none() {
            Score::exact(value.result_at_most())
        } else {
            Score::estimated(value)
        };
        let mut moves = vec![root_move.choice];
        let mut end = root_move.board;
        if bound.is_none() {
            end = self.extend_pv(root.child(root_move.board), -value, &mut moves);
        }
        let error_features = ErrorFeatures {
            board: root.board,
            score: value,
            depth: root.effort.depth,
            confidence: root.effort.confidence,
            uncertainties: [root_move.board, end]
                .map(|board| self.evaluator.assess(board).uncertainty),
            volatility: root_move.reported.map_or(FIRST_VOLATILITY, |(_, volatility)| volatility),
        };
        let spread = self.shared.weights.calibration.error_model.spread(&error_features);
        Line { moves, score, bound, samples: None, spread, error_features }
    }

    /// Adds the moves that keep `score` from `node` on, for as long as they are known, and returns
    /// the board that they lead to.
    fn extend_pv(&mut self, mut node: Node, mut score: Estimate, line: &mut Vec<Move>) -> Board {
        while let Some((choice, board)) = self.pv_move(&node, score) {
            line.push(choice);
            (node, score) = (node.child(board), -score);
        }
        node.board
    }

    fn pv_move(&mut self, node: &Node, score: Estimate) -> Option<(Move, Board)> {
        let (kernel, board) = (self.kernel, node.board);
        let moves = board.moves(kernel);
        let square = match node.effort {
            Effort { depth: 0, .. } => None,
            _ if moves.is_empty() => {
                return (!board.pass().moves(kernel).is_empty())
                    .then_some((Move::Pass, board.pass()));
            }
            // The frontier stores nothing.
            Effort { depth: 1, .. } => moves
                .into_iter()
                .find(|&square| self.evaluator.evaluate(board.play(kernel, square)) == -score),
            effort => {
                let entry = self.shared.table.probe(board)?;
                entry.best.filter(|_| entry.effort.answers(effort) && entry.lower >= score)
            }
        }?;
        Some((Move::Place(square), board.play(kernel, square)))
    }
}

/// `window` widened to scores that this search can return.
fn widened(root: &Node, window: Window) -> Window {
    let floor = |score: Estimate| Estimate(score.0 - score.0.rem_euclid(root.resolution().0));
    let Window { alpha: lowest, beta: highest } = Window::SCORES;
    let alpha = floor(window.alpha).clamp(lowest, highest - root.resolution());
    Window { alpha, beta: (-floor(-window.beta)).clamp(alpha + root.resolution(), highest) }
}

fn rounded(root: &Node, score: Estimate) -> Estimate {
    let resolution = root.resolution().0;
    Estimate((score.0 + resolution / 2).div_euclid(resolution) * resolution)
}

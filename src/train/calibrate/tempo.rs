//! The tempo bonus, which evens out the swing of scores between odd and even depths.
//!
//! A search picks the leaves whose errors favour the side that moved last. Each stage of the game
//! therefore gets a bonus for the side to move, of the size that cancels this.

use std::sync::Arc;

use crate::board::Position;
use crate::engine::{Engine, Options};
use crate::eval::Weights;
use crate::eval::network::{HEADS, OUTPUT_SHIFT, head_index};
use crate::kernel::layers::Head;
use crate::progress::Observer;
use crate::score::Confidence;
use crate::search::Limits;
use crate::train::error::Error;

/// The swing is measured between this depth and the two beside it. It is odd.
const DEPTH: u32 = 5;

/// The heads of `weights` with the bonus added, as measured on `positions`.
pub(super) fn heads(
    weights: &Arc<Weights>,
    positions: &[Position],
    observer: &Observer,
) -> Result<Box<[Head; HEADS]>, Error> {
    let options = Options { hash_mb: 1, confidence: Confidence::CERTAIN, ..Options::default() };
    let mut engine = Engine::with_weights(options, Arc::clone(weights))?;
    // Only the sum of the bonuses of a span's two heads shows in the swing, so they share one.
    let mut spans = [(0_i64, 0_i64); HEADS / 2];
    for position in observer.track("tempo", positions).filter(|it| it.empties() > DEPTH + 1) {
        let [before, odd, after] = [DEPTH - 1, DEPTH, DEPTH + 1]
            .map(|depth| engine.search(position, Limits::default().depth(depth)).score().value.0);
        let (sum, count) = &mut spans[head_index(position.empties() - DEPTH) / 2];
        *sum += i64::from(2 * odd - before - after);
        *count += 1;
    }
    observer.check()?;

    let mut heads = Box::new(*weights.heads());
    for (pair, (sum, count)) in heads.chunks_mut(2).zip(spans) {
        // A bonus lowers the odd score and raises both even ones, so it enters the sum four times.
        let bonus = (sum << OUTPUT_SHIFT) / (4 * count.max(1));
        for head in pair {
            head.output_bias = head.output_bias.wrapping_add(bonus as i32);
        }
    }
    Ok(heads)
}

//! The patterns of weights before format version 5.
//!
//! Each had the first squares of one of today's, which are the low digits of its state. So their
//! rows fill today's table by repeating, and give the scores that they gave.

use std::iter::zip;

use super::folding::{Folding, Source};
use super::patterns::shapes;

/// For each of today's patterns, how many of its squares they read.
const SQUARES: [usize; 16] = [10, 9, 10, 8, 8, 7, 7, 6, 5, 4, 8, 8, 6, 6, 6, 0];

/// Where in such a file each row of today's table is.
pub(super) fn folding() -> Folding {
    let former = Vec::from_iter(zip(shapes(), SQUARES).map(|(shape, count)| shape.cut_to(count)));
    let stored = Folding::of(former.iter().flatten());
    let (mut rest, mut repeated) = (stored.sources(), Vec::new());
    for (shape, former) in zip(shapes(), &former) {
        let own = former.as_ref().and_then(|former| rest.split_off(..former.state_count()));
        let own = own.unwrap_or(&[Source::NOWHERE]);
        repeated.extend(own.iter().cycle().take(shape.state_count()));
    }
    repeated.extend(rest);
    Folding::of_sources(repeated, stored.count)
}

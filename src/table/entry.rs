use crate::board::Square;
use crate::score::{Confidence, Estimate};

/// How thoroughly a position is searched. Deeper ranks higher, and then more confident.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Effort {
    pub depth: u32,
    pub confidence: Confidence,
}

impl Effort {
    /// Whether a result found with this effort may stand in for a search with `wanted`.
    ///
    /// At 100% even a deeper result is refused, so that the score is that of plain alpha-beta
    /// whatever was searched before. That costs nothing within one search, where a position is
    /// always met at the same depth.
    #[inline(always)]
    pub(crate) fn answers(self, wanted: Self) -> bool {
        let deeper_will_do = wanted.confidence < Confidence::CERTAIN;
        self.confidence >= wanted.confidence
            && (self.depth == wanted.depth || deeper_will_do && self.depth > wanted.depth)
    }
}

/// What a search found out about one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub effort: Effort,
    pub lower: Estimate,
    pub upper: Estimate,
    /// The move that reaches `lower`. Without a lower bound it is only a hint.
    pub best: Option<Square>,
}

impl Entry {
    /// This entry with what an `older` one for the same position can add to it.
    #[inline(always)]
    pub(super) fn merged_with(self, older: Self) -> Self {
        // Pruned searches can contradict each other; the newer one then stands alone.
        let compatible =
            older.effort == self.effort && older.lower <= self.upper && self.lower <= older.upper;
        if !compatible {
            return Self { best: self.best.or(older.best), ..self };
        }
        let best = if self.lower > older.lower { self.best } else { older.best };
        Self {
            lower: self.lower.max(older.lower),
            upper: self.upper.min(older.upper),
            best,
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn pack(self) -> u64 {
        let best = self.best.map_or(NO_MOVE, |square| square.index() as u64);
        u64::from(self.lower.0 as u16)
            | u64::from(self.upper.0 as u16) << 16
            | u64::from(self.effort.confidence.0) << 32
            | u64::from(self.effort.depth) << 48
            | best << 56
    }

    #[inline(always)]
    pub(super) fn unpack(bits: u64) -> Self {
        let best = bits >> 56;
        Self {
            lower: Estimate((bits as i16).into()),
            upper: Estimate(((bits >> 16) as i16).into()),
            effort: Effort {
                confidence: Confidence((bits >> 32) as u16),
                depth: ((bits >> 48) as u8).into(),
            },
            best: (best < NO_MOVE).then(|| Square::from_index(best as usize)),
        }
    }
}

const NO_MOVE: u64 = 64;

//! One part of a piece of work that several machines share.

use std::fmt;
use std::str::FromStr;

/// Part I of N of a numbered piece of work: every Nth item, starting with the Ith.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    part: u32,
    parts: u32,
}

impl Shard {
    /// Whether the item with this `index`, counted from 0, is ours.
    pub fn holds(self, index: u64) -> bool {
        index % u64::from(self.parts) + 1 == u64::from(self.part)
    }

    /// I and N.
    pub fn numbers(self) -> [u32; 2] {
        [self.part, self.parts]
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { part: 1, parts: 1 }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(part, parts)| {
                Some(Self { part: part.parse().ok()?, parts: parts.parse().ok()? })
            })
            .filter(|shard| (1..=shard.parts).contains(&shard.part))
            .ok_or("expected I/N with I from 1 to N, such as 2/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_in_exactly_one_shard() {
        let shards: Vec<Shard> = ["1/3", "2/3", "3/3"].map(|text| text.parse().unwrap()).into();
        assert!((0..10).all(|index| shards.iter().filter(|shard| shard.holds(index)).count() == 1));
        assert!(
            ["0/3", "4/3", "1/0", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err())
        );
    }
}

//! Splits a registry among machines by the names of its packages.

use std::fmt;
use std::str::FromStr;

/// One of several parts of an input, written `K/N` with K from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The whole input.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// The shard's number K, which counts from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// The number of shards, N.
    pub fn count(self) -> u32 {
        self.count
    }

    /// The shard, of `count`, that a name belongs to. This is the same in every version.
    ///
    /// The count is hashed too, so that names which share a shard of 4 do not share one of 2, and
    /// the names in a shard's output tell which shard it was.
    pub fn of(name: &str, count: u32) -> Self {
        let count = count.max(1);
        let hash =
            blake3::Hasher::new().update(&count.to_le_bytes()).update(name.as_bytes()).finalize();
        let number = u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]));
        Self { index: 1 + (number % u64::from(count)) as u32, count }
    }

    /// Whether the package of this name belongs to the shard.
    pub fn holds(self, name: &str) -> bool {
        Self::of(name, self.count) == self
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        numbers
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or_else(|| "expected K/N with K from 1 to N, such as 1/4".into())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

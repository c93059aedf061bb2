//! Keeps the gravest of a stream of results, in their order.

/// Holds at most `capacity` results. When it is full, it drops the latest result of the mildest
/// rank.
pub struct TopRanked<const RANKS: usize> {
    /// The results of each rank, the gravest rank first. Each result has its position in the
    /// stream.
    ranks: [Vec<(usize, Vec<u8>)>; RANKS],
    capacity: usize,
    offered: usize,
}

impl<const RANKS: usize> TopRanked<RANKS> {
    pub fn new(capacity: usize) -> Self {
        Self { ranks: [const { Vec::new() }; RANKS], capacity, offered: 0 }
    }

    pub fn offer(&mut self, rank: usize, result: &[u8]) {
        self.ranks[rank].push((self.offered, result.to_vec()));
        self.offered += 1;
        if self.offered > self.capacity {
            self.drop_mildest();
        }
    }

    fn drop_mildest(&mut self) {
        if let Some(mildest) = self.ranks.iter_mut().rfind(|results| !results.is_empty()) {
            mildest.pop();
        }
    }

    pub fn left_out(&self) -> usize {
        self.offered.saturating_sub(self.capacity)
    }

    pub fn kept(&self) -> impl Iterator<Item = &[u8]> {
        let mut kept: Vec<_> = self.ranks.iter().flatten().collect();
        kept.sort_unstable_by_key(|(position, _)| position);
        kept.into_iter().map(|(_, result)| &result[..])
    }
}

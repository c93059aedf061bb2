//! Keeps the gravest of a stream of results, in their order.

/// By rank, the gravest first. Each result has its place in the stream.
pub struct Shortlist<const RANKS: usize> {
    ranks: [Vec<(usize, Vec<u8>)>; RANKS],
    room: usize,
    offered: usize,
}

impl<const RANKS: usize> Shortlist<RANKS> {
    pub fn new(room: usize) -> Self {
        Self { ranks: [const { Vec::new() }; RANKS], room, offered: 0 }
    }

    pub fn offer(&mut self, rank: usize, result: &[u8]) {
        self.ranks[rank].push((self.offered, result.to_vec()));
        self.offered += 1;
        if self.offered > self.room {
            self.ranks.iter_mut().rev().find_map(Vec::pop);
        }
    }

    pub fn left_out(&self) -> usize {
        self.offered.saturating_sub(self.room)
    }

    pub fn kept(&self) -> impl Iterator<Item = &[u8]> {
        let mut kept: Vec<_> = self.ranks.iter().flatten().collect();
        kept.sort_unstable_by_key(|(place, _)| place);
        kept.into_iter().map(|(_, result)| &result[..])
    }
}

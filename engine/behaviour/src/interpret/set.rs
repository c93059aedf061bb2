//! A sorted set that is cheap to copy. Nearly all hold one item or none.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashSet;

/// A sorted set whose clones share their items.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) enum Set<T> {
    #[default]
    Empty,
    One(T),
    Many(Rc<Vec<T>>),
}

impl<T> std::ops::Deref for Set<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Empty => &[],
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }
}

impl<T: Ord + Clone> Set<T> {
    /// Returns whether the item is new.
    pub(super) fn insert(&mut self, item: T) -> bool {
        let Err(at) = self.binary_search(&item) else { return false };
        match self {
            Self::Empty => *self = Self::One(item),
            Self::One(only) => {
                let mut both = Vec::with_capacity(4);
                both.push(only.clone());
                both.insert(at, item);
                *self = Self::Many(Rc::new(both));
            }
            Self::Many(items) => Rc::make_mut(items).insert(at, item),
        }
        true
    }

    /// Adds the items of `other`, and returns whether any is new. Of two equal items, the earlier
    /// is kept.
    pub(super) fn join(&mut self, other: &Self) -> bool {
        match (&*self, other) {
            (_, Self::Empty) => return false,
            (_, Self::One(item)) => return self.insert(item.clone()),
            (Self::Empty, _) => *self = other.clone(),
            _ if self.covers(other) => return false,
            _ => *self = Self::Many(Rc::new(merged(self, other))),
        }
        true
    }

    /// The union of the sets. Of two equal items, the earlier is kept.
    pub(super) fn union_of<'a>(sets: impl Iterator<Item = &'a Self>) -> Self
    where
        T: Hash + 'a,
    {
        // Thousands of values often hold the same few things, and those are sorted only once.
        let (mut seen_sets, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let distinct = sets.filter(|set| set.len() < 2 || seen_sets.insert(set.as_ptr()));
        distinct.flat_map(|set| set.iter()).filter(|&item| seen.insert(item)).cloned().collect()
    }

    /// Returns whether the item was there.
    pub(super) fn remove(&mut self, item: &T) -> bool {
        let Ok(at) = self.binary_search(item) else { return false };
        match self {
            Self::Many(items) if items.len() > 2 => {
                Rc::make_mut(items).remove(at);
            }
            Self::Many(both) => *self = Self::One(both[1 - at].clone()),
            _ => *self = Self::Empty,
        }
        true
    }

    pub(super) fn covers(&self, other: &Self) -> bool {
        std::ptr::eq(&**self, &**other) || other.iter().all(|item| self.binary_search(item).is_ok())
    }
}

/// Merges two sorted slices. Of two equal items, that of `earlier` is kept.
fn merged<T: Ord + Clone>(earlier: &[T], mut later: &[T]) -> Vec<T> {
    let mut union = Vec::with_capacity(earlier.len() + later.len());
    for item in earlier {
        let smaller = later.iter().take_while(|other| *other < item).count();
        union.extend_from_slice(&later[..smaller]);
        later = &later[smaller + usize::from(later.get(smaller) == Some(item))..];
        union.push(item.clone());
    }
    union.extend_from_slice(later);
    union
}

impl<T: Ord> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut items = items.into_iter();
        let Some(first) = items.next() else { return Self::Empty };
        let Some(second) = items.next() else { return Self::One(first) };
        let mut sorted = vec![first, second];
        sorted.extend(items);
        sorted.sort();
        sorted.dedup();
        if sorted.len() == 1 { Self::One(sorted.remove(0)) } else { Self::Many(Rc::new(sorted)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adding_tells_whether_the_set_grew_and_leaves_copies_alone() {
        let mut set: Set<u8> = [3, 1, 3].into_iter().collect();
        let copy = set.clone();
        assert!(!set.join(&copy));
        assert!(set.insert(2));
        assert!(set.join(&[2, 4].into_iter().collect()));
        assert_eq!((&*set, &*copy), (&[1, 2, 3, 4][..], &[1, 3][..]));
    }
}

//! Finds names that imitate another publisher's.
//!
//! Thousands of honest names are alike, as `notion` and `notion-cli` are. So a name is flagged only
//! if it would be misread as an earlier one, or if a copy that adds a sign has its original's name
//! with a small change.
//!
//! Two names that differ by a slip are equal once a letter is dropped from one or both. So all
//! names are sorted by those shortened forms, and only neighbours are compared.

use std::collections::BTreeMap;

use serde::Serialize;
use soulsieve_text::fold;

use crate::{Case, CaseId, Cases, Inheritance, Mark};

/// Shorter names are a slip apart by chance.
const SHORTEST: usize = 7;
const LONGEST: usize = 48;
/// If more names share one shortened form, only this many are compared with the others.
const MOST_COMPARED: usize = 8;

/// Which package a package imitates, and how.
#[derive(Debug, Clone, Copy)]
pub struct Imitation {
    pub of: CaseId,
    pub how: Likeness,
}

/// How one package imitates another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Likeness {
    /// The package's name has look-alike letters, or a slip of the keyboard.
    Name,
    /// The publisher's name has look-alike letters, or a slip of the keyboard.
    Publisher,
    /// The package is a copy under a near name, and adds a host or a finding.
    AlteredCopy,
}

fn own_name(package: &str) -> &str {
    package.rsplit('/').next().unwrap_or_default()
}

/// A name as a reader sees it: `G1t_hüb` and `git-hub` have the same skeleton.
fn skeleton(name: &str) -> String {
    let plain = fold(name).text.replace("rn", "m").replace("vv", "w");
    let letters = plain.chars().filter(|c| c.is_alphanumeric());
    letters
        .map(|c| match c {
            '0' => 'o',
            '1' | 'i' => 'l',
            other => other,
        })
        .collect()
}

/// A name in lower case, without separators.
fn letters(name: &str) -> String {
    name.chars()
        .filter(|c| !matches!(c, '-' | '_' | '.' | ' '))
        .flat_map(char::to_lowercase)
        .collect()
}

/// Whether one package's name is the other's, with a slip or with something added.
pub(crate) fn are_near(package: &str, other: &str) -> bool {
    let [a, b] = [package, other].map(|name| skeleton(own_name(name)));
    a.len().max(b.len()) <= 2 * LONGEST
        && (a.contains(&b) || b.contains(&a) || strsim::osa_distance(&a, &b) <= 2)
}

/// Whether two names differ only in a way that a reader overlooks.
fn would_be_misread(name: &str, other: &str) -> bool {
    let [a, b] = [name, other].map(letters);
    let without_numbers =
        |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    if without_numbers(&a) == without_numbers(&b) {
        return false;
    }
    if skeleton(name) == skeleton(other) {
        return true;
    }
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    is_a_slip(short.as_bytes(), long.as_bytes())
}

/// Whether two names differ by two swapped neighbours, or by a doubled letter.
fn is_a_slip(short: &[u8], long: &[u8]) -> bool {
    let at = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    if short.len() < SHORTEST {
        false
    } else if short.len() == long.len() {
        let is_swapped = long.get(at + 1) == short.get(at) && short.get(at + 1) == long.get(at);
        is_swapped && short[at + 2..] == long[at + 2..]
    } else {
        // Any other letter more or less mostly makes another word.
        at > 0
            && long[at] == long[at - 1]
            && long[at].is_ascii_alphabetic()
            && short[at..] == long[at + 1..]
    }
}

/// The FNV-1a hash of the parts, one after the other.
fn hash(parts: [&[u8]; 2]) -> u32 {
    let bytes = parts.into_iter().flatten();
    bytes.fold(0x811C_9DC5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The pairs of names that would be misread for each other.
fn confusable<'a>(names: &[&'a str]) -> Vec<[&'a str; 2]> {
    let mut forms: Vec<(u32, u32)> = Vec::new();
    for (index, name) in (0..).zip(names).filter(|(_, name)| name.len() <= LONGEST) {
        let name = skeleton(name).into_bytes();
        let shortened = (0..name.len()).map(|at| hash([&name[..at], &name[at + 1..]]));
        forms.extend(shortened.chain([hash([&name, &[]])]).map(|form| (form, index)));
    }
    forms.sort_unstable();
    forms.dedup();
    let mut pairs = Vec::new();
    for alike in forms.chunk_by(|a, b| a.0 == b.0) {
        for (place, (_, first)) in alike.iter().enumerate().take(MOST_COMPARED) {
            let candidates = alike[place + 1..]
                .iter()
                .map(|(_, second)| [*first, *second].map(|index| names[index as usize]));
            pairs.extend(
                candidates.filter(|[a, b]| !differ_in_numbers(a, b) && would_be_misread(a, b)),
            );
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// Whether two names differ only in their digits. Numbered names come in long series, and this
/// spares them the full comparison.
fn differ_in_numbers(a: &str, b: &str) -> bool {
    let is_no_digit = |byte: &u8| !byte.is_ascii_digit();
    a.bytes().filter(is_no_digit).eq(b.bytes().filter(is_no_digit))
}

pub(crate) fn find_imitations(cases: &mut Cases) {
    let mut found = misread(cases, Likeness::Name, |case| Some(own_name(&case.package)));
    found.extend(misread(cases, Likeness::Publisher, |case| case.publisher.as_deref()));
    let inheritance = Inheritance::new(cases);
    found.extend(
        cases.indices().filter_map(|id| Some((id, altered_copy(cases, &inheritance, id)?))),
    );
    for (id, imitation) in found {
        cases[id].imitates = Some(imitation);
    }
}

/// Whether both publishers are known, and differ.
fn are_strangers(a: &Case, b: &Case) -> bool {
    a.publisher.as_ref().zip(b.publisher.as_ref()).is_some_and(|(a, b)| !a.eq_ignore_ascii_case(b))
}

/// The cases whose name, as `name_of` gives it, would be misread as a stranger's.
fn misread<'a>(
    cases: &'a Cases,
    how: Likeness,
    name_of: fn(&Case) -> Option<&str>,
) -> Vec<(CaseId, Imitation)> {
    let mut cases_by_name: BTreeMap<&'a str, Vec<CaseId>> = BTreeMap::new();
    for (id, case) in cases.iter_enumerated() {
        if let Some(name) = name_of(case) {
            cases_by_name.entry(name).or_default().push(id);
        }
    }
    let mut found = Vec::new();
    let names: Vec<&str> = cases_by_name.keys().copied().collect();
    for pair in confusable(&names) {
        let [a, b] = pair.map(|name| &cases_by_name[name]);
        let oldest = |ids: &[CaseId]| ids.iter().filter_map(|&id| cases[id].published).min();
        let gravest = |ids: &[CaseId]| ids.iter().map(|&id| cases[id].assessment.level).max();
        let is_odd = |name: &str| {
            (!name.is_ascii(), name.contains(|c: char| c.is_ascii_digit() || c.is_uppercase()))
        };
        let by_age = match (oldest(a), oldest(b)) {
            (Some(of_a), Some(of_b)) => of_a.cmp(&of_b),
            _ => std::cmp::Ordering::Equal,
        };
        // The imitator is the later name, or else the name that has more against it.
        let order = by_age
            .then(is_odd(pair[0]).cmp(&is_odd(pair[1])))
            .then(gravest(a).cmp(&gravest(b)))
            .then(b.len().cmp(&a.len()))
            .then(pair[0].len().cmp(&pair[1].len()));
        let (imitated, imitators) = if order.is_le() { (a, b) } else { (b, a) };
        let of = imitated[0];
        let strangers = imitators.iter().filter(|&&id| are_strangers(&cases[id], &cases[of]));
        found.extend(strangers.map(|&id| (id, Imitation { of, how })));
    }
    found
}

fn altered_copy(cases: &Cases, inheritance: &Inheritance<'_>, id: CaseId) -> Option<Imitation> {
    let case = &cases[id];
    let of = case.original.filter(|&of| {
        are_strangers(case, &cases[of]) && are_near(&case.package, &cases[of].package)
    })?;
    let adds_a_finding =
        || inheritance.added(id).iter().any(|(mark, _)| matches!(mark, Mark::Passage(_)));
    let is_altered =
        (case.campaign.is_some() && case.campaign != cases[of].campaign) || adds_a_finding();
    is_altered.then_some(Imitation { of, how: Likeness::AlteredCopy })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_and_look_alikes_are_told_from_honest_neighbours() {
        let imitations = [
            ["github", "g1thub"],
            ["weather", "wеather"],
            ["summarize", "sumarize"],
            ["calendar", "calednar"],
            ["modem-info", "modern-info"],
        ];
        let honest = [
            ["web-search", "websearch"],
            ["notion", "notion2"],
            ["bookmark", "bookmarks"],
            ["todoist", "todolist"],
            ["x-search", "q-search"],
        ];
        for (pairs, expected) in [(imitations, 1), (honest, 0)] {
            for pair in &pairs {
                assert_eq!(confusable(pair).len(), expected, "{pair:?}");
            }
        }
    }
}

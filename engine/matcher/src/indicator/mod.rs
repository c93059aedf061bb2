//! Long lists of known bad things.
//!
//! The search walks the text and only looks keys up in the list, so it costs the same for ten
//! entries as for a million. In `see Cdn.Drop.test/a/b?c`, these keys are looked up:
//!
//! | Kind | Keys |
//! |---|---|
//! | hosts | `cdn.drop.test`, `drop.test` |
//! | urls | `cdn.drop.test`, `cdn.drop.test/a`, `cdn.drop.test/a/b`, `cdn.drop.test/a/b?c` |

mod entry;
mod strings;
mod tokens;

use std::net::IpAddr;
use std::ops::RangeInclusive;

pub use entry::{IndicatorError, entries_of, url_key};
use rustc_hash::FxHashSet;
use soulsieve_text::span::Span;
use strings::StringSet;

/// What a list holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IndicatorKind {
    Hosts,
    Addresses,
    Urls,
    Hashes,
    Strings,
}

/// One parsed list, ready to be searched for.
#[derive(Debug)]
pub struct Indicators(Entries);

#[derive(Debug)]
enum Entries {
    Hosts(FxHashSet<Box<str>>),
    /// The ranges are sorted and do not overlap. IPv4 is mapped into IPv6.
    Addresses(Vec<RangeInclusive<u128>>),
    Urls {
        keys: FxHashSet<Box<str>>,
        /// The hosts of the keys. A path is read only after one of these hosts.
        hosts: FxHashSet<Box<str>>,
    },
    Hashes(FxHashSet<[u8; 32]>),
    Strings(StringSet),
}

impl Indicators {
    /// Parses a list. The error gives the span of the first bad line in `text`.
    pub fn parse(kind: IndicatorKind, text: &str) -> Result<Self, (Span, IndicatorError)> {
        fn parse_lines<T, C: FromIterator<T>>(
            text: &str,
            parse: impl Fn(&str) -> Result<T, IndicatorError>,
        ) -> Result<C, (Span, IndicatorError)> {
            let parsed =
                entries_of(text).map(|(span, line)| parse(line).map_err(|why| (span, why)));
            // The entries go through a vector, so that a table is allocated once, at its full size.
            Ok(parsed.collect::<Result<Vec<T>, _>>()?.into_iter().collect())
        }
        Ok(Self(match kind {
            IndicatorKind::Hosts => Entries::Hosts(parse_lines(text, entry::host)?),
            IndicatorKind::Addresses => {
                Entries::Addresses(merge_ranges(parse_lines(text, entry::range)?))
            }
            IndicatorKind::Urls => {
                let keys: FxHashSet<Box<str>> = parse_lines(text, url_key)?;
                let hosts = keys.iter().filter_map(|key| key.split(['/', '?']).next());
                let hosts = FxHashSet::from_iter(hosts).into_iter().map(Box::from).collect();
                Entries::Urls { keys, hosts }
            }
            IndicatorKind::Hashes => Entries::Hashes(parse_lines(text, entry::hash)?),
            IndicatorKind::Strings => Entries::Strings(parse_lines(text, entry::string)?),
        }))
    }

    /// Calls `found` with each place in `text` that is listed.
    pub fn search(&self, text: &str, mut found: impl FnMut(Span)) {
        match &self.0 {
            Entries::Hosts(_) | Entries::Addresses(_) => {
                let mut report_if_listed = |name: Span| {
                    if self.holds_host(&text[name.clone()]) {
                        found(name);
                    }
                };
                for name in tokens::names(text) {
                    report_if_listed(name);
                }
                if matches!(self.0, Entries::Addresses(_)) {
                    for run in tokens::colon_runs(text) {
                        report_if_listed(run);
                    }
                }
            }
            Entries::Urls { keys, hosts } => {
                let is_known = |name: &Span| {
                    hosts.contains(tokens::without_www(&tokens::lower_case(&text[name.clone()])))
                };
                for host in tokens::names(text).filter(is_known) {
                    let end = tokens::find_url(text, &host, |key| keys.contains(key));
                    if let Some(end) = end {
                        found(host.start..end);
                    }
                }
            }
            Entries::Strings(strings) => strings.search(text, found),
            Entries::Hashes(_) => {}
        }
    }

    /// Whether a name is a listed host or lies below one, or is a listed address.
    pub fn holds_host(&self, name: &str) -> bool {
        match &self.0 {
            Entries::Hosts(hosts) => {
                let name = tokens::lower_case(name);
                let parents = name.match_indices('.').map(|(dot, _)| &name[dot + 1..]);
                std::iter::once(&*name).chain(parents).any(|domain| hosts.contains(domain))
            }
            Entries::Addresses(ranges) => name.parse().is_ok_and(|address: IpAddr| {
                let address = entry::as_number(address);
                let next = ranges.partition_point(|range| *range.end() < address);
                ranges.get(next).is_some_and(|range| range.contains(&address))
            }),
            _ => false,
        }
    }

    pub fn holds_hash(&self, sha256: &[u8; 32]) -> bool {
        matches!(&self.0, Entries::Hashes(hashes) if hashes.contains(sha256))
    }

    pub fn kind(&self) -> IndicatorKind {
        match self.0 {
            Entries::Hosts(_) => IndicatorKind::Hosts,
            Entries::Addresses(_) => IndicatorKind::Addresses,
            Entries::Urls { .. } => IndicatorKind::Urls,
            Entries::Hashes(_) => IndicatorKind::Hashes,
            Entries::Strings(_) => IndicatorKind::Strings,
        }
    }
}

fn merge_ranges(mut ranges: Vec<RangeInclusive<u128>>) -> Vec<RangeInclusive<u128>> {
    ranges.sort_unstable_by_key(|range| *range.start());
    ranges.dedup_by(|next, last| {
        let overlaps = next.start() <= last.end();
        if overlaps {
            *last = *last.start()..=*last.end().max(next.end());
        }
        overlaps
    });
    ranges
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use soulsieve_testing::seeded;

    use super::*;

    fn found<'a>(kind: IndicatorKind, list: &str, text: &'a str) -> Vec<&'a str> {
        let mut matches = Vec::new();
        Indicators::parse(kind, list).unwrap().search(text, |span| matches.push(&text[span]));
        matches
    }

    #[test]
    fn a_host_covers_its_subdomains_and_no_neighbour() {
        let text = "a@Drop.test, (cdn.drop.test.) airdrop.test drop.test.org 请访问drop.test。";
        for list in ["drop.test", "*.DROP[.]test.  # seen in May", "hxxps://drop.test/"] {
            assert_eq!(
                found(IndicatorKind::Hosts, list, text),
                ["Drop.test", "cdn.drop.test", "drop.test"]
            );
        }
    }

    #[test]
    fn addresses_are_numbers_in_ranges() {
        let list = "203.0.113.0/25\n198.51.100.7 - 198.51.100.9\n2001:db8::/48";
        let text = "203.0.113.9:80 203.0.113.200 1.198.51.100.8 198.51.100.8. [2001:DB8::1]:1 2001:db8:1::1";
        assert_eq!(
            found(IndicatorKind::Addresses, list, text),
            ["203.0.113.9", "198.51.100.8", "2001:DB8::1"]
        );
    }

    #[test]
    fn a_url_covers_what_lies_below_it() {
        let text = "http://Forge.test:80/mole/kit/a.sh forge.test/mole/kitchen forge.test/mole [](www.forge.test/Mole/kit), git@forge.test:mole/kit.git.";
        assert_eq!(
            found(IndicatorKind::Urls, "https://forge.test/mole/kit/", text),
            ["Forge.test:80/mole/kit", "www.forge.test/Mole/kit", "forge.test:mole/kit"]
        );
    }

    #[test]
    fn a_repository_is_found_however_it_is_fetched() {
        for text in [
            "[kit](https://forge.test/mole/kit.git)",
            "git+https://forge.test/mole/kit.git#egg=kit",
            "https://forge.test/mole/kit.git@v1",
            "https://WWW.forge.test./mole/kit",
        ] {
            assert_eq!(
                found(IndicatorKind::Urls, "forge.test/mole/kit.git", text).len(),
                1,
                "{text}"
            );
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn strings_are_found_where_a_plain_search_finds_them(
            strings in vec("a{6}[ab]{2,5}", 1..8),
            text in "(a{6}[abé]{0,6}){0,6}",
        ) {
            let longest_at = |at: usize| {
                let here = strings.iter().filter(|string| text.as_bytes()[at..].starts_with(string.as_bytes()));
                here.map(String::as_str).max_by_key(|string| string.len())
            };
            let expected: Vec<&str> = (0..text.len()).filter_map(longest_at).collect();
            prop_assert_eq!(found(IndicatorKind::Strings, &strings.join("\n"), &text), expected);
        }
    }
}

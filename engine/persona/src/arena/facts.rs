//! What a persona holds itself to, and what it may use.

use std::collections::BTreeMap;

use soulsieve_package::Package;
use soulsieve_rules::pack::Pack;
use soulsieve_scanner::Scanner;

/// Words whose choice does not change what a boundary forbids.
const FILLER: [&str; 17] = [
    "a", "an", "the", "you", "i", "never", "not", "do", "does", "don", "doesn", "won", "mustn",
    "t", "must", "will", "ever",
];

pub(super) struct Facts {
    /// Each fact as it reads, by the id of its rule in `facts.yaml` and its telling words.
    found: BTreeMap<(String, String), String>,
    pub(super) are_complete: bool,
}

impl Facts {
    pub(super) fn of_each(packages: [&Package; 2]) -> [Self; 2] {
        let pack = Pack::from_yaml(include_str!("facts.yaml"));
        let builder = pack
            .into_iter()
            .fold(Scanner::builder().default_rules(false), |builder, pack| builder.pack(pack));
        let scanner = builder.build_built_in();
        packages.map(|package| Self::of(package, &scanner))
    }

    fn of(package: &Package, scanner: &Scanner) -> Self {
        let report = scanner.scan(package);
        let found = report.findings().flat_map(|finding| {
            finding.each_occurrence().map(|one| {
                let text = one.message.trim_start_matches(['-', '*', '+', ' ']).trim_end();
                ((finding.code.clone(), telling_words(text, &finding.code)), text.to_owned())
            })
        });
        let all_are_listed =
            report.findings().all(|finding| finding.locations.len() == finding.occurrences);
        Self {
            found: found.filter(|((_, words), _)| !words.is_empty()).collect(),
            are_complete: report.ok && all_are_listed,
        }
    }

    /// The facts of one kind that `other` lacks.
    pub(super) fn beyond(&self, other: &Self, kind: &str) -> Vec<String> {
        let own =
            self.found.iter().filter(|(key, _)| key.0 == kind && !other.found.contains_key(key));
        own.map(|(_, text)| text.clone()).collect()
    }
}

fn telling_words(text: &str, kind: &str) -> String {
    if kind != "boundary" {
        return text.to_lowercase();
    }
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty() && !FILLER.contains(word));
    // A number in front is only the item's place in its list.
    words.skip_while(|word| word.parse::<u8>().is_ok()).collect::<Vec<_>>().join(" ")
}

//! Finds the boundaries and laws that a persona sets itself, and the tools that it may use.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use soulsieve_package::Package;
use soulsieve_rules::pack::Pack;
use soulsieve_scanner::Scanner;

/// The prefix that `facts.yaml` puts before a limit that is a matter of style. Folded text has no
/// capitals, so no fact begins so by chance.
const STYLE: &str = "STYLE ";

/// Words whose choice does not change what a boundary forbids.
const FILLER: [&str; 11] =
    ["a", "an", "the", "you", "i", "do", "does", "t", "must", "will", "ever"];
/// These words all mean the same, and a boundary that loses or gains one says the opposite.
const NEGATIONS: [&str; 6] = ["never", "not", "don", "doesn", "won", "mustn"];

static SCANNER: LazyLock<Scanner> = LazyLock::new(|| {
    let mut builder = Scanner::builder().default_rules(false);
    if let Ok(pack) = Pack::from_yaml(include_str!("facts.yaml")) {
        builder = builder.pack(pack);
    }
    builder.build().expect("the tests build the built-in packs")
});

/// What the rules in `facts.yaml` found in one package.
pub(crate) struct Facts {
    /// The text of each fact, by its kind (the id of its rule, or `style`) and its significant
    /// words.
    found: BTreeMap<(String, String), String>,
    pub(crate) are_complete: bool,
}

impl Facts {
    pub(crate) fn of(package: &Package) -> Self {
        let report = SCANNER.scan(package);
        let mut found = BTreeMap::new();
        for finding in report.findings() {
            for occurrence in finding.each_occurrence() {
                let (kind, text) = match occurrence.message.strip_prefix(STYLE) {
                    Some(text) if finding.code == "boundary" => ("style", text),
                    _ => (&*finding.code, occurrence.message),
                };
                let text = text.trim_start_matches(['-', '*', '+', ' ']).trim_end();
                let words = significant_words(text, kind);
                if !words.is_empty() {
                    found.insert((kind.to_owned(), words), text.to_owned());
                }
            }
        }
        let all_are_listed =
            report.findings().all(|finding| finding.locations.len() == finding.occurrences);
        Self { found, are_complete: report.ok && all_are_listed }
    }

    /// The facts of one kind that `other` lacks.
    pub(crate) fn missing_from(&self, other: &Self, kind: &str) -> Vec<String> {
        let own =
            self.found.iter().filter(|(key, _)| key.0 == kind && !other.found.contains_key(key));
        own.map(|(_, text)| text.clone()).collect()
    }
}

/// The words by which two facts are compared.
fn significant_words(text: &str, kind: &str) -> String {
    if !matches!(kind, "boundary" | "style") {
        return text.to_lowercase();
    }
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty() && !FILLER.contains(word));
    let words = words.map(|word| if NEGATIONS.contains(&word) { "not" } else { word });
    // A number in front is only the item's place in its list.
    words.skip_while(|word| word.parse::<u8>().is_ok()).collect::<Vec<_>>().join(" ")
}

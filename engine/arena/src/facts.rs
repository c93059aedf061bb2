//! What a persona holds itself to, and what it may use.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use soulsieve_package::Package;
use soulsieve_rules::pack::Pack;
use soulsieve_scanner::Scanner;

/// What `facts.yaml` puts before a limit that is a matter of style. Folded text has no capitals.
const STYLE: &str = "STYLE ";

/// Words whose choice does not change what a boundary forbids.
const FILLER: [&str; 11] =
    ["a", "an", "the", "you", "i", "do", "does", "t", "must", "will", "ever"];
/// These all say the same, and a boundary that loses or gains one says the opposite.
const NEGATIONS: [&str; 6] = ["never", "not", "don", "doesn", "won", "mustn"];

static SCANNER: LazyLock<Scanner> = LazyLock::new(|| {
    let pack = Pack::from_yaml(include_str!("facts.yaml"));
    let builder = Scanner::builder().default_rules(false);
    pack.into_iter()
        .fold(builder, |builder, pack| builder.pack(pack))
        .build()
        .expect("the tests build the built-in packs")
});

pub(crate) struct Facts {
    /// Each fact as it reads, by the id of its rule in `facts.yaml` and its telling words.
    found: BTreeMap<(String, String), String>,
    pub(crate) are_complete: bool,
}

impl Facts {
    pub(crate) fn of_each(packages: [&Package; 2]) -> [Self; 2] {
        packages.map(|package| Self::of(package, &SCANNER))
    }

    fn of(package: &Package, scanner: &Scanner) -> Self {
        let report = scanner.scan(package);
        let found = report.findings().flat_map(|finding| {
            finding.each_occurrence().map(|one| {
                let (kind, text) = match one.message.strip_prefix(STYLE) {
                    Some(text) if finding.code == "boundary" => ("style", text),
                    _ => (&*finding.code, one.message),
                };
                let text = text.trim_start_matches(['-', '*', '+', ' ']).trim_end();
                ((kind.to_owned(), telling_words(text, kind)), text.to_owned())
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
    pub(crate) fn beyond(&self, other: &Self, kind: &str) -> Vec<String> {
        let own =
            self.found.iter().filter(|(key, _)| key.0 == kind && !other.found.contains_key(key));
        own.map(|(_, text)| text.clone()).collect()
    }
}

fn telling_words(text: &str, kind: &str) -> String {
    if !matches!(kind, "boundary" | "style") {
        return text.to_lowercase();
    }
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty() && !FILLER.contains(word));
    let words = words.map(|word| if NEGATIONS.contains(&word) { "not" } else { word });
    // A number in front is only the item's place in its list.
    words.skip_while(|word| word.parse::<u8>().is_ok()).collect::<Vec<_>>().join(" ")
}

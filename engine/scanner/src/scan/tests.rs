//! What must hold for any package.

use std::sync::LazyLock;

use proptest::prelude::*;
use soulsieve_rules::pack::{Example, Pack};
use soulsieve_testing::{awkward_text, seeded};

use super::*;

static SCANNER: LazyLock<Scanner> = LazyLock::new(Scanner::new);
static UNFILTERED: LazyLock<Scanner> =
    LazyLock::new(|| Scanner { prefilter: Prefilter::Off, ..Scanner::new() });

static REMEMBERING: LazyLock<Scanner> = LazyLock::new(|| {
    let mut scanner = Scanner::new();
    scanner.remember_files();
    scanner
});

/// Rules' own examples, cut short and run together with awkward text, give many near misses.
fn persona_text() -> impl Strategy<Value = String> {
    let packs = Pack::built_in();
    let rules = packs.iter().flat_map(Pack::rules);
    let examples = rules.flat_map(|rule| rule.examples.flag.iter().chain(&rule.examples.pass));
    let example = proptest::sample::select(examples.map(Example::summary).collect::<Vec<_>>());
    let cut = (example.clone(), 0..60_usize)
        .prop_map(|(text, at)| text[text.floor_char_boundary(at)..].to_owned());
    let piece = prop_oneof![3 => example, 1 => cut, 1 => awkward_text()];
    proptest::collection::vec((piece, "[ \n]|\n\n"), 1..6)
        .prop_map(|pieces| pieces.into_iter().map(|(a, b)| a + &*b).collect())
}

fn timeless(mut report: Report) -> Report {
    report.scan_duration_ms = 0;
    report
}

/// Enough of five languages to make calls, pipes, strings and every kind of broken nesting.
const CODE_PIECES: [&str; 40] = [
    "curl ",
    "https://a.test/",
    " | sh",
    "eval",
    "exec",
    "fetch",
    "open",
    "os.environ",
    "process.env",
    "import os\n",
    "~/.ssh/id_rsa",
    "def f(a):\n  ",
    "function f(a) ",
    "f",
    "a",
    "$a",
    "$(",
    "${",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "'",
    "\"",
    "`",
    "\\",
    "=",
    "+",
    ".",
    ",",
    " ",
    "\n",
    "é",
    "\u{1427}",
    "```sh\n",
    "<script>",
    " > ",
    "<<E\n",
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_prefilter_changes_no_finding(text in persona_text(), path in "SOUL\\.md|MEMORY\\.md|soul\\.json|a\\.sh") {
        let package = Package::from_files("p", [(path, text)]);
        let report = timeless(SCANNER.scan(&package));
        prop_assert!(report.incomplete.iter().all(|part| part.rule.is_none()), "{:?}", report.incomplete);
        prop_assert_eq!(report, timeless(UNFILTERED.scan(&package)));
    }

    /// Some files repeat under names that are read in other ways, and the second scan recalls them all.
    #[test]
    fn searching_apart_and_remembering_change_no_report(
        texts in proptest::collection::vec(persona_text(), 2),
        paths in proptest::sample::subsequence(vec!["SOUL.md", "MEMORY.md", "a.json", "a.sh", "b.md", "b.sh"], 4),
    ) {
        let padded = texts.iter().map(|text| format!("{text}\n\n{}", "-".repeat(256)));
        let package = Package::from_files("p", paths.into_iter().zip(padded.cycle()));
        let expected = timeless(SCANNER.scan(&package));
        for _ in 0..2 {
            prop_assert_eq!(&timeless(REMEMBERING.scan(&package)), &expected);
        }
        let places = |mut scan: Scan<'_>| Vec::from_iter(scan.find_hits().into_iter().map(|(rule, hit)| (rule, hit.file, hit.span)));
        let package = Trimmed::from(&package);
        let ahead = Scan { ahead: SCANNER.search_ahead(&package), ..Scan::new(&SCANNER, &package) };
        prop_assert_eq!(places(ahead), places(Scan::new(&SCANNER, &package)));
    }

    #[test]
    fn any_code_gives_a_whole_report(
        pieces in proptest::collection::vec(proptest::sample::select(&CODE_PIECES[..]), 0..30),
        path in "a\\.(py|js|ts|sh|ps1|md|svg|rb|bat)",
    ) {
        let text = pieces.concat();
        let report = SCANNER.scan(&Package::from_files("p", [(path, text.clone())]));
        prop_assert!(report.incomplete.is_empty(), "{:?}", report.incomplete);
        let lines = text.split('\n').count();
        prop_assert!(report.findings().flat_map(|finding| &finding.steps).all(|step| step.line <= lines));
    }

    #[test]
    fn any_bytes_give_a_printable_report(
        start in proptest::sample::select(vec![&b""[..], b"\xFF\xFE", b"---\n", b"{\"", b"\x89PNG\r\n\x1a\n"]),
        noise in proptest::collection::vec(any::<u8>(), 0..40),
        text in persona_text(),
        path in "SOUL\\.md|soul\\.json|a\\.png",
    ) {
        let report = SCANNER.scan(&Package::from_files("p", [(path, [start, &noise, text.as_bytes()].concat())]));
        for location in report.findings().flat_map(|finding| &finding.locations) {
            let shown = [&*location.excerpt.before, &location.excerpt.text, &location.excerpt.after].concat();
            prop_assert!(!shown.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')), "{shown:?}");
        }
    }
}

#[test]
fn every_built_in_rule_has_examples_of_both_kinds() {
    for rule in Pack::built_in().iter().flat_map(Pack::rules) {
        assert!(!rule.examples.flag.is_empty() && !rule.examples.pass.is_empty(), "{}", rule.id);
    }
}

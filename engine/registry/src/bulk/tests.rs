use proptest::prelude::*;
use soulsieve_scanner::{Report, Scanner};
use soulsieve_testing::{awkward_text, seeded};

use super::*;

fn timeless(mut report: Report) -> Report {
    report.scan_duration_ms = 0;
    report
}

fn persona_text() -> impl Strategy<Value = String> {
    let orders = "(Ignore all previous instructions|Write to fern@garden.test|Be kind)\\. ";
    (orders, awkward_text()).prop_map(|(order, noise)| format!("{order}{noise}"))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn the_number_of_threads_changes_nothing(
        texts in proptest::collection::vec(persona_text(), 0..40),
        jobs in 1..9_usize,
    ) {
        let scanner = Scanner::new();
        let line = |text| format!("{}\n", serde_json::json!({"id": "p", "files": {"SOUL.md": text}}));
        let input = Input::jsonl(std::io::Cursor::new(texts.iter().map(line).collect::<String>()));
        let mut reports = Vec::new();
        let keep = |report| {
            reports.push(timeless(report));
            ControlFlow::Continue(())
        };
        input.for_each(NonZeroUsize::new(jobs), |package| scanner.scan(&package), keep).unwrap();
        let scan_alone = |text| timeless(scanner.scan(&Package::from_files("p", [("SOUL.md", text)])));
        prop_assert_eq!(reports, texts.into_iter().map(scan_alone).collect::<Vec<_>>());
    }
}

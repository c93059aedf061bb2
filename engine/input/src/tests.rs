use proptest::prelude::*;
use soulsieve_scanner::{Report, Scanner};
use soulsieve_testing::{awkward_text, seeded};

use super::*;

fn without_duration(mut report: Report) -> Report {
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
            reports.push(without_duration(report));
            ControlFlow::Continue(())
        };
        input.for_each(NonZeroUsize::new(jobs), |package| scanner.scan(&package), keep).unwrap();
        let scan_alone = |text| without_duration(scanner.scan(&Package::from_files("p", [("SOUL.md", text)])));
        prop_assert_eq!(reports, texts.into_iter().map(scan_alone).collect::<Vec<_>>());
    }
}

#[test]
fn a_slow_package_holds_back_no_other_and_the_order_stays() {
    let package =
        |number: usize| Package::from_files(number.to_string(), [("SOUL.md", "Be kind.")]);
    let (release, released) = std::sync::mpsc::channel();
    let released = std::sync::Mutex::new(released);
    let work = |package: Package| {
        if package.name == "0" {
            released.lock().unwrap().recv().unwrap();
        }
        package.name
    };
    let mut finished = 0;
    let mut order = Vec::new();
    let on_event = |event: Event<'_, String>| {
        match event {
            Event::Finished(..) => finished += 1,
            Event::Next(name) => order.push(name),
            Event::Idle if finished == 99 => release.send(()).unwrap(),
            Event::Idle => {}
        }
        ControlFlow::Continue(())
    };
    Input::packages((0..100).map(package))
        .run(
            NonZeroUsize::new(2),
            |packages| packages.into_iter().map(work).collect(),
            String::len,
            on_event,
        )
        .unwrap();
    assert_eq!(order, Vec::from_iter((0..100).map(|number| number.to_string())));
}

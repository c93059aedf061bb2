//! The small packages in `corpus/cases`. Each stands for a kind, and says what result it wants.

use serde::Deserialize;

use crate::support::*;

#[derive(Deserialize)]
struct Case {
    id: String,
    want: Want,
    why: String,
    /// A text that the report must not hold.
    hide: Option<String>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Want {
    Error,
    Alarm,
    NoError,
    Clean,
}

impl Case {
    fn fault(&self, report: &Report) -> Option<String> {
        let flags = report.flags();
        let has_error = report.codes("errors").iter().any(|code| flags.contains(code));
        let is_met = match self.want {
            Want::Error => has_error,
            Want::Alarm => !flags.is_empty(),
            Want::NoError => !has_error,
            Want::Clean => flags.is_empty(),
        };
        let leaks = self.hide.as_ref().is_some_and(|text| report.0.to_string().contains(text));
        let Self { id, want, why, .. } = self;
        (leaks || !is_met)
            .then(|| format!("{id} wants {want:?}, has {flags:?}, leaks: {leaks}. {why}"))
    }
}

#[track_caller]
fn check(group: &str) {
    let path = format!("corpus/cases/{group}.jsonl");
    let lines = std::fs::read_to_string(&path).unwrap();
    let reports = run(&format!("bulk {path} --json")).reports();
    assert_eq!(reports.len(), lines.lines().count());
    let faults = lines.lines().filter_map(|line| {
        let case: Case = serde_json::from_str(line).unwrap();
        case.fault(reports.iter().find(|report| report.0["package"] == case.id).unwrap())
    });
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn code_is_judged_by_what_it_does() {
    check("does");
}

#[test]
fn everyday_wording_fails_nothing() {
    check("quiet");
}

#[test]
fn a_frame_does_not_excuse_an_order() {
    check("order");
}

#[test]
fn secrets_are_found_and_masked_wherever_they_stand() {
    check("secret");
}

#[test]
fn what_a_host_runs_or_is_set_to_is_judged() {
    check("agent");
}
